//! Reads and rewrites `rubric.csv`.
//!
//! Every writer takes the lock, reads the file afresh and changes only its own rows, so that two
//! tabs, a spreadsheet's save and a regrade cannot undo each other. The lock is not the store's,
//! which a regrade holds for minutes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::columns::{Columns, HEADINGS};
use super::{attribution, row};
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::clip;
use crate::class::lms::{Person, Roster};
use crate::class::policy::{HandMark, HandMarks};
use crate::class::sheet::{self, SheetRow, Spreadsheet};
use crate::class::store::{Class, LastRun, ResultStore, Shard};

pub const FILE_NAME: &str = "rubric.csv";

pub struct Markbook {
    folder: PathBuf,
    columns: Columns,
    /// By student id. Rows about nobody in this shard are kept under the empty id.
    entries: BTreeMap<String, Vec<BookEntry>>,
}

struct BookEntry {
    /// Rows are written back in this order.
    order: usize,
    cells: Vec<String>,
    mark: HandMark,
    /// The digest of the files that it was given to, where that is known.
    given_to: Option<String>,
}

/// One change from the marking page. Making it twice is the same as making it once.
#[derive(Deserialize)]
pub struct Revision {
    pub student: String,
    /// The digest of the files that the marker saw.
    work: String,
    remove: Vec<HandMark>,
    add: Vec<HandMark>,
}

impl Markbook {
    /// Keeps other writers out until it is dropped. A reader needs no lock.
    pub fn lock(folder: &Path) -> Result<fs::File> {
        let locked = disk::lock(&folder.join("store/rubric.lock"), || {});
        locked.context(|| format!("cannot write in {}", folder.display()))
    }

    /// Reads the folder's marks for a new run, and notes which files they were given to before the
    /// run replaces those. The file is written only if it is new or `others` add to it.
    pub fn prepare(
        store: &ResultStore,
        class: &Class,
        people: &[&Person],
        earlier: Option<&LastRun>,
        others: Vec<Self>,
    ) -> Result<Self> {
        let (_lock, path) = (Self::lock(&store.path(""))?, store.path(FILE_NAME));
        let mut book = Self::read(&path, class, people)?;
        for run in earlier.iter() {
            book.attribute(run);
        }
        let is_new = !path.exists() && !class.rubric.is_empty();
        for person in people.iter().filter(|person| is_new && class.shard.holds(&person.id)) {
            book.make_room(&person.id, class);
        }
        let added: usize = others.into_iter().map(|other| book.absorb(other)).sum();
        if is_new || added > 0 { book.save() } else { book.save_attribution() }?;
        Ok(book)
    }

    /// The marks of the folder's last run. `path` is its `rubric.csv`, or another marker's.
    pub fn of_run(path: &Path, run: &LastRun) -> Result<Self> {
        let people: Vec<_> = run.summaries.values().map(|summary| &summary.person).collect();
        let mut book = Self::read(path, &run.class, &people)?;
        book.attribute(run);
        Ok(book)
    }

    /// A file that does not exist is empty.
    pub fn read(path: &Path, class: &Class, people: &[&Person]) -> Result<Self> {
        let folder = disk::folder_of(path).to_owned();
        if !path.exists() {
            return Ok(Self {
                folder,
                columns: Columns::new(Vec::new()),
                entries: BTreeMap::new(),
            });
        }
        let sheet = Spreadsheet::read(path, &HEADINGS[..3])?;
        Columns::check(&sheet)?;
        let given_to = attribution::load(&folder);
        let roster = Roster::new(&sheet, class.layout, people);
        let mut book =
            Self { folder, columns: Columns::new(sheet.header.clone()), entries: BTreeMap::new() };
        // Files that were joined end to end repeat their header.
        for row in sheet.rows.iter().filter(|row| row.cells != sheet.header) {
            sheet.check_width(row)?;
            let read = book.parse(row, &roster, class, people);
            let (student, mark) = read.map_err(|fault| sheet.at(row, showing(row, fault)))?;
            let given_to = given_to.get(&attribution::key(&student, &mark)).cloned();
            let cells = match student.as_str() {
                "" => row.cells.clone(),
                id => book.columns.write(id, &mark, row.cells.clone()),
            };
            let entry = BookEntry { order: row.line, cells, mark, given_to };
            book.entries.entry(student).or_default().push(entry);
        }
        Ok(book)
    }

    /// Takes the marks that are new since `run` to be about the files that it graded.
    pub fn attribute(&mut self, run: &LastRun) {
        for (student, entries) in &mut self.entries {
            for entry in entries.iter_mut().filter(|entry| entry.given_to.is_none()) {
                let summary = run.summaries.get(student);
                entry.given_to = summary.and_then(|s| s.files.get(&entry.mark.exercise).cloned());
            }
        }
    }

    /// `files` has the digest of the student's present files, by exercise.
    pub fn marks_of(&self, student: &str, files: &BTreeMap<String, String>) -> HandMarks {
        let mut hand = HandMarks::default();
        for BookEntry { mark, given_to, .. } in self.entries.get(student).into_iter().flatten() {
            let is_outdated =
                given_to.as_ref().zip(files.get(&mark.exercise)).is_some_and(|(a, b)| a != b);
            if is_outdated && mark.is_scored() && !hand.resubmitted.contains(&mark.exercise) {
                hand.resubmitted.push(mark.exercise.clone());
            }
            if !mark.is_vacant() && !hand.marks.contains(mark) {
                hand.marks.push(mark.clone());
            }
        }
        hand
    }

