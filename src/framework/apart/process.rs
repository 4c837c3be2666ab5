//! One process that lists tests or runs one, and what it says.
//!
//! Its stdin has a line with a secret. If it is to run tests, a line follows for each, with the
//! test's `function`. The last is the one to report on. Each [`Record`] is marked with the secret.

use std::ffi::OsString;

use bstr::ByteSlice;
use serde::Deserialize;

use super::{Apart, Listing, Lost};
use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::framework::Context;
use crate::framework::parts::Part;
use crate::model::{
    End, FailureKind, FoundTest, Job, Limits, Location, Outcome, Program, Stage, Stdin,
    TestFailure, TestReport, wire,
};
use crate::run::Runner;

const LONGEST_PRINTED: usize = 4 << 10;
const LONGEST_STDERR: usize = 64 << 10;
const ABORTED: End = End::Signal(6);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Record {
    Found(FoundTest),
    /// The tests whose ids start with `scope` could not all be listed.
    Broken {
        scope: String,
        failure: TestFailure,
    },
    /// A test has started that is not the one to report on.
    Other,
    Start,
    Failed(TestFailure),
    /// Whether the framework counts the test as passed. It may forgive a failure that was expected.
    End(bool),
}

/// What a process said of its test.
#[derive(Default)]
pub struct TestRun {
    /// The first.
    pub failure: Option<TestFailure>,
    /// It is `None` if the test did not come to its end.
    pub has_passed: Option<bool>,
    pub printed: String,
    /// What was printed after the test's end.
    pub epilogue: String,
    has_started: bool,
    has_company: bool,
    found: Vec<FoundTest>,
    lost: Vec<Lost>,
}

impl TestRun {
    fn read(stdout: &[u8], secret: &str) -> Self {
        let (records, mut run) = (wire::read(stdout, secret), Self::default());
        for record in records.all {
            run.hear_printed(&record.printed);
            match record.content {
                Record::Found(test) => run.found.push(test),
                Record::Broken { scope, failure } => {
                    run.lost.push(Lost { file: scope, part: None, failure })
                }
                Record::Other => run.has_company = true,
                Record::Start => run.has_started = true,
                Record::Failed(failure) if run.has_passed == Some(true) => {
                    (run.has_passed, run.failure) =
                        (Some(false), Some(failure.during(Stage::CleanUp)));
                }
                Record::Failed(failure) => _ = run.failure.get_or_insert(failure),
                Record::End(has_passed) => _ = run.has_passed.get_or_insert(has_passed),
            }
        }
        run.hear_printed(&records.rest);
        run
    }

    fn hear_printed(&mut self, text: &str) {
        match self.has_passed {
            Some(_) => self.epilogue += text,
            None if self.has_started => self.printed += text,
            None => {}
        }
    }
}

/// What it takes to start such processes, on any thread.
pub struct Launcher<'a> {
    framework: &'a dyn Apart,
    runner: &'a Runner,
    limits: Limits,
    env: &'a [(String, String)],
    shows_defect: &'a (dyn Fn(&[u8]) -> bool + Sync),
}

impl<'a> Launcher<'a> {
    pub fn new(framework: &'a dyn Apart, context: &Context<'a>) -> Self {
        let Context { limits, env, shows_defect, .. } = *context;
        Self { framework, runner: context.host.runner, limits, env, shows_defect }
    }

    /// The submission can cost tests their places, as when its global variables crash.
    pub fn list(
        &self,
        program: &Program,
        listing: &Listing,
        parts: &[Part],
    ) -> Result<(Vec<FoundTest>, Vec<Lost>)> {
        let limits = Limits { output: Limits::TOOL.output.max(self.limits.output), ..self.limits };
        let (run, outcome) = self.start(program, &listing.command, &[], limits)?;
        if outcome.was_busy {
            return Err(Fault::new("the machine was too busy to list the tests in time")
                .help("run this again when it is quieter"));
        }
        let recorded = (run.has_passed == Some(true)).then_some(run.found);
        if let Some(found) = recorded.or_else(|| self.framework.listed(&outcome, listing, parts)) {
            return Ok((found, run.lost));
        }
        let failure = run.failure.unwrap_or_else(|| interruption(&outcome));
        let failure = failure.during(Stage::Loading);
        Ok((Vec::new(), vec![Lost { file: listing.file.clone(), part: None, failure }]))
    }

    /// Runs the tests in one process, and reports on the last.
    pub fn run(&self, program: &Program, tests: &[&FoundTest]) -> Result<TestReport> {
        let (Limits { time, wall, .. }, count) = (self.limits, tests.len() as u32);
        let limits = Limits { time: time * count, wall: wall * count, ..self.limits };
        let command = self.framework.command(program, tests);
        let (mut run, mut outcome) = self.start(program, &command, tests, limits)?;
        self.framework.review(&mut run, &outcome);
        let ends_well =
            outcome.end == End::Exit(0) || (run.has_company && outcome.end == End::Exit(1));
        let mut failure = match (run.has_passed, run.failure) {
            (Some(true), _) if ends_well => None,
            (Some(false) | None, Some(failure)) => Some(failure),
            (Some(false), None) => Some(FailureKind::Asserted.with("")),
            _ if (self.shows_defect)(&outcome.stderr) => Some(FailureKind::Defect.with("")),
            (Some(true), _) => Some(interruption(&outcome).during(Stage::CleanUp)),
            (None, None) => Some(interruption(&outcome)),
        };
        if let Some((TestFailure { frames, .. }, test)) = failure.as_mut().zip(tests.last()) {
            for frame in frames.iter_mut() {
                frame.file = paths::join("", &frame.file.replace('\\', "/"));
            }
            // Where nothing nearer is known, the test's own heading shows where to look.
            if frames.iter().all(|frame| frame.file != test.file) {
                frames.insert(0, Location { file: test.file.clone(), line: test.line });
            }
        }
        run.printed.truncate(run.printed.floor_char_boundary(LONGEST_PRINTED));
        outcome.stderr.truncate(LONGEST_STDERR);
        Ok(TestReport {
            failure,
            score: None,
            printed: run.printed,
            seconds: outcome.cpu.as_secs_f64(),
            stderr: outcome.stderr,
            was_busy: outcome.was_busy,
            refusal: outcome.remarks.refusal,
        })
    }

    fn start(
        &self,
        program: &Program,
        command: &[String],
        tests: &[&FoundTest],
        limits: Limits,
    ) -> Result<(TestRun, Outcome)> {
        let secret = format!("{:032x}", rand::random::<u128>());
        let lines = [&secret].into_iter().chain(tests.iter().map(|test| &test.function));
        let stdin = &Stdin::Piped(lines.flat_map(|line| line.bytes().chain([b'\n'])).collect());
        let program =
            &Program { command: command.iter().map(OsString::from).collect(), ..program.clone() };
        let outcome =
            self.runner.run(&Job { stdin, env: self.env, ..Job::new(program, limits) })?;
        Ok((TestRun::read(&outcome.stdout, &secret), outcome))
    }
}

/// The last words on stderr come from `assert`, from an exception that nothing caught, or from a
/// framework that refuses the tests.
fn interruption(Outcome { end, stderr, .. }: &Outcome) -> TestFailure {
    let has_last_words = matches!(*end, ABORTED | End::Exit(1..));
    let lines: Vec<_> = stderr.trim().lines().rev().take(4).filter(|_| has_last_words).collect();
    FailureKind::Ended(*end).with(bstr::join("\n", lines.into_iter().rev()).to_str_lossy())
}
