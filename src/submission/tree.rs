//! The files in a folder or an archive, listed but not yet read.
//!
//! Strangers make these, so nothing is ever unpacked to a path of their choosing, no link leads
//! out, and only regular files are opened. What cannot be used stays in the list with the reason.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use super::archive::{self, Budget};
pub use super::entry::{Entry, Source, irregular};
use super::entry::{MOST_FILES, Problem, is_clutter, unsearched};
use crate::base::fault::{Context, Fault, Result};

pub struct Tree {
    entries: Vec<Entry>,
    unpacked: OnceLock<Vec<Entry>>,
}

impl Tree {
    pub fn new(entries: Vec<Entry>) -> Self {
        Self { entries, unpacked: OnceLock::new() }
    }

    /// A folder, or an archive. A damaged archive opens, and its files are then missing.
    pub fn open(path: &Path) -> Result<Self> {
        let about = fs::metadata(path).context(|| format!("cannot open {}", path.display()))?;
        if about.is_dir() {
            return Ok(Self::new(walk(path)));
        }
        if !about.is_file() {
            return Err(Fault::new(format!("{} is neither a file nor a folder", path.display())));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let file = Entry::new(&name, Source::Disk(path.to_owned()));
        Ok(Self::new(match archive::list(&file, &mut Budget::submission()) {
            Ok(entries) => archive::shallowest(entries),
            Err(problem) => vec![Entry { source: Source::Unusable(problem), ..file }],
        }))
    }

    /// What can be seen without opening a nested archive.
    pub fn outer(&self) -> &[Entry] {
        &self.entries
    }

    /// Every file, with nested archives replaced by what they hold.
    pub fn entries(&self) -> &[Entry] {
        self.unpacked.get_or_init(|| archive::unpack(&self.entries))
    }
}

/// The files under a folder, shallowest first.
pub fn walk(root: &Path) -> Vec<Entry> {
    let unusable = |path: &str, problem| Entry::new(path, Source::Unusable(problem));
    let (mut entries, mut seen) = (Vec::new(), 0);
    let mut folders = VecDeque::from([(root.to_owned(), String::new())]);
    while let Some((folder, prefix)) = folders.pop_front() {
        if seen > MOST_FILES {
            entries.push(unsearched(&prefix));
            break;
        }
        let children = children(&folder).unwrap_or_else(|error| {
            let shown = if prefix.is_empty() { "The folder" } else { &prefix };
            entries.push(unusable(shown, Problem::unreadable(error)));
            Vec::new()
        });
        seen += children.len();
        for (name, path, kind) in children {
            if kind.is_dir() {
                folders.push_back((path, format!("{prefix}{name}/")));
            } else {
                entries.push(Entry::new(&format!("{prefix}{name}"), source(root, path, kind)));
            }
        }
    }
    entries
}

/// What a folder holds, but for clutter, by name.
pub fn children(folder: &Path) -> io::Result<Vec<(String, PathBuf, fs::FileType)>> {
    let mut children = Vec::new();
    for child in fs::read_dir(folder)? {
        let child = child?;
        let (name, kind) = (child.file_name().to_string_lossy().into_owned(), child.file_type()?);
        if !is_clutter(&name, kind.is_dir()) {
            children.push((name, child.path(), kind));
        }
    }
    children.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(children)
}

fn source(root: &Path, path: PathBuf, kind: fs::FileType) -> Source {
    let stays_inside = || {
        let target = path.canonicalize().ok()?;
        (target.is_file() && target.starts_with(root.canonicalize().ok()?)).then_some(target)
    };
    if kind.is_file() {
        Source::Disk(path)
    } else if let Some(target) = stays_inside() {
        Source::Disk(target)
    } else {
        Source::Unusable(irregular(kind.is_symlink()))
    }
}
