//! Where a suite's files are: in a folder, or embedded in the binary.

use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::base::disk;
use crate::base::fault::{Fault, Result};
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
        match fs::metadata(root.join(path)) {
            Ok(about) if !about.is_file() => Err(Fault::new(format!("{path} is not a file"))),
            Ok(about) if about.len() > LARGEST_FILE => Err(Fault::new(format!(
                "{path} is over the limit of {} MB for a file of a suite",
                LARGEST_FILE >> 20
            ))),
            _ => disk::read(&root.join(path)),
        }
    }

    pub fn file(&self, path: &str) -> Result<File> {
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let executable =
            matches!(self, Self::Folder(root) if disk::is_executable(&root.join(path)));
        Ok(File { executable, ..File::new(name, self.read(path)?) })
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
