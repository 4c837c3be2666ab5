//! Runs a [`Job`] under limits and isolation, and returns its [`Outcome`].
//!
//! Nothing else in the crate starts a process.

mod job;
mod outcome;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use job::{Collect, File, Job, Limits, Program, Stdin};
pub use outcome::{Channel, End, Event, Limit, Outcome, Written};

use crate::fault::Result;

/// How a submission is confined, from the strongest way to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Isolation {
    Namespaces,
    Landlock,
    User,
    Portable,
}

/// Runs jobs from any number of threads.
pub struct Runner {
    isolation: Isolation,
}

impl Runner {
    /// Uses the level asked for, or else the strongest that works here. No job can read `secrets`
    /// unless its program lists them as readable.
    pub fn new(_wanted: Option<Isolation>, _secrets: Vec<PathBuf>) -> Result<Self> {
        todo!()
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Whether a submission is kept from the suite, the results and other people's files.
    pub fn isolates_files(&self) -> bool {
        todo!()
    }

    /// One sentence on what is not enforced here, if anything.
    pub fn caveat(&self) -> Option<String> {
        todo!()
    }

    /// `Err` is a fault of the sandbox or the machine, never of the program.
    pub fn run(&self, _job: &Job) -> Result<Outcome> {
        todo!()
    }
}

/// An installed program, seen past any version manager's shim.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// The folders that it needs, for [`Program::readable`].
    pub readable: Vec<PathBuf>,
    /// Changes whenever the installation does; part of cache keys.
    pub identity: String,
}

impl Tool {
    /// The first of `names` on PATH. Each answer is remembered for the life of the process.
    pub fn find(_names: &[&str]) -> Option<Self> {
        todo!()
    }
}
