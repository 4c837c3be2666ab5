//! Carries new marks to `rubric.csv`, the feedback, `grades.csv`, the gradebook and the report.
//!
//! It has a thread of its own, because it needs the store's lock, and a regrade may hold that for
//! minutes. Marking goes on meanwhile.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::class::output::{Published, Publisher, StudentRow};
use crate::class::policy::HandMarks;
use crate::class::rubric::FILE_NAME;
use crate::class::store::ResultStore;

/// How often to look whether a spreadsheet has saved the file.
const POLL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct Updater {
    backlog: Mutex<Backlog>,
    changed: Condvar,
}

#[derive(Default)]
struct Backlog {
    /// How many updates were asked for, and how many of those have been tried.
    asked: u64,
    tried: u64,
    /// Why the last try failed.
    fault: Option<Fault>,
    /// On the last merge of a saved sheet.
    notes: Vec<String>,
}

pub struct Progress {
    pub is_publishing: bool,
    pub fault: Option<Fault>,
    pub notes: Vec<String>,
}

/// Each student's row from the last update, with their hand marks and the time of their record
/// then. In a large class, one change then costs one student's work.
type KeptRows = HashMap<String, (StudentRow, HandMarks, Option<SystemTime>)>;

impl Updater {
    pub fn start(folder: PathBuf, marker: String) -> Arc<Self> {
        let updater = Arc::new(Self::default());
        let own = Arc::clone(&updater);
        std::thread::spawn(move || own.work(&folder, &marker));
        updater
    }

    /// Takes in other markers' files and updates every output, on this thread. It also says how many
    /// marks those files changed.
    pub fn once(
        folder: &Path,
        marker: &str,
        others: &[PathBuf],
        waiting: impl FnOnce(),
    ) -> Result<(Published, usize)> {
        let publisher = Publisher::resume(ResultStore::open(folder, waiting)?, marker, others)?;
        let rows = publisher.ids().map(|id| publisher.add(publisher.record(id)?));
        Ok((publisher.refresh(rows.collect::<Result<_>>()?)?, publisher.taken_in))
    }

    pub fn ask(&self) {
        self.backlog().asked += 1;
        self.changed.notify_all();
    }

    pub(super) fn progress(&self) -> Progress {
        let backlog = self.backlog();
        let (fault, notes) = (backlog.fault.clone(), backlog.notes.clone());
        Progress { is_publishing: backlog.tried < backlog.asked, fault, notes }
    }

    fn work(&self, folder: &Path, marker: &str) {
        let file = folder.join(FILE_NAME);
        let (mut kept, mut seen) = (KeptRows::new(), disk::modified(&file));
        loop {
            let waited =
                self.changed.wait_timeout_while(self.backlog(), POLL, |b| b.tried == b.asked);
            let (mut backlog, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let saved = disk::modified(&file);
            if std::mem::replace(&mut seen, saved) != saved {
                backlog.asked += 1;
            }
            let goal = backlog.asked;
            if backlog.tried == goal && backlog.fault.is_none() {
                continue;
            }
            drop(backlog);
            let updated = update_changed(folder, marker, &mut kept);
            let mut backlog = self.backlog();
            (backlog.tried, backlog.fault) = (goal, updated.as_ref().err().cloned());
            if let Ok(update) = updated {
                // The update's own rewriting of the sheet is no reason for another.
                seen = update.sheet_time.or(seen);
                backlog.notes = update.notes;
            }
        }
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Update {
    notes: Vec<String>,
    /// When it wrote the sheet, if it did.
    sheet_time: Option<SystemTime>,
}

fn update_changed(folder: &Path, marker: &str, kept: &mut KeptRows) -> Result<Update> {
    let publisher = Publisher::resume(ResultStore::open(folder, || {})?, marker, &[])?;
    let state = |row: &StudentRow| {
        let id = &row.person.id;
        (publisher.journal.marks_of(id, &row.summary.files), publisher.store.record_time(id))
    };
    let row = |id: &String| match kept.remove(id) {
        Some((row, hand, time)) if state(&row) == (hand.clone(), time) => Ok(row),
        _ => publisher.add(publisher.record(id)?),
    };
    let rows = publisher.ids().map(row).collect::<Result<_>>()?;
    let Published { rows, notes, .. } = publisher.refresh(rows)?;
    for row in rows {
        let (hand, time) = state(&row);
        kept.insert(row.person.id.clone(), (row, hand, time));
    }
    Ok(Update { notes, sheet_time: publisher.sheet_time })
}