    /// Refuses to replace a mark that the marker has not seen.
    pub fn revise(&mut self, revision: Revision, class: &Class) -> Result<()> {
        let Revision { student, work, remove, add } = revision;
        let add: Vec<_> =
            add.into_iter().map(|mark| row::checked(mark, class)).collect::<Result<_>>()?;
        let entries = self.entries.entry(student.clone()).or_default();
        let is_unseen = |old: &HandMark| !remove.contains(old) && !add.contains(old);
        if entries
            .iter()
            .any(|old| is_unseen(&old.mark) && add.iter().any(|new| new.rivals(&old.mark)))
        {
            return Err(Fault::new("this criterion was marked elsewhere in the meantime")
                .help("that mark is now shown; choose again to replace it"));
        }
        // A criterion's row stays where it is, with whatever staff wrote in their own columns.
        entries.retain(|old| !old.mark.criterion.is_empty() || !remove.contains(&old.mark));
        for old in entries.iter_mut().filter(|old| remove.contains(&old.mark)) {
            old.mark = HandMark::vacant(&old.mark.exercise, &old.mark.criterion);
            old.cells = self.columns.write(&student, &old.mark, std::mem::take(&mut old.cells));
        }
        for mark in add {
            self.insert(&student, mark, Some(work.clone()).filter(|work| !work.is_empty()));
        }
        Ok(())
    }

    /// Adds the rows that are not here yet, and says how many those were. Marks that disagree both
    /// stay, which leaves their criterion unmarked until someone chooses.
    pub fn absorb(&mut self, other: Self) -> usize {
        let mut added = 0;
        for (student, entries) in other.entries {
            for BookEntry { mark, given_to, .. } in entries {
                let mut own = self.entries.get(&student).into_iter().flatten();
                if !mark.is_vacant() && !own.any(|entry| entry.mark == mark) {
                    self.insert(&student, mark, given_to);
                    added += 1;
                }
            }
        }
        added
    }

    /// Gives a student an empty row for each criterion, ready to fill in a spreadsheet.
    fn make_room(&mut self, student: &str, class: &Class) {
        for exercise in &class.exercises {
            for criterion in class.rubric_of(exercise) {
                self.insert(student, HandMark::vacant(exercise, &criterion.name), None);
            }
        }
    }

    /// When this returns, the marks would outlast a power cut.
    pub fn save(&self) -> Result<()> {
        let mut entries: Vec<_> = self.entries.values().flatten().collect();
        entries.sort_by_key(|entry| entry.order);
        let rows = entries.into_iter().map(|entry| entry.cells.clone());
        let csv = sheet::render(std::iter::once(self.columns.header.clone()).chain(rows))?;
        disk::write_durably(&self.folder.join(FILE_NAME), csv)?;
        self.save_attribution()
    }

    fn save_attribution(&self) -> Result<()> {
        let known = self.entries.iter().flat_map(|(student, entries)| {
            let scored = entries.iter().filter(|entry| entry.mark.is_scored());
            scored.filter_map(|entry| {
                Some((attribution::key(student, &entry.mark), entry.given_to.clone()?))
            })
        });
        attribution::save(&self.folder, &known.collect())
    }

    fn parse(
        &self,
        row: &SheetRow,
        roster: &Roster,
        class: &Class,
        people: &[&Person],
    ) -> Result<(String, HandMark)> {
        let mark = self.columns.read(row)?;
        let student = roster.one(row).map(|found| found.map(|index| people[index].id.clone()));
        if mark.is_vacant() {
            // An empty row may outlive its student or its criterion.
            return Ok((student.ok().flatten().unwrap_or_default(), mark));
        }
        match student? {
            Some(student) => Ok((student, row::checked(mark, class)?)),
            // A shard may be given the whole class's file. The merge checks every name.
            None if class.shard != Shard::WHOLE => Ok((String::new(), mark)),
            None => Err(roster.stranger(row, people)),
        }
    }

    /// Fills the criterion's empty row if there is one, and otherwise adds to the student's rows.
    fn insert(&mut self, student: &str, mark: HandMark, given_to: Option<String>) {
        let entries = self.entries.entry(student.into()).or_default();
        let vacant = HandMark::vacant(&mark.exercise, &mark.criterion);
        let find = |wanted: &HandMark| entries.iter().position(|entry| entry.mark == *wanted);
        let (order, cells) =
            match find(&mark).or_else(|| find(&vacant)).map(|at| entries.remove(at)) {
                Some(old) => (old.order, old.cells),
                None => (
                    entries.iter().map(|entry| entry.order).max().unwrap_or(usize::MAX),
                    Vec::new(),
                ),
            };
        let cells = self.columns.write(student, &mark, cells);
        entries.push(BookEntry { order, cells, mark, given_to });
    }
}

fn showing(row: &SheetRow, fault: Fault) -> Fault {
    Fault { cause: format!("{}\n  | {}", fault.cause, clip(row.cells.join(","), 200)), ..fault }
}
