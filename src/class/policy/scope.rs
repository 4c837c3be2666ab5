//! Which rows of a table for the whole term are about the work that is being graded.

use std::collections::BTreeSet;
use std::path::Path;

use crate::base::fault::{Fault, Result};
use crate::base::text::{list, name_likeness, suggestion};
use crate::class::lms::roster;
use crate::class::sheet::{SheetRow, Spreadsheet, same_heading, squash};
use crate::model::Exercise;

const HEADINGS: [&str; 2] = ["assignment", "assignment name"];

/// How the work that a row names lies to the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Exact,
    /// It is one of the target's several exercises.
    Part,
    /// The target is one of its several exercises.
    Whole,
    Other,
    /// The suite has no such work, and the name is not like the target's.
    Unknown,
}

#[derive(Clone)]
pub struct Scope {
    target: String,
    /// Every name of work in the course, gradebook columns among them.
    names: Vec<(String, Fit)>,
    /// The course lists its assignments, so any other name is a mistake.
    is_closed: bool,
}

impl Scope {
    /// `listed` are the course's assignments, each with its column.
    pub fn new<'a>(
        target: &str,
        suite: &[Exercise],
        listed: impl Iterator<Item = (&'a str, Option<&'a str>)>,
    ) -> Self {
        let members = |name: &str| -> BTreeSet<&str> {
            let is_exercise = suite.iter().any(|it| it.id == name);
            let is_member = |it: &&Exercise| match is_exercise {
                true => it.id == name,
                false => it.assignment.as_deref() == Some(name),
            };
            suite.iter().filter(is_member).map(|it| it.id.as_str()).collect()
        };
        let own = members(target);
        let fit = |name: &str| match members(name) {
            named if named.is_disjoint(&own) => Fit::Other,
            named if named == own => Fit::Exact,
            named if named.is_subset(&own) => Fit::Part,
            _ => Fit::Whole,
        };
        let in_suite = suite.iter().flat_map(|it| it.assignment.iter().chain([&it.id]));
        let in_suite: BTreeSet<_> = in_suite.collect();
        let mut names: Vec<_> = in_suite.into_iter().map(|it| (it.clone(), fit(it))).collect();
        let mut is_closed = false;
        for (name, column) in listed {
            names.extend([name].into_iter().chain(column).map(|it| (it.to_owned(), fit(name))));
            is_closed = true;
        }
        Self { target: target.to_owned(), names, is_closed }
    }

    pub fn target(&self) -> &str {
        &self.target
    }

    /// Refuses a table of the course's that would apply every row to every assignment.
    pub fn require_column(path: &Path) -> Result<()> {
        let sheet = Spreadsheet::read(path, &roster::headings())?;
        match sheet.column(&HEADINGS) {
            Some(_) => Ok(()),
            None => Err(sheet
                .fault("serves the whole term, and has no column `assignment`")
                .help("add one, and name in each row the work that it is about")),
        }
    }

    /// A table with no column `assignment` is all about the target.
    pub fn fit(&self, sheet: &Spreadsheet, row: &SheetRow) -> Result<Fit> {
        let Some(column) = sheet.column(&HEADINGS) else { return Ok(Fit::Exact) };
        let name = row.cell(Some(column));
        // A row with only a student's name is a place kept for later.
        if row.cells.iter().filter(|cell| !cell.trim().is_empty()).count() < 2 {
            return Ok(Fit::Other);
        }
        if name.is_empty() {
            return Err(Fault::new("this row names no assignment")
                .help("fill in its `assignment`; a student may have a row for each"));
        }
        let exactly = self.names.iter().find(|(known, _)| known == name);
        let loosely = || self.names.iter().find(|(known, _)| same_heading(known, name));
        match exactly.or_else(loosely) {
            Some((_, fit)) => Ok(*fit),
            None if self.is_closed || self.could_mean(name) => {
                let known: BTreeSet<_> = self.names.iter().map(|(it, _)| it.as_str()).collect();
                let (guess, name) = (suggestion(name, known), name.escape_debug());
                Err(Fault::new(format!("there is no assignment `{name}`"))
                    .help(format!("{guess}`fairmark list` shows them all")))
            }
            None => Ok(Fit::Unknown),
        }
    }

    /// Whether a name may be a slip for the target's. `week2` is none for `week3`, and `hw 3` is.
    pub fn could_mean(&self, name: &str) -> bool {
        let number =
            |text: &str| text.matches(char::is_numeric).collect::<String>().parse::<u64>().ok();
        let mut own = self.names.iter().filter(|(_, fit)| *fit != Fit::Other);
        own.any(|(own, _)| match number(own) {
            Some(_) if number(name).is_some() => number(own) == number(name),
            _ => name_likeness(&squash(own), &squash(name)).is_some(),
        })
    }

    /// The rows of a table that bear on the target, to tell whether those have changed.
    pub fn rows(&self, path: &Path) -> Result<BTreeSet<Vec<(String, String)>>> {
        let sheet = Spreadsheet::read(path, &roster::headings())?;
        let mut rows = BTreeSet::new();
        for row in &sheet.rows {
            let fit = self.fit(&sheet, row).map_err(|fault| sheet.at(row, fault))?;
            let cell =
                |(at, heading): (usize, &String)| (squash(heading), row.cell(Some(at)).to_owned());
            let cells = sheet.header.iter().enumerate().map(cell).filter(|it| !it.1.is_empty());
            rows.extend((!matches!(fit, Fit::Other | Fit::Unknown)).then(|| cells.collect()));
        }
        Ok(rows)
    }

    /// A line for staff on the rows of a table that are about no work of the suite's, if it has any.
    pub fn unknown_names(&self, path: &Path) -> Option<String> {
        let sheet = Spreadsheet::read(path, &roster::headings()).ok()?;
        let unknown = sheet.rows.iter().filter(|row| self.fit(&sheet, row) == Ok(Fit::Unknown));
        let names: BTreeSet<_> = unknown.map(|row| row.cell(sheet.column(&HEADINGS))).collect();
        let shown = list(names.iter().map(|name| format!("`{}`", name.escape_debug())));
        (!names.is_empty()).then(|| {
            format!(
                "the suite has no assignment {shown}, so those rows of {} do nothing",
                path.display()
            )
        })
    }
}

impl Fit {
    /// The fault for a row whose effect cannot be shared out between the target and that work.
    pub fn mismatch(self, target: &str) -> Fault {
        let (what, cure) = match self {
            Self::Part => ("only one exercise of", "name the whole assignment"),
            _ => ("more exercises than", "name one exercise"),
        };
        Fault::new(format!("this row is about {what} `{target}`, which is being graded"))
            .help(format!("{cure} in its column `assignment`"))
    }
}
