//! Grades a student's own tests by the faulty solutions that they fail.
//!
//! A test that fails whatever it is given would catch every fault. So the tests are first screened
//! on the right solutions, and a catch counts only if the same test then passes a right one again.

mod bench;
mod disguise;
mod instructor;
mod screening;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use bench::TestBench;
pub use bench::Until;
use disguise::disguised;

use crate::base::fault::{Fault, Result};
use crate::build::{HandedInTests, Subject};
use crate::engine::Engine;
use crate::engine::subjects::Built;
use crate::judge::explain;
use crate::language;
use crate::model::{
    Action, DriverResult, Exercise, FailureKind, FaultySolution, File, Hunt, HuntEnd, Outcome,
    Screening, StudentTests, TestReport,
};

impl Engine {
    /// Tests are built with each solution in turn, so only their syntax can be checked here. A
    /// right solution lies beside them, for source rules and linters.
    pub(in crate::engine) fn take_tests(
        &self,
        exercise: &Exercise,
        tests: &StudentTests,
        files: &[File],
    ) -> Result<Built> {
        let ordinary = as_ordinary(exercise, tests);
        let mut exercise = Exercise { build: None, run: None, ..ordinary.clone() };
        exercise.support.extend(tests.right.first().map(|right| disguised(right, tests, 0)));
        let language = language::of(&exercise.file);
        let is_the_courses = |file: &File| {
            let mut given = exercise.support.iter().map(|it| &it.path).chain([&tests.subject]);
            given.any(|path| {
                file.path == *path || language.is_some_and(|it| it.shadows(&file.path, path))
            })
        };
        let (main, others) =
            files.split_first().ok_or_else(|| Fault::new("there is no file to build"))?;
        let files: Vec<_> = [main]
            .into_iter()
            .chain(others.iter().filter(|it| !is_the_courses(it)))
            .cloned()
            .collect();
        let built = match language.is_some_and(|it| it.is_interpreted()) {
            true => self.builder().build(&exercise, files)?,
            false => Ok(self.builder().unbuilt(&exercise, files)),
        };
        let mut built: Built = built.map_err(|failure| explain::failed_build(failure, &[]).into());
        if let Ok(subject) = &mut built {
            subject.as_tests =
                Some(Arc::new(HandedInTests { exercise: ordinary, screening: OnceLock::new() }));
        }
        Ok(built)
    }

    pub(super) fn hunt(&self, subject: &Subject, faulty: &FaultySolution) -> Result<Outcome> {
        let HandedInTests { exercise, screening } = handed_in(subject)?;
        let bench =
            TestBench { engine: self, tests: &faulty.tests, exercise, files: &subject.sources };
        let screening = screening.get_or_init(|| bench.screen()).as_ref().map_err(Fault::clone)?;
        let (end, cause) = bench.hunt(screening, &faulty.file)?;
        // A test that the machine kept from counting may be the one that would have caught it.
        let reports = || screening.set_aside.iter().map(|test| &test.report).chain(&cause);
        let mut outcome =
            Outcome::from(DriverResult::Hunt(Hunt { end, set_aside: screening.set_aside.clone() }));
        outcome.was_busy = reports().any(|report| report.was_busy);
        outcome.remarks.refusal = reports().find_map(|report| report.refusal);
        Ok(outcome)
    }
}

fn handed_in(subject: &Subject) -> Result<&HandedInTests> {
    subject
        .as_tests
        .as_deref()
        .ok_or_else(|| Fault::new("tests must be given as source, and not as a command"))
}

/// With a framework its case runs no program, so a solution needs no `main`.
fn as_ordinary(exercise: &Exercise, tests: &StudentTests) -> Exercise {
    let mut once = exercise.blank_case.clone();
    if let Some(set) = &tests.set {
        (once.limits, once.action) = (set.limits, Action::ListTests(Arc::new(set.clone())));
    }
    Exercise { cases: vec![once], student_tests: None, ..exercise.clone() }
}

impl TestBench<'_> {
    /// With the report of the test that stalled, if one did.
    fn hunt(&self, screening: &Screening, faulty: &File) -> Result<(HuntEnd, Option<TestReport>)> {
        if let Some(why) = &screening.unusable {
            return Ok((HuntEnd::Unusable(why.clone()), None));
        } else if screening.list.tests.is_empty() {
            return Ok((HuntEnd::NoneCounts, None));
        }
        let reports = match self.run(screening, faulty, 0, Until::StallAfterCatch)? {
            Ok(reports) => reports,
            Err(failure) if self.tests.set.is_some() => return Err(self.unbuilt(faulty, failure)),
            Err(_) => return Ok((HuntEnd::NotBuilt, None)),
        };
        let mut catchers: Vec<_> =
            reports.iter().filter(|(_, it)| it.is_catch()).map(|(id, _)| id).collect();
        let Some(first) = catchers.first().map(|id| id.to_string()) else {
            return Ok(without_catch(reports));
        };
        let mut confirm = |solution, salt, until, holds: fn(&TestReport) -> bool| {
            if !catchers.is_empty() {
                let again = self.run(screening, solution, salt, until)?.unwrap_or_default();
                let held: HashSet<_> =
                    again.iter().filter(|(_, it)| holds(it)).map(|(id, _)| id).collect();
                catchers.retain(|id| held.contains(id));
            }
            Ok::<_, Fault>(())
        };
        for salt in 1..=screening.doubts {
            confirm(faulty, salt, Until::StallAfterCatch, TestReport::is_catch)?;
        }
        // The right solutions came first so far, which a test could tell by the clock.
        confirm(&self.tests.right[0], 1, Until::End, |report| report.failure.is_none())?;
        Ok((if catchers.is_empty() { HuntEnd::Unsteady(first) } else { HuntEnd::Caught }, None))
    }
}

fn without_catch(reports: Vec<(String, TestReport)>) -> (HuntEnd, Option<TestReport>) {
    let count = reports.len();
    let is_unbuilt = |report: &TestReport| {
        report.failure.as_ref().is_some_and(|it| it.kind == FailureKind::NotBuilt)
    };
    if reports.iter().any(|(_, report)| is_unbuilt(report)) {
        return (HuntEnd::NotBuilt, None);
    }
    match reports.into_iter().find(|(_, report)| report.has_stalled()) {
        Some((id, report)) => (HuntEnd::Stalled(id), Some(report)),
        None => (HuntEnd::Missed(count), None),
    }
}
