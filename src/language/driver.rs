//! How a language makes a submission answer function cases.

use std::time::Duration;

use super::ToolCommand;
use crate::base::fault::Result;
use crate::model::{BuildError, Call, CallMismatch, File, Program};

/// A submission that has been built, and the means to build more around it.
pub struct Host<'a> {
    pub program: &'a Program,
    /// The student's own files, the main one first.
    pub sources: &'a [File],
    /// The suite's `flags`.
    pub flags: &'a [String],
    pub compile: &'a Compile<'a>,
}

/// Runs a command on some files, in the sandbox or from the cache, and returns the files it made.
type Compile<'a> = dyn Fn(ToolCommand, &[File]) -> Result<Result<Vec<File>, BuildError>> + 'a;

pub trait Driver: Sync {
    /// A submission's calls that have the same key share one result of [`Self::program`].
    fn key(&self, _main: &File, _call: &Call) -> Result<String> {
        Ok(String::new())
    }

    /// The program that answers the call.
    fn program(&self, host: &Host, call: &Call) -> Result<Result<Program, CallMismatch>>;

    /// The contents of the file from which that program reads the call.
    fn request(&self, main: &File, call: &Call, time_limit: Duration) -> String;
}
