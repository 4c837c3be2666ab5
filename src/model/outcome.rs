//! What a run did. The runner measures, and never judges.

use std::collections::BTreeMap;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::file::File;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub end: End,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// The order in which output and typed lines passed. Only a dialogue has `Typed` events.
    pub events: Vec<Event>,
    /// In a dialogue, it read past the last line, or the runner could not tell.
    pub read_past_end: bool,
    /// The files asked for. One that does not exist has no entry.
    pub files: BTreeMap<String, Written>,
    pub cpu: Duration,
    /// What the jobs before this one in the same folder did, as for the steps of a case.
    pub earlier: Vec<Outcome>,
    /// The stderr of a call that returned. No case compares it, but a memory check reports there.
    pub unjudged_stderr: Vec<u8>,
    /// This is a second run. The first was killed, by the program itself or from outside.
    pub follows_a_kill: bool,
}

impl Outcome {
    /// `None` stands for files too large to bring back.
    pub fn with_files(self, files: Option<BTreeMap<String, Written>>) -> Self {
        match files {
            Some(files) => Self { files, ..self },
            None => Self { end: End::Exceeded(Limit::Disk), ..self },
        }
    }

    /// The regular files that were collected.
    pub fn into_files(self) -> Vec<File> {
        let regular = |(path, written)| match written {
            Written::Regular { bytes, executable } => Some(File { path, bytes, executable }),
            Written::NotRegular => None,
        };
        self.files.into_iter().filter_map(regular).collect()
    }
}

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

/// The next `len` bytes of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    pub channel: Channel,
    pub len: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Channel {
    Typed,
    Stdout,
    Stderr,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Written {
    Regular {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        executable: bool,
    },
    /// A link, a FIFO or a folder. It was neither followed nor opened.
    NotRegular,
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
