//! Lists zip and tar archives, within limits.
//!
//! A zip on disk is read in place. A nested zip, and the files of a tar that are not ignored, are
//! first copied to a nameless temporary file, so that a bomb costs neither memory nor more disk
//! than its [`Budget`].

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::io::{self, BufReader, Read, Seek};
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::SpooledTempFile;
use zip::ZipArchive;

use super::entry::{
    self, Entry, LARGEST_FILE, MOST_FILES, Member, Problem, Seekable, Source, Storage, blame,
    blame_zip, unsearched,
};
use super::names;
use crate::base::{encoding, paths};

const DEEPEST: usize = 3;
const MOST_ARCHIVES: usize = 32;
/// The most files that are listed, ignored ones aside. Of those, a student's shallowest are searched.
const MOST_LISTED: usize = 1_000_000;
const LONGEST_LINK: u64 = 1000;
const KEPT_IN_MEMORY: usize = 2 << 20;
const ENDINGS: [&str; 4] = [".zip", ".tar", ".tar.gz", ".tgz"];

/// What is left to spend on opening archives.
pub struct Budget {
    /// Bytes to copy to temporary files.
    bytes: u64,
    /// Bytes to decompress. A compressed tar has no index, so even what is ignored must be read.
    passed_over: u64,
}

impl Budget {
    pub fn submission() -> Self {
        Self { bytes: 1 << 30, passed_over: 4 << 30 }
    }

    /// Each student's own limits apply inside this.
    pub fn whole_class() -> Self {
        Self { bytes: 8 << 30, passed_over: 64 << 30 }
    }
}

