//! A place in a source file.

use serde::{Deserialize, Serialize};

/// A line of the student's source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: usize,
}
