//! Carries out a case's action, with one file for each kind of action.

mod call;
mod drive;
mod inspect;
mod interact;
mod plots;
mod repl;
mod run;
mod script;
mod source;
mod steps;
mod student_tests;
mod test;

pub(super) use repl::prepare_snapshot;
pub use student_tests::Until;
pub(super) use test::without_lookalikes;

use super::Engine;
use crate::base::fault::Result;
use crate::build::Subject;
use crate::judge;
use crate::model::{Action, Case, Outcome};

impl Engine {
    /// Runs one case. There is no `expected` outcome yet when the reference is being recorded.
    pub fn run(
        &self,
        subject: &Subject,
        case: &Case,
        expected: Option<&Outcome>,
    ) -> Result<Outcome> {
        if case.plots {
            return self.run_for_figures(subject, case, expected);
        }
        let case = &*match self.with_given(subject, case, expected.is_none())? {
            Ok(case) => case,
            Err(outcome) => return Ok(outcome),
        };
        let outcome = match &case.action {
            Action::Steps(_) => self.run_steps(subject, case, expected),
            Action::Growth(growth) => self.run_sizes(subject, growth),
            Action::Run => self.run_program(subject, case, expected),
            Action::Interact(interactor) => self.interact(subject, case, interactor),
            Action::Call(call) => self.call(subject, case, call),
            Action::Repl(repl) => self.repl(subject, case, repl),
            Action::Test(test) => self.run_test(subject, case, test),
            Action::ListTests(set) => self.list_tests(subject, case, set),
            Action::Catch(faulty) => self.hunt(subject, faulty),
            Action::Inspect(inspection) => self.inspect(subject, case, inspection),
        };
        Ok(judge::as_declared(case, outcome?))
    }
}
