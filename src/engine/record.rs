//! Runs a reference, for what its snapshots are to hold.

use std::time::{Duration, SystemTime};

use super::Engine;
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::build::Subject;
use crate::model::{Action, Case, Exercise, Outcome, Verdict, protocol};
use crate::{judge, snapshot};

/// Each case of an exercise that has a snapshot, and what the reference did on it.
pub type Recording<'a> = Vec<(&'a Case, Outcome)>;

impl Engine {
    /// Snapshots decide what is right on every machine, so no shortcut has a part in them.
    pub fn for_recording(mut self) -> Self {
        self.runner.takes_shortcuts = false;
        self
    }

    /// One recording for each exercise. Every case is run twice.
    pub fn record<'a>(&self, exercises: &'a [Exercise]) -> Result<Vec<Recording<'a>>> {
        let (mut references, mut recordings) = (Vec::new(), Vec::new());
        for exercise in exercises {
            let reference = self.reference(exercise)?;
            let cases: Vec<_> = exercise.recorded_cases().collect();
            let outcomes = parallel::map(&cases, self.jobs, |&case| {
                let outcome = self.run(&reference, case, None)?;
                Ok((case, for_snapshot(exercise, &reference, case, outcome)?))
            });
            recordings.push(outcomes.into_iter().collect::<Result<Recording>>()?);
            references.push(reference);
        }
        let mut repeats = Vec::new();
        for ((exercise, reference), recording) in exercises.iter().zip(&references).zip(&recordings)
        {
            // Listing a set of tests has already run them twice.
            let once =
                recording.iter().filter(|(case, _)| !matches!(case.action, Action::ListTests(_)));
            repeats.extend(once.map(|(case, first)| (exercise, reference, *case, first)));
        }
        if !repeats.is_empty() {
            await_next_second();
        }
        let repeated = parallel::map(&repeats, self.jobs, |&(exercise, reference, case, first)| {
            self.run_again(exercise, reference, case, first)
        });
        repeated.into_iter().collect::<Result<()>>()?;
        Ok(recordings)
    }

    /// For one case that has just been recorded, the second run that [`Self::record`] makes.
    pub fn confirm(
        &self,
        exercise: &Exercise,
        reference: &Subject,
        case: &Case,
        first: &Outcome,
    ) -> Result<()> {
        await_next_second();
        self.run_again(exercise, reference, case, first)
    }

    /// Refuses a case that the reference itself would fail, as a program that rolls dice does.
    fn run_again(
        &self,
        exercise: &Exercise,
        reference: &Subject,
        case: &Case,
        first: &Outcome,
    ) -> Result<()> {
        // Addresses are fixed on this machine, but output that shows them differs on the next one.
        let mut reference = reference.clone();
        reference.program.has_random_addresses = true;
        let second = self.run(&reference, case, None)?;
        let recorded = snapshot::encode("", first);
        let again = for_snapshot(exercise, &reference, case, second.clone())?;
        if snapshot::encode("", &again) == recorded {
            return Ok(());
        }
        let plan = self.plan_expecting(exercise.clone(), Vec::new())?;
        let judgement = self.judge(&plan, &reference, case, first, &second);
        tracing::info!(case = case.name, verdict = ?judgement.verdict, "the second run differs");
        match judgement.verdict {
            Verdict::Pass => Ok(()),
            _ => Err(unsteady(exercise, case, &judgement.message)),
        }
    }
}

pub fn unsteady(exercise: &Exercise, case: &Case, difference: &str) -> Fault {
    let (id, name) = (&exercise.id, &case.name);
    Fault::new(format!(
        "nothing was recorded, since the reference fails a second run of {id}/{name}. {difference}"
    ))
    .help(
        "a snapshot cannot hold output that varies: allow for it under [compare], or see \
         docs/writing/statistics.md for random output",
    )
}

/// C programs seed from the clock, which counts whole seconds. Two runs within one second would
/// draw the same numbers.
pub(super) fn await_next_second() {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    std::thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
}

/// What a snapshot keeps of an outcome, or why it must not be recorded.
fn for_snapshot(
    exercise: &Exercise,
    reference: &Subject,
    case: &Case,
    mut outcome: Outcome,
) -> Result<Outcome> {
    let name = format!("{}/{}", exercise.id, case.name);
    if let Some(repl) = case.repl() {
        super::kinds::prepare_snapshot(&name, repl, &mut outcome)?;
    }
    if let Some(doubt) = judge::doubt(case, &outcome, &reference.sources) {
        return Err(Fault { cause: format!("the reference {} on {name}", doubt.cause), ..doubt });
    }
    if let Some(call) = case.call() {
        protocol::keep_for_snapshot(&mut outcome).map_err(|why| {
            Fault::new(format!("the reference did not answer {call} in {name}")).help(why)
        })?;
        if let Some(kind) = protocol::opaque_result(case, &outcome) {
            return Err(Fault::new(format!("{name} cannot be recorded"))
                .help(protocol::instead_of_opaque(&kind)));
        }
    }
    Ok(outcome)
}
