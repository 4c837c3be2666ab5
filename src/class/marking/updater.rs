//! Carries changes of `rubric.csv` to the feedback, `grades.csv`, the gradebook and the report.
//!
//! It has a thread of its own, because it needs the store's lock, and a regrade may hold that for
//! minutes. Marking goes on meanwhile.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use crate::base::fault::{Fault, Result};
use crate::class::output::{Published, Publisher, StudentRow};
use crate::class::policy::HandMarks;
use crate::class::rubric::FILE_NAME;
use crate::class::store::ResultStore;

/// How often to look whether a spreadsheet has saved the file.
const POLL: Duration = Duration::from_secs(2);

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
}

/// Each student's row from the last update, with their hand marks and the time of their record
/// then. In a large class, one change then costs one student's work.
type KeptRows = HashMap<String, (StudentRow, HandMarks, Option<SystemTime>)>;

impl Updater {
    pub fn start(folder: PathBuf) -> Arc<Self> {
        let updater = Arc::new(Self::default());
        let own = Arc::clone(&updater);
        std::thread::spawn(move || own.work(&folder));
        updater
    }

    /// Updates every output, on this thread.
    pub fn once(folder: &Path, waiting: impl FnOnce()) -> Result<Published> {
        let publisher = resume(folder, waiting)?;
        let rows = publisher.ids().map(|id| publisher.add(publisher.record(id)?));
        publisher.refresh(rows.collect::<Result<_>>()?)
    }

    /// Asks for an update, and waits for it no longer than `patience`.
    pub fn update(&self, patience: Duration) {
        let mut backlog = self.backlog();
        backlog.asked += 1;
        let wanted = backlog.asked;
        self.changed.notify_all();
        drop(self.changed.wait_timeout_while(backlog, patience, |backlog| backlog.tried < wanted));
    }

    /// Whether an update is under way, and why the last one failed.
    pub fn state(&self) -> (bool, Option<Fault>) {
        let backlog = self.backlog();
        (backlog.tried < backlog.asked, backlog.fault.clone())
    }

    fn work(&self, folder: &Path) {
        let file = folder.join(FILE_NAME);
        let (mut kept, mut seen) = (KeptRows::new(), modified(&file));
        loop {
            let waited =
                self.changed.wait_timeout_while(self.backlog(), POLL, |b| b.tried == b.asked);
            let (backlog, _) = waited.unwrap_or_else(PoisonError::into_inner);
            let (goal, is_due) =
                (backlog.asked, backlog.tried < backlog.asked || backlog.fault.is_some());
            drop(backlog);
            let saved = modified(&file);
            if std::mem::replace(&mut seen, saved) != saved || is_due {
                let fault = update_changed(folder, &mut kept).err();
                let mut backlog = self.backlog();
                (backlog.tried, backlog.fault) = (goal, fault);
                self.changed.notify_all();
            }
        }
    }

    fn backlog(&self) -> MutexGuard<'_, Backlog> {
        self.backlog.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn resume(folder: &Path, waiting: impl FnOnce()) -> Result<Publisher> {
    Publisher::resume(ResultStore::open(folder, waiting)?)
}

fn update_changed(folder: &Path, kept: &mut KeptRows) -> Result<()> {
    let publisher = resume(folder, || {})?;
    let state = |row: &StudentRow| {
        let id = &row.person.id;
        (publisher.book.marks_of(id, &row.summary.files), publisher.store.record_time(id))
    };
    let row = |id: &String| match kept.remove(id) {
        Some((row, hand, time)) if state(&row) == (hand.clone(), time) => Ok(row),
        _ => publisher.add(publisher.record(id)?),
    };
    let rows = publisher.ids().map(row).collect::<Result<_>>()?;
    for row in publisher.refresh(rows)?.rows {
        let (hand, time) = state(&row);
        kept.insert(row.person.id.clone(), (row, hand, time));
    }
    Ok(())
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|about| about.modified()).ok()
}
