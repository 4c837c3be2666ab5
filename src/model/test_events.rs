//! What Fairmark and a test framework's driver say to each other.
//!
//! The request comes on stdin, as lines of a key, a space and a value:
//!
//! | key | value |
//! |---|---|
//! | `secret` | random text that starts each event, so that the submission cannot print one |
//! | `file`, `course`, `source` | a test file, any file of the course, a submitted file |
//! | `want`, `skip` | the id of a test to run, or not to run |
//! | `listed` | a recorded test's position among its function's cases, or `-`, and then its id |
//! | `unlisted` | also run the cases of a wanted function that are not recorded |
//! | `survey` | run every test, and describe it |
//! | `uses`, `needs` | a module or class of the submission, a library |
//! | `time`, `loading`, `wall`, `output` | limits, in seconds and bytes |
//!
//! Each [`TestEvent`] is a [record](super::wire) whose marker is the secret.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::driver_result::DriverResult;
use super::job::Program;
use super::outcome::Outcome;
use super::remarks::Remarks;
use super::test_report::{FailureKind, TestFailure, TestReport};
use super::unit_test::{Cut, Library, ListedTest};
use crate::base::fault::Result;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestEvent {
    /// A library that the tests need is not installed.
    Absent(String),
    Reached(Milestone),
    Start(FoundTest),
    End(TestReport),
    /// Something that the tests whose ids start with `scope` share has failed.
    Broken {
        scope: String,
        failure: TestFailure,
    },
    /// This test compared an object of this class, which equals anything.
    Equal {
        test: String,
        class: String,
    },
    /// The driver is about to end the process, as when a test passes a limit.
    Stop(TestFailure),
    // Only a survey has the rest.
    Uses(String),
    Needs(Library),
    Member(Definition),
    Cut(Cut),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Milestone {
    /// The framework works, and none of the submission's code has run yet.
    Ready,
    /// The test files, and so the submission, have been imported.
    Loaded,
    /// The driver has ended the process between two tests, so that the rest get a fresh one.
    Paused,
    Finished,
}

/// A test, and where to find its source.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct FoundTest {
    #[serde(flatten)]
    pub listed: ListedTest,
    pub file: String,
    pub function: String,
    /// Where in its file it is, if the framework says.
    pub line: usize,
    /// The classes that may define the function, the nearest first. A file's top level is "".
    pub owners: Vec<String>,
}

/// A function, class or variable of a test file.
#[derive(Clone, Debug, Deserialize)]
pub struct Definition {
    pub owner: String,
    pub name: String,
    #[serde(flatten)]
    pub place: Cut,
}

impl TestReport {
    /// A test's outcome is its report.
    pub fn into_outcome(self) -> Outcome {
        let cpu = Duration::try_from_secs_f64(self.seconds).unwrap_or_default();
        let (unjudged_stderr, was_busy) = (self.stderr.clone(), self.was_busy);
        let remarks = Remarks { refusal: self.refusal, ..Remarks::default() };
        Outcome {
            cpu,
            unjudged_stderr,
            was_busy,
            remarks,
            ..DriverResult::Test(Box::new(self)).into()
        }
    }

    /// An outcome that holds no report is that of a test that never ran.
    pub fn of(outcome: &Outcome) -> Self {
        match outcome.result() {
            Some(DriverResult::Test(report)) => Self::clone(report),
            _ => Self::failed(FailureKind::Unreported.with("")),
        }
    }
}

/// The tests, built with one submission.
#[derive(Clone, Debug, Default)]
pub struct TestProgram {
    pub program: Program,
    /// Its own lines of the request.
    pub request: Vec<String>,
    /// What was learnt while it was being built.
    pub events: Vec<TestEvent>,
}

/// How far one submission has got through tests that run in one process.
#[derive(Debug, Default)]
pub struct TestProgress {
    pub program: Option<Result<Arc<TestProgram>>>,
    /// The tests of the current round that have not run yet, by their place in the list.
    pub waiting: Vec<usize>,
    /// The reports that no case has asked for yet.
    pub unread: HashMap<usize, VecDeque<Result<TestReport>>>,
}

impl TestProgress {
    pub fn take(&mut self, index: usize) -> Option<Result<TestReport>> {
        self.unread.get_mut(&index)?.pop_front()
    }
}
