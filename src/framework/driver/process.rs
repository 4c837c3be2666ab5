//! One process of a driver: what it is asked, what it says, and how it ends.

use std::time::Duration;

use bstr::ByteSlice;

use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::framework::Context;
use crate::framework::names::is_within;
use crate::model::{
    End, FailureKind, FoundTest, Job, Limits, Milestone, Outcome, Remarks, Stage, Stdin, TestEvent,
    TestFailure, TestProgram, TestReport, wire,
};

/// Importing a library such as pandas takes this long on a slow machine.
const LOADING: Duration = Duration::from_secs(8);
/// The memory that pytest or a JVM takes is not the submission's.
const FRAMEWORK_MEMORY: u64 = 128 << 20;
/// One process gets the time of this many tests. A longer set goes on in another.
const TESTS_IN_A_PROCESS: u32 = 30;
/// The Python driver's last resort against a test that computes for too long.
const SIGPROF: i32 = 27;

/// A failure of something that several tests share, such as a class's set-up or its clean-up.
pub struct SharedFailure {
    /// The start of those tests' ids.
    pub scope: String,
    pub failure: TestFailure,
    /// How many tests had reported by then.
    pub after: usize,
}

#[derive(Default)]
pub struct DriverRun {
    pub reports: Vec<(FoundTest, TestReport)>,
    pub shared: Vec<SharedFailure>,
    /// Each test that compared an object which equals anything, and that object's class.
    pub always_equal: Vec<(String, String)>,
    pub absent: Option<String>,
    pub reached: Option<Milestone>,
    /// The test in which the process ended.
    pub unfinished: Option<FoundTest>,
    stop: Option<TestFailure>,
    pub end: End,
    pub was_busy: bool,
    pub remarks: Remarks,
    /// What only a survey says.
    pub findings: Vec<TestEvent>,
}

impl DriverRun {
    /// What was learnt while the program was being built.
    pub fn of_build(program: &TestProgram) -> Self {
        let mut run = Self::default();
        for event in &program.events {
            run.hear(event.clone());
        }
        run
    }

    fn hear(&mut self, event: TestEvent) {
        match event {
            TestEvent::Absent(library) => self.absent = Some(library),
            TestEvent::Reached(milestone) => self.reached = Some(milestone),
            TestEvent::Start(test) => self.unfinished = Some(test),
            TestEvent::End(report) => self.reports.extend(self.unfinished.take().zip(Some(report))),
            TestEvent::Broken { scope, failure } => {
                self.shared.push(SharedFailure { scope, failure, after: self.reports.len() });
            }
            TestEvent::Equal { test, class } => self.always_equal.push((test, class)),
            TestEvent::Stop(failure) => self.stop = Some(failure),
            finding => self.findings.push(finding),
        }
    }

    /// Why the process ended before it had finished.
    pub fn interruption(&self) -> TestFailure {
        let failure = self.stop.clone().unwrap_or_else(|| match self.end {
            End::Signal(SIGPROF) => FailureKind::Computed.with(""),
            end => FailureKind::Ended(end).with(""),
        });
        match self.reached < Some(Milestone::Loaded) && failure.stage == Stage::Test {
            true => failure.during(Stage::Loading),
            false => failure,
        }
    }

    /// Whether the process ended by itself after a test, and before any other.
    pub fn ended_between_tests(&self) -> bool {
        self.reached == Some(Milestone::Loaded)
            && self.unfinished.is_none()
            && !self.reports.is_empty()
            && !matches!(self.end, End::Exceeded(_))
    }

    fn has_failed_by_the_clock(&self) -> bool {
        let own = self.reports.iter().filter_map(|(_, report)| report.failure.as_ref());
        let shared = self.shared.iter().map(|shared| &shared.failure);
        own.chain(shared).chain(&self.stop).any(TestFailure::is_by_the_clock)
    }

    pub fn shared_failure(&self, id: &str) -> Option<&TestFailure> {
        let shared = self.shared.iter().find(|shared| is_within(id, &shared.scope));
        shared.map(|shared| &shared.failure)
    }

    /// The failure of a test that did not start, if this run shows that it never will.
    pub fn unstarted(&self, id: &str) -> Option<TestFailure> {
        self.shared_failure(id).cloned().or_else(|| match self.reached {
            Some(Milestone::Finished) => Some(FailureKind::Unreported.with("")),
            Some(Milestone::Loaded | Milestone::Paused) => None,
            Some(Milestone::Ready) | None => Some(self.interruption()),
        })
    }
}

/// An error means that the framework itself did not start.
pub fn drive(
    context: &Context,
    program: &TestProgram,
    mut request: Vec<String>,
    not_installed: impl Fn(&str) -> Fault,
) -> Result<DriverRun> {
    let Limits { time, wall, output, memory, .. } = context.limits;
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
        ..context.limits
    };
    let read = |outcome: &Outcome| {
        let events = wire::read(&outcome.stdout, &secret);
        let mut run = DriverRun { end: outcome.end, ..DriverRun::of_build(program) };
        for event in events.all {
            run.hear(event.content);
        }
        (run, events.error)
    };
    let job = Job { stdin, ..Job::new(&program.program, limits) };
    let is_overdue = |outcome: &Outcome| read(outcome).0.has_failed_by_the_clock();
    let outcome = context.host.runner.run_against_clock(&job, &is_overdue)?;
    let (mut run, error) = read(&outcome);
    if let Some(error) = error {
        return Err(Fault::new(format!("a test describes itself wrongly: {error}"))
            .help("a weight must be a number, and a visibility must be text"));
    }
    run.was_busy = outcome.was_busy;
    run.remarks = outcome.remarks.clone();
    let name = context.set.framework;
    tracing::debug!("{name} reported {} tests, and {}", run.reports.len(), outcome.end);
    let last_words = visible(outcome.stderr.trim().lines().next_back().unwrap_or_default());
    match (run.reached, &run.absent) {
        (None, Some(library)) => Err(not_installed(library)),
        (None, None) => {
            Err(Fault::new(format!("{name} did not start, and {}: {last_words}", outcome.end)))
        }
        _ => Ok(run),
    }
}
