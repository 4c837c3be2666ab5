//! The files in a folder or an archive, listed but not yet read.
//!
//! Strangers make these, so nothing is ever unpacked to a path of their choosing, no link leads
//! out, and only regular files are opened. What cannot be used stays in the list with the reason.

use std::collections::VecDeque;
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;

use super::archive::{self, Budget, Member};
use crate::base::fault::{Context, Fault, Result};
use crate::base::{disk, paths};
use crate::model::File;

pub const LARGEST_FILE: u64 = 16 << 20;
/// Folders are listed shallowest first, so what lies past this many names is the least likely.
pub const MOST_FILES: usize = 10_000;
/// What tools leave behind. Folders whose names start with a dot are passed over too.
const CLUTTER: [&str; 6] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"];

pub struct Tree {
    entries: Vec<Entry>,
    unpacked: OnceLock<Vec<Entry>>,
}

#[derive(Clone)]
pub struct Entry {
    /// Relative, with `/`. A nested archive counts as a folder.
    pub path: String,
    pub source: Source,
}

#[derive(Clone)]
pub enum Source {
    Disk(PathBuf),
    Member(Member),
    Unusable(Problem),
}

/// Why an entry cannot be used, as the rest of a sentence that starts with its path.
#[derive(Clone, Debug)]
pub enum Problem {
    /// It was handed in so.
    Refused(String),
    /// This machine could not read it, which says nothing about the work.
    Unreadable(String),
}

impl Problem {
    pub fn unreadable(error: io::Error) -> Self {
        Self::Unreadable(format!("could not be read on this machine ({error})"))
    }

    pub fn sentence(&self, path: &str) -> String {
        let (Self::Refused(reason) | Self::Unreadable(reason)) = self;
        format!("{path} {reason}.")
    }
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
            Ok(entries) => entries,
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

impl Entry {
    /// Takes a path in any system's spelling. One that would leave the tree is kept, as unusable.
    pub fn new(path: &str, source: Source) -> Self {
        // macOS spells an accented letter as two characters.
        let path: String = path.nfc().collect();
        let path = path.replace('\\', "/").replace(char::is_control, "\u{fffd}");
        let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        let has_drive = parts.len() > 1 && parts[0].len() == 2 && parts[0].ends_with(':');
        let escapes = path.starts_with('/') || has_drive || parts.contains(&"..");
        let refusal = || Problem::Refused("has a path that leads out of the archive".into());
        let source = if escapes { Source::Unusable(refusal()) } else { source };
        Self { path: parts.join("/"), source }
    }

    pub fn name(&self) -> &str {
        paths::name(&self.path)
    }

    /// Empty, or ending in `/`.
    pub fn folder(&self) -> &str {
        paths::folder(&self.path)
    }

    pub fn problem(&self) -> Option<&Problem> {
        match &self.source {
            Source::Unusable(problem) => Some(problem),
            _ => None,
        }
    }

    /// Itself, or the reason that it could never be read, where an archive declares its size.
    pub fn within_limit(self) -> Self {
        match &self.source {
            Source::Member(member) if member.size > LARGEST_FILE => {
                Self { source: Source::Unusable(too_large(LARGEST_FILE)), ..self }
            }
            _ => self,
        }
    }

    pub fn is_clutter(&self) -> bool {
        self.name().is_empty()
            || is_clutter(self.name(), false)
            || self.folder().split('/').any(|part| is_clutter(part, true))
    }

    /// Its contents, under the name given.
    pub fn read(&self, name: &str) -> Result<File, Problem> {
        let mut file = File::new(name, []);
        self.copy(&mut file.bytes, LARGEST_FILE)?;
        file.executable = match &self.source {
            Source::Disk(path) => disk::is_executable(path),
            Source::Member(member) => member.executable,
            Source::Unusable(_) => false,
        };
        Ok(file)
    }

    pub fn copy(&self, to: &mut dyn Write, limit: u64) -> Result<u64, Problem> {
        match &self.source {
            Source::Disk(path) => {
                let file = fs::File::open(path).map_err(Problem::unreadable)?;
                copy(file, to, limit)
            }
            Source::Member(member) => member.copy(to, limit),
            Source::Unusable(problem) => Err(problem.clone()),
        }
    }
}

/// Copies what really comes, whatever size an archive declared, up to a limit.
pub fn copy(from: impl Read, to: &mut dyn Write, limit: u64) -> Result<u64, Problem> {
    match io::copy(&mut from.take(limit + 1), to).map_err(archive::blame)? {
        size if size > limit => Err(too_large(limit)),
        size => Ok(size),
    }
}

pub fn too_large(limit: u64) -> Problem {
    Problem::Refused(format!("is over the size limit of {} MB", limit.div_ceil(1 << 20)))
}

pub fn is_clutter(name: &str, is_folder: bool) -> bool {
    let hidden = is_folder && name.starts_with('.') && name != "..";
    hidden || name.starts_with("._") || name == ".DS_Store" || CLUTTER.contains(&name)
}

/// The files under a folder, shallowest first.
pub fn walk(root: &Path) -> Vec<Entry> {
    let unusable = |path: &str, problem| Entry::new(path, Source::Unusable(problem));
    let (mut entries, mut seen) = (Vec::new(), 0);
    let mut folders = VecDeque::from([(root.to_owned(), String::new())]);
    while let Some((folder, prefix)) = folders.pop_front() {
        if seen > MOST_FILES {
            let reason = format!("was not searched, being past the limit of {MOST_FILES} files");
            entries.push(unusable(&prefix, Problem::Refused(reason)));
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

pub fn irregular(is_link: bool) -> Problem {
    let reason = if is_link { "is a link, which is not followed" } else { "is not a regular file" };
    Problem::Refused(reason.into())
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn a_usable_path_stays_inside(path in r"(\.\.|\.|/|\\|C:|a|é|\x00|\x1b| ){0,9}") {
            let entry = Entry::new(&path, Source::Disk(PathBuf::new()));
            prop_assert!(!entry.path.contains(|c: char| c == '\\' || c.is_control()));
            let mut parts = Path::new(&entry.path).components();
            let inside = parts.all(|part| matches!(part, Component::Normal(_)));
            prop_assert!(inside || entry.problem().is_some());
        }

        #[test]
        fn an_ordinary_path_is_kept(path in r"[a-zé ]{1,5}(\.c)?(/[a-z]{1,5}\.{0,2}[a-z]){0,4}") {
            let entry = Entry::new(&format!("./{}", path.replace('/', "\\")), Source::Disk(PathBuf::new()));
            prop_assert!(entry.problem().is_none());
            prop_assert_eq!(format!("{}{}", entry.folder(), entry.name()), path);
        }
    }
}