/// The name without its ending, if it is an archive's.
pub fn stem(name: &str) -> Option<&str> {
    let lower = name.to_ascii_lowercase();
    // Canvas and browsers put their number before the last extension: `work.tar-1.gz`.
    let numbered = || names::without_number(lower.strip_suffix(".gz")?)?.strip_suffix(".tar");
    let stem = ENDINGS.iter().find_map(|ending| lower.strip_suffix(ending)).or_else(numbered)?;
    Some(&name[..stem.len()])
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
            list(&entry, &mut budget).map(shallowest)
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

/// As many members as would be searched in a folder, in the same order.
pub fn shallowest(mut members: Vec<Entry>) -> Vec<Entry> {
    members.sort_by_cached_key(|member| (member.path.matches('/').count(), member.path.clone()));
    // A folder is searched whole or not at all.
    let last = members.get(MOST_FILES).map(|member| member.folder().to_owned());
    let is_past = |member: &Entry| Some(member.folder()) != last.as_deref();
    if let Some(more) = members.iter().skip(MOST_FILES).position(is_past) {
        let unsearched = unsearched(members[MOST_FILES + more].folder());
        members.truncate(MOST_FILES + more);
        members.push(unsearched);
    }
    members
}

/// The members of one archive. Its first bytes tell its kind, since names are often wrong.
pub fn list(archive: &Entry, budget: &mut Budget) -> Result<Vec<Entry>, Problem> {
    let mut stream: Box<dyn Seekable> = match &archive.source {
        Source::Disk(path) => Box::new(BufReader::new(fs::File::open(path).map_err(blame)?)),
        _ => {
            let mut copy = SpooledTempFile::new(KEPT_IN_MEMORY);
            let copied = archive.copy(&mut copy, budget.bytes);
            budget.bytes = budget.bytes.saturating_sub(copy.stream_position().map_err(blame)?);
            copied?;
            copy.rewind().map_err(blame)?;
            Box::new(copy)
        }
    };
    let mut head = Vec::new();
    stream.by_ref().take(262).read_to_end(&mut head).and(stream.rewind()).map_err(blame)?;
    let listed = if head.starts_with(b"\x1f\x8b") {
        list_tar(flate2::read::MultiGzDecoder::new(stream), budget)
    } else if head.get(257..) == Some(b"ustar") {
        list_tar(stream, budget)
    } else {
        list_zip(stream)
    }?;
    Ok(with_links_followed(listed))
}

/// A member that is not ignored and, if it is a link, the path in the archive that it leads to.
type Listed = (Entry, Option<String>);

/// As in a folder, a link to a file of the same tree stands for that file.
fn with_links_followed(listed: Vec<Listed>) -> Vec<Entry> {
    let files = listed.iter().filter(|(_, link)| link.is_none());
    let sources: HashMap<_, _> = files.map(|(entry, _)| (&entry.path, &entry.source)).collect();
    let followed = |(entry, link): &Listed| {
        let target = link.as_ref().and_then(|path| sources.get(path)).copied();
        Entry { path: entry.path.clone(), source: target.unwrap_or(&entry.source).clone() }
    };
    listed.iter().map(followed).collect()
}

fn list_zip(stream: Box<dyn Seekable>) -> Result<Vec<Listed>, Problem> {
    let zip = ZipArchive::new(stream).map_err(blame_zip)?;
    let (directory, archive) = (zip.metadata(), Arc::new(Mutex::new(zip)));
    let mut listed = Vec::new();
    for index in 0..directory.len() {
        let file = directory.entry(index).map_err(blame_zip)?;
        // Many tools write UTF-8 names and do not say so.
        let name = str::from_utf8(file.name_raw()).map(Into::into).or_else(|_| file.name());
        let name = name.unwrap_or_else(|_| String::from_utf8_lossy(file.name_raw()));
        if file.is_dir() || is_ignored(&name) {
            continue;
        }
        let member = Member {
            place: Storage::Zip { archive: archive.clone(), index },
            size: file.size(),
            executable: file.unix_mode().is_some_and(|mode| mode & 0o111 != 0),
        };
        listed.push(if file.is_symlink() {
            let mut target = Vec::new();
            let target = member.copy(&mut target, LONGEST_LINK).map(|_| target).unwrap_or_default();
            link(&name, paths::folder(&name), &String::from_utf8_lossy(&target))
        } else if file.encrypted() {
            let problem = Problem::Refused("is locked with a password".into());
            (Entry::new(&name, Source::Unusable(problem)), None)
        } else {
            (Entry::new(&name, Source::Member(member)), None)
        });
        check_count(listed.len())?;
    }
    Ok(listed)
}

fn list_tar(stream: impl Read, budget: &mut Budget) -> Result<Vec<Listed>, Problem> {
    let allowed = budget.passed_over;
    let mut stream = stream.take(allowed);
    let listed = copy_members(&mut stream, &mut budget.bytes);
    // Only at its end does gzip show whether the data is whole.
    let listed =
        listed.and_then(|all| io::copy(&mut stream, &mut io::sink()).map(|_| all).map_err(blame));
    budget.passed_over = stream.limit();
    if stream.limit() == 0 { Err(entry::too_large(allowed)) } else { listed }
}

/// Copies what may be needed of a tar to a temporary file, taking its size from `room`.
fn copy_members(tar: impl Read, room: &mut u64) -> Result<Vec<Listed>, Problem> {
    let spool: Box<dyn Seekable> = Box::new(io::empty());
    let (archive, mut copy) = (Arc::new(Mutex::new(spool)), SpooledTempFile::new(KEPT_IN_MEMORY));
    let (mut tar, mut members) = (tar::Archive::new(tar), Vec::new());
    for file in tar.entries().map_err(blame)? {
        let mut file = file.map_err(blame)?;
        let (name, kind) = (file.path_bytes().into_owned(), file.header().entry_type());
        let rough_name = String::from_utf8_lossy(&name);
        if kind.is_dir() || kind.is_pax_global_extensions() || is_ignored(&rough_name) {
            continue;
        }
        let source = if !kind.is_file() {
            Source::Unusable(entry::irregular(false))
        } else if file.size() > LARGEST_FILE && stem(&rough_name).is_none() {
            Source::Unusable(entry::too_large(LARGEST_FILE))
        } else {
            let (offset, size) = (copy.stream_position().map_err(blame)?, file.size());
            *room = room.checked_sub(size).ok_or_else(|| entry::too_large(*room))?;
            io::copy(&mut file, &mut copy).map_err(blame)?;
            let executable = file.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
            let place = Storage::Tar { archive: archive.clone(), offset };
            Source::Member(Member { place, size, executable })
        };
        let target = file.link_name_bytes().map(|path| String::from_utf8_lossy(&path).into_owned());
        members.push((name, source, kind, target.unwrap_or_default()));
        check_count(members.len())?;
    }
    *archive.lock().unwrap_or_else(PoisonError::into_inner) = Box::new(copy);
    let names: Vec<_> = members.iter().map(|(name, ..)| &name[..]).collect();
    let named = encoding::decode_names(&names).into_iter().zip(members);
    let listed = named.map(|(name, (_, source, kind, target))| match kind {
        tar::EntryType::Symlink => link(&name, paths::folder(&name), &target),
        tar::EntryType::Link => link(&name, "", &target),
        _ => (Entry::new(&name, source), None),
    });
    Ok(listed.collect())
}

/// A link whose target is relative to the folder `from`. It is unusable unless that is a member.
fn link(name: &str, from: &str, target: &str) -> Listed {
    let unusable = || Source::Unusable(entry::irregular(true));
    let entry = Entry::new(name, unusable());
    let stays_inside = !target.starts_with('/') && !name.starts_with('/') && !name.contains("../");
    (entry, stays_inside.then(|| Entry::new(&paths::join(from, target), unusable()).path))
}

fn is_ignored(name: &str) -> bool {
    Entry::new(name, Source::Disk(Default::default())).is_clutter()
}

fn check_count(listed: usize) -> Result<(), Problem> {
    match listed {
        ..=MOST_LISTED => Ok(()),
        _ => Err(Problem::Refused(format!("holds more than the limit of {MOST_LISTED} files"))),
    }
}
