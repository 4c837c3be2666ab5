//! Solutions whose mark is known: the right ones, the wrong ones and the untouched starter.

use super::{Check, Finding, Level, names};
use crate::engine::{Engine, Grading, Plan};
use crate::fault::{Fault, Result};
use crate::judge::Verdict;
use crate::parallel;
use crate::results::CaseResult;
use crate::submission::{Submission, Work};
use crate::suite::{Sample, suggestion};
use crate::text::count;

pub fn check(engine: &Engine, plan: &Plan) -> Vec<Finding> {
    let samples = &plan.exercise.samples;
    if samples.is_empty() {
        return Vec::new();
    }
    if engine.suite.root().is_none() {
        let message = "The samples are not built into fairmark, so they were not checked.";
        return vec![Check::Sample.finds(Level::Note, message)];
    }
    let findings = parallel::map(samples, engine.jobs, |sample| {
        let broken = |fault| format!("The sample {} cannot be used: {fault}.", sample.path);
        judge(engine, plan, sample)
            .unwrap_or_else(|f| Some(Check::Sample.finds(Level::Error, broken(f))))
    });
    let as_said = samples.iter().zip(&findings).filter(|(_, finding)| finding.is_none());
    let (right, wrong): (Vec<_>, Vec<_>) = as_said.partition(|(sample, _)| sample.fails.is_empty());
    let summary = (right.len() + wrong.len() > 0).then(|| {
        let (right, wrong) = (count(right.len(), "right sample"), count(wrong.len(), "wrong one"));
        Check::Sample.finds(Level::Ok, format!("Marks are as stated for {right} and {wrong}."))
    });
    summary.into_iter().chain(findings.into_iter().flatten()).collect()
}

/// A wrong sample is run only on the cases that it is said to fail.
fn judge(engine: &Engine, plan: &Plan, Sample { path, fails }: &Sample) -> Result<Option<Finding>> {
    let known = || plan.exercise.cases.iter().map(|case| case.name.as_str());
    if let Some(unknown) = fails.iter().find(|name| !known().any(|known| known == *name)) {
        let guess = suggestion(unknown, known());
        return Err(Fault::new(format!("there is no case `{unknown}`"))
            .help(format!("{guess}see its `fails`")));
    }
    let submission = engine.stored(&plan.exercise, path)?;
    let part =
        (!fails.is_empty()).then(|| engine.plan(plan.exercise.clone().only(fails))).transpose()?;
    let serial = Grading { serial: true, ..Grading::default() };
    let cases = engine.grade(part.as_ref().unwrap_or(plan), &submission, serial).cases;
    let finding = |level, what: &str, is_it: &dyn Fn(&CaseResult) -> bool| {
        let cases: Vec<_> = cases.iter().filter(|case| is_it(case)).collect();
        let reason = Some(cases.first()?.judgement.message.clone()).filter(|text| !text.is_empty());
        let message = format!("{path} {what} {}.", names(cases.iter().map(|case| &case.name)));
        Some(Finding {
            details: reason.into_iter().collect(),
            ..Check::Sample.finds(level, message)
        })
    };
    let surprise = match fails.is_empty() {
        true => finding(Level::Error, "is said to be right, but it fails", &|case| {
            case.judgement.verdict.is_failure()
        }),
        false => finding(Level::Error, "is said to fail, but it passes", &|case| {
            case.judgement.verdict == Verdict::Pass && fails.contains(&case.name)
        }),
    };
    let ungraded = |case: &CaseResult| !case.judgement.verdict.is_graded();
    Ok(surprise.or_else(|| finding(Level::Warning, "could not be checked here on", &ungraded)))
}

pub fn starter(engine: &Engine, plan: &Plan) -> Option<Finding> {
    let submission = Submission::from(Work::Files(vec![plan.exercise.starter.clone()?]));
    let subject = engine.build(&plan.exercise, &submission.work).ok()?.ok()?;
    let passes = super::mutation::first_failure(engine, plan, &subject).ok()?.is_none();
    passes.then(|| Check::Starter.finds(Level::Error, "The untouched starter passes every case."))
}
