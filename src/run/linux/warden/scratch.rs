//! The folders in which a warden's jobs write. They are emptied after every job.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, chown, symlink};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::model::{File, Job, Outcome};
use crate::run::folder::{self, PAGE, allowance};
use crate::run::hooks;
use crate::run::linux::confine::{NamedStep, mounts};
use crate::run::linux::is_public;
use crate::run::own_paths::{self, TEMPORARY, WORK};

/// An executable above this size is quicker to link into each job's folder than to copy.
const WORTH_LINKING: usize = 128 << 10;

pub struct Scratch {
    pub work: PathBuf,
    pub temporary: PathBuf,
    /// Jobs can read this and not change it. It holds the interpreters' hooks, and a large program.
    pub store: PathBuf,
    store_handle: fs::File,
    holds_program: bool,
    disk: Disk,
    /// What was in use before the job started.
    given: u64,
    /// What the last job left in use for the next one.
    kept: u64,
}

enum Disk {
    /// A file system of its own. The granted paths that are mounted in its /tmp stay there.
    Mounted {
        size: u64,
        grants: Vec<OsString>,
    },
    Plain(tempfile::TempDir),
}

impl Scratch {
    pub fn mounted(store_handle: fs::File, owner: Option<u32>) -> io::Result<Self> {
        let entries = fs::read_dir(TEMPORARY)?.flatten();
        let disk = Disk::Mounted { size: 0, grants: entries.map(|e| e.file_name()).collect() };
        let folders = [WORK, TEMPORARY, mounts::STORE].map(PathBuf::from);
        Self::new(folders, store_handle, disk, owner)
    }

    pub fn plain(temp_dir: &Path, owner: Option<u32>) -> io::Result<Self> {
        let parent =
            if owner.is_none() || is_public(temp_dir) { temp_dir } else { "/tmp".as_ref() };
        let mut builder = tempfile::Builder::new();
        let mode = Permissions::from_mode(if owner.is_some() { 0o711 } else { 0o700 });
        let root =
            builder.prefix("fairmark-").permissions(mode).tempdir_in(parent.canonicalize()?)?;
        let folders = ["job", "tmp", "store"].map(|name| root.path().join(name));
        folders.iter().try_for_each(fs::create_dir)?;
        let store_handle = fs::File::open(&folders[2])?;
        Self::new(folders, store_handle, Disk::Plain(root), owner)
    }

    fn new(
        [work, temporary, store]: [PathBuf; 3],
        store_handle: fs::File,
        disk: Disk,
        owner: Option<u32>,
    ) -> io::Result<Self> {
        [&work, &temporary].iter().try_for_each(|folder| chown(folder, owner, owner))?;
        std::env::set_current_dir(&work)?;
        let scratch = Self {
            work,
            temporary,
            store,
            store_handle,
            holds_program: false,
            disk,
            given: 0,
            kept: 0,
        };
        hooks::write_into(&scratch.store_for_writing())?;
        scratch.wipe()?;
        Ok(scratch)
    }

    pub fn fill(&mut self, job: &Job) -> io::Result<()> {
        let linked = linked_executable(job);
        self.make_room(job).step("size the job's disk")?;
        for file in folder::given(job) {
            let placed = match linked {
                Some(executable) if std::ptr::eq(file, executable) => self.link(job, file),
                _ => folder::write(&self.work, file),
            };
            placed.step(&format!("write {} into the job's folder", file.path))?;
        }
        self.given = self.used()?;
        Ok(())
    }

    pub fn is_overfull(&self, job: &Job) -> io::Result<bool> {
        Ok(self.used()?.saturating_sub(self.given) > allowance(job))
    }

    /// Leaves the folders as they are for the next job.
    pub fn keep(&mut self) -> io::Result<()> {
        self.used().map(|used| self.kept = used)
    }

    /// A large program really runs from the store, but is given the path that a small one has.
    pub fn standardise_paths(&self, outcome: &mut Outcome, job: &Job) {
        let program = self.store.join("program");
        let folders = [(&*self.work, WORK), (&self.temporary, TEMPORARY), (&program, WORK)];
        own_paths::standardise(outcome, job, &folders);
    }

    pub fn wipe(&self) -> io::Result<()> {
        let grants = match &self.disk {
            Disk::Mounted { grants, .. } => &grants[..],
            Disk::Plain(_) => &[],
        };
        empty(&self.work, &[])?;
        empty(&self.temporary, grants)
    }

    pub fn forget_program(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.holds_program) {
            fs::remove_dir_all(self.store_for_writing().join("program"))?;
        }
        Ok(())
    }

    /// The program's other files go along, for one that looks for them beside itself.
    fn link(&mut self, job: &Job, executable: &File) -> io::Result<()> {
        if !std::mem::replace(&mut self.holds_program, true) {
            let copy = self.store_for_writing().join("program");
            fs::create_dir(&copy)?;
            job.program.files.iter().try_for_each(|file| folder::write(&copy, file))?;
            let user = rustix::process::geteuid().as_raw();
            WalkDir::new(copy).into_iter().try_for_each(|e| chown(e?.path(), Some(user), None))?;
        }
        symlink(self.store.join("program").join(&executable.path), self.work.join(&executable.path))
    }

    fn store_for_writing(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.store_handle.as_raw_fd()).into()
    }

    fn make_room(&mut self, job: &Job) -> io::Result<()> {
        let Disk::Mounted { size, .. } = &mut self.disk else { return Ok(()) };
        let files = job.program.files.iter().chain(folder::given(job));
        let given: u64 = files.map(|file| file.bytes.len() as u64 + PAGE).sum();
        let wanted = (given + std::mem::take(&mut self.kept) + allowance(job) + (1 << 20))
            .next_multiple_of(4 << 20);
        if std::mem::replace(size, wanted) != wanted {
            mounts::resize_disk(wanted)?;
        }
        Ok(())
    }

    fn used(&self) -> io::Result<u64> {
        if let Disk::Plain(_) = self.disk {
            return Ok(folder::size(&[&self.work, &self.temporary]));
        }
        let disk = rustix::fs::statvfs(&self.work)?;
        let bytes = (disk.f_blocks - disk.f_bfree) * disk.f_frsize;
        Ok(if disk.f_ffree == 0 { u64::MAX } else { bytes })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Disk::Plain(root) = &self.disk {
            unlock(root.path());
        }
    }
}

/// The job's executable, if it is large. A running one cannot be written to, so a link will do.
fn linked_executable<'a>(job: &Job<'a>) -> Option<&'a File> {
    let name = job.program.name().strip_prefix(".").ok()?.to_str()?;
    let file = job.program.files.iter().find(|file| file.path == name && !name.contains('/'))?;
    (file.bytes.len() > WORTH_LINKING && file.bytes.starts_with(b"\x7fELF")).then_some(file)
}

fn empty(folder: &Path, kept: &[OsString]) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if kept.contains(&entry.file_name()) {
        } else if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if fs::remove_dir_all(&path).is_err() {
            unlock(&path);
            fs::remove_dir_all(path)?;
        }
    }
    Ok(())
}

/// Opens up the folders that a job has closed, so that they can be removed.
fn unlock(folder: &Path) {
    let _ = fs::set_permissions(folder, Permissions::from_mode(0o700));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    for entry in folders {
        unlock(&entry.path());
    }
}
