//! The output folder, which is also the memory of earlier runs.
//!
//! Each student's record is replaced in one step as soon as it is known, so a killed run loses only
//! the students in hand. `class.json` is written last, and so always describes a finished run.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::record::Record;
use super::run::LastRun;
use crate::base::digest::Digest;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};

/// Raised for a change that another release would misread. Each raise needs a step in `migration`.
pub(super) const FORMAT: u32 = 3;
pub(super) const LAST_RUN: &str = "store/class.json";
pub(super) const RECORDS: &str = "store/students";
const UNFINISHED: &str = "store/unfinished";

pub struct ResultStore {
    folder: PathBuf,
    /// The system releases it when the process ends, however it ends.
    lock: Option<fs::File>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    content: T,
}

impl ResultStore {
    pub(super) fn locked(folder: &Path, waiting: impl FnOnce()) -> Result<Self> {
        let lock = disk::lock(&folder.join("store/lock"), waiting)
            .context(|| format!("cannot use {} for results", folder.display()))?;
        Ok(Self { folder: folder.into(), lock: Some(lock) })
    }

    pub(super) fn unlocked(folder: &Path) -> Self {
        Self { folder: folder.into(), lock: None }
    }

    pub fn is_in(folder: &Path) -> bool {
        folder.join("store").is_dir()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn last_run(&self) -> Result<Option<LastRun>> {
        let path = self.path(LAST_RUN);
        match self.load(LAST_RUN)? {
            None if path.exists() => Err(Fault::new(format!("{} is damaged", path.display()))
                .help("remove it; the next run then cannot say who moved, or keep a mark")),
            run => Ok(run),
        }
    }

    /// The last run, where there must have been one.
    pub fn finished_run(&self) -> Result<LastRun> {
        self.last_run()?.ok_or_else(|| {
            Fault::new(format!("{} holds no results", self.folder.display()))
                .help("name the --out folder of a `fairmark grade` that has finished")
        })
    }

    /// A damaged record counts as none, and its student is graded again.
    pub fn record(&self, id: &str) -> Result<Option<Record>> {
        self.load(&record_name(id))
    }

    /// When a student's record last changed.
    pub fn record_time(&self, id: &str) -> Option<SystemTime> {
        disk::modified(&self.path(&record_name(id)))
    }

    pub fn save(&self, record: &Record) -> Result<()> {
        self.save_as(&record_name(&record.person.id), record)
    }

    pub(super) fn save_as(&self, name: &str, content: &impl Serialize) -> Result<()> {
        let json = serde_json::to_vec(&Versioned { format: FORMAT, content });
        self.write(name, json.context(|| "cannot store results")?)
    }

    pub fn save_last_run(&self, run: &LastRun) -> Result<()> {
        self.save_as(LAST_RUN, run)
    }

    /// Notes that records may now be newer than the last run.
    pub fn begin(&self) -> Result<()> {
        self.write(UNFINISHED, "")
    }

    /// Removes the files that a killed process was writing. The caller holds the journal's lock.
    /// Without the store's too it does nothing, since a draft could then be a running process's.
    pub fn remove_drafts(&self) {
        let folders = ["", "store", RECORDS, "feedback"].map(|name| self.path(name));
        let folders = folders.iter().filter(|_| self.lock.is_some());
        for file in folders.flat_map(fs::read_dir).flatten().flatten() {
            let name = file.file_name();
            if name.len() == 10 && name.as_encoded_bytes().starts_with(b".tmp") {
                fs::remove_file(file.path()).ok();
            }
        }
    }

    /// When the last run was last written.
    pub fn last_run_time(&self) -> Option<SystemTime> {
        disk::modified(&self.path(LAST_RUN))
    }

    pub fn finish(&self) -> Result<()> {
        self.remove(UNFINISHED)
    }

    pub fn is_finished(&self) -> bool {
        !self.path(UNFINISHED).exists()
    }

    /// Copies the last run's marks, and the digests behind them, to the next folder of `history`.
    pub fn archive(&self) -> Result<()> {
        let folders = (1..).map(|number| format!("history/{number}"));
        let folder =
            folders.into_iter().find(|folder| !self.path(folder).exists()).unwrap_or_default();
        for name in ["grades.csv", "gradebook.csv", "changes.csv", LAST_RUN] {
            if let Ok(bytes) = fs::read(self.path(name)) {
                self.write(&format!("{folder}/{}", name.trim_start_matches("store/")), bytes)?;
            }
        }
        Ok(())
    }

    pub fn holds(&self, name: &str, bytes: &[u8]) -> bool {
        fs::read(self.path(name)).is_ok_and(|present| present == bytes)
    }

    /// Leaves a file that is already right alone, which is most of a regrade's speed.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        if self.holds(name, bytes.as_ref()) {
            return Ok(());
        }
        disk::write(&self.path(name), bytes).map_err(|fault| {
            fault.help("earlier marks are safe; mend this and run the same command to resume")
        })
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            other => other.context(|| format!("cannot remove {}", self.path(name).display())),
        }
    }

    pub(super) fn format_of(&self, name: &str) -> Option<u32> {
        let bytes = fs::read(self.path(name)).ok()?;
        serde_json::from_slice::<Versioned<IgnoredAny>>(&bytes).ok().map(|stored| stored.format)
    }

    /// A file that is absent or damaged gives `None`.
    pub(super) fn load<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.path(name);
        if !path.exists() {
            return Ok(None);
        }
        let (format, content) = match serde_json::from_slice::<Versioned<T>>(&disk::read(&path)?) {
            Ok(stored) => (stored.format, Some(stored.content)),
            Err(_) => (self.format_of(name).unwrap_or(FORMAT), None),
        };
        if format > FORMAT {
            return Err(Fault::new(format!(
                "{} has format {format}, and this release reads up to {FORMAT}",
                path.display()
            ))
            .help("use the newer fairmark that wrote it, or another --out"));
        }
        Ok(content)
    }
}

fn record_name(id: &str) -> String {
    format!("{RECORDS}/{}.json", file_name(id))
}

/// A name that is safe on every system. Different texts get different names.
pub fn file_name(text: &str) -> String {
    let is_safe = |c: char| c.is_alphanumeric() || "-_.@".contains(c);
    let mut name = text.replace(|c| !is_safe(c), "_").trim_start_matches(['.', '-']).to_owned();
    name.truncate(name.floor_char_boundary(100));
    if name != text || name.is_empty() {
        name = format!("{name}+{}", &Digest::default().part(text).finish()[..8]);
    }
    name
}
