//! Runs a reference, for what its snapshots are to hold.

use super::Engine;
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::build::Subject;
use crate::judge;
use crate::model::{Case, Exercise, Outcome, protocol};

impl Engine {
    /// One run for each case that has a snapshot.
    pub fn record<'a>(
        &self,
        exercise: &'a Exercise,
        reference: &Subject,
    ) -> Result<Vec<(&'a Case, Outcome)>> {
        let cases: Vec<_> = exercise.recorded_cases().collect();
        let outcomes = parallel::map(&cases, self.jobs, |&case| {
            let mut outcome = self.run(reference, case, None)?;
            if let Some(repl) = case.repl() {
                let name = format!("{}/{}", exercise.id, case.name);
                super::kinds::prepare_snapshot(&name, repl, &mut outcome)?;
            }
            if let Some(doubt) = judge::doubt(case, &outcome, &reference.sources) {
                let cause =
                    format!("the reference {} on {}/{}", doubt.cause, exercise.id, case.name);
                return Err(Fault { cause, ..doubt });
            }
            if let Some(call) = case.call() {
                protocol::keep_for_snapshot(&mut outcome).map_err(|why| {
                    Fault::new(format!(
                        "the reference did not answer {call} in {}/{}",
                        exercise.id, case.name
                    ))
                    .help(why)
                })?;
            }
            if let Some(kind) = case.call().and_then(|_| protocol::opaque_result(case, &outcome)) {
                return Err(Fault::new(format!(
                    "{}/{} cannot be recorded",
                    exercise.id, case.name
                ))
                .help(protocol::instead_of_opaque(&kind)));
            }
            Ok((case, outcome))
        });
        outcomes.into_iter().collect()
    }
}
