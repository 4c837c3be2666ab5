//! A sheet of marks as somebody saved it, with each row checked against the class.

use std::collections::HashSet;
use std::path::Path;

use super::columns::{Columns, HEADINGS};
use super::row;
use crate::base::fault::{Fault, Result};
use crate::base::text::clip;
use crate::class::journal::{Id, Journal};
use crate::class::lms::{Person, Roster};
use crate::class::policy::HandMark;
use crate::class::sheet::{SheetRow, Spreadsheet};
use crate::class::store::{Class, Shard};

pub struct SavedSheet {
    pub columns: Columns,
    pub rows: Vec<SavedRow>,
    /// Why each row that is not among `rows` was refused.
    pub mistakes: Vec<Fault>,
}

pub struct SavedRow {
    pub cells: Vec<String>,
    /// There is none for an empty row that has outlived its student or its criterion, or for a
    /// student of another shard.
    pub student: Option<String>,
    pub content: HandMark,
    /// The versions of its mark that the sheet's view knew of.
    pub versions: Vec<Id>,
    /// From a column `marker`, if staff added one.
    pub marker: String,
}

impl SavedSheet {
    pub fn empty() -> Self {
        Self { columns: Columns::new(Vec::new()), rows: Vec::new(), mistakes: Vec::new() }
    }

    /// A row may be about one of `people`, or about a student who has left with marks in `journal`.
    pub fn read(path: &Path, class: &Class, people: &[&Person], journal: &Journal) -> Result<Self> {
        let sheet = Spreadsheet::read(path, &HEADINGS[..3])?;
        Columns::check(&sheet)?;
        let present: HashSet<_> = people.iter().map(|person| &person.id).collect();
        let absent = journal.students().filter(|id| !present.contains(id));
        let absent: Vec<_> =
            absent.map(|id| Person { id: id.clone(), ..Person::default() }).collect();
        let people: Vec<_> = people.iter().copied().chain(&absent).collect();
        let roster = Roster::new(&sheet, class.layout, &people);
        let mut saved = Self { columns: Columns::new(sheet.header.clone()), ..Self::empty() };
        let (student, marker) = (sheet.column(&["student"]), sheet.column(&["marker"]));
        // Files that were joined end to end repeat their header.
        let is_header = |row: &&SheetRow| row.cells[..2] == sheet.header[..2];
        for row in sheet.rows.iter().filter(|row| !is_header(row)) {
            let content = || {
                let content = saved.columns.read(row)?;
                let named = roster.one(row).map(|found| found.map(|at| people[at].id.clone()));
                // The view writes exact ids, which another student's name or address may equal.
                let typed = row.cell(student).to_owned();
                let named = if present.contains(&typed) { Ok(Some(typed)) } else { named };
                if content.is_vacant() {
                    return Ok(match row::checked(content.clone(), class) {
                        Ok(content) => (named.ok().flatten(), content),
                        Err(_) => (None, content),
                    });
                }
                match named? {
                    Some(student) => Ok((Some(student), row::checked(content, class)?)),
                    // A shard may be given the whole class's file. The merge checks every name.
                    None if class.shard != Shard::WHOLE => Ok((None, content)),
                    None => Err(roster.stranger(row, &people)),
                }
            };
            let read = sheet
                .check_width(row)
                .and_then(|()| content().map_err(|fault| sheet.at(row, showing(row, fault))));
            match read {
                Ok((student, content)) => saved.rows.push(SavedRow {
                    cells: row.cells.clone(),
                    student,
                    content,
                    versions: saved.columns.versions(row),
                    marker: row.cell(marker).into(),
                }),
                Err(fault) => saved.mistakes.push(fault),
            }
        }
        Ok(saved)
    }

    pub fn without_mistakes(self) -> Result<Self> {
        self.mistakes.first().cloned().map_or(Ok(self), Err)
    }
}

fn showing(row: &SheetRow, fault: Fault) -> Fault {
    Fault { cause: format!("{}\n  | {}", fault.cause, clip(row.cells.join(","), 200)), ..fault }
}
