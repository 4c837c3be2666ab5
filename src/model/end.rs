//! How a run ended.

use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    Signal(i32),
    /// It asked for a line that the dialogue does not have.
    WaitingForInput,
    Exceeded(Limit),
}

impl From<ExitStatus> for End {
    #[cfg(unix)]
    fn from(status: ExitStatus) -> Self {
        match std::os::unix::process::ExitStatusExt::signal(&status) {
            Some(libc::SIGXCPU) => Self::Exceeded(Limit::Time),
            Some(libc::SIGXFSZ) => Self::Exceeded(Limit::Disk),
            Some(signal) => Self::Signal(signal),
            None => Self::Exit(status.code().unwrap_or(1)),
        }
    }

    /// A crash is an exit status here. It is given the number of the matching Unix signal.
    #[cfg(windows)]
    fn from(status: ExitStatus) -> Self {
        let code = status.code().unwrap_or(1);
        match code.cast_unsigned() {
            0xC000_0005 | 0xC000_00FD => Self::Signal(11), // access violation, stack overflow
            0xC000_008E..=0xC000_0095 => Self::Signal(8),  // arithmetic
            0xC000_001D => Self::Signal(4),                // illegal instruction
            0xC000_0374 | 0xC000_0409 => Self::Signal(6),  // damaged heap, abort
            _ => Self::Exit(code),
        }
    }
}

impl Default for End {
    fn default() -> Self {
        Self::Exit(0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    Time,
    Wall,
    Memory,
    Output,
    Processes,
    Disk,
}

/// Completes "the program …", for faults of a suite's own programs.
impl std::fmt::Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exited with status {status}"),
            Self::Signal(signal) => write!(f, "was ended by signal {signal}"),
            Self::WaitingForInput => f.write_str("waited for more input"),
            Self::Exceeded(limit) => {
                write!(f, "passed the `{}` limit", format!("{limit:?}").to_lowercase())
            }
        }
    }
}
