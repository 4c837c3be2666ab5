//! Where each part of a hand mark is in a row. Staff may reorder the columns, and add their own.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::fault::{Fault, Result};
use crate::base::patterns::pattern;
use crate::class::journal::Id;
use crate::class::policy::HandMark;
use crate::class::sheet::{self, SheetRow, Spreadsheet, same_heading, squash};

pub const HEADINGS: [&str; 8] =
    ["student", "exercise", "criterion", "level", "points", "file", "line", "comment"];

/// The heading of the column of versions, squashed, with the stamp of the view.
static VERSIONS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^version(\d+x[0-9a-f]{8})$"));
/// Text that a spreadsheet would run, or whose first apostrophe it would drop.
static GUARDED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^'*[=+\-@]"));
const LAST_LINE: f64 = 1e7;

pub struct Columns {
    /// The file's own header, followed by any of [`HEADINGS`] that it lacks, and the versions.
    header: Vec<String>,
    /// The place of each of [`HEADINGS`].
    places: [usize; 8],
    versions: usize,
    /// Which state of the journal the sheet showed, if Fairmark wrote it.
    pub stamp: Option<String>,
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
        let stamp_in = |heading: &String| Some(VERSIONS.captures(&squash(heading))?[1].to_owned());
        let stamp = header.iter().find_map(stamp_in);
        let versions = header.iter().position(|own| stamp_in(own).is_some()).unwrap_or_else(|| {
            header.push(String::new());
            header.len() - 1
        });
        Self { header, places, versions, stamp }
    }

    pub fn header(&self, stamp: &str) -> Vec<String> {
        let mut header = self.header.clone();
        header[self.versions] = format!("version {stamp}");
        header
    }

    pub fn versions(&self, row: &SheetRow) -> Vec<Id> {
        let cell = if self.stamp.is_some() { row.cell(Some(self.versions)) } else { "" };
        cell.split_whitespace().map(str::to_lowercase).collect()
    }

    /// Whether a row has anything in a column that staff added.
    pub fn has_own_cells(&self, cells: &[String]) -> bool {
        let is_own = |place: &usize| !self.places.contains(place) && *place != self.versions;
        (0..cells.len()).filter(is_own).any(|place| !cells[place].trim().is_empty())
    }

    pub fn padded(&self, mut cells: Vec<String>) -> Vec<String> {
        cells.resize(self.header.len(), String::new());
        cells
    }

    /// The row as it was typed. Its names are not yet checked against the rubric.
    pub fn read(&self, row: &SheetRow) -> Result<HandMark> {
        let [_, exercise, criterion, level, points, file, line, _] =
            self.places.map(|place| row.cell(Some(place)));
        let is_line = |number: &f64| (1.0..=LAST_LINE).contains(number) && number.fract() == 0.0;
        let comment = row.cells.get(self.places[7]).map_or("", |cell| cell.trim());
        // An apostrophe keeps a formula from running. Before any other text it is a quotation mark.
        let guarded = comment.strip_prefix('\'').filter(|rest| GUARDED.is_match(rest));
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
    pub fn write(
        &self,
        student: &str,
        mark: &HandMark,
        versions: &str,
        cells: Vec<String>,
    ) -> Vec<String> {
        let HandMark { exercise, criterion, level, points, file, line, comment } = mark;
        let guarded =
            |text: &str, is_needed| if is_needed { format!("'{text}") } else { text.into() };
        let name = |text: &str| guarded(text, text.starts_with('\'') || GUARDED.is_match(text));
        let texts = [
            name(student),
            name(exercise),
            name(criterion),
            name(level),
            points.map(|points| points.to_string()).unwrap_or_default(),
            name(file),
            line.map(|line| line.to_string()).unwrap_or_default(),
            guarded(comment, GUARDED.is_match(comment)),
        ];
        let mut cells = self.padded(cells);
        for (place, text) in self.places.into_iter().zip(texts) {
            cells[place] = text;
        }
        cells[self.versions] = versions.into();
        cells
    }
}

fn number(cell: &str, kind: &str, is_valid: impl Fn(&f64) -> bool) -> Result<Option<f64>> {
    match sheet::number(cell).filter(is_valid) {
        None if !cell.is_empty() => Err(Fault::new(format!("`{cell}` is not {kind}"))),
        number => Ok(number),
    }
}
