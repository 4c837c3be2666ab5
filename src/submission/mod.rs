//! Finds what a student handed in: in a folder, in an archive, or named on the command line.

mod absence;
pub mod archive;
pub mod command;
mod entry;
mod extras;
mod find;
pub mod named;
pub mod names;
mod source;
#[cfg(test)]
mod tests;
pub mod tree;

use std::ffi::OsString;

pub use source::{is_binary, repair_source};
pub use tree::Tree;

use crate::model::{Exercise, File};

/// What was handed in for one exercise.
#[derive(Clone, Debug)]
pub struct Submission {
    pub work: Work,
    /// Each thing that was put right on the way, as a sentence.
    pub repairs: Vec<String>,
    /// The name that the student gave the main file, if it is not the one asked for. A name that
    /// an LMS changed does not count.
    pub misnamed: Option<String>,
    /// The main file's own path, if it was found in a folder or an archive.
    pub found_at: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Work {
    /// Source files, or one executable. The main file comes first.
    Files(Vec<File>),
    Command(Vec<OsString>),
    /// Nothing to grade, with the sentence that says why.
    Missing(String),
    /// More than one file could be meant, or this machine could not read one, with the sentence
    /// that names them. A person must step in, so there is no mark.
    Ambiguous(String),
}

impl Submission {
    /// The student's name for the file, if it is wrong and the exercise gives no points for that.
    pub fn forfeiting_name(&self, exercise: &Exercise) -> Option<&str> {
        self.misnamed.as_deref().filter(|_| exercise.exact_name)
    }
}

impl From<Work> for Submission {
    fn from(work: Work) -> Self {
        Self { work, repairs: Vec::new(), misnamed: None, found_at: None }
    }
}
