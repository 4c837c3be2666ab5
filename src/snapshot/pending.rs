//! Snapshots that await review: `.snap.new` files, as `cargo insta review` also knows them.

use std::fs;
use std::path::{Path, PathBuf};

use super::{body_of, file_text, path, versions_path};
use crate::base::disk;
use crate::base::fault::{Context, Result};
use crate::model::{Case, Outcome};

pub struct Pending {
    pub exercise: String,
    pub case: String,
    accepted: PathBuf,
    /// A change of this note is accepted or rejected with the first of its snapshots.
    versions: PathBuf,
}

/// The bodies of a snapshot as it is, and as a new recording would have it.
pub struct Change {
    pub name: String,
    pub old: String,
    pub new: String,
}

impl Pending {
    pub fn new(suite_folder: &Path, exercise: &str, case: &str) -> Self {
        let accepted = suite_folder.join(path(exercise, case));
        let versions = suite_folder.join(versions_path(exercise));
        Self { exercise: exercise.to_owned(), case: case.to_owned(), accepted, versions }
    }

    /// Writes the outcome for review. Nothing is pending if the accepted snapshot says the same.
    pub fn propose(self, case: &Case, outcome: &Outcome) -> Result<Option<Self>> {
        let text = file_text(&self.exercise, case, outcome);
        if self.old_body() != body_of(&text) {
            return disk::write(&self.draft(), text).map(|()| Some(self));
        }
        // An earlier proposal no longer describes the reference.
        if self.draft().exists() { self.reject().map(|()| None) } else { Ok(None) }
    }

    /// What [`Self::propose`] would propose. Nothing is written.
    pub fn change(&self, case: &Case, outcome: &Outcome) -> Option<Change> {
        let (old, text) = (self.old_body(), file_text(&self.exercise, case, outcome));
        (old != body_of(&text)).then(|| Change { name: self.name(), old, new: body_of(&text) })
    }

    /// `exercise/case`, safe to print.
    pub fn name(&self) -> String {
        crate::base::text::visible(format!("{}/{}", self.exercise, self.case))
    }

    /// Empty if there is no accepted snapshot yet.
    pub fn old_body(&self) -> String {
        body_of(&disk::decode(&fs::read(&self.accepted).unwrap_or_default()))
    }

    pub fn new_body(&self) -> Result<String> {
        Ok(body_of(&disk::decode(&disk::read(&self.draft())?)))
    }

    pub fn accept(&self) -> Result<()> {
        let _ = fs::rename(self.versions.with_added_extension("new"), &self.versions);
        fs::rename(self.draft(), &self.accepted)
            .context(|| format!("cannot write {}", self.accepted.display()))
    }

    pub fn reject(&self) -> Result<()> {
        let _ = fs::remove_file(self.versions.with_added_extension("new"));
        fs::remove_file(self.draft())
            .context(|| format!("cannot remove {}", self.draft().display()))
    }

    fn draft(&self) -> PathBuf {
        self.accepted.with_added_extension("new")
    }
}
