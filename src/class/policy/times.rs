//! When each student handed in, and who has an extension: an instructor's CSV or Moodle's worksheet.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::{Span, ZonedDateTime};

use crate::base::fault::{Fault, Result};
use crate::class::lms::{Layout, Person, Roster, roster};
use crate::class::sheet::{SheetRow, Spreadsheet};
use crate::class::time;

const SUBMITTED: [&str; 6] = [
    "submitted",
    "submitted at",
    "submission time",
    "last modified (submission)",
    "time",
    "timestamp",
];
const EXTENSION: [&str; 4] = ["extension", "extension due date", "due", "due date"];

/// By student id.
#[derive(Debug, Default)]
pub struct Times {
    pub submitted: BTreeMap<String, ZonedDateTime>,
    pub extended: BTreeMap<String, ZonedDateTime>,
}

impl Times {
    /// Adds one file, and returns the people in it who are not in the download.
    pub fn read(
        &mut self,
        path: &Path,
        due: &ZonedDateTime,
        layout: Layout,
        people: &[&Person],
    ) -> Result<Vec<String>> {
        let sheet = Spreadsheet::read(path, &[&roster::headings()[..], &SUBMITTED].concat())?;
        let (submitted, extension) = (sheet.column(&SUBMITTED), sheet.column(&EXTENSION));
        if submitted.or(extension).is_none() {
            return Err(sheet
                .fault("has no times")
                .help("name a column `submitted` or `extension`"));
        }
        let roster = Roster::new(&sheet, layout, people);
        let mut strangers = Vec::new();
        for row in &sheet.rows {
            sheet.check_width(row)?;
            let at_row = |fault| sheet.at(row, fault);
            let submitted = given(row, submitted).map(|at| time::moment(at, Some(due.time_zone())));
            let submitted = submitted.transpose().map_err(at_row)?;
            let extension = given(row, extension).map(|text| extended(text, due));
            let extension = extension.transpose().map_err(at_row)?;
            if submitted.is_none() && extension.is_none() {
                continue;
            }
            match roster.one(row).map_err(at_row)? {
                Some(index) => {
                    keep_latest(&mut self.submitted, &people[index].id, submitted);
                    keep_latest(&mut self.extended, &people[index].id, extension);
                }
                None => strangers.push(roster.label(row)),
            }
        }
        Ok(strangers)
    }
}

fn given(row: &SheetRow, column: Option<usize>) -> Option<&str> {
    Some(row.cell(column)).filter(|cell| !matches!(*cell, "" | "-"))
}

/// A new due date, or a length of time such as `2 days`.
fn extended(text: &str, due: &ZonedDateTime) -> Result<ZonedDateTime> {
    // `48:00` is a length to the library, and may be a time of day to a person.
    match text
        .to_lowercase()
        .replace(char::is_whitespace, " ")
        .parse::<Span>()
        .ok()
        .filter(|_| !text.contains(':'))
    {
        Some(span) => {
            due.checked_add(span).map_err(|_| Fault::new(format!("`{text}` is too long")))
        }
        None => time::deadline(text, Some(due.time_zone())).map_err(|fault| {
            fault.help("write a length like `2 days` or `36h`, or a time like 2026-03-04 17:00")
        }),
    }
}

/// The files in a download are those of the last upload.
fn keep_latest(times: &mut BTreeMap<String, ZonedDateTime>, id: &str, time: Option<ZonedDateTime>) {
    if let Some(latest) = time.max(times.get(id).cloned()) {
        times.insert(id.into(), latest);
    }
}
