//! What is known of a run beside its output. No case compares it, and no snapshot holds it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks {
    /// A sentence for each warning of the interpreter or of a library.
    pub warnings: Vec<String>,
    pub refusal: Option<Refusal>,
    pub stall: Option<Stall>,
    /// It ran in the background until its case ended.
    pub was_still_running: bool,
}

/// Why a run could not go on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stall {
    /// Each of its threads waits for a lock, or for another of them.
    Deadlock { threads: u32 },
    /// It was to run in the background, and the system could not execute it.
    NotStarted,
    /// It never listened on the port that the next step needs. Something did on the `open` ones.
    NotListening { port: u16, open: Vec<u16> },
}

/// Something that the language's own library needs, and that the level of isolation does not allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    SharedMemory,
    Socket,
    TemporaryFile,
}
