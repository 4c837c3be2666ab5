//! What is known of a run beside its output. No case compares it, and no snapshot holds it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks {
    /// A sentence for each warning of the interpreter or of a library.
    pub warnings: Vec<String>,
    pub refusal: Option<Refusal>,
}

/// Something that the language's own library needs, and that the level of isolation does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    SharedMemory,
    Socket,
    TemporaryFile,
}
