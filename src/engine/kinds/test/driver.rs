//! One run of a framework's driver, and what it settles.

use std::collections::HashMap;
use std::time::Duration;

use bstr::ByteSlice;

use super::TestReports;
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::build::Subject;
use crate::engine::Engine;
use crate::language::python::frameworks;
use crate::language::{Host, junit};
use crate::model::{
    BuildError, End, FailureKind, File, FoundTest, Framework, Job, Limits, Milestone, Stdin,
    TestEvent, TestFailure, TestProgram, TestProgress, TestReport, TestSet, wire,
};

/// Importing a library such as pandas takes this long on a slow machine.
const LOADING: Duration = Duration::from_secs(8);
/// The memory that pytest or a JVM takes is not the submission's.
const FRAMEWORK_MEMORY: u64 = 128 << 20;
/// One process gets the time of this many tests. A longer set goes on in another.
const TESTS_IN_A_PROCESS: u32 = 30;
/// The Python driver's last resort against a test that computes for too long.
const SIGPROF: i32 = 27;

/// What one process said, and how it ended.
#[derive(Default)]
pub struct DriverRun {
    pub reports: Vec<(FoundTest, TestReport)>,
    pub broken: Vec<(String, TestFailure)>,
    pub absent: Option<String>,
    pub reached: Option<Milestone>,
    /// The test in which the process ended.
    pub unfinished: Option<FoundTest>,
    stop: Option<TestFailure>,
    end: End,
    /// What only a survey says.
    pub findings: Vec<TestEvent>,
}

impl DriverRun {
    fn hear(&mut self, event: TestEvent) {
        match event {
            TestEvent::Absent(library) => self.absent = Some(library),
            TestEvent::Reached(milestone) => self.reached = Some(milestone),
            TestEvent::Start(test) => self.unfinished = Some(test),
            TestEvent::End(report) => self.reports.extend(self.unfinished.take().zip(Some(report))),
            TestEvent::Broken { scope, failure } => self.broken.push((scope, failure)),
            TestEvent::Stop(failure) => self.stop = Some(failure),
            finding => self.findings.push(finding),
        }
    }

    /// Why the process ended before it had finished.
    pub fn interruption(&self) -> TestFailure {
        self.stop.clone().unwrap_or_else(|| match self.end {
            End::Signal(SIGPROF) => FailureKind::Computed.with(""),
            end => FailureKind::Ended(end).with(""),
        })
    }

    /// The report of a test that did not start, if this run shows that it never will.
    fn unstarted(&self, id: &str) -> Option<TestReport> {
        let broken = self.broken.iter().find(|(scope, _)| is_within(id, scope));
        let failure = match (broken, self.reached) {
            (Some((_, failure)), _) => failure.clone(),
            (None, Some(Milestone::Finished)) => FailureKind::Unreported.with(""),
            (None, Some(Milestone::Loaded)) => return None,
            (None, _) => self.interruption(),
        };
        let is_whole_file = |(scope, _): &(String, _)| scope.is_empty() || scope.ends_with(".py");
        let is_from_loading = broken.map_or(self.reached < Some(Milestone::Loaded), is_whole_file);
        Some(TestReport { is_from_loading, ..TestReport::failed(failure) })
    }
}

/// `StackTest::pop` holds `StackTest::pop[2]`, but not `StackTest::popAll`.
pub fn is_within(id: &str, scope: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let splits_a_word = |rest: &str| rest.starts_with(is_word) && scope.ends_with(is_word);
    scope == "." || id.strip_prefix(scope).is_some_and(|rest| !splits_a_word(rest))
}

impl Engine {
    pub(super) fn run_driver(
        &self,
        subject: &Subject,
        set: &TestSet,
        is_secret: bool,
        progress: &mut TestProgress,
    ) -> Result<TestReports> {
        let mut request: Vec<_> = set.list.uses.iter().map(|name| format!("uses {name}")).collect();
        let program = match &mut progress.program {
            Some(program) => program,
            empty => empty.insert(self.test_program(
                subject,
                set,
                &set.files_for(is_secret),
                &request,
            )?),
        };
        let waiting =
            || progress.waiting.iter().map(|&index| (index, set.list.tests[index].id.as_str()));
        let mut built = DriverRun { reached: Some(Milestone::Loaded), ..DriverRun::default() };
        for event in program.events.iter().cloned() {
            built.hear(event);
        }
        let runnable = waiting().filter(|(_, id)| built.unstarted(id).is_none());
        request.extend(runnable.map(|(_, id)| format!("want {id}")));
        request.extend(set.list.needs.iter().map(|library| format!("needs {}", library.module)));
        let run = self.drive(set, program, request)?;

        let mut known: HashMap<_, _> = run
            .reports
            .iter()
            .rev()
            .map(|(test, report)| (test.listed.id.as_str(), report.clone()))
            .collect();
        // Earlier tests may have used up the memory or the time of the process, so a test is
        // blamed for passing one of the sandbox's limits only if it was the first.
        let gets_another_try = matches!(run.end, End::Exceeded(_)) && !known.is_empty();
        if let Some(test) = run.unfinished.as_ref().filter(|_| !gets_another_try) {
            known.insert(&test.listed.id, TestReport::failed(run.interruption()));
        }
        let settle = |(index, id): (usize, &str)| {
            Some((index, known.remove(id).or_else(|| run.unstarted(id))?))
        };
        let mut reports: Vec<_> = waiting().filter_map(settle).collect();
        if reports.is_empty() {
            // It ended before its first test, in the set-up that the test shares with others.
            reports.push((progress.waiting[0], TestReport::failed(run.interruption())));
        }
        let loses_points = |index: usize, report: &TestReport| {
            let credit = report.score.zip(set.list.tests[index].weight);
            report.failure.is_some() || credit.is_some_and(|(score, weight)| score < weight)
        };
        let excused = |(index, report): (usize, TestReport)| match &run.absent {
            Some(library) if loses_points(index, &report) => {
                (index, Err(not_installed(set, library)))
            }
            _ => (index, Ok(report)),
        };
        Ok(reports.into_iter().map(excused).collect())
    }

