//! How closely a C or C++ program is checked for misuse of memory.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum MemoryCheck {
    /// Passing cases are not checked
    Off,
    /// A finding is shown, and costs no marks
    Note,
    /// A finding fails its case
    Faults,
    /// A leak fails its case too
    Leaks,
    /// So do memory that is still reachable at the end, and a file that is left open
    AllFreed,
}
