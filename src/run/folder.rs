//! Fills a job's folder, and reads back what the job left there. Nothing left there is trusted.

use std::collections::BTreeMap;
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
    let names = match job.collect {
        Collect::Named(names) => names.to_vec(),
        Collect::New => regular_files(folder),
    };
    let mut room = allowance(job) + given(job).map(|file| file.bytes.len() as u64).sum::<u64>();
    let mut found = BTreeMap::new();
    for name in names {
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

fn regular_files(folder: &Path) -> Vec<String> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let name = |path: &Path| {
        Some(path.strip_prefix(folder).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    entries.filter(|entry| entry.file_type().is_file()).filter_map(|e| name(e.path())).collect()
}

/// The job's processes are gone, so what each part of the path is cannot change under us.
pub fn read(folder: &Path, name: &str, at_most: u64) -> Option<Written> {
    let path = folder.join(name);
    let is_link = |part: &Path| part.is_symlink();
    if !stays_inside(name) || path.ancestors().take_while(|&part| part != folder).any(is_link) {
        return Some(Written::NotRegular);
    }
    if !fs::symlink_metadata(&path).ok()?.is_file() {
        return Some(Written::NotRegular);
    }
    let mut bytes = Vec::new();
    fs::File::open(&path).ok()?.take(at_most).read_to_end(&mut bytes).ok()?;
    Some(Written::Regular { bytes, executable: crate::base::disk::is_executable(&path) })
}
