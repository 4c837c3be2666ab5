//! Says which student a row of a spreadsheet is about.
//!
//! Numbers from different systems can be equal by chance, so a download's ids are compared only
//! with columns that can hold that kind of id. A name is the last resort.

use std::collections::{BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::registry::Layout;
use super::service::{IdKind, Listing};
use super::student::Person;
use crate::base::fault::{Fault, Result};
use crate::base::text::suggestion;
use crate::class::sheet::{SheetRow, Spreadsheet, squash};

/// Columns that an instructor makes, which hold whatever `grades.csv` calls a student.
const OWN: [&str; 3] = ["student", "id", "user id"];
/// Columns with what an institution calls a student. Numbers come last, since students type them.
const OFFICIAL: [&str; 11] = [
    "email",
    "email address",
    "user name",
    "sis login id",
    "login",
    "sis user id",
    "id number",
    "sid",
    "student id",
    "org defined id",
    "integration id",
];
const NAMES: [&str; 3] = ["student", "full name", "name"];

/// Headings that mark the header row of a sheet about students.
pub fn headings() -> Vec<&'static str> {
    [&OWN[..], &OFFICIAL, &NAMES, &["identifier", "last name", "surname"]].concat()
}

/// How sure a match is, from the most to the least. The number is the rank of the column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    Group,
    Id(usize),
    /// Equal but for letter case, or the zeros that a spreadsheet drops and adds.
    LooseId(usize),
    Name,
}

/// The places in the list of people of those who go by each key.
type Index = HashMap<String, Vec<usize>>;

/// The people that a row could mean, if any, and how sure that is.
type RowMatch = Option<(Vec<usize>, Basis)>;

pub struct Roster {
    /// Each with whether it can hold the ids of the download, and not only a student's aliases.
    id_columns: Vec<(usize, bool)>,
    /// What the rows say, if the sheet is some service's gradebook.
    listings: Vec<Listing>,
    /// For each row, if the sheet has the very ids of the download. Nothing else is then tried.
    exact: Option<Vec<RowMatch>>,
    /// Empty unless the sheet is from the download's own service.
    groups: Index,
    name_column: Option<usize>,
    first_and_last: [Option<usize>; 2],
    ids: Index,
    loose_ids: Index,
    aliases: Index,
    names: Index,
}

impl Roster {
    pub fn new(sheet: &Spreadsheet, layout: Layout, people: &[&Person]) -> Self {
        let (service, listed) = Layout::of_sheet(sheet).unzip();
        let (listed, kind) = (listed.unwrap_or_default(), layout.about().ids);
        let official = OFFICIAL.map(|heading| (heading, kind != IdKind::Internal));
        // A service's gradebook may have a column `ID` of its own numbers, which are not ours.
        let is_theirs = |heading: &str| {
            let column = sheet.column(&[heading]);
            let mut rows = sheet.rows.iter().zip(&listed.rows);
            service.is_some() && rows.all(|(row, listing)| row.cell(column) == listing.id)
        };
        let own = OWN.into_iter().filter(|heading| kind == IdKind::Any || !is_theirs(heading));
        let headings = official.into_iter().chain(own.map(|heading| (heading, true)));
        let mut roster = Self {
            id_columns: headings
                .filter_map(|(it, has_ids)| Some((sheet.column(&[it])?, has_ids)))
                .collect(),
            listings: listed.rows,
            exact: None,
            groups: Index::new(),
            name_column: sheet.column(&NAMES),
            first_and_last: [
                sheet.column(&["first name"]),
                sheet.column(&["last name", "surname"]),
            ],
            ids: index(people, |person| vec![person.id.clone(), person.email.clone()]),
            loose_ids: index(people, |person| vec![loose(&person.id), loose(&person.email)]),
            aliases: index(people, |person| person.aliases.iter().map(|it| loose(it)).collect()),
            names: index(people, |person| vec![squash(&person.name)]),
        };
        let ids: HashSet<_> = roster.listings.iter().map(|row| loose(&row.id)).collect();
        let has_all = || people.iter().all(|person| ids.contains(&loose(&person.id)));
        if service == Some(layout) {
            roster.groups = roster.groups(layout, people);
            let is_exact = !listed.may_have_other_ids || has_all();
            roster.exact = is_exact.then(|| roster.exactly(layout, people));
        }
        roster
    }

