//! The journal on disk. Each save adds one line, which is a JSON list of versions, so a save that
//! is cut short is lost whole and was never reported as made.

use std::fs;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::entry::Entry;
use super::versions::Journal;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};

const FILE: &str = "store/journal.jsonl";

impl Journal {
    /// Keeps other writers out until it is dropped. It is not the store's lock, which a regrade
    /// holds for minutes. A reader needs none.
    pub fn lock(folder: &Path) -> Result<fs::File> {
        let locked = disk::lock(&folder.join("store/rubric.lock"), || {});
        locked.context(|| format!("cannot write in {}", folder.display()))
    }

    pub fn load(folder: &Path) -> Result<Self> {
        let mut journal = Self::default();
        journal.catch_up(folder)?;
        Ok(journal)
    }

    /// Reads what has been added to the file since it was last read, and drops any unsaved change.
    pub fn catch_up(&mut self, folder: &Path) -> Result<()> {
        let path = folder.join(FILE);
        let length = fs::metadata(&path).map_or(0, |about| about.len());
        if !self.unsaved.is_empty() || length < self.read_up_to {
            *self = Self::default();
        }
        let added = read_from(&path, self.read_up_to)
            .context(|| format!("cannot read {}", path.display()))?;
        for line in added.split_inclusive(|byte| *byte == b'\n').filter(|it| it.ends_with(b"\n")) {
            let entries: Vec<Entry> = serde_json::from_slice(line).map_err(|error| {
                Fault::new(format!("{} is damaged: {error}", path.display()))
                    .help("restore it from a copy, or move it away to start again from rubric.csv")
            })?;
            for entry in entries {
                self.insert(entry);
            }
            self.unsaved.clear();
            self.read_up_to += line.len() as u64;
        }
        Ok(())
    }

    /// When this returns, the changes would outlast a power cut. The caller has held the lock
    /// since it read the file.
    pub fn save(&mut self, folder: &Path) -> Result<()> {
        if self.unsaved.is_empty() {
            return Ok(());
        }
        self.unsaved.sort_unstable();
        self.unsaved.dedup();
        let entries: Vec<_> = self.unsaved.iter().map(|place| &self.entries()[*place]).collect();
        let mut line = serde_json::to_vec(&entries).context(|| "cannot store the marks")?;
        line.push(b'\n');
        let path = folder.join(FILE);
        if self.read_up_to == 0 {
            // This also makes the file's name outlast a power cut.
            disk::write_durably(&path, &line)?;
        } else {
            write_at(&path, self.read_up_to, &line)
                .context(|| format!("cannot write {}", path.display()))?;
        }
        self.read_up_to += line.len() as u64;
        self.unsaved.clear();
        Ok(())
    }
}

fn read_from(path: &Path, start: u64) -> io::Result<Vec<u8>> {
    let mut file = match fs::File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        opened => opened?,
    };
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Anything after `start` is what a killed writer left of its line.
fn write_at(path: &Path, start: u64, line: &[u8]) -> io::Result<()> {
    let mut file = fs::File::options().write(true).open(path)?;
    file.set_len(start)?;
    file.seek(SeekFrom::Start(start))?;
    file.write_all(line)?;
    file.sync_all()
}
