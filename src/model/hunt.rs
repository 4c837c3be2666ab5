//! What a student's own tests make of the right solutions and of the faulty ones.

use super::end::End;
use super::test_report::{FailureKind, TestReport};

/// Each test that stalls takes its whole time limit, so a run is given up after this many.
pub const MOST_STALLS: usize = 20;

/// Why a submission's tests cannot be run at all. Its texts may quote a solution.
#[derive(Clone, Debug, PartialEq)]
pub enum Unusable {
    NoTests,
    /// There are more than this many.
    TooMany(usize),
    /// What the compiler said.
    NotCompiled(String),
    /// The sentence on a build that failed in another way.
    NotBuilt(String),
    /// They were built, and then the framework could not even list them, for this reason.
    NotListed(String),
}

/// A test that does not pass a right solution, and so would catch any fault.
#[derive(Clone, Debug, PartialEq)]
pub struct SetAside {
    pub id: String,
    /// Its place among the cases of its function.
    pub position: Option<usize>,
    pub report: TestReport,
    /// It has also passed that solution.
    pub is_unsteady: bool,
}

/// What a submission's tests made of one faulty solution.
#[derive(Debug, PartialEq)]
pub struct Hunt {
    pub end: HuntEnd,
    pub set_aside: Vec<SetAside>,
}

/// Each string is the id of a test.
#[derive(Debug, PartialEq)]
pub enum HuntEnd {
    Caught,
    /// This many tests ran, and none failed.
    Missed(usize),
    Stalled(String),
    /// The test failed, but not each time, or on the right solution too.
    Unsteady(String),
    NotBuilt,
    /// No test passes the right solutions.
    NoneCounts,
    Unusable(Unusable),
}

impl TestReport {
    /// Whether the test came to its end, and failed.
    pub fn is_catch(&self) -> bool {
        use FailureKind::*;
        self.failure.as_ref().is_some_and(|failure| {
            matches!(
                failure.kind,
                Asserted
                    | Raised
                    | Exited
                    | Defect
                    | Lacking
                    | Ended(End::Exit(_) | End::Signal(_))
            )
        })
    }

    /// Whether it was stopped at a limit, which says nothing of what it checks.
    pub fn has_stalled(&self) -> bool {
        use FailureKind::*;
        self.failure.as_ref().is_some_and(|failure| {
            matches!(
                failure.kind,
                Computed
                    | Slept
                    | Flooded
                    | Overdue
                    | OutOfMemory
                    | Ended(End::Exceeded(_) | End::WaitingForInput)
            )
        })
    }
}