    pub(super) fn test_program(
        &self,
        subject: &Subject,
        set: &TestSet,
        files: &[File],
        request: &[String],
    ) -> Result<TestProgram> {
        let compile = &|command, files: &[File]| self.builder().compile(command, files);
        let host = Host {
            program: &subject.program,
            sources: &subject.sources,
            wanted_name: "",
            flags: &[],
            compile,
            runner: &self.runner,
        };
        if set.framework != Framework::Junit {
            return frameworks::program(&host, set, files);
        }
        // A submission that does not fit the tests is no error here, but an event.
        junit::program(&host, files, &set.support, request.to_vec())?.map_err(|error| {
            let said = if let BuildError::Refused(said) = &error { &said[..] } else { b"" };
            let said = said.lines().take(8).map(visible).collect::<Vec<_>>().join("\n");
            Fault::new(format!("the tests do not compile: {said}"))
                .help("list every helper, annotation and jar that they use in `files`")
        })
    }

    /// An error means that the framework itself did not start.
    pub(super) fn drive(
        &self,
        set: &TestSet,
        program: &TestProgram,
        mut request: Vec<String>,
    ) -> Result<DriverRun> {
        let Limits { time, wall, output, memory, .. } = set.limits;
        let secret = format!("{:032x}", rand::random::<u128>());
        let seconds = [("time", time), ("wall", wall), ("loading", time + LOADING)];
        request.extend(seconds.map(|(key, limit)| format!("{key} {}", limit.as_secs_f64())));
        request.extend([format!("output {output}"), format!("secret {secret}")]);
        request.extend_from_slice(&program.request);
        let stdin = &Stdin::Piped(request.join("\n").into_bytes());
        // The driver keeps each test to its limits, and these are for when it cannot.
        let limits = Limits {
            time: time * TESTS_IN_A_PROCESS + LOADING,
            wall: wall * TESTS_IN_A_PROCESS + LOADING * 3,
            memory: memory + FRAMEWORK_MEMORY,
            output: 32 << 20,
            ..set.limits
        };
        let outcome = self.runner.run(&Job { stdin, ..Job::new(&program.program, limits) })?;

        let mut run = DriverRun { end: outcome.end, ..DriverRun::default() };
        for event in program.events.iter().cloned() {
            run.hear(event);
        }
        let events = wire::read(&outcome.stdout, &secret);
        if let Some(error) = events.error {
            return Err(Fault::new(format!("a test describes itself wrongly: {error}"))
                .help("a weight must be a number, and a visibility must be text"));
        }
        for event in events.all {
            run.hear(event.content);
        }
        let last_words = visible(outcome.stderr.trim().lines().next_back().unwrap_or_default());
        match (run.reached, &run.absent) {
            (None, Some(library)) => Err(not_installed(set, library)),
            (None, None) => Err(Fault::new(format!(
                "{} did not start, and {}: {last_words}",
                set.framework.name(),
                outcome.end
            ))),
            _ => Ok(run),
        }
    }
}

pub fn not_installed(set: &TestSet, module: &str) -> Fault {
    let known = set.list.needs.iter().find(|library| library.module == module);
    let package = known.map_or(module, |library| &library.package);
    let help = match (&set.install, set.framework) {
        (Some(install), _) => format!("run `{install}`"),
        (None, Framework::Junit) => "put its jar in the tests' `files`, or on CLASSPATH".to_owned(),
        (None, Framework::Command) => "install it".to_owned(),
        (None, _) => format!("run `python3 -m pip install {package}`"),
    };
    Fault::new(format!("the tests need `{module}`, which is not installed")).help(help)
}
