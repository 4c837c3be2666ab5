//! One file of a folder or an archive, which is read only when it is asked for.

use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;
use zip::result::ZipError;

use super::Work;
use crate::base::{disk, paths};
use crate::language::document::{self, Document};
use crate::model::File;

pub const LARGEST_FILE: u64 = 16 << 20;
/// Saved outputs are no part of the work, so a notebook may be as large as can be read at all.
const LARGEST_DOCUMENT: u64 = 256 << 20;
/// Folders are listed shallowest first, so what lies past this many names is the least likely.
pub const MOST_FILES: usize = 10_000;
/// What tools leave behind. Folders whose names start with a dot are passed over too.
const CLUTTER: [&str; 6] =
    ["__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"];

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

    /// What becomes of a submission that needs the entry.
    pub fn work(&self, path: &str) -> Work {
        match self {
            Self::Refused(_) => Work::Missing(self.sentence(path)),
            Self::Unreadable(_) => Work::Ambiguous(self.sentence(path)),
        }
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
        let is_too_long = path.len() > 1000 || parts.iter().any(|part| part.len() > 255);
        let refused = |reason: &str| Source::Unusable(Problem::Refused(reason.into()));
        let source = match source {
            _ if escapes => refused("has a path that leads out of the archive"),
            _ if is_too_long => refused("has too long a name"),
            source => source,
        };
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
            Source::Member(member)
                if member.size > LARGEST_FILE && document::named(&self.path).is_none() =>
            {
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
        match document::named(&self.path).or(document::named(name)) {
            Some(kind) => file.bytes = self.read_document(kind)?,
            None => _ = self.copy(&mut file.bytes, LARGEST_FILE)?,
        }
        file.executable = match &self.source {
            Source::Disk(path) => disk::is_executable(path),
            Source::Member(member) => member.executable,
            Source::Unusable(_) => false,
        };
        Ok(file)
    }

    /// A document that is over the limit is read without its saved outputs.
    fn read_document(&self, kind: &dyn Document) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        let copied = self.copy(&mut bytes, LARGEST_DOCUMENT);
        let is_declared_larger =
            matches!(&self.source, Source::Member(member) if member.size > LARGEST_DOCUMENT);
        if is_declared_larger || bytes.len() as u64 > LARGEST_DOCUMENT {
            let limit = LARGEST_DOCUMENT >> 20;
            let reason =
                format!("is over {limit} MB, and cannot be read until its outputs are cleared");
            return Err(Problem::Unreadable(reason));
        }
        if copied? <= LARGEST_FILE {
            return Ok(bytes);
        }
        let cells = kind.without_outputs(&bytes).filter(|cells| cells.len() as u64 <= LARGEST_FILE);
        cells.ok_or_else(|| too_large(LARGEST_FILE))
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
    match io::copy(&mut from.take(limit + 1), to).map_err(blame)? {
        size if size > limit => Err(too_large(limit)),
        size => Ok(size),
    }
}

/// Stands for the first folder that the limit on files leaves out.
pub fn unsearched(folder: &str) -> Entry {
    let reason = format!("was not searched, being past the limit of {MOST_FILES} files");
    Entry::new(folder, Source::Unusable(Problem::Refused(reason)))
}

pub fn too_large(limit: u64) -> Problem {
    Problem::Refused(format!("is over the size limit of {} MB", limit.div_ceil(1 << 20)))
}

pub fn is_clutter(name: &str, is_folder: bool) -> bool {
    let hidden = is_folder && name.starts_with('.') && name != "..";
    hidden || name.starts_with("._") || name == ".DS_Store" || CLUTTER.contains(&name)
}

pub trait Seekable: Read + Seek + Send {}
impl<T: Read + Seek + Send> Seekable for T {}

#[derive(Clone)]
pub struct Member {
    pub(super) place: Storage,
    pub size: u64,
    pub executable: bool,
}

#[derive(Clone)]
pub enum Storage {
    Zip { archive: Arc<Mutex<ZipArchive<Box<dyn Seekable>>>>, index: usize },
    Tar { archive: Arc<Mutex<Box<dyn Seekable>>>, offset: u64 },
}

impl Member {
    pub fn copy(&self, to: &mut dyn Write, limit: u64) -> Result<u64, Problem> {
        if self.size > limit {
            return Err(too_large(limit));
        }
        match &self.place {
            Storage::Zip { archive, index } => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                copy(archive.by_index(*index).map_err(blame_zip)?, to, limit)
            }
            Storage::Tar { archive, offset } => {
                let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                archive.seek(SeekFrom::Start(*offset)).map_err(blame)?;
                match copy(archive.by_ref().take(self.size), to, limit)? {
                    size if size < self.size => Err(blame(io::ErrorKind::UnexpectedEof.into())),
                    size => Ok(size),
                }
            }
        }
    }
}

pub fn irregular(is_link: bool) -> Problem {
    let reason = if is_link { "is a link, which is not followed" } else { "is not a regular file" };
    Problem::Refused(reason.into())
}

/// An error from the system is this machine's, unless damage asked for an impossible seek.
pub fn blame(error: io::Error) -> Problem {
    let is_ours = error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput;
    // A full disk under a temporary file comes wrapped, without its number.
    if is_ours || matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::NotFound) {
        Problem::unreadable(error)
    } else {
        damaged()
    }
}

pub fn blame_zip(error: ZipError) -> Problem {
    match error {
        ZipError::Io(error) => blame(error),
        ZipError::InvalidArchive(_) => damaged(),
        other => Problem::Refused(format!("cannot be unpacked ({other}); make a plain zip")),
    }
}

fn damaged() -> Problem {
    Problem::Refused("is damaged, and cannot be unpacked".into())
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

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
