//! The walls around a job. Most are built once, around the warden; the rest are put up by each
//! child between its birth and its `exec`.

mod identity;
pub mod landlock;
pub mod mounts;
pub mod namespaces;
pub mod network;
pub mod seccomp;
mod spawn;

use std::io;

pub use identity::Identity;
pub use spawn::Spawn;

/// Names the step that the system refused, which is what `doctor` shows.
pub trait NamedStep<T> {
    fn step(self, attempt: &str) -> io::Result<T>;
}

impl<T, E: std::fmt::Display> NamedStep<T> for Result<T, E> {
    fn step(self, attempt: &str) -> io::Result<T> {
        self.map_err(|error| io::Error::other(format!("cannot {attempt}: {error}")))
    }
}

/// The result of a libc call that reports failure as -1.
pub fn checked<T: PartialEq + From<i8>>(result: T) -> io::Result<T> {
    if result == T::from(-1) { Err(io::Error::last_os_error()) } else { Ok(result) }
}
