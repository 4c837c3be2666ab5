//! What is known of who each student is: from the download, and from a roster or the gradebook.

use std::collections::HashMap;
use std::path::Path;

use crate::base::fault::Result;
use crate::class::lms::{Gradebook, Roster, roster};
use crate::class::sheet::{Spreadsheet, squash};
use crate::class::store::LastRun;

const SECTIONS: [&str; 7] =
    ["section", "sections", "section name", "lab section", "tutorial", "group", "groups"];
const MORE_NAMES: [&str; 5] =
    ["first name", "given name", "family name", "preferred name", "netid"];

#[derive(Default)]
pub struct Directory {
    /// Every name, login, id and address of each student. Those who are only in the roster are
    /// under the empty id.
    pub names: HashMap<String, Vec<String>>,
    pub sections: HashMap<String, Vec<String>>,
}

impl Directory {
    pub fn read(run: &LastRun, roster_file: Option<&Path>) -> Result<Self> {
        let mut directory = Self::default();
        for summary in run.summaries.values().chain(run.absent.values()) {
            let person = &summary.person;
            let names =
                [&person.id, &person.name, &person.email].into_iter().chain(&person.aliases);
            directory.names.insert(person.id.clone(), names.cloned().collect());
        }
        let Some(path) = roster_file else { return Ok(directory) };
        let (sheet, people) = (Spreadsheet::read(path, &roster::headings())?, run.people());
        let roster = Roster::new(&sheet, run.class.layout, &people);
        let headings = roster::headings().into_iter().chain(MORE_NAMES);
        let columns: Vec<_> = headings.filter_map(|heading| sheet.column(&[heading])).collect();
        let section = sheet.column(&SECTIONS);
        for row in sheet.rows.iter().filter(|row| Gradebook::lists_a_student(row)) {
            let found = roster.find(row).map_or(&[][..], |(found, _)| found);
            let mut ids: Vec<_> = found.iter().map(|at| people[*at].id.clone()).collect();
            if ids.is_empty() {
                ids.push(String::new());
            }
            for id in ids {
                let names = columns.iter().map(|column| row.cell(Some(*column)).to_owned());
                directory.names.entry(id.clone()).or_default().extend(names);
                directory.sections.entry(id).or_default().extend(sections_in(row.cell(section)));
            }
        }
        directory.sections.remove("");
        Ok(directory)
    }

    pub fn sections_of(&self, id: &str) -> &[String] {
        self.sections.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn is_in(&self, id: &str, section: &str) -> bool {
        self.sections_of(id).iter().any(|own| squash(own) == squash(section))
    }
}

/// Canvas lists a student's sections as "A, B, and C". A section's own name may have such words
/// too, so the whole cell also counts as one.
fn sections_in(cell: &str) -> Vec<String> {
    let parts = cell.split([',', ';']).flat_map(|part| part.split(" and ")).map(str::trim);
    let mut sections: Vec<_> = parts.chain([cell]).filter(|it| !it.is_empty()).collect();
    sections.dedup();
    sections.into_iter().map(String::from).collect()
}
