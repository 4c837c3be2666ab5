//! Where a suite's files are: in a folder, or embedded in the binary.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io};

use include_dir::{Dir, include_dir};
use walkdir::{DirEntry, WalkDir};

use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::model::File;

pub const LARGEST_FILE: u64 = 64 << 20;

static BUILT_IN: [(&str, Dir); 4] = [
    ("cases", include_dir!("$CARGO_MANIFEST_DIR/cases")),
    ("snapshots", include_dir!("$CARGO_MANIFEST_DIR/snapshots")),
    ("statements", include_dir!("$CARGO_MANIFEST_DIR/statements")),
    ("starters", include_dir!("$CARGO_MANIFEST_DIR/starters")),
];

pub enum SuiteFiles {
    Folder(PathBuf),
    BuiltIn,
}

impl SuiteFiles {
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let Self::Folder(root) = self else {
            let file = embedded(path).and_then(|(folder, rest)| folder.get_file(rest));
            let absent = || Fault::new(format!("the built-in suite does not hold {path}"));
            return file.map(|file| file.contents().to_vec()).ok_or_else(absent);
        };
        let full = root.join(path);
        match fs::metadata(&full) {
            Ok(about) if !about.is_file() => Err(Fault::new(format!("{path} is not a file"))),
            Ok(about) if about.len() > LARGEST_FILE => Err(Fault::new(format!(
                "{path} is over the limit of {} MB for a file of a suite",
                LARGEST_FILE >> 20
            ))),
            // The size is known, which spares two system calls for each of thousands of files.
            Ok(about) if about.len() > 0 => {
                let mut bytes = Vec::with_capacity(about.len() as usize);
                fs::File::open(&full)
                    .and_then(|file| file.take(about.len()).read_to_end(&mut bytes))
                    .context(|| format!("cannot read {}", full.display()))?;
                Ok(bytes)
            }
            _ => disk::read(&full),
        }
    }

    pub fn file(&self, path: &str) -> Result<File> {
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let executable =
            matches!(self, Self::Folder(root) if disk::is_executable(&root.join(path)));
        Ok(File { executable, ..File::new(name, self.read(path)?) })
    }

    /// The files at any depth under a folder, sorted. `folder` is empty or ends in `/`, and starts
    /// each path. Links are followed, and a broken one counts as a file that cannot be read.
    pub fn walk(&self, folder: &str) -> Result<Vec<String>> {
        let Self::Folder(root) = self else {
            let names = self.list(folder.trim_end_matches('/'));
            return Ok(names.iter().map(|name| format!("{folder}{name}")).collect());
        };
        let (top, mut paths) = (root.join(folder), Vec::new());
        let is_shown = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
        let entries = WalkDir::new(&top).min_depth(1).follow_links(true).into_iter();
        for entry in entries.filter_entry(is_shown) {
            let path = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry) => entry.into_path(),
                Err(error) => match (error.path(), error.io_error().map(io::Error::kind)) {
                    // A link to a folder above it leads to nothing new.
                    (_, None) => continue,
                    (_, Some(io::ErrorKind::NotFound)) if error.depth() == 0 => continue,
                    (Some(link), Some(io::ErrorKind::NotFound)) => link.to_owned(),
                    _ => return Err(Fault::new(format!("cannot list {folder}: {error}"))),
                },
            };
            let parts = path.strip_prefix(&top).unwrap_or(&path).iter();
            let parts: Vec<_> = parts.map(|part| part.to_string_lossy()).collect();
            paths.push(format!("{folder}{}", parts.join("/")));
        }
        paths.sort();
        Ok(paths)
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let paths: Vec<PathBuf> = match self {
            Self::Folder(root) => {
                let entries = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
                entries.map(|entry| entry.path()).collect()
            }
            Self::BuiltIn => {
                let found = embedded(folder).and_then(|(top, rest)| match rest {
                    "" => Some(top),
                    _ => top.get_dir(rest),
                });
                found.iter().flat_map(|dir| dir.entries()).map(|e| e.path().into()).collect()
            }
        };
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        // Editors and macOS leave dot files beside the real ones.
        let mut names: Vec<_> = names.filter(|n| !n.starts_with('.')).map(str::to_owned).collect();
        names.sort();
        names
    }
}

/// The embedded folder that a path starts with, and the rest of the path.
fn embedded(path: &str) -> Option<(&'static Dir<'static>, &str)> {
    let (top, rest) = path.split_once('/').unwrap_or((path, ""));
    BUILT_IN.iter().find(|(name, _)| *name == top).map(|(_, folder)| (folder, rest))
}
