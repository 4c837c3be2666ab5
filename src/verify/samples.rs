//! Solutions whose mark is known: the right ones, the wrong ones and the untouched starter.

mod contest;

use std::collections::HashSet;

use super::{Check, Finding, Level, names};
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::base::text::{count, suggestion};
use crate::engine::{Engine, Grading, Plan};
use crate::model::{CaseResult, Sample, Verdict};
use crate::submission::Work;

pub fn check(engine: &Engine, plan: &Plan) -> Vec<Finding> {
    let samples = &plan.exercise.samples;
    if samples.is_empty() {
        return Vec::new();
    }
    if engine.suite.root().is_none() {
        let message = "The samples are not built into fairmark, so they were not checked.";
        return vec![Check::Sample.finds(Level::Note, message)];
    }
    let (in_contest_terms, samples): (Vec<_>, Vec<_>) =
        samples.iter().partition(|sample| sample.has_contest_terms());
    let surprises = parallel::map(&in_contest_terms, engine.jobs, |sample| {
        contest::surprise(engine, plan, sample)
    });
    let mut findings: Vec<_> = surprises.into_iter().flatten().collect();
    let (mut right, mut wrong) = (0, in_contest_terms.len() - findings.len());
    let graded = parallel::map(&samples, engine.jobs, |sample| grade(engine, plan, sample));
    for (sample, cases) in samples.iter().zip(&graded) {
        match surprise(sample, cases) {
            Some(finding) => findings.push(finding),
            None if sample.fails.is_empty() => right += 1,
            None => wrong += 1,
        }
    }
    if right + wrong > 0 {
        let (right, wrong) = (count(right, "right sample"), count(wrong, "wrong one"));
        let message = format!("Marks are as stated for {right} and {wrong}.");
        findings.push(Check::Sample.finds(Level::Ok, message));
    }
    let cases = graded.iter().flatten().flatten();
    let skipped = about(cases.filter(|case| case.judgement.verdict == Verdict::Skipped));
    findings.extend(
        skipped.map(|which| Check::Sample.finds(Level::Note, format!("Some samples skip {which}"))),
    );
    findings
}

/// A wrong sample is run only on the cases that it is said to fail.
fn grade(
    engine: &Engine,
    plan: &Plan,
    Sample { path, fails, .. }: &Sample,
) -> Result<Vec<CaseResult>> {
    let known = || plan.exercise.cases.iter().map(|case| case.name.as_str());
    if let Some(unknown) = fails.iter().find(|name| !known().any(|known| known == *name)) {
        let help = format!("{}see its `fails`", suggestion(unknown, known()));
        return Err(Fault::new(format!("there is no case `{unknown}`")).help(help));
    }
    let submission = engine.stored(&plan.exercise, path)?;
    let part =
        (!fails.is_empty()).then(|| engine.plan(plan.exercise.clone().only(fails))).transpose()?;
    let serial = Grading { serial: true, ..Grading::default() };
    Ok(engine.grade(part.as_ref().unwrap_or(plan), &submission, serial).cases)
}

fn surprise(
    Sample { path, fails, .. }: &Sample,
    cases: &Result<Vec<CaseResult>>,
) -> Option<Finding> {
    let finding = |level, words: String| Check::Sample.finds(level, format!("{path} {words}"));
    let cases = match cases {
        Ok(cases) => cases,
        Err(fault) => return Some(finding(Level::Error, format!("cannot be used: {fault}."))),
    };
    let with =
        |is_it: fn(Verdict) -> bool| cases.iter().filter(move |c| is_it(c.judgement.verdict));
    let untrue = match fails.is_empty() {
        true => about(with(Verdict::is_failure))
            .map(|which| format!("is said to be right, but it fails {which}")),
        false => about(
            with(|verdict| verdict == Verdict::Pass).filter(|case| fails.contains(&case.name)),
        )
        .map(|which| format!("is said to be wrong, but it passes {which}")),
    };
    untrue.map(|words| finding(Level::Error, words)).or_else(|| {
        let which = about(with(|verdict| verdict == Verdict::GraderError))?;
        Some(finding(Level::Warning, format!("could not be graded here on {which}")))
    })
}

/// The names of some cases, and what is said of the first.
fn about<'a>(cases: impl Iterator<Item = &'a CaseResult>) -> Option<String> {
    let (mut seen, mut cases) = (HashSet::new(), cases.peekable());
    let message = &cases.peek().copied()?.judgement.message;
    let which = names(cases.map(|case| &case.name).filter(|name| seen.insert(*name)));
    Some(format!("{which}. {message}").trim_end().to_owned())
}

pub fn starter(engine: &Engine, plan: &Plan) -> Option<Finding> {
    let work = Work::Files(vec![plan.exercise.starter.clone()?]);
    let subject = engine.build(&plan.exercise, &work).ok()?.ok()?;
    let passes = engine.first_failure(&engine.candidate(plan, &subject)).ok()?.is_none();
    passes.then(|| Check::Starter.finds(Level::Error, "The untouched starter passes every case."))
}
