//! Runs a reference, for what its snapshots are to hold.

use std::ffi::OsString;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use super::{Engine, Plan};
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::build::Subject;
use crate::model::{
    Action, Case, Compare, Exercise, Judgement, Leniency, Outcome, SizedCase, Verdict, protocol,
};
use crate::submission::Work;
use crate::{judge, snapshot};

/// Each case of an exercise that has a snapshot, and what the reference did on it.
pub type Recording<'a> = Vec<(&'a Case, Outcome)>;

impl Engine {
    /// Snapshots decide what is right on every machine, so no shortcut has a part in them.
    pub fn for_recording(mut self) -> Self {
        self.runner.takes_shortcuts = false;
        self
    }

    /// One recording for each exercise, from `command` or, if that is empty, from its reference.
    /// Every case is run twice.
    pub fn record<'a>(
        &self,
        exercises: &'a [Exercise],
        command: &[OsString],
    ) -> Result<Vec<Recording<'a>>> {
        let mut firsts = Vec::new();
        for exercise in exercises {
            let reference = self.recorder(exercise, command)?;
            let cases: Vec<_> = exercise.recorded_cases().collect();
            let outcomes = parallel::map(&cases, self.jobs, |&case| {
                let outcome = self.run(&reference, case, None)?;
                Ok((case, for_snapshot(exercise, &reference, case, outcome)?))
            });
            firsts.push((reference, outcomes.into_iter().collect::<Result<Recording>>()?));
        }
        // Listing a set of tests has already run them twice.
        let is_listing = |case: &Case| matches!(case.action, Action::ListTests(_));
        if !firsts.iter().flat_map(|(_, recording)| recording).all(|(case, _)| is_listing(case)) {
            await_next_second();
        }
        let mut recordings = Vec::new();
        for (exercise, (reference, mut recording)) in exercises.iter().zip(firsts) {
            let repeater = Repeater::new(self, exercise, &reference);
            let kept = parallel::map(&recording, self.jobs, |(case, first)| {
                let varies = !is_listing(case) && (repeater.varies(case, first)? || may_vary(case));
                if varies { repeater.accepted_snapshot(case, first) } else { Ok(None) }
            });
            for ((_, outcome), kept) in recording.iter_mut().zip(kept) {
                if let Some(kept) = kept? {
                    *outcome = kept;
                }
            }
            recordings.push(recording);
        }
        Ok(recordings)
    }

    fn recorder(&self, exercise: &Exercise, command: &[OsString]) -> Result<Subject> {
        if command.is_empty() {
            return self.reference(exercise);
        }
        let built = self.build(exercise, &Work::Command(command.to_vec()))?;
        built.map_err(|refusal| Fault::new(refusal.message))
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
        Repeater::new(self, exercise, reference).varies(case, first).map(drop)
    }
}

/// Whether the case allows for output that changes by itself, even if two runs happen to agree.
fn may_vary(case: &Case) -> bool {
    let Compare { stdout, stderr, files, .. } = &*case.compare;
    let allows = |it: &Leniency| it.any_order || it.also.iter().any(|rule| rule.is_mask());
    [stdout, stderr, files].into_iter().any(allows)
        || case.steps().iter().any(|step| may_vary(&step.case))
}

/// Holds one exercise's reference to what it has just done.
struct Repeater<'a> {
    engine: &'a Engine,
    exercise: &'a Exercise,
    reference: Subject,
    /// It is made only if two outcomes differ, as it builds the checkers.
    plan: OnceLock<Result<Plan>>,
}

impl<'a> Repeater<'a> {
    fn new(engine: &'a Engine, exercise: &'a Exercise, reference: &Subject) -> Self {
        // Addresses are fixed on this machine, but output that shows them differs on the next one.
        let mut reference = reference.clone();
        reference.program.has_random_addresses = true;
        Self { engine, exercise, reference, plan: OnceLock::new() }
    }

    /// Whether a second run differs from the first. Refuses a case that the reference itself would
    /// fail, as a program that rolls dice does.
    fn varies(&self, case: &Case, first: &Outcome) -> Result<bool> {
        let second = self.engine.run(&self.reference, case, None)?;
        let again = for_snapshot(self.exercise, &self.reference, case, second.clone())?;
        if snapshot::encode("", &again) == snapshot::encode("", first) {
            return Ok(false);
        }
        let judgement = self.judge(case, first, &second)?;
        tracing::info!(case = case.name, verdict = ?judgement.verdict, "the second run differs");
        match judgement.verdict {
            Verdict::Pass => Ok(true),
            _ => Err(unsteady(self.exercise, case, &judgement.message)),
        }
    }

    /// The snapshot that the suite has, if the new outcome passes against it. Output that varies
    /// would otherwise change its snapshot at every recording.
    fn accepted_snapshot(&self, case: &Case, new: &Outcome) -> Result<Option<Outcome>> {
        let Ok(old) = self.engine.suite.expected(&self.exercise.id, case) else { return Ok(None) };
        Ok((self.judge(case, &old, new)?.verdict == Verdict::Pass).then_some(old))
    }

    fn judge(&self, case: &Case, expected: &Outcome, actual: &Outcome) -> Result<Judgement> {
        let plan =
            self.plan.get_or_init(|| self.engine.plan_expecting(self.exercise.clone(), Vec::new()));
        let plan = plan.as_ref().map_err(Fault::clone)?;
        Ok(self.engine.judge(plan, &self.reference, case, expected, actual))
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
    if let Some(growth) = case.growth() {
        let sized = |(sized, (_, run)): (&SizedCase, (_, &Outcome))| {
            let case = Case {
                name: format!("{} with n = {}", case.name, sized.size),
                ..sized.case.clone()
            };
            for_snapshot(exercise, reference, &case, Outcome { earlier: Vec::new(), ..run.clone() })
        };
        let runs = growth.sizes.iter().zip(case.runs(&outcome)).map(sized);
        return runs.collect::<Result<_>>().map(Outcome::of_runs);
    }
    let name = format!("{}/{}", exercise.id, case.name);
    if let Some(repl) = case.repl() {
        super::kinds::prepare_snapshot(&name, repl, &mut outcome)?;
    }
    if let Some(doubt) = judge::doubt(case, &outcome, &reference.sources) {
        return Err(Fault { cause: format!("the reference {} on {name}", doubt.cause), ..doubt });
    }
    // What a server logs varies from run to run, and is kept only where it is compared.
    let mut earlier = std::mem::take(&mut outcome.earlier);
    for (step, run) in case.steps().iter().zip(earlier.iter_mut().chain([&mut outcome])) {
        let compare = &step.case.compare;
        if step.background.is_some() && compare.stdout.ignore && compare.stderr.ignore {
            *run = Outcome { end: run.end, ..Outcome::default() };
        }
    }
    outcome.earlier = earlier;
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
