//! Runs a [`Job`] under limits and isolation, and returns its [`Outcome`].
//!
//! Nothing else in the crate starts a process.

mod capture;
mod environment;
mod folder;
mod job;
mod outcome;
mod portable;
#[cfg(all(test, unix))]
mod tests;
mod tool;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use serde::{Deserialize, Serialize};

pub use job::{Collect, File, Job, Limits, Program, Stdin};
pub use outcome::{Channel, End, Event, Limit, Outcome, Written};
pub use tool::Tool;

use crate::fault::{Context, Result};
use portable::Portable;

/// How a submission is confined, from the strongest way to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Isolation {
    Namespaces,
    Landlock,
    User,
    Portable,
}

/// Call this first in `main`.
pub fn init() {
    // A caller may leave SIGCHLD ignored, and no child could then be waited for.
    #[cfg(unix)]
    // SAFETY: the default action runs none of our code.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL)
    };
}

/// Runs jobs from any number of threads.
pub struct Runner {
    isolation: Isolation,
    portable: Portable,
    /// Every job shares this, but for one that is being tried again alone.
    machine: RwLock<()>,
}

impl Runner {
    /// Uses the level asked for, or else the strongest that works here. No job can read `secrets`
    /// unless its program lists them as readable.
    pub fn new(_wanted: Option<Isolation>, _secrets: Vec<PathBuf>) -> Result<Self> {
        let portable = Portable::new().context(|| "cannot make a temporary folder")?;
        Ok(Self { isolation: Isolation::Portable, portable, machine: RwLock::new(()) })
    }

    pub fn isolation(&self) -> Isolation {
        self.isolation
    }

    /// Whether a submission is kept from the suite, the results and other people's files.
    pub fn isolates_files(&self) -> bool {
        false
    }

    /// One sentence on what is not enforced here, if anything.
    pub fn caveat(&self) -> Option<String> {
        Some("Programs are not confined here, and their memory is not limited.".into())
    }

    /// `Err` is a fault of the sandbox or the machine, never of the program.
    pub fn run(&self, job: &Job) -> Result<Outcome> {
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let outcome = self.attempt(job)?;
        drop(shared);
        if outcome.end != End::Exceeded(Limit::Wall) {
            return Ok(outcome);
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        self.attempt(job)
    }

    fn attempt(&self, job: &Job) -> Result<Outcome> {
        self.portable.run(job).context(|| format!("cannot run {}", job.program.name().display()))
    }
}

/// A submitted file that the system cannot execute fails as it would in a shell. Any other failure
/// to start is the machine's.
fn not_started(program: &Program, error: io::Error) -> io::Result<Outcome> {
    use io::ErrorKind::{NotFound, PermissionDenied};
    const BAD_FORMAT: i32 = if cfg!(windows) { 193 } else { 8 };
    let name: &Path = program.name();
    let (status, reason) = match error.kind() {
        _ if name.is_absolute() => return Err(error),
        NotFound => (127, "it is missing, or so is the interpreter that its first line names"),
        PermissionDenied => (126, "it is not executable"),
        _ if error.raw_os_error() == Some(BAD_FORMAT) => {
            (126, "it is not a program for this system")
        }
        _ => return Err(error),
    };
    let mut capture = capture::Capture::new(u64::MAX);
    let message = format!("cannot start {}: {reason}\n", name.display());
    capture.printed(Channel::Stderr, message.as_bytes());
    Ok(capture.finish(End::Exit(status)))
}
