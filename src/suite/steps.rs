//! `[[case.step]]`: each step is read as a case of its own, which inherits from the whole.

use std::sync::Arc;

use super::tables::{CaseTable, StepTable};
use crate::base::fault::{Fault, Result};
use crate::model::{Case, Compare, Step, Text, Words};

/// A `run` with one of these needs a shell, as for a pipe, a redirection or `*.txt`.
const SHELL_SIGNS: [char; 9] = ['|', '&', ';', '<', '>', '$', '*', '?', '`'];

/// `resolve` makes a case of a table. The case's `files` go to its first step, and its `writes`
/// to its last.
pub fn of(whole: &CaseTable, resolve: impl Fn(&CaseTable) -> Result<Case>) -> Result<Vec<Step>> {
    let step = |(index, step): (usize, &StepTable)| {
        let is_last = index + 1 == whole.step.len();
        if step.stdin.is_some() && step.dialogue.is_some() {
            return Err(Fault::new("`stdin` and `dialogue` cannot go together in one step"));
        }
        let mut case = resolve(&CaseTable {
            name: whole.name.clone(),
            args: step.args.clone(),
            stdin: step.stdin.clone(),
            dialogue: step.dialogue.clone(),
            terminal: whole.terminal,
            env: whole.env.clone().into_iter().chain(step.env.clone()).collect(),
            status: step.status,
            is_step: true,
            files: if index == 0 { whole.files.clone() } else { Default::default() },
            writes: step
                .writes
                .iter()
                .chain(whole.writes.iter().filter(|_| is_last))
                .cloned()
                .collect(),
            checker: whole.checker.clone(),
            limits: whole.limits,
            ..CaseTable::default()
        })?;
        let mut tables = whole.compare.iter().chain(&step.compare);
        let compare = tables.try_fold(Compare::clone(&case.compare), Compare::with);
        case.compare = Arc::new(compare.map_err(Fault::new)?);
        case.has_own_command |= step.run.is_some();
        Ok(Step { command: step.run.clone().map(command).transpose()?, case })
    };
    whole.step.iter().enumerate().map(step).collect()
}

fn command(run: Text) -> Result<Vec<String>> {
    match run {
        Text::Whole(line) if line.contains(SHELL_SIGNS) => Ok(vec!["sh".into(), "-c".into(), line]),
        run => Words::try_from(run).map(|words| words.0).map_err(Fault::new),
    }
}
