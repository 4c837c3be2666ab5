//! The ways in which a submission's own code can fail to build.

use super::{File, Limit};

/// Why a build gave no program. The machine's faults are not among these.
#[derive(Clone, Debug)]
pub enum BuildError {
    /// The compiler refused the source, and printed this.
    Refused(Vec<u8>),
    /// The file is damaged, as this sentence says.
    Unreadable(String),
    /// The build passed one of its limits.
    Stopped(Limit),
    /// The build ended well, but did not make the executable of this name.
    NoExecutable(String),
    /// A script's first line names no interpreter, or this one, which is not to be had.
    NoInterpreter(Option<String>),
}

/// A failed build of a whole submission, with what it takes to explain it.
#[derive(Clone, Debug)]
pub struct BuildFailure {
    pub error: BuildError,
    /// The student's files as they were built, the main one first.
    pub sources: Vec<File>,
    /// What the student called the main file, if it was built under another name.
    pub own_name: Option<String>,
}