    /// The people that a row could mean. More than one is a doubt for the caller to report.
    pub fn find(&self, row: &SheetRow) -> Option<(&[usize], Basis)> {
        let mut groups = self.listings.get(row.index).into_iter().flat_map(|row| &row.groups);
        if let Some(group) = groups.find_map(|name| self.groups.get(name)) {
            return Some((group, Basis::Group));
        }
        if let Some(exact) = &self.exact {
            return exact[row.index].as_ref().map(|(people, basis)| (&people[..], *basis));
        }
        let by_column = |(rank, (column, has_ids)): (usize, &(usize, bool))| {
            let key = row.cell(Some(*column));
            let by_alias = || Some((&self.aliases.get(&loose(key))?[..], Basis::LooseId(rank)));
            self.by_id(key, rank).filter(|_| *has_ids).or_else(by_alias)
        };
        let by_id = self.id_columns.iter().enumerate().filter_map(by_column);
        by_id.min_by_key(|(_, basis)| *basis).or_else(|| {
            let people = self.spellings(row).iter().find_map(|name| self.names.get(name))?;
            Some((&people[..], Basis::Name))
        })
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

    pub fn is_exact(&self) -> bool {
        self.exact.is_some()
    }

    /// The fault for a row that must be about somebody here, and is not.
    pub fn stranger(&self, row: &SheetRow, people: &[&Person]) -> Fault {
        let label = self.label(row);
        let guess =
            suggestion(&label, people.iter().flat_map(|p| [p.id.as_str(), p.name.as_str()]));
        Fault::new(format!("nobody in the download is called {label}"))
            .help(format!("{guess}use the id that grades.csv shows"))
    }

    /// What to call a row in a message.
    pub fn label(&self, row: &SheetRow) -> String {
        let [first, last] = self.first_and_last.map(|column| row.cell(column));
        let joined = format!("{first} {last}");
        let name = [self.full_name(row), joined.trim()].into_iter().find(|name| !name.is_empty());
        let listed = self.listings.get(row.index).map(|listing| listing.id.as_str());
        let columns = self.id_columns.iter().map(|(column, _)| row.cell(Some(*column)));
        let id = listed.into_iter().chain(columns).find(|id| !id.is_empty() && Some(*id) != name);
        let label = match (name, id) {
            (Some(name), Some(id)) => format!("{name} ({id})"),
            _ => name.or(id).unwrap_or(row.cell(Some(0))).to_owned(),
        };
        label.replace(char::is_control, " ")
    }

    fn by_id(&self, key: &str, rank: usize) -> Option<(&[usize], Basis)> {
        let by_loose_id = || Some((&self.loose_ids.get(&loose(key))?[..], Basis::LooseId(rank)));
        self.ids.get(key).map(|people| (&people[..], Basis::Id(rank))).or_else(by_loose_id)
    }

    /// Matches the rows of the download's own service by their id.
    fn exactly(&self, layout: Layout, people: &[&Person]) -> Vec<RowMatch> {
        let are_groups: HashSet<_> = self.groups.values().flatten().collect();
        let find = |listing: &Listing| {
            // A group's number may by chance be the number of a student who is not in it.
            let (found, basis) = self.by_id(&listing.id, 0)?;
            let fits = |at: &usize| !are_groups.contains(at) && layout.agrees(listing, people[*at]);
            found.iter().all(fits).then(|| (found.to_vec(), basis))
        };
        self.listings.iter().map(find).collect()
    }

    /// Those in the download who are groups, by the name that the sheet gives the group.
    fn groups(&self, layout: Layout, people: &[&Person]) -> Index {
        let bare = |name: &str| layout.bare_group(&name.nfc().collect::<String>());
        let mut spellings: HashMap<_, BTreeSet<_>> = HashMap::new();
        for name in self.listings.iter().flat_map(|row| &row.groups) {
            spellings.entry(bare(name)).or_default().insert(name);
        }
        let students: HashSet<_> = self.listings.iter().map(|row| (&row.id, &row.name)).collect();
        index(people, |person| {
            let is_student = students.contains(&(&person.id, &person.name));
            // Where two groups come to the same name in a download, the work could be either's.
            let names =
                spellings.get(&bare(&person.name)).filter(|all| all.len() == 1 && !is_student);
            names.into_iter().flatten().map(|name| name.to_string()).collect()
        })
    }

    fn full_name<'a>(&'a self, row: &'a SheetRow) -> &'a str {
        match self.listings.get(row.index) {
            Some(listing) if self.name_column.or(self.first_and_last[0]).is_none() => &listing.name,
            _ => row.cell(self.name_column),
        }
    }

    /// The row's name with either part first, since Canvas puts the family name there.
    fn spellings(&self, row: &SheetRow) -> [String; 2] {
        let [first, last] = self.first_and_last.map(|column| row.cell(column));
        let (a, b) = match self.full_name(row) {
            "" => (first, last),
            name => name.split_once(',').unwrap_or((name, "")),
        };
        [squash(&[a, b].concat()), squash(&[b, a].concat())]
    }
}

fn index(people: &[&Person], keys: impl Fn(&Person) -> Vec<String>) -> Index {
    let mut index = Index::new();
    for (at, person) in people.iter().enumerate() {
        for key in keys(person).into_iter().filter(|key| !key.is_empty()) {
            let holders = index.entry(key).or_default();
            holders.extend((holders.last() != Some(&at)).then_some(at));
        }
    }
    index
}

/// An id without its letter case, the zeros that spreadsheets alter, or Brightspace's `#`.
fn loose(id: &str) -> String {
    let bare = id.trim_end_matches(".0").trim_start_matches(['#', '0']);
    bare.nfkc().collect::<String>().to_lowercase()
}
