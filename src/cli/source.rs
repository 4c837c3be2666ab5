//! The arguments that say where a submission is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::global::Global;
use crate::base::fault::{Fault, Result};
use crate::model::Exercise;
use crate::submission::{Submission, Tree, Work, archive, named};

#[derive(clap::Args, Clone)]
pub struct SourceArgs {
    /// A source file, an executable, a folder or a zip [default: .]
    pub path: Option<PathBuf>,
    /// A command to run in place of PATH
    #[arg(last = true, conflicts_with = "path", value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

impl SourceArgs {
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

    /// A command to paste: a subcommand and its target, on this submission and in this suite.
    pub fn command_line(&self, global: &Global, start: [&str; 2], flags: &[&str]) -> String {
        let mut words = vec![Path::new("fairmark")];
        words.extend(start.map(Path::new));
        words.extend(self.path.as_deref());
        words.extend(flags.iter().map(Path::new));
        words.extend(global.suite.iter().flat_map(|path| [Path::new("--suite"), path]));
        words.extend(global.allow_read.iter().flat_map(|path| [Path::new("--allow-read"), path]));
        words.extend(global.calls.then_some(Path::new("--calls")));
        words.extend((!self.command.is_empty()).then_some(Path::new("--")));
        words.extend(self.command.iter().map(Path::new));
        let words: Vec<_> = words.into_iter().map(Path::to_string_lossy).collect();
        shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
    }
}
