//! Fills a job's folder, and reads back what the job left there. Nothing left there is trusted.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Component, Path};

use walkdir::WalkDir;

use crate::base::paths;
use crate::model::{Collect, File, Job, Written};

/// Disks count in whole pages.
pub const PAGE: u64 = 4096;
/// This many files count as a full disk.
pub const MOST_FILES: usize = 20_000;

/// How much a job may add to its folders.
pub fn allowance(job: &Job) -> u64 {
    job.limits.disk.next_multiple_of(PAGE)
}

pub fn size(folders: &[&Path]) -> u64 {
    let entries = folders.iter().flat_map(WalkDir::new).flatten().take(MOST_FILES);
    let found = entries.filter_map(|entry| fs::symlink_metadata(entry.path()).ok());
    let sizes = found.map(|about| u64::from(about.is_file()) * about.len().next_multiple_of(PAGE));
    let (files, bytes) = sizes.fold((0, 0_u64), |(n, sum), size| (n + 1, sum.saturating_add(size)));
    if files < MOST_FILES { bytes } else { u64::MAX }
}

/// What a job starts with: its own files, and those of the program that they do not replace.
pub fn given<'a>(job: &Job<'a>) -> impl Iterator<Item = &'a File> {
    let own = job.files;
    let is_replaced = |file: &File| own.iter().any(|other| paths::collide(&other.path, &file.path));
    job.program.files.iter().filter(move |file| !is_replaced(file)).chain(own)
}

pub fn write(folder: &Path, file: &File) -> io::Result<()> {
    if !stays_inside(&file.path) {
        return Err(io::Error::other(format!("{:?} is not a path inside the folder", file.path)));
    }
    let path = folder.join(&file.path);
    if file.path.contains('/') {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
    }
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(
        &mut options,
        if file.executable { 0o755 } else { 0o644 },
    );
    options.write(true).create(true).truncate(true).open(path)?.write_all(&file.bytes)
}

fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// `None` if the files hold more than the job was allowed to write, as sparse or linked ones can.
pub fn collect(folder: &Path, job: &Job) -> Option<BTreeMap<String, Written>> {
    let names: BTreeSet<_> = match job.collect {
        Collect::Named(names) => {
            names.iter().flat_map(|name| with_contents(folder, name)).collect()
        }
        Collect::New => listing(folder, folder).filter(|name| !name.ends_with('/')).collect(),
    };
    let mut room = allowance(job) + given(job).map(|file| file.bytes.len() as u64).sum::<u64>();
    let mut found = BTreeMap::new();
    for name in names {
        if name.ends_with('/') {
            found.insert(name, Written::FOLDER);
            continue;
        }
        let Some(written) = read(folder, &name, room + 1) else { continue };
        if let Written::Regular { bytes, .. } = &written {
            room = room.checked_sub(bytes.len() as u64)?;
            let is_this = |file: &File| file.path == name && file.bytes == *bytes;
            if matches!(job.collect, Collect::New) && given(job).any(is_this) {
                continue;
            }
        }
        found.insert(name, written);
    }
    Some(found)
}

/// A name and, if it is that of a folder, all that the folder holds.
fn with_contents(folder: &Path, name: &str) -> Vec<String> {
    let path = folder.join(name);
    let inside = (path.is_dir() && !leads_out(folder, name)).then(|| listing(folder, &path));
    inside.into_iter().flatten().chain([name.to_owned()]).collect()
}

/// The regular files and the folders from `top` down, by their names in `folder`. The name of a
/// folder ends in `/`.
fn listing(folder: &Path, top: &Path) -> impl Iterator<Item = String> {
    WalkDir::new(top).into_iter().flatten().filter_map(move |entry| {
        let name = entry.path().strip_prefix(folder).ok()?.to_str()?;
        let (name, kind) = (name.replace(std::path::MAIN_SEPARATOR, "/"), entry.file_type());
        if kind.is_dir() { Some(name + "/") } else { kind.is_file().then_some(name) }
    })
}

fn leads_out(folder: &Path, name: &str) -> bool {
    let path = folder.join(name);
    !stays_inside(name) || path.ancestors().take_while(|&part| part != folder).any(Path::is_symlink)
}

/// The job's processes are gone, so what each part of the path is cannot change under us.
pub fn read(folder: &Path, name: &str, at_most: u64) -> Option<Written> {
    let path = folder.join(name);
    if leads_out(folder, name) {
        return Some(Written::NotRegular);
    }
    if !fs::symlink_metadata(&path).ok()?.is_file() {
        return Some(Written::NotRegular);
    }
    let mut bytes = Vec::new();
    fs::File::open(&path).ok()?.take(at_most).read_to_end(&mut bytes).ok()?;
    Some(Written::Regular { bytes, executable: crate::base::disk::is_executable(&path) })
}
