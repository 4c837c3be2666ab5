//! A fault of the suite, the command line or the machine: the reason for exit status 2.
//!
//! A submission's failure is never a `Fault`. It is a verdict, which is a value.

use std::fmt;

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// What went wrong and, where there is one, the step that mends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.help {
            Some(help) => write!(f, "{} ({help})", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for Fault {}

/// Turns another crate's error into a [`Fault`] that says what was being attempted.
pub trait Context<T> {
    fn context<S: fmt::Display>(self, attempt: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for Result<T, E> {
    fn context<S: fmt::Display>(self, attempt: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|error| Fault::new(format!("{}: {error}", attempt())))
    }
}
