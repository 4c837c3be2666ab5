//! Runs a set of tests on the reference, to learn which tests there are.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use bstr::ByteSlice;

use super::cuts;
use super::list_checks::{check_collected, check_listed};
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::{some_of, visible};
use crate::base::{parallel, paths};
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge;
use crate::language::python::frameworks::top_module;
use crate::model::{
    FailureKind, File, FoundTest, Framework, Milestone, Outcome, TestEvent, TestList, TestReport,
    TestSet,
};
use crate::suite::case_name;

/// The tests of one run, and what else the driver said of their source.
#[derive(Default)]
struct TestSurvey {
    tests: Vec<(FoundTest, TestReport)>,
    findings: Vec<TestEvent>,
}

impl Engine {
    /// The outcome's stdout is the list of the tests, as TOML.
    pub(in crate::engine) fn list_tests(
        &self,
        reference: &Subject,
        set: &Arc<TestSet>,
    ) -> Result<Outcome> {
        if let Some(reason) = reference.cannot_run(set) {
            return Err(Fault::new(format!("the reference cannot be tested. {reason}")));
        }
        let mut set = TestSet { list: TestList::default(), ..TestSet::clone(set) };
        let TestSurvey { tests, findings } = self.survey(reference, &set, &set.files)?;
        let (mut definitions, mut uses, mut needs) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for finding in findings {
            match finding {
                TestEvent::Uses(name) => drop(uses.insert(name)),
                TestEvent::Needs(library) => drop(needs.insert(library)),
                TestEvent::Member(definition) => definitions.push(definition),
                TestEvent::Cut(cut) => set.list.cuts.push(cut),
                _ => {}
            }
        }
        let found: Vec<_> = tests.into_iter().map(|(test, _)| test).collect();
        check_collected(&set, &found, &definitions)?;
        (set.list.uses, set.list.needs) =
            (uses.into_iter().collect::<Vec<_>>(), needs.into_iter().collect::<Vec<_>>());
        set.list.cuts.extend(cuts::find(&set.files, &definitions, &found));
        let listed = found.into_iter().map(|test| test.listed);
        set.list.tests = listed.filter(|test| !is_excluded(&set, &test.id)).collect();
        check_listed(&set)?;
        self.check_public_part(reference, &set)?;
        self.check_one_test(reference, &set)?;
        let stdout = toml::to_string(&set.list).context(|| "cannot write the list of tests")?;
        Ok(Outcome { stdout: stdout.into(), ..Outcome::default() })
    }

