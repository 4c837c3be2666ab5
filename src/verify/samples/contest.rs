//! Samples whose result is stated in a contest's terms, with `required` and `permitted`.

use crate::base::fault::{Fault, Result};
use crate::engine::{Engine, Evaluation, Plan};
use crate::model::{Case, ContestVerdict, End, Sample, Verdict};
use crate::verify::{Check, Finding, Level};

pub fn surprise(engine: &Engine, plan: &Plan, sample: &Sample) -> Option<Finding> {
    let (level, words) = match untruth(engine, plan, sample) {
        Ok(words) => (Level::Error, words?),
        Err(fault) => (Level::Warning, format!("could not be graded here. {fault}")),
    };
    Some(Check::Sample.finds(level, format!("{} {words}", sample.path)))
}

fn untruth(engine: &Engine, plan: &Plan, sample: &Sample) -> Result<Option<String>> {
    let Sample { path, fails, required, permitted } = sample;
    if !fails.is_empty() {
        return Ok(Some("has `fails` beside `required` or `permitted`. Remove one.".into()));
    }
    let built = match engine.stored(&plan.exercise, path) {
        Ok(submission) => engine.build(&plan.exercise, &submission.work)?,
        Err(fault) => return Ok(Some(format!("cannot be used: {fault}."))),
    };
    let subject = match built {
        Ok(subject) => subject,
        Err(refusal) => return Ok(Some(format!("does not build. {}", refusal.message))),
    };
    let (candidate, mut is_met) = (engine.candidate(plan, &subject), required.is_empty());
    for (case, expected) in plan.running() {
        if is_met && permitted.is_empty() {
            break;
        }
        let evaluation = engine.evaluate(&candidate, case, expected)?;
        let message = &evaluation.judgement.message;
        let verdict = contest_verdict(case, &evaluation).ok_or_else(|| Fault::new(message))?;
        if !permitted.is_empty() && !permitted.contains(&verdict) {
            let (got, allowed, name) = (codes(&[verdict]), codes(permitted), &case.name);
            let words = format!("gets {got} on `{name}`, and may get only {allowed}. {message}");
            return Ok(Some(words.trim_end().to_owned()));
        }
        is_met |= required.contains(&verdict);
    }
    Ok((!is_met).then(|| format!("is said to get {}, but it does on no case.", codes(required))))
}

/// `None` if the case was not graded.
fn contest_verdict(case: &Case, evaluation: &Evaluation) -> Option<ContestVerdict> {
    // A student is told of wrong output before a wrong exit status. A contest goes the other way.
    let has_failed = case.interactor().is_none() && evaluation.actual.end != End::Exit(0);
    Some(match evaluation.judgement.verdict {
        Verdict::Skipped | Verdict::GraderError => return None,
        Verdict::Pass => ContestVerdict::Accepted,
        Verdict::WrongOutput if !has_failed => ContestVerdict::WrongAnswer,
        Verdict::OutputLimit => ContestVerdict::WrongAnswer,
        Verdict::Timeout | Verdict::WaitingForInput => ContestVerdict::TimeLimitExceeded,
        _ => ContestVerdict::RunTimeError,
    })
}

fn codes(verdicts: &[ContestVerdict]) -> String {
    let code = |verdict| Some(serde_json::to_value(verdict).ok()?.as_str()?.to_owned());
    verdicts.iter().filter_map(code).collect::<Vec<_>>().join(" or ")
}
