//! Carries out a case's action, with one file for each kind of action.

mod call;
mod inspect;
mod run;

use super::Engine;
use crate::base::fault::Result;
use crate::build::Subject;
use crate::model::{Action, Case, Outcome};

impl Engine {
    /// Runs one case. There is no `expected` outcome yet when the reference is being recorded.
    pub fn run(
        &self,
        subject: &Subject,
        case: &Case,
        expected: Option<&Outcome>,
    ) -> Result<Outcome> {
        match &case.action {
            Action::Run => self.run_program(subject, case, expected),
            Action::Call(call) => self.call(subject, case, call),
            Action::Inspect(inspection) => self.inspect(subject, case, inspection),
        }
    }
}
