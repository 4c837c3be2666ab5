//! The instructor's own export from Canvas, Moodle or MarkUs, with one column filled in.
//!
//! A cell is touched only to put a mark in it: a blank would erase a grade on upload.

use std::collections::BTreeMap;
use std::path::Path;

use super::registry::Layout;
use super::roster::{self, Basis, Roster};
use super::service::LmsSheet;
use super::student::Person;
use crate::base::fault::Result;
use crate::base::text::{points, suggestion};
use crate::class::sheet::{self, SheetRow, Spreadsheet, same_heading};

/// The first cells of rows that are not people.
const NOT_PEOPLE: [&str; 5] =
    ["points possible", "out of", "muted", "manual posting", "student, test"];
/// Marks stand to the right of the last of these.
const LAST_IDENTITY: [&str; 3] = ["email", "email address", "section"];

pub struct Gradebook {
    sheet: Spreadsheet,
    column: usize,
    listed: LmsSheet,
}

#[derive(Default)]
pub struct Filled {
    pub csv: Vec<u8>,
    pub count: usize,
    /// In the gradebook, with no work in the download.
    pub absent: Vec<String>,
    /// In the download, with no row in the gradebook.
    pub unlisted: Vec<String>,
    pub matched_by_name: Vec<String>,
    pub excused: Vec<String>,
    /// What the gradebook says the column is out of.
    pub full_mark: Option<f64>,
}

impl Gradebook {
    pub fn read(path: &Path, title: &str) -> Result<Self> {
        let sheet = Spreadsheet::read(path, &[&roster::headings()[..], &[title]].concat())?;
        let column = find_column(&sheet, title.trim())?;
        let (_, listed) = Layout::of_sheet(&sheet).unzip();
        Ok(Self { sheet, column, listed: listed.unwrap_or_default() })
    }

    /// Whether it is Moodle's worksheet, which also has the times.
    pub fn has_times(&self) -> bool {
        self.listed.has_times
    }

    pub fn fill(&self, layout: Layout, marks: &[(&Person, Option<f64>)]) -> Result<Filled> {
        let people: Vec<_> = marks.iter().map(|(person, _)| *person).collect();
        let roster = Roster::new(&self.sheet, layout, &people);
        let owners = self.owners(&roster);
        let mut filled = Filled { full_mark: self.full_mark(), ..Filled::default() };
        let mut rows = vec![self.sheet.header.clone()];
        for (index, row) in self.sheet.rows.iter().enumerate() {
            let mut cells = self.with_decimal_points(row);
            match owners.get(&index).map(|(owner, basis)| (marks[*owner].1, basis)) {
                Some(_) if row.cell(Some(self.column)).eq_ignore_ascii_case("EX") => {
                    filled.excused.push(roster.label(row));
                }
                Some((Some(total), basis)) => {
                    cells[self.column] = points(total);
                    filled.count += 1;
                    filled
                        .matched_by_name
                        .extend((*basis == Basis::Name).then(|| roster.label(row)));
                }
                None if is_person(row) => filled.absent.push(roster.label(row)),
                _ => {}
            }
            rows.push(cells);
        }
        let mut is_listed = vec![false; people.len()];
        owners.values().for_each(|(owner, _)| is_listed[*owner] = true);
        let unlisted = people.iter().zip(is_listed).filter(|(_, is_listed)| !is_listed);
        filled.unlisted = unlisted.map(|(person, _)| person.label()).collect();
        Ok(Filled { csv: sheet::render(rows)?, ..filled })
    }

    /// The person that each row belongs to. Of two rows with one name, neither is taken.
    fn owners(&self, roster: &Roster) -> BTreeMap<usize, (usize, Basis)> {
        let mut claims: BTreeMap<usize, Vec<(Basis, usize)>> = BTreeMap::new();
        for (index, row) in self.sheet.rows.iter().enumerate().filter(|(_, row)| is_person(row)) {
            if let Some(([person], basis)) = roster.find(row) {
                claims.entry(*person).or_default().push((basis, index));
            }
        }
        let mut owners = BTreeMap::new();
        for (person, mut claims) in claims {
            let surest = claims.iter().map(|(basis, _)| *basis).min();
            claims.retain(|(basis, _)| Some(*basis) == surest);
            if claims.len() == 1 || surest == Some(Basis::Id) {
                owners.extend(claims.into_iter().map(|(basis, row)| (row, (person, basis))));
            }
        }
        owners
    }

    fn full_mark(&self) -> Option<f64> {
        let mut above_people = self.sheet.rows.iter().take_while(|row| !is_person(row));
        let listed = self.listed.full_mark;
        listed.or_else(|| above_people.find_map(|row| sheet::number(row.cell(Some(self.column)))))
    }

    /// Undoes what a spreadsheet did to the other marks when it saved them with semicolons.
    fn with_decimal_points(&self, row: &SheetRow) -> Vec<String> {
        let identity = LAST_IDENTITY.iter().filter_map(|heading| self.sheet.column(&[heading]));
        let first_mark = identity.max().map_or(1, |last| last + 1);
        let mut cells = row.cells.clone();
        for cell in cells.iter_mut().skip(first_mark).filter(|_| self.sheet.has_decimal_commas) {
            let with_point = cell.replace(',', ".");
            if with_point.trim().parse::<f64>().is_ok() {
                *cell = with_point;
            }
        }
        cells
    }
}

/// MarkUs's row of maxima starts with empty cells.
fn is_person(row: &SheetRow) -> bool {
    let first = row.cell(Some(0));
    let has_name = !first.is_empty() || !row.cell(Some(1)).is_empty();
    has_name && !NOT_PEOPLE.iter().any(|words| same_heading(first, words))
}

/// The column with this title: as typed if there is one, or else spelled another way.
fn find_column(sheet: &Spreadsheet, title: &str) -> Result<usize> {
    fn bare(heading: &str) -> &str {
        Layout::all().find_map(|lms| lms.column_title(heading.trim())).unwrap_or(heading)
    }
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|heading| heading.trim() == title, &|heading| bare(heading) == title, &|heading| {
            same_heading(bare(heading), title)
        }];
    let passing = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..sheet.header.len()).filter(|column| test(&sheet.header[*column])).collect()
    };
    let found = tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
    let heading = |column: &usize| sheet.header[*column].as_str();
    match &found[..] {
        [column] if roster::headings().iter().any(|known| same_heading(known, heading(column))) => {
            Err(sheet
                .fault(&format!("names its students in `{title}`"))
                .help("name a column of marks"))
        }
        [column] => Ok(*column),
        [] => {
            let guess = suggestion(title, sheet.header.iter().map(String::as_str));
            Err(sheet
                .fault(&format!("has no column `{title}`"))
                .help(format!("{guess}its columns are {}", sheet.header.join(", ").escape_debug())))
        }
        several => {
            let headings: Vec<_> = several.iter().map(heading).collect();
            Err(sheet
                .fault(&format!("has several columns `{title}`"))
                .help(format!("name one in full: {}", headings.join(", "))))
        }
    }
}
