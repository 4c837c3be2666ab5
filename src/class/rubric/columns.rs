//! Where each part of a hand mark is in a row. Staff may reorder the columns, and add their own.

use crate::base::fault::{Fault, Result};
use crate::class::policy::HandMark;
use crate::class::sheet::{self, SheetRow, Spreadsheet, same_heading, squash};

pub const HEADINGS: [&str; 8] =
    ["student", "exercise", "criterion", "level", "points", "file", "line", "comment"];

pub struct Columns {
    /// The file's own header, followed by any of [`HEADINGS`] that it lacks.
    pub header: Vec<String>,
    /// The place of each of [`HEADINGS`].
    places: [usize; 8],
}

impl Columns {
    /// A misspelled heading would pass for a column of the marker's own, and its marks be ignored.
    pub fn check(sheet: &Spreadsheet) -> Result<()> {
        let lacking = HEADINGS.into_iter().filter(|heading| sheet.column(&[heading]).is_none());
        for heading in lacking {
            let is_near = |own: &&String| strsim::jaro_winkler(&squash(own), heading) > 0.9;
            if let Some(own) = sheet.header.iter().find(is_near) {
                let fault = sheet.fault(&format!("has a column `{own}`, and no `{heading}`"));
                return Err(fault.help("rename it"));
            }
        }
        if sheet.column(&["student"]).and(sheet.column(&["level", "points", "comment"])).is_none() {
            let help = format!("its header is {}", HEADINGS.join(","));
            return Err(sheet.fault("lacks a column").help(help));
        }
        Ok(())
    }

    pub fn new(mut header: Vec<String>) -> Self {
        let places = HEADINGS.map(|heading| {
            header.iter().position(|own| same_heading(own, heading)).unwrap_or_else(|| {
                header.push(heading.into());
                header.len() - 1
            })
        });
        Self { header, places }
    }

    /// The row as it was typed. Its names are not yet checked against the rubric.
    pub fn read(&self, row: &SheetRow) -> Result<HandMark> {
        let [_, exercise, criterion, level, points, file, line, _] =
            self.places.map(|place| row.cell(Some(place)));
        let is_line = |number: &f64| *number >= 1.0 && number.fract() == 0.0;
        let comment = row.cells.get(self.places[7]).map_or("", |cell| cell.trim());
        // An apostrophe keeps a formula from running. Before any other text it is a quotation mark.
        let guarded =
            comment.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        Ok(HandMark {
            exercise: exercise.into(),
            criterion: criterion.into(),
            level: level.into(),
            points: number(points, "a number of points, such as 2.5", |_| true)?,
            file: file.into(),
            line: number(line, "a line number", is_line)?.map(|line| line as usize),
            comment: guarded.unwrap_or(comment).into(),
        })
    }

    /// Puts a hand mark into a row's cells, and leaves the columns that staff added as they are.
    pub fn write(&self, student: &str, mark: &HandMark, mut cells: Vec<String>) -> Vec<String> {
        let HandMark { exercise, criterion, level, points, file, line, comment } = mark;
        let points = points.map(|points| points.to_string()).unwrap_or_default();
        let line = line.map(|line| line.to_string()).unwrap_or_default();
        let texts = [student, exercise, criterion, level, &points, file, &line, comment];
        cells.resize(self.header.len(), String::new());
        for (place, text) in self.places.into_iter().zip(texts) {
            cells[place] = text.into();
        }
        cells
    }
}

fn number(cell: &str, kind: &str, is_valid: impl Fn(&f64) -> bool) -> Result<Option<f64>> {
    match sheet::number(cell).filter(is_valid) {
        None if !cell.is_empty() => Err(Fault::new(format!("`{cell}` is not {kind}"))),
        number => Ok(number),
    }
}
