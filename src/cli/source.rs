//! The arguments that say where a submission is.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::global::Global;
use super::output::columns;
use super::shell::{self, Shell};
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
        let own_name = shell::own_name();
        let mut words = vec![Path::new(&own_name)];
        words.extend(start.map(Path::new));
        words.extend(self.path.as_deref());
        words.extend(flags.iter().map(Path::new));
        words.extend(global.suite.iter().flat_map(|path| [Path::new("--suite"), path]));
        words.extend(global.allow_read.iter().flat_map(|path| [Path::new("--allow-read"), path]));
        // A level that came from the environment still holds when the command is pasted.
        let isolation =
            global.isolation.filter(|_| std::env::var_os("FAIRMARK_ISOLATION").is_none());
        let isolation = isolation.and_then(|level| level.to_possible_value());
        words.extend(
            isolation.iter().flat_map(|own| ["--isolation", own.get_name()].map(Path::new)),
        );
        words.extend(global.calls.then_some(Path::new("--calls")));
        words.extend((!self.command.is_empty()).then_some(Path::new("--")));
        words.extend(self.command.iter().map(Path::new));
        let words = words.into_iter().map(|word| word.to_string_lossy().into_owned());
        Shell::current().command(&words.into_iter().collect::<Vec<_>>(), columns())
    }

    /// Where the main file of a submission lies, or should lie. In an archive it has no path.
    pub fn main_file(&self, submission: &Submission, exercise: &Exercise) -> PathBuf {
        let inside = submission.found_at.as_ref().unwrap_or(&exercise.file);
        let path = if self.path().is_dir() { &self.path().join(inside) } else { self.path() };
        std::path::absolute(path).unwrap_or_default()
    }
}

/// A file's path from the root of its Git repository, or else from the current folder.
pub fn in_repository(file: &Path) -> Option<String> {
    let folder = file.parent()?.canonicalize().ok()?;
    let repository = folder.ancestors().find(|folder| folder.join(".git").exists());
    let workspace = || std::env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let roots = [repository.map(Path::to_owned), workspace(), Some(".".into())];
    let mut roots = roots.into_iter().flatten().flat_map(|root| root.canonicalize());
    let path =
        roots.find_map(|root| Some(folder.strip_prefix(root).ok()?.join(file.file_name()?)))?;
    Some(path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}
