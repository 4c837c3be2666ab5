//! Says which student a row of a spreadsheet is about.
//!
//! Numbers from different systems can be equal by chance, so a download's ids are compared only
//! with columns that can hold that kind of id. A name is the last resort.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::registry::Layout;
use super::service::{IdKind, Listing};
use super::student::Person;
use crate::base::fault::{Fault, Result};
use crate::class::sheet::{SheetRow, Spreadsheet, squash};

/// Columns that an instructor makes, which hold whatever `grades.csv` calls a student.
const OWN: [&str; 3] = ["student", "id", "user id"];
/// Columns with what an institution calls a student.
const OFFICIAL: [&str; 10] = [
    "user name",
    "sis login id",
    "login",
    "sis user id",
    "id number",
    "sid",
    "student id",
    "integration id",
    "email",
    "email address",
];
const NAMES: [&str; 3] = ["student", "full name", "name"];

/// Headings that mark the header row of a sheet about students.
pub fn headings() -> Vec<&'static str> {
    [&OWN[..], &OFFICIAL, &NAMES, &["identifier", "last name", "surname"]].concat()
}

/// How sure a match is, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Id,
    /// Equal but for letter case, or the zeros that a spreadsheet drops and adds.
    LooseId,
    Name,
}

type Index = HashMap<String, Vec<usize>>;

pub struct Roster {
    id_columns: Vec<usize>,
    /// The rows of the download's own service, which have its very ids. It is empty otherwise.
    listings: Vec<Listing>,
    name_column: Option<usize>,
    first_and_last: [Option<usize>; 2],
    ids: Index,
    loose_ids: Index,
    names: Index,
}

impl Roster {
    pub fn new(sheet: &Spreadsheet, layout: Layout, people: &[&Person]) -> Self {
        let (service, listed) = Layout::of_sheet(sheet).unzip();
        let headings = match (layout.about().ids, service) {
            (IdKind::Internal, None) => OWN.to_vec(),
            (IdKind::Internal, Some(_)) => vec![],
            (IdKind::Official, Some(_)) => OFFICIAL.to_vec(),
            _ => [&OFFICIAL[..], &OWN].concat(),
        };
        let index = |keys: &dyn Fn(&Person) -> Vec<String>| {
            let mut index = Index::new();
            for (number, person) in people.iter().enumerate() {
                for key in keys(person).into_iter().filter(|key| !key.is_empty()) {
                    let holders = index.entry(key).or_default();
                    holders.extend((holders.last() != Some(&number)).then_some(number));
                }
            }
            index
        };
        Self {
            id_columns: headings.iter().filter_map(|heading| sheet.column(&[heading])).collect(),
            listings: listed.filter(|_| service == Some(layout)).unwrap_or_default().rows,
            name_column: sheet.column(&NAMES),
            first_and_last: [
                sheet.column(&["first name"]),
                sheet.column(&["last name", "surname"]),
            ],
            ids: index(&|person| vec![person.id.clone(), person.email.clone()]),
            loose_ids: index(&|person| vec![loose(&person.id), loose(&person.email)]),
            names: index(&|person| vec![squash(&person.name)]),
        }
    }

    /// The people that a row could mean. More than one is a doubt for the caller to report.
    pub fn find(&self, row: &SheetRow) -> Option<(&[usize], Basis)> {
        let listing = self.listings.get(row.index);
        // A group's download has the group's number, which may also be some participant's.
        if let Some(group) = listing.and_then(|listing| self.group(listing)) {
            return Some((group, Basis::Id));
        }
        let keys = self.keys(row);
        let by_id = keys.iter().find_map(|key| self.ids.get(*key));
        let by_loose_id = || keys.iter().find_map(|key| self.loose_ids.get(&loose(key)));
        let by_name = || self.spellings(row).iter().find_map(|name| self.names.get(name));
        let found = (by_id.filter(|found| !self.is_group(found)).map(|found| (found, Basis::Id)))
            .or_else(|| Some((by_loose_id().filter(|_| by_id.is_none())?, Basis::LooseId)))
            .or_else(|| Some((by_name().filter(|_| listing.is_none())?, Basis::Name)));
        found.map(|(people, basis)| (&people[..], basis))
    }

    /// For a row that must be about one person, if it is about anybody here.
    pub fn one(&self, row: &SheetRow) -> Result<Option<usize>> {
        match self.find(row) {
            None => Ok(None),
            Some(([index], _)) => Ok(Some(*index)),
            Some(_) => Err(Fault::new(format!("{} could be several students", self.label(row)))
                .help("use the id that grades.csv shows")),
        }
    }

    /// What to call a row in a message.
    pub fn label(&self, row: &SheetRow) -> String {
        let [first, last] = self.first_and_last.map(|column| row.cell(column));
        let joined = format!("{first} {last}");
        let name = [row.cell(self.name_column), joined.trim()].into_iter().find(|n| !n.is_empty());
        let id = self.keys(row).into_iter().find(|id| !id.is_empty() && Some(*id) != name);
        let label = match (name, id) {
            (Some(name), Some(id)) => format!("{name} ({id})"),
            _ => name.or(id).unwrap_or(row.cell(Some(0))).to_owned(),
        };
        label.replace(char::is_control, " ")
    }

    fn keys<'b>(&'b self, row: &'b SheetRow) -> Vec<&'b str> {
        match self.listings.get(row.index) {
            Some(listing) => vec![&listing.id],
            None => self.id_columns.iter().map(|column| row.cell(Some(*column))).collect(),
        }
    }

    fn group(&self, listing: &Listing) -> Option<&Vec<usize>> {
        self.names.get(&squash(&listing.group))
    }

    fn is_group(&self, people: &[usize]) -> bool {
        self.listings.iter().filter_map(|listing| self.group(listing)).any(|group| group == people)
    }

    /// The row's name with either part first, since Canvas puts the family name there.
    fn spellings(&self, row: &SheetRow) -> [String; 2] {
        let [first, last] = self.first_and_last.map(|column| row.cell(column));
        let (a, b) = match row.cell(self.name_column) {
            "" => (first, last),
            name => name.split_once(',').unwrap_or((name, "")),
        };
        [squash(&[a, b].concat()), squash(&[b, a].concat())]
    }
}

fn loose(id: &str) -> String {
    id.trim_end_matches(".0").trim_start_matches('0').nfkc().collect::<String>().to_lowercase()
}
