//! Lists zip and tar archives, within limits.
//!
//! A zip on disk is read in place. Anything else is first copied to a nameless temporary file, so
//! that a bomb costs neither memory nor more disk than its [`Budget`].

use std::collections::VecDeque;
use std::fs;
use std::io::{BufReader, Read, Seek, Write};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;
use zip::ZipArchive;

use super::entry::{
    self, Entry, MOST_FILES, Member, Problem, Seekable, Source, Storage, blame, blame_zip,
};
use crate::base::encoding;

const DEEPEST: usize = 3;
const MOST_ARCHIVES: usize = 32;
const KEPT_IN_MEMORY: usize = 2 << 20;
const ENDINGS: [&str; 4] = [".zip", ".tar", ".tar.gz", ".tgz"];

/// What is left to spend on opening archives.
pub struct Budget {
    pub bytes: u64,
    pub files: usize,
}

impl Budget {
    pub fn submission() -> Self {
        Self { bytes: 128 << 20, files: MOST_FILES }
    }
}

/// The name without its ending, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    ENDINGS.iter().find_map(|ending| Some(&name[..lower.strip_suffix(ending)?.len()]))
}

/// Replaces each archive among the entries by what it holds, or by the reason that it cannot be.
pub fn unpack(entries: &[Entry]) -> Vec<Entry> {
    let (mut budget, mut opened) = (Budget::submission(), 0);
    let mut queue: VecDeque<_> = entries.iter().map(|entry| (entry.clone(), 0)).collect();
    let mut files = Vec::new();
    while let Some((entry, depth)) = queue.pop_front() {
        if stem(entry.name()).is_none() || entry.problem().is_some() {
            files.push(entry.within_limit());
            continue;
        }
        opened += 1;
        let members = if depth >= DEEPEST {
            Err(Problem::Refused(format!("is past the limit of {DEEPEST} archives in one another")))
        } else if opened > MOST_ARCHIVES {
            Err(Problem::Refused(format!("is past the limit of {MOST_ARCHIVES} archives")))
        } else {
            list(&entry, &mut budget)
        };
        match members {
            Ok(members) => queue.extend(members.into_iter().map(|member| {
                (Entry { path: format!("{}/{}", entry.path, member.path), ..member }, depth + 1)
            })),
            Err(problem) => files.push(Entry { source: Source::Unusable(problem), ..entry }),
        }
    }
    files
}

/// The members of one archive. Its first bytes tell its kind, since names are often wrong.
pub fn list(archive: &Entry, budget: &mut Budget) -> Result<Vec<Entry>, Problem> {
    let mut stream: Box<dyn Seekable> = match &archive.source {
        Source::Disk(path) => Box::new(BufReader::new(fs::File::open(path).map_err(blame)?)),
        _ => spool(budget, |to, limit| archive.copy(to, limit))?,
    };
    let mut head = Vec::new();
    stream.by_ref().take(262).read_to_end(&mut head).and(stream.rewind()).map_err(blame)?;
    let mut members = if head.starts_with(b"\x1f\x8b") {
        let tar = flate2::read::MultiGzDecoder::new(stream);
        list_tar(spool(budget, |to, limit| entry::copy(tar, to, limit))?, budget)
    } else if head.get(257..) == Some(b"ustar") {
        list_tar(stream, budget)
    } else {
        list_zip(stream, budget)
    }?;
    budget.files -= members.len();
    members.retain(|member| !member.is_clutter());
    Ok(members)
}

fn spool(
    budget: &mut Budget,
    fill: impl FnOnce(&mut dyn Write, u64) -> Result<u64, Problem>,
) -> Result<Box<dyn Seekable>, Problem> {
    let mut copy = SpooledTempFile::new(KEPT_IN_MEMORY);
    let filled = fill(&mut copy, budget.bytes);
    budget.bytes = budget.bytes.saturating_sub(copy.stream_position().map_err(blame)?);
    filled?;
    copy.rewind().map_err(blame)?;
    Ok(Box::new(copy))
}

fn list_zip(stream: Box<dyn Seekable>, budget: &Budget) -> Result<Vec<Entry>, Problem> {
    let zip = ZipArchive::new(stream).map_err(blame_zip)?;
    if zip.len() > budget.files {
        return Err(too_many(budget));
    }
    let (directory, archive) = (zip.metadata(), Arc::new(Mutex::new(zip)));
    let mut entries = Vec::new();
    for index in 0..directory.len() {
        let file = directory.entry(index).map_err(blame_zip)?;
        let source = if file.is_dir() {
            continue;
        } else if file.is_symlink() {
            Source::Unusable(entry::irregular(true))
        } else if file.encrypted() {
            Source::Unusable(Problem::Refused("is locked with a password".into()))
        } else {
            let place = Storage::Zip { archive: archive.clone(), index };
            let executable = file.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
            Source::Member(Member { place, size: file.size(), executable })
        };
        // Many tools write UTF-8 names and do not say so.
        let name = str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name());
        let name = name.unwrap_or_else(|_| String::from_utf8_lossy(file.name_raw()));
        entries.push(Entry::new(&name, source));
    }
    Ok(entries)
}

fn list_tar(stream: Box<dyn Seekable>, budget: &Budget) -> Result<Vec<Entry>, Problem> {
    let archive = Arc::new(Mutex::new(stream));
    let mut stream = archive.lock().unwrap_or_else(PoisonError::into_inner);
    let mut tar = tar::Archive::new(&mut *stream);
    let mut entries = Vec::new();
    for (count, file) in tar.entries_with_seek().map_err(blame)?.enumerate() {
        if count >= budget.files {
            return Err(too_many(budget));
        }
        let file = file.map_err(blame)?;
        let kind = file.header().entry_type();
        let source = if kind.is_dir() || kind.is_pax_global_extensions() {
            continue;
        } else if kind.is_file() {
            let place = Storage::Tar { archive: archive.clone(), offset: file.raw_file_position() };
            let executable = file.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
            Source::Member(Member { place, size: file.size(), executable })
        } else {
            Source::Unusable(entry::irregular(kind.is_symlink() || kind.is_hard_link()))
        };
        entries.push((file.path_bytes().into_owned(), source));
    }
    let names =
        encoding::decode_names(&entries.iter().map(|(name, _)| &name[..]).collect::<Vec<_>>());
    Ok(names.iter().zip(entries).map(|(name, (_, source))| Entry::new(name, source)).collect())
}

fn too_many(budget: &Budget) -> Problem {
    Problem::Refused(format!("holds more than the limit of {} files", budget.files))
}
