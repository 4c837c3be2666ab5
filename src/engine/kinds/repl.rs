//! Runs a `repl` case: one process for all its lines, so that they share their state.

use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge;
use crate::language::compiled::notation;
use crate::model::{Case, File, Job, Outcome, Repl, protocol, repl_outcome};

impl Engine {
    pub(super) fn repl(&self, subject: &Subject, case: &Case, repl: &Repl) -> Result<Outcome> {
        let outcome = match self.builder().driver(subject, case)? {
            Ok(program) => {
                let request = File::new(protocol::REQUEST, subject.request(case));
                let files = [&case.input.files[..], &[request]].concat();
                self.runner.run(&Job { files: &files, ..case.job(&program) })?
            }
            Err(misfit) => return Ok(repl_outcome::refusal(misfit)),
        };
        let is_python = subject.driver().is_none_or(|driver| driver.notation().is_none());
        let spell = if is_python { str::to_owned } else { notation::from_python };
        Ok(repl_outcome::present(repl, outcome, spell))
    }
}

/// Makes the reference's outcome into a snapshot's, or says why it must not be recorded.
pub fn prepare_snapshot(name: &str, repl: &Repl, outcome: &mut Outcome) -> Result<()> {
    if let Some((problem, cure)) = judge::repl::unrecordable(repl, outcome) {
        return Err(Fault::new(format!("{name} cannot be recorded: {problem}")).help(cure));
    }
    repl_outcome::keep_for_snapshot(outcome);
    Ok(())
}
