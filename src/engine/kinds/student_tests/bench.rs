//! Runs one submission's tests beside one solution at a time. No run has any other solution.

use std::sync::Arc;

use bstr::ByteSlice;

use super::disguise::disguised;
use crate::base::fault::{Fault, Result};
use crate::base::text::clip;
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge::{Run, explain};
use crate::model::{
    BuildFailure, Case, End, Exercise, FailureKind, File, MOST_STALLS, Outcome, Screening,
    StudentTests, TestReport, TestSet, UnitTest,
};

/// How long a run goes on.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    End,
    Stall,
    /// Once a test has caught something, the rest are worth only what they take to pass or fail.
    StallAfterCatch,
}

pub struct TestBench<'a> {
    pub(super) engine: &'a Engine,
    pub(super) tests: &'a StudentTests,
    /// The exercise as an ordinary one, whose only case runs the tests once.
    pub(super) exercise: &'a Exercise,
    /// The tests' own files, the main one first.
    pub(super) files: &'a [File],
}

/// Each test that was run, by its id, or else why there was nothing to run.
pub type Reports = Result<Vec<(String, TestReport)>, BuildFailure>;

type Built = Result<Subject, BuildFailure>;

impl TestBench<'_> {
    pub(super) fn case(&self) -> &Case {
        &self.exercise.cases[0]
    }

    /// A framework is given the solution as it would be a submission. A program is built with it.
    pub(super) fn build(&self, solution: &File, salt: usize) -> Result<Built> {
        let solution = disguised(solution, self.tests, salt);
        if self.tests.set.is_some() {
            return self.build_alone(solution);
        }
        let mut exercise = self.exercise.clone();
        exercise.support.push(solution);
        self.build_files(&exercise, self.files.to_vec())
    }

    pub(super) fn build_alone(&self, solution: File) -> Result<Built> {
        let exercise = Exercise {
            file: solution.path.clone(),
            extra_files: Vec::new(),
            required_files: Vec::new(),
            ..self.exercise.clone()
        };
        self.build_files(&exercise, vec![solution])
    }

    fn build_files(&self, exercise: &Exercise, files: Vec<File>) -> Result<Built> {
        let mut built = self.engine.builder().build(exercise, files)?;
        if let Ok(subject) = &mut built {
            subject.program.readable.extend_from_slice(&self.engine.grants);
        }
        Ok(built)
    }

    /// Runs the tests that count, in their order.
    pub fn run(
        &self,
        screening: &Screening,
        solution: &File,
        salt: usize,
        until: Until,
    ) -> Result<Reports> {
        let subject = match self.build(solution, salt)? {
            Ok(subject) => subject,
            Err(failure) => return Ok(Err(failure)),
        };
        let Some(set) = &self.tests.set else {
            return Ok(Ok(vec![(self.files[0].path.clone(), self.run_program(subject)?)]));
        };
        let set = Arc::new(TestSet {
            files: self.files.to_vec(),
            exclude: screening.set_aside.iter().map(|test| test.id.clone()).collect(),
            list: screening.list.clone(),
            ..set.clone()
        });
        // A compiler finds a missing name before any test has run.
        let is_compiled = subject.language.is_some_and(|language| !language.is_interpreted());
        let (mut reports, mut stalls, mut has_catch) = (Vec::new(), 0, false);
        for (index, test) in set.list.tests.iter().enumerate() {
            let outcome = self.engine.run_test(
                &subject,
                self.case(),
                &UnitTest { set: Arc::clone(&set), index },
            )?;
            let mut report = TestReport::of(&outcome);
            if let Some(failure) =
                report.failure.as_mut().filter(|it| it.kind == FailureKind::Lacking && is_compiled)
            {
                failure.kind = FailureKind::NotBuilt;
            }
            let has_stalled = report.has_stalled();
            (stalls, has_catch) =
                (stalls + usize::from(has_stalled), has_catch || report.is_catch());
            reports.push((test.id.clone(), report));
            let is_enough = until == Until::Stall || (until == Until::StallAfterCatch && has_catch);
            if has_stalled && (is_enough || stalls == MOST_STALLS) {
                break;
            }
        }
        Ok(Ok(reports))
    }

    /// The whole program is one test.
    fn run_program(&self, mut subject: Subject) -> Result<TestReport> {
        let assertions = subject.language.and_then(|language| language.assertions_variable());
        subject.program.env.extend(assertions.map(|(name, value)| (name.to_owned(), value.into())));
        let actual = &self.engine.run(&subject, self.case(), None)?;
        if actual.end == End::Exit(0) {
            return Ok(TestReport::default());
        }
        let (expected, sources) = (&Outcome::default(), &subject.sources);
        let place = explain::ending(&Run { case: self.case(), expected, actual, sources })
            .evidence
            .location;
        let said = [&actual.stderr, &actual.stdout]
            .into_iter()
            .find_map(|it| it.trim().lines().next_back());
        let mut failure = FailureKind::Ended(actual.end).with(clip(said.unwrap_or_default(), 200));
        failure.frames.extend(place);
        let (was_busy, refusal) = (actual.was_busy, actual.remarks.refusal);
        Ok(TestReport { was_busy, refusal, ..TestReport::failed(failure) })
    }

    /// The compiler's words would quote the solution.
    pub(super) fn unbuilt(&self, solution: &File, failure: BuildFailure) -> Fault {
        let refusal = explain::failed_build(failure, &self.exercise.support);
        let lines = [&refusal.message].into_iter().chain(&refusal.evidence.details);
        let said: String =
            lines.filter(|_| self.tests.share).map(|line| format!("\n  {line}")).collect();
        Fault::new(format!("the suite's solution {} does not build here{said}", solution.path))
    }
}
