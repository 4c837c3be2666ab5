//! The arguments that say where a submission is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::fault::{Fault, Result};
use crate::submission::{Submission, Tree, Work, archive, named};
use crate::suite::Exercise;

#[derive(clap::Args, Clone)]
pub struct Source {
    /// A source file, an executable, a folder or a zip [default: .]
    pub path: Option<PathBuf>,
    /// A command to run in place of PATH
    #[arg(last = true, conflicts_with = "path", value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

impl Source {
    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("."))
    }

    /// The folder or archive to search, unless one program is named outright.
    pub fn tree(&self) -> Result<Option<Tree>> {
        let path = self.path();
        if !path.exists() {
            return Err(Fault::new(format!("{} does not exist", path.display()))
                .help("give the path of a source file, an executable, a folder or a zip"));
        }
        let is_archive = archive::stem(&path.to_string_lossy()).is_some();
        (self.command.is_empty() && (path.is_dir() || is_archive))
            .then(|| Tree::open(path))
            .transpose()
    }

    pub fn submission(&self, tree: Option<&Tree>, exercise: &Exercise) -> Result<Submission> {
        match tree {
            Some(tree) => Ok(tree.find(exercise)),
            None if self.command.is_empty() => named::file(self.path(), exercise),
            None => Ok(Work::Command(self.command.clone()).into()),
        }
    }
}