    /// Runs the tests again as a student's copy of the suite will, which must give the same list.
    fn check_public_part(&self, reference: &Subject, set: &TestSet) -> Result<()> {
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
        let again = self.survey(reference, set, &set.files_for(false)).map_err(blame)?.tests;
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

    /// A `one_test` that does not work would fail a right test whenever another one crashes.
    fn check_one_test(&self, reference: &Subject, set: &TestSet) -> Result<()> {
        let tests = if set.one_test.is_empty() { &[][..] } else { &set.list.tests };
        let checked = parallel::map(tests, self.jobs, |test| {
            let Some(failure) = self.run_alone(reference, set, &test.id)?.failure else {
                return Ok(());
            };
            let (id, said) =
                (visible(&test.id), visible(failure.text.lines().last().unwrap_or_default()));
            Err(Fault::new(format!(
                "the reference does not pass {id} when `one_test` runs it: {said}"
            ))
            .help("`{class}` and `{name}` stand for the two sides of the `::`"))
        });
        checked.into_iter().collect()
    }

    /// The reference must pass every test that is not excluded.
    fn survey(&self, reference: &Subject, set: &TestSet, files: &[File]) -> Result<TestSurvey> {
        let survey = match set.framework {
            Framework::Command => self.survey_command(reference, set)?,
            _ => self.survey_driver(reference, set, files)?,
        };
        let tests = survey.tests.iter().filter(|(test, _)| !is_excluded(set, &test.listed.id));
        let judged = tests.map(|(test, report)| {
            let judgement =
                judge::unit_test::explain(report, &test.listed, set, files, &reference.sources);
            (&test.listed.id, report.failure.as_ref().map(|failure| failure.kind), judgement)
        });
        let failed: Vec<_> =
            judged.filter(|(.., judgement)| judgement.verdict.is_failure()).collect();
        let Some((_, kind, first)) = failed.first() else { return Ok(survey) };
        let verb = if *kind == Some(FailureKind::Skipped) { "skips" } else { "fails" };
        let ids = some_of(failed.iter().map(|(id, ..)| visible(id)), 100);
        let lines = [&first.message].into_iter().chain(&first.evidence.details);
        let lines: String = lines.map(|line| format!("\n  {line}")).collect();
        Err(Fault::new(format!("the reference {verb} {ids}{lines}"))
            .help("mend the reference or the test, or name the test in `exclude`"))
    }

    fn survey_command(&self, reference: &Subject, set: &TestSet) -> Result<TestSurvey> {
        let run = self.command_run(reference, set, &set.command)?;
        if let Some(problem) = run.problem {
            return Err(Fault::new(format!("the test command ran, but {problem}")));
        }
        if run.tests.is_empty() {
            let said: String =
                run.last_words.lines().map(|l| format!("\n  {}", visible(l))).collect();
            return Err(Fault::new(format!(
                "the test command {} and reported no tests{said}",
                run.end
            ))
            .help("it must write JUnit XML to `{report}`, to a new .xml file or to stdout"));
        }
        if run.tests.iter().any(|(test, _)| test.listed.is_secret()) {
            return Err(Fault::new("a command's tests cannot be hidden one by one").help(
                "give the hidden ones a [[tests]] table of their own, with `hidden = true`",
            ));
        }
        let modules = reference.sources.iter().map(|file| top_module(&file.path).to_owned());
        let is_used = |name: &String| set.files.iter().any(|file| file.bytes.contains_str(name));
        Ok(TestSurvey {
            tests: run.tests,
            findings: modules.filter(is_used).map(TestEvent::Uses).collect(),
        })
    }

    fn survey_driver(
        &self,
        reference: &Subject,
        set: &TestSet,
        files: &[File],
    ) -> Result<TestSurvey> {
        let mut request = vec!["survey".to_owned()];
        let program = self.test_program(reference, set, files, &request)?;
        request.extend(set.list.needs.iter().map(|library| format!("needs {}", library.module)));
        let (mut survey, mut seen) = (TestSurvey::default(), HashSet::new());
        loop {
            let mut run = self.drive(set, &program, request.clone())?;
            let interruption = TestReport::failed(run.interruption());
            let is_finished = run.reached == Some(Milestone::Finished);
            run.reports.extend(run.unfinished.take().zip(Some(interruption.clone())));
            let is_stuck = run.reports.is_empty() && !is_finished;
            let broken =
                run.broken.into_iter().map(|(id, failure)| (id, TestReport::failed(failure)));
            let broken = broken.chain(is_stuck.then(|| (files[0].path.clone(), interruption)));
            for (id, report) in broken {
                let text = report.failure.as_ref().map_or("", |failure| &failure.text);
                if let Some(module) = text.strip_prefix("No module named ") {
                    let module = module.trim_matches('\'').split('.').next().unwrap_or(module);
                    return Err(unknown_module(module));
                }
                let mut scope = FoundTest::default();
                scope.listed.id = id;
                run.reports.push((scope, report));
            }
            request.extend(run.reports.iter().map(|(test, _)| format!("skip {}", test.listed.id)));
            let has_failed = |(test, report): &(FoundTest, TestReport)| {
                report.failure.is_some() && !is_excluded(set, &test.listed.id)
            };
            let is_over = is_finished || is_stuck || run.reports.iter().any(has_failed);
            survey
                .tests
                .extend(run.reports.into_iter().filter(|(t, _)| seen.insert(t.listed.id.clone())));
            survey.findings = run.findings;
            if is_over {
                return Ok(survey);
            }
        }
    }
}

fn unknown_module(name: &str) -> Fault {
    Fault::new(format!("the tests import `{name}`, which is not installed and is no file of the exercise"))
        .help("install it with pip; or, if it is the course's own, name it in `file`, `extra_files` or the tests' `files`")
}

/// A pattern may give the test's id, its case's name, or the name of its function or class.
fn is_excluded(set: &TestSet, id: &str) -> bool {
    if set.exclude.is_empty() {
        return false;
    }
    let (matches, name) = (paths::matcher(&set.exclude), case_name(id, set.framework));
    let mut parts =
        id.split("::").skip(1).chain(name.split('.')).filter_map(|p| p.split(['[', '(']).next());
    set.exclude.iter().any(|exact| exact == id) || matches(&name) || parts.any(&matches)
}
