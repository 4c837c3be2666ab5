//! Snapshots that await review: `.snap.new` files, as `cargo insta review` also knows them.

use std::fs;
use std::path::PathBuf;

use super::{body_of, file_text, path};
use crate::disk;
use crate::fault::{Context, Result};
use crate::run::Outcome;
use crate::suite::{Case, Suite};

pub struct Pending {
    pub exercise: String,
    pub case: String,
    accepted: PathBuf,
}

impl Pending {
    fn new(suite: &Suite, exercise: &str, case: &str) -> Result<Self> {
        let accepted = suite.folder()?.join(path(exercise, case));
        Ok(Self { exercise: exercise.to_owned(), case: case.to_owned(), accepted })
    }

    /// Writes an outcome for review, unless the accepted snapshot already says the same.
    pub fn propose(
        suite: &Suite,
        exercise: &str,
        case: &Case,
        outcome: &Outcome,
    ) -> Result<Option<Self>> {
        let pending = Self::new(suite, exercise, &case.name)?;
        let text = file_text(exercise, case, outcome);
        if pending.old_body() == body_of(&text) {
            // An earlier proposal no longer describes the reference.
            return if pending.draft().exists() {
                pending.reject().map(|()| None)
            } else {
                Ok(None)
            };
        }
        disk::write(&pending.draft(), text)?;
        Ok(Some(pending))
    }

    /// Every pending snapshot of the suite, whoever wrote it.
    pub fn all(suite: &Suite) -> Result<Vec<Self>> {
        suite.folder()?;
        let mut all = Vec::new();
        for exercise in suite.list("snapshots") {
            for name in suite.list(&format!("snapshots/{exercise}")) {
                if let Some(case) = name.strip_suffix(".snap.new") {
                    all.push(Self::new(suite, &exercise, case)?);
                }
            }
        }
        Ok(all)
    }

    /// `exercise/case`, safe to print.
    pub fn name(&self) -> String {
        crate::text::visible(format!("{}/{}", self.exercise, self.case))
    }

    /// Empty if there is no accepted snapshot yet.
    pub fn old_body(&self) -> String {
        body_of(&disk::decode(&fs::read(&self.accepted).unwrap_or_default())).to_owned()
    }

    pub fn new_body(&self) -> Result<String> {
        Ok(body_of(&disk::decode(&disk::read(&self.draft())?)).to_owned())
    }

    pub fn accept(&self) -> Result<()> {
        fs::rename(self.draft(), &self.accepted)
            .context(|| format!("cannot write {}", self.accepted.display()))
    }

    pub fn reject(&self) -> Result<()> {
        fs::remove_file(self.draft())
            .context(|| format!("cannot remove {}", self.draft().display()))
    }

    fn draft(&self) -> PathBuf {
        self.accepted.with_added_extension("new")
    }
}
