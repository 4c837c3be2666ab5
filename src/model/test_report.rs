//! How one test went.

use serde::{Deserialize, Serialize};

use super::end::End;
use super::location::Location;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
