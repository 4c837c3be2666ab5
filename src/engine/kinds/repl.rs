//! Runs a `repl` case: one process for all its lines, so that they share their state.

use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge;
use crate::model::{Case, Outcome, Repl, repl_outcome};

impl Engine {
    pub(super) fn repl(&self, subject: &Subject, case: &Case, repl: &Repl) -> Result<Outcome> {
        let program = match self.builder().driver(subject, case)? {
            Ok(program) => program,
            Err(misfit) => return Ok(repl_outcome::refusal(misfit)),
        };
        let notation = subject.driver().and_then(|driver| driver.notation());
        let spell = |python: &str| notation.map_or(python.to_owned(), |own| own.spelled(python));
        self.drive_case(subject, case, &program, |run| repl_outcome::present(repl, run, spell))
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
