//! What Fairmark and a test framework's driver say to each other.
//!
//! The request comes on stdin, as lines of a key, a space and a value:
//!
//! | key | value |
//! |---|---|
//! | `secret` | random text that starts each event, so that the submission cannot print one |
//! | `file`, `course`, `source` | a test file, any file of the course, a submitted file |
//! | `want`, `skip` | the id of a test to run, or not to run |
//! | `survey` | run every test, and describe it |
//! | `uses`, `needs` | a module or class of the submission, a library |
//! | `time`, `loading`, `wall`, `output` | limits, in seconds and bytes |
//!
//! Each [`TestEvent`] is a line on stdout: the secret, and then JSON.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::job::Program;
use super::judgement::Location;
use super::outcome::{End, Outcome};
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
    /// No test whose id starts with `scope` can run.
    Broken {
        scope: String,
        failure: TestFailure,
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

/// How one test went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct TestReport {
    pub failure: Option<TestFailure>,
    /// What a test with partial credit gave, out of its weight.
    pub score: Option<f64>,
    pub printed: String,
    pub seconds: f64,
    /// The failure came while the files were being imported, before any test.
    pub is_from_loading: bool,
}

impl TestReport {
    pub fn failed(failure: TestFailure) -> Self {
        Self { failure: Some(failure), ..Self::default() }
    }

    /// A test's outcome is its report.
    pub fn to_outcome(&self) -> Outcome {
        let stdout = serde_json::to_vec(self).unwrap_or_default();
        let cpu = Duration::try_from_secs_f64(self.seconds).unwrap_or_default();
        Outcome { stdout, cpu, ..Outcome::default() }
    }

    /// An outcome that holds no report is that of a test that never ran.
    pub fn of(outcome: &Outcome) -> Self {
        serde_json::from_slice(&outcome.stdout)
            .unwrap_or_else(|_| Self::failed(FailureKind::Unreported.with("")))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestFailure {
    pub kind: FailureKind,
    /// The exception's class.
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub text: String,
    /// The calls in the tests and in the submission, the outermost first.
    #[serde(default)]
    pub frames: Vec<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FailureKind {
    Asserted,
    Raised,
    Skipped,
    /// It passed the limit on computing.
    Computed,
    Slept,
    Flooded,
    /// It passed a timeout that the test itself sets.
    Overdue,
    /// The submission lacks a name that the test imports.
    Lacking,
    NotBuilt,
    Patched,
    AlwaysEqual,
    /// The process ended in the middle of it.
    Ended(End),
    Unreported,
}

impl FailureKind {
    pub fn with(self, text: impl Into<String>) -> TestFailure {
        TestFailure { kind: self, name: String::new(), text: text.into(), frames: Vec::new() }
    }
}

/// A driver that is ready to run one submission's tests.
#[derive(Clone, Debug)]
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
    pub program: Option<TestProgram>,
    /// The tests of the current round that have not run yet, by their place in the list.
    pub waiting: Vec<usize>,
    /// The reports that no case has asked for yet.
    pub unread: HashMap<usize, VecDeque<Result<TestReport>>>,
}
