//! Words what a student's own tests made of a faulty solution.

mod discretion;

pub use discretion::Discretion;

use super::Run;
use crate::base::text::count;
use crate::model::{
    Blame, DriverResult, FailureKind, FaultySolution, Hunt, HuntEnd, Judgement, SetAside, Verdict,
};

const MOST_SHOWN: usize = 4;
const WHY_SET_ASIDE: &str = "A test must pass every right solution, or it would catch anything. Check what it expects against the handout.";

pub fn judge(run: &Run, faulty: &FaultySolution) -> Judgement {
    let Some(DriverResult::Hunt(Hunt { end, set_aside })) = run.actual.result() else {
        return Judgement::new(Verdict::WrongOutput, "No test was run.");
    };
    let discretion = Discretion { tests: &faulty.tests, files: run.sources };
    let solution = format!("the faulty solution `{}`", run.case.name);
    let test = |id| discretion.name(id, None);
    let missed = |message: String| Judgement::new(Verdict::WrongOutput, message);
    let mut judgement = match end {
        HuntEnd::Unusable(why) => return discretion.on_unusable(why),
        HuntEnd::NoneCounts => return none_counts(&discretion, set_aside),
        HuntEnd::Caught => Judgement::pass(),
        HuntEnd::Missed(_) if set_aside.is_empty() => {
            missed(format!("Your tests do not catch {solution}: they all pass on it."))
        }
        HuntEnd::Missed(counted) => missed(format!(
            "Your tests do not catch {solution}: the {} that {} on it.",
            count(*counted, "test").trim_start_matches("1 "),
            if *counted == 1 { "counts passes" } else { "count pass" }
        )),
        HuntEnd::Stalled(id) => {
            let message = format!(
                "{} does not finish on {solution}, and only a test that fails catches a fault.",
                test(id)
            );
            Judgement::advised(
                Verdict::WrongOutput,
                message,
                "Check each result before a loop relies on it.",
            )
        }
        HuntEnd::Unsteady(id) => {
            let message = format!(
                "{} failed on {solution}, but its result changes from run to run, so that is no catch.",
                test(id)
            );
            Judgement::advised(
                Verdict::WrongOutput,
                message,
                "A test must not depend on chance or the clock.",
            )
        }
        HuntEnd::NotBuilt => {
            let message = format!("Your tests do not compile with {solution}.");
            Judgement::advised(
                Verdict::NotBuilt,
                message,
                "Use only what the handout says that a solution has.",
            )
        }
    };
    let notes = set_aside
        .iter()
        .take(MOST_SHOWN)
        .map(|test| format!("{}, so it was set aside", discretion.on(test)));
    let more = set_aside.len().checked_sub(MOST_SHOWN + 1);
    let more =
        more.map(|more| format!("{} in all were set aside", count(more + MOST_SHOWN + 1, "test")));
    judgement.evidence.warnings = notes.chain(more).collect();
    judgement
}

fn none_counts(discretion: &Discretion, set_aside: &[SetAside]) -> Judgement {
    let failures = || set_aside.iter().filter_map(|test| test.report.failure.as_ref());
    let is_unbuilt = failures().all(|failure| failure.kind == FailureKind::NotBuilt);
    let verdict = if is_unbuilt { Verdict::NotBuilt } else { Verdict::WrongOutput };
    let mut judgement = match set_aside {
        [only] => {
            Judgement::new(verdict, format!("{}, so it can catch nothing.", discretion.on(only)))
        }
        _ => Judgement::new(
            verdict,
            "None of your tests passes on a right solution, so they can catch nothing.",
        ),
    };
    let evidence = &mut judgement.evidence;
    if set_aside.len() > 1 {
        evidence.details =
            set_aside.iter().take(MOST_SHOWN).map(|test| discretion.on(test) + ".").collect();
    }
    evidence.location = failures().find_map(|failure| discretion.place(failure));
    evidence.advice = (!is_unbuilt && failures().any(|it| !it.stage.is_before_tests()))
        .then(|| WHY_SET_ASIDE.to_owned());
    judgement.blaming(Blame::Known)
}
