//! Runs the whole program on a case's input.

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::model::{Case, Job, Outcome};

impl Engine {
    pub(super) fn run_program(
        &self,
        subject: &Subject,
        case: &Case,
        expected: Option<&Outcome>,
    ) -> Result<Outcome> {
        if let Some(outcome) = self.run_as_script(subject, case)? {
            return Ok(outcome);
        }
        // A program may ask for more than a dialogue's last line only if the reference did.
        let may_read_past_end = expected.is_none_or(|expected| expected.read_past_end);
        self.runner.run(&Job { may_read_past_end, ..case.job(&subject.program) })
    }
}
