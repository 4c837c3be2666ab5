//! Says which student a row of a spreadsheet is about.
//!
//! Numbers from different systems can be equal by chance, so a download's ids are compared only
//! with columns that can hold that kind of id. A name is the last resort.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::intake::{Layout, Person};
use super::sheet::{Row, Sheet, squash};
use crate::base::fault::{Fault, Result};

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

pub struct Roster<'a> {
    sheet: &'a Sheet,
    id_columns: Vec<usize>,
    /// The column of Moodle's `Participant 123`.
    participants: Option<usize>,
    group_column: Option<usize>,
    /// The sheet has the very ids of the download, so a row without one is somebody else.
    is_exact: bool,
    name_column: Option<usize>,
    first_and_last: [Option<usize>; 2],
    ids: Index,
    loose_ids: Index,
    names: Index,
}

impl<'a> Roster<'a> {
    pub fn new(sheet: &'a Sheet, layout: Layout, people: &[&Person]) -> Self {
        let is_canvas = sheet.column(&["id"]).is_some() && sheet.column(&["section"]).is_some();
        let participants = participant_column(sheet).filter(|_| layout == Layout::Moodle);
        let headings = match (layout, is_canvas) {
            (Layout::Canvas, true) => vec!["id"],
            (Layout::Canvas | Layout::Moodle, false) => OWN.to_vec(),
            (Layout::Moodle, true) => vec![],
            (Layout::Gradescope, true) => OFFICIAL.to_vec(),
            (Layout::Gradescope | Layout::Folders, _) => [&OFFICIAL[..], &OWN].concat(),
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
            sheet,
            id_columns: headings.iter().filter_map(|heading| sheet.column(&[heading])).collect(),
            participants,
            group_column: participants.and(sheet.column(&["group"])),
            is_exact: participants.is_some() || (layout == Layout::Canvas && is_canvas),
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
    pub fn find(&self, row: &Row) -> Option<(&[usize], Basis)> {
        // A group's download has the group's number, which may also be some participant's.
        if let Some(group) = self.names.get(&squash(row.cell(self.group_column))) {
            return Some((group, Basis::Id));
        }
        let keys: Vec<_> = match self.participants {
            Some(_) => participant(row.cell(self.participants)).into_iter().collect(),
            None => self.id_columns.iter().map(|column| row.cell(Some(*column))).collect(),
        };
        let by_id = keys.iter().find_map(|key| self.ids.get(*key));
        let by_loose_id = || keys.iter().find_map(|key| self.loose_ids.get(&loose(key)));
        let by_name = || self.spellings(row).iter().find_map(|name| self.names.get(name));
        let found = (by_id.filter(|found| !self.is_group(found)).map(|found| (found, Basis::Id)))
            .or_else(|| Some((by_loose_id().filter(|_| by_id.is_none())?, Basis::LooseId)))
            .or_else(|| Some((by_name().filter(|_| !self.is_exact)?, Basis::Name)));
        found.map(|(people, basis)| (&people[..], basis))
    }

    /// For a row that must be about one person, if it is about anybody here.
    pub fn one(&self, row: &Row) -> Result<Option<usize>> {
        match self.find(row) {
            None => Ok(None),
            Some(([index], _)) => Ok(Some(*index)),
            Some(_) => Err(Fault::new(format!("{} could be several students", self.label(row)))
                .help("use the id that grades.csv shows")),
        }
    }

    /// What to call a row in a message.
    pub fn label(&self, row: &Row) -> String {
        let [first, last] = self.first_and_last.map(|column| row.cell(column));
        let joined = format!("{first} {last}");
        let name = [row.cell(self.name_column), joined.trim()].into_iter().find(|n| !n.is_empty());
        let columns = self.participants.iter().chain(&self.id_columns);
        let id = columns.map(|c| row.cell(Some(*c))).find(|id| !id.is_empty() && Some(*id) != name);
        let label = match (name, id) {
            (Some(name), Some(id)) => format!("{name} ({id})"),
            _ => name.or(id).unwrap_or(row.cell(Some(0))).to_owned(),
        };
        label.replace(char::is_control, " ")
    }

    fn is_group(&self, people: &[usize]) -> bool {
        let named = |row: &Row| self.names.get(&squash(row.cell(self.group_column)));
        self.group_column.is_some()
            && self.sheet.rows.iter().filter_map(named).any(|group| group == people)
    }

    /// The row's name with either part first, since Canvas puts the family name there.
    fn spellings(&self, row: &Row) -> [String; 2] {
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

/// Moodle translates the heading and the word, but the column stays first.
pub fn participant_column(sheet: &Sheet) -> Option<usize> {
    let word = |row: &Row| {
        let cell = row.cell(Some(0));
        Some(cell.strip_suffix(participant(cell)?)?.to_owned()).filter(|word| !word.is_empty())
    };
    let first = sheet.rows.first().and_then(word);
    let is_worksheet = sheet.header.len() >= 7
        && sheet.column(&[&OWN[..], &["user name"]].concat()).is_none()
        && first.is_some()
        && sheet.rows.iter().all(|row| word(row) == first);
    sheet.column(&["identifier"]).or(is_worksheet.then_some(0))
}

fn participant(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(&cell[word.len()..]).filter(|number| !number.is_empty())
}
