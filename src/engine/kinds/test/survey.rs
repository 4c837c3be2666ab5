//! Runs a set of tests on the reference, to learn which tests there are.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::cuts;
use super::list_checks::{check_collected, check_listed};
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::{some_of, visible};
use crate::build::Subject;
use crate::engine::Engine;
use crate::framework::{self, Survey, is_excluded};
use crate::judge;
use crate::model::{
    Case, End, FailureKind, ListedTest, Outcome, TestList, TestReport, TestSet, UnitTest,
};

impl Engine {
    /// The outcome's stdout is the list of the tests, as TOML.
    pub(in crate::engine) fn list_tests(
        &self,
        reference: &Subject,
        case: &Case,
        set: &TestSet,
    ) -> Result<Outcome> {
        if let Some(reason) = reference.cannot_run(set) {
            return Err(Fault::new(format!("the reference cannot be tested. {reason}")));
        }
        let mut set = TestSet { list: TestList::default(), ..set.clone() };
        let Survey { tests, definitions, list } = self.survey(reference, case, &set, true)?;
        let found: Vec<_> = tests.into_iter().map(|(test, _)| test).collect();
        check_collected(&set, &found, &definitions)?;
        set.list = list;
        set.list.cuts.extend(cuts::find(&set.files, &definitions, &found));
        let (excluded, listed): (Vec<_>, Vec<_>) =
            found.into_iter().map(|test| test.listed).partition(|test| is_excluded(&set, &test.id));
        set.list.tests = listed;
        for test in set.list.tests.iter_mut().filter(|_| excluded.is_empty()) {
            test.position = None;
        }
        check_listed(&set)?;
        self.check_public_part(reference, case, &set)?;
        if !excluded.is_empty() {
            self.check_without_excluded(reference, case, &set)?;
        }
        let stdout = toml::to_string(&set.list).context(|| "cannot write the list of tests")?;
        Ok(Outcome { stdout: stdout.into(), ..Outcome::default() })
    }

    /// Runs the tests again as a student's copy of the suite will, which must give the same list.
    fn check_public_part(&self, reference: &Subject, case: &Case, set: &TestSet) -> Result<()> {
        let public = set.list.tests.iter().filter(|test| !test.is_secret());
        let public: BTreeSet<_> = public.map(|test| &test.id).collect();
        if public.is_empty() {
            return Ok(());
        }
        let has_hidden = public.len() < set.list.tests.len();
        let (when, help) = match has_hidden {
            true => {
                ("with the hidden tests cut out", "move the hidden tests to a file of their own")
            }
            false => {
                ("in a second run", "tests and their names must not depend on chance or the clock")
            }
        };
        let blame = |fault: Fault| Fault::new(format!("{when}, {}", fault.cause)).help(help);
        let again = self.survey(reference, case, set, false).map_err(blame)?.tests;
        let again =
            again.iter().map(|(test, _)| &test.listed.id).filter(|id| !is_excluded(set, id));
        match public.symmetric_difference(&again.collect()).next() {
            Some(id) if public.contains(id) => {
                Err(blame(Fault::new(format!("{} is gone", visible(id)))))
            }
            Some(id) => Err(blame(Fault::new(format!("there is a test {}", visible(id))))),
            None => Ok(()),
        }
    }

    /// A test, or a clean-up, may rely on one that grading leaves out.
    fn check_without_excluded(
        &self,
        reference: &Subject,
        case: &Case,
        set: &TestSet,
    ) -> Result<()> {
        let mut fresh = reference.clone();
        fresh.tests = Arc::default();
        let shared = Arc::new(set.clone());
        let report = |index| self.report_of(&fresh, case, &UnitTest { set: shared.clone(), index });
        let reports = (0..set.list.tests.len()).map(report).collect::<Result<Vec<_>>>()?;
        check_passed(reference, set, set.list.tests.iter().zip(&reports)).map_err(|fault| Fault {
            cause: format!("without the excluded tests, {}", fault.cause),
            ..fault
        })
    }

    /// The reference must pass every test that is not excluded.
    fn survey(
        &self,
        reference: &Subject,
        case: &Case,
        set: &TestSet,
        is_secret: bool,
    ) -> Result<Survey> {
        let framework = framework::of(set);
        let survey = self
            .with_context(reference, case, set, is_secret, |context| framework.survey(context))?;
        // An entry with no file is for something that the tests share, such as their imports.
        let shared = survey.tests.iter().filter(|(test, _)| test.file.is_empty());
        let mut failures = shared.filter_map(|(_, report)| report.failure.as_ref());
        if let Some(module) = failures.find_map(|failure| failure.missing_module.as_ref()) {
            return Err(unknown_module(module));
        }
        let tests = survey.tests.iter().map(|(test, report)| (&test.listed, report));
        check_passed(reference, set, tests.filter(|(test, _)| !is_excluded(set, &test.id)))?;
        Ok(survey)
    }
}

fn check_passed<'a>(
    reference: &Subject,
    set: &TestSet,
    tests: impl Iterator<Item = (&'a ListedTest, &'a TestReport)>,
) -> Result<()> {
    let judged = tests.map(|(test, report)| {
        let judgement =
            judge::unit_test::explain(report, test, set.limits, &set.files, &reference.sources);
        (&test.id, report.failure.as_ref().map(|failure| failure.kind), judgement)
    });
    let failed: Vec<_> = judged.filter(|(.., judgement)| judgement.verdict.is_failure()).collect();
    let Some((_, kind, first)) = failed.first() else { return Ok(()) };
    let verb = if *kind == Some(FailureKind::Skipped) { "skips" } else { "fails" };
    let ids = some_of(failed.iter().map(|(id, ..)| visible(id)), 100);
    let lines = [&first.message].into_iter().chain(&first.evidence.details);
    let lines: String = lines.map(|line| format!("\n  {line}")).collect();
    let help = match kind {
        Some(FailureKind::Overdue) => {
            "if the machine is busy, record again when it is quieter; if not, allow the test more time"
        }
        Some(FailureKind::Skipped) => "name the test in `exclude`, or stop it from being skipped",
        Some(
            FailureKind::Computed
            | FailureKind::Slept
            | FailureKind::Flooded
            | FailureKind::OutOfMemory
            | FailureKind::Ended(End::Exceeded(_)),
        ) => {
            "if the test needs more, raise `limits` in its [[tests]] table; or name it in `exclude`"
        }
        _ => "mend the reference or the test, or name the test in `exclude`",
    };
    Err(Fault::new(format!("the reference {verb} {ids}{lines}")).help(help))
}

fn unknown_module(name: &str) -> Fault {
    Fault::new(format!(
        "the tests import `{name}`, which is not installed and is no file of the exercise"
    ))
    .help(
        "install it; or, if it is the course's own, name it in `file`, `extra_files` or the \
         tests' `files`",
    )
}
