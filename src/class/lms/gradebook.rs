//! The instructor's own export from their LMS, with one column filled in.
//!
//! A cell is touched only to put a mark in it: a blank would erase a grade on upload.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::registry::Layout;
use super::roster::{self, Basis, Roster};
use super::service::{Listing, LmsSheet};
use super::student::Person;
use crate::base::fault::{Fault, Result};
use crate::base::text::{list, points, quote, rounded, some_of, suggestion};
use crate::class::sheet::{self, SheetRow, Spreadsheet, same_heading};

/// The first cells of rows that are not people.
const NOT_PEOPLE: [&str; 4] = ["points possible", "out of", "muted", "manual posting"];
/// Canvas adds this student when staff try a course out. It gets its mark, but is never missed.
const TEST_STUDENT: [&str; 2] = ["student, test", "test student"];
/// What a cell says of a student who need not do the work.
const EXCUSED: [&str; 3] = ["ex", "excused", "exempt"];
/// Ends our comment to a student, so that a later run knows it from one that staff wrote.
const CLOSING: &str = ". The feedback file has the details.";

pub struct Gradebook {
    sheet: Spreadsheet,
    column: usize,
    listed: LmsSheet,
    /// Marks are scaled to what the column is out of.
    scales: bool,
}

pub struct StudentMark<'a> {
    pub person: &'a Person,
    pub total: Option<f64>,
    pub comment: String,
}

#[derive(Default)]
pub struct Filled {
    /// There is none if the column can take no mark of these.
    pub csv: Option<Vec<u8>>,
    /// What was put in, by row and column.
    pub cells: BTreeMap<(usize, usize), String>,
    pub count: usize,
    /// In the gradebook, with no work in the download.
    pub absent: Vec<String>,
    /// In the download, with no row in the gradebook.
    pub unlisted: Vec<String>,
    /// Those of the unlisted whom several rows fit equally well.
    pub namesakes: Vec<String>,
    pub matched_by_name: Vec<String>,
    pub excused: Vec<String>,
    pub locked: Vec<String>,
    /// Work under a name that is not its row's, which is how Canvas gives a group's.
    pub perhaps_groups: Vec<String>,
    /// The reasons for which a mark was withheld that could have gone to the wrong person.
    pub doubts: Vec<Fault>,
    /// What the column is out of, if the marks were scaled to that.
    pub scaled_to: Option<f64>,
}

impl Filled {
    pub fn refused(fault: Fault) -> Self {
        Self { doubts: vec![fault], ..Self::default() }
    }

    /// Those who could not be paired off, or whose row was left alone, under a heading for each kind.
    pub fn lists(&self) -> [(&'static str, &Vec<String>); 7] {
        [
            ("In the download, but not in the gradebook", &self.unlisted),
            ("Left blank, since several rows could be theirs", &self.namesakes),
            ("In the gradebook, but not in the download", &self.absent),
            ("Perhaps a group's work, with its other members left blank", &self.perhaps_groups),
            ("Matched to the gradebook by name alone", &self.matched_by_name),
            ("Excused in the gradebook, and left so", &self.excused),
            ("Locked in the gradebook, and left so", &self.locked),
        ]
    }
}

impl Gradebook {
    pub fn read(path: &Path, title: &str) -> Result<Self> {
        let sheet = Spreadsheet::read(path, &[&roster::headings()[..], &[title]].concat())?;
        let column = find_column(&sheet, title.trim())?;
        let (_, listed) = Layout::of_sheet(&sheet).unzip();
        let listed = listed.unwrap_or_default();
        if !listed.scale.is_empty() {
            let steps = some_of(listed.scale.iter().map(quote), 50);
            return Err(sheet
                .fault(&format!("is graded on a scale ({steps}), so it cannot take marks"))
                .help(
                    "set the assignment's grade type to points, and download the worksheet again",
                ));
        }
        Ok(Self { sheet, column, listed, scales: false })
    }

    pub fn scaling(self, scales: bool) -> Self {
        Self { scales, ..self }
    }

    pub fn column(&self) -> usize {
        self.column
    }

    /// The export with these cells put in, which may be of several columns.
    pub fn with(&self, cells: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        self.sheet.with(cells)
    }

    /// Whether a row is neither a second header nor an account for staff to try things with.
    pub fn lists_a_student(row: &SheetRow) -> bool {
        is_person(row) && !starts_with_any(row, &TEST_STUDENT)
    }

    pub fn listings(&self) -> &[Listing] {
        &self.listed.rows
    }

    pub fn has_times_or_drafts(&self) -> bool {
        self.listed.has_times_or_drafts()
    }

    /// The marks are out of `max`.
    pub fn fill(&self, layout: Layout, marks: &[StudentMark], max: f64) -> Filled {
        let scaled_to = match self.scale(max) {
            Ok(scaled_to) => scaled_to,
            Err(fault) => return Filled::refused(fault),
        };
        let scaled = |total: f64| scaled_to.map_or(total, |theirs| total * theirs / max);
        let people: Vec<_> = marks.iter().map(|mark| mark.person).collect();
        let roster = Roster::new(&self.sheet, layout, &people);
        let mut filled = Filled { scaled_to, ..Filled::default() };
        let owners = self.owners(&roster, &people, &mut filled);
        let (mut cells, unknown) = (BTreeMap::new(), Listing::default());
        let mut out_of_bounds = Vec::new();
        for row in self.sheet.rows.iter().filter(|row| is_person(row)) {
            let Some((owner, basis)) = owners.get(&row.index) else {
                if !starts_with_any(row, &TEST_STUDENT) {
                    filled.absent.push(roster.label(row));
                }
                continue;
            };
            let StudentMark { person, total, comment } = &marks[*owner];
            let listing = self.listings().get(row.index).unwrap_or(&unknown);
            if EXCUSED.contains(&row.cell(Some(self.column)).to_lowercase().as_str()) {
                filled.excused.push(roster.label(row));
            } else if listing.is_locked {
                filled.locked.push(roster.label(row));
            } else if let Some(total) = total.map(scaled) {
                if !self.can_take(total) {
                    out_of_bounds.push(format!("{} for {}", points(total), roster.label(row)));
                }
                cells.insert((row.index, self.column), points(total));
                cells.extend(
                    self.room_for_comment(row)
                        .map(|at| ((row.index, at), format!("{comment}{CLOSING}"))),
                );
                filled.count += 1;
                if *basis == Basis::Name {
                    filled.matched_by_name.push(roster.label(row));
                } else if roster.is_exact()
                    && *basis != Basis::Group
                    && !listing.is_like(&person.name)
                {
                    filled.perhaps_groups.push(format!(
                        "{}, given to {}",
                        person.name,
                        roster.label(row)
                    ));
                }
            }
        }
        let listed: BTreeSet<_> = owners.values().map(|(owner, _)| *owner).collect();
        let unlisted = (0..people.len()).filter(|at| !listed.contains(at)).map(|at| people[at]);
        filled.unlisted = unlisted.clone().map(Person::label).collect();
        if listed.is_empty() && filled.doubts.is_empty() {
            filled.doubts.push(layout.why_unmatched(&people).unwrap_or_else(|| {
                Fault::new("nobody in the download has a row in this gradebook")
                    .help("it needs a column with the ids, or the names, that grades.csv shows")
            }));
        } else if roster.is_exact() {
            filled.doubts.extend(self.clashes(unlisted));
        }
        if !out_of_bounds.is_empty() {
            // The marks that do fit are most likely out of another total, so none is given.
            (cells, filled.count) = (BTreeMap::new(), 0);
            let most = points(self.full_mark().unwrap_or_default());
            let marks = some_of(out_of_bounds.into_iter(), 60);
            filled.doubts.push(
                Fault::new(format!("the worksheet's maximum grade is {most}, so it cannot take {marks}"))
                    .help("no mark was filled in; change the assignment's maximum grade and download the worksheet again, or change those marks"),
            );
        }
        Filled { csv: Some(self.sheet.with(&cells)), cells, ..filled }
    }

    /// What marks out of `max` are to be scaled to. A column out of 0 is for extra credit, and
    /// takes any mark.
    fn scale(&self, max: f64) -> Result<Option<f64>> {
        let title = self.sheet.header[self.column].trim();
        match self.full_mark().filter(|theirs| *theirs > 0.0) {
            Some(theirs) if rounded(theirs) == rounded(max) => Ok(None),
            Some(theirs) if self.scales && max > 0.0 => Ok(Some(theirs)),
            Some(theirs) => {
                let [theirs, ours] = [theirs, max].map(points);
                Err(Fault::new(format!("the column `{title}` is out of {theirs}, and these marks are out of {ours}"))
                    .help("no gradebook was written; check the column, or pass --scale to scale the marks to it"))
            }
            None if self.scales => Err(self
                .sheet
                .fault(&format!("does not say what `{title}` is out of, so --scale cannot work"))
                .help(
                    "put that in a row `Points Possible` under the header, or leave out --scale",
                )),
            None => Ok(None),
        }
    }

    fn can_take(&self, mark: f64) -> bool {
        let most = self.listed.full_mark.filter(|_| self.listed.has_bounds);
        most.is_none_or(|most| (0.0..=most).contains(&rounded(mark)))
    }

    /// The person that each row belongs to. Of two rows with one name, neither is taken.
    fn owners(
        &self,
        roster: &Roster,
        people: &[&Person],
        filled: &mut Filled,
    ) -> BTreeMap<usize, (usize, Basis)> {
        let mut claims: BTreeMap<usize, Vec<(Basis, usize)>> = BTreeMap::new();
        let mut alike = BTreeSet::new();
        for row in self.sheet.rows.iter().filter(|row| is_person(row)) {
            match roster.find(row) {
                Some(([person], basis)) => {
                    claims.entry(*person).or_default().push((basis, row.index))
                }
                Some((several, _)) => _ = alike.insert(several),
                None => {}
            }
        }
        for several in alike.into_iter().filter(|all| !all.iter().all(|it| claims.contains_key(it)))
        {
            let who = list(several.iter().map(|at| people[*at].label()));
            filled.doubts.push(Fault::new(format!("the gradebook cannot tell {who} apart")).help(
                "their rows are left as they were; enter their marks by hand, or add a column `id` with the ids that grades.csv shows",
            ));
        }
        let mut owners = BTreeMap::new();
        for (person, mut claims) in claims {
            let surest = claims.iter().map(|(basis, _)| *basis).min();
            claims.retain(|(basis, _)| Some(*basis) == surest);
            if claims.len() == 1 || matches!(surest, Some(Basis::Group | Basis::Id(_))) {
                owners.extend(claims.into_iter().map(|(basis, row)| (row, (person, basis))));
            } else {
                filled.namesakes.push(people[person].label());
            }
        }
        owners
    }

    /// Work that found no row, though a row with another name has its id.
    fn clashes<'a>(&self, unlisted: impl Iterator<Item = &'a Person>) -> Vec<Fault> {
        let names: HashMap<_, _> = self.listings().iter().map(|row| (&row.id, &row.name)).collect();
        let clash = |person: &Person| {
            let (name, who) = (names.get(&person.id)?, person.label());
            Some(Fault::new(format!("{who} has the number of {name} in the gradebook"))
                .help("that row is left as it was; check that the gradebook is this assignment's, with every group"))
        };
        unlisted.filter_map(clash).collect()
    }

    fn room_for_comment(&self, row: &SheetRow) -> Option<usize> {
        let present = row.cell(self.listed.comments);
        let is_ours = present.starts_with("Mark: ") && present.ends_with(CLOSING);
        self.listed.comments.filter(|at| *at != self.column && (present.is_empty() || is_ours))
    }

    fn full_mark(&self) -> Option<f64> {
        let heading = self.sheet.header[self.column].trim();
        let in_heading = Layout::all().find_map(|lms| lms.heading(heading)?.1);
        let mut above_people = self.sheet.rows.iter().take_while(|row| !is_person(row));
        let in_row = above_people.find_map(|row| sheet::number(row.cell(Some(self.column))));
        self.listed.full_mark.or(in_heading).or(in_row)
    }
}

/// MarkUs's row of maxima starts with empty cells.
fn is_person(row: &SheetRow) -> bool {
    let has_start = [0, 1].iter().any(|column| !row.cell(Some(*column)).is_empty());
    // Someone may have moved the columns about.
    let has_maxima = row.cells.iter().any(|cell| cell.trim().eq_ignore_ascii_case(NOT_PEOPLE[0]));
    has_start && !has_maxima && !starts_with_any(row, &NOT_PEOPLE)
}

/// Whether the first cell of a row, or the first two together, are one of these.
fn starts_with_any(row: &SheetRow, words: &[&str]) -> bool {
    let [first, second] = [0, 1].map(|column| row.cell(Some(column)));
    let starts = [first.to_owned(), format!("{first}{second}")];
    words.iter().any(|words| starts.iter().any(|start| same_heading(start, words)))
}

/// The column with this title: as typed if there is one, or else spelled another way.
fn find_column(sheet: &Spreadsheet, title: &str) -> Result<usize> {
    fn bare(heading: &str) -> &str {
        Layout::all()
            .find_map(|lms| lms.heading(heading.trim()))
            .map_or(heading, |(title, _)| title)
    }
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|heading| heading.trim() == title,
        &|heading| bare(heading) == bare(title) && heading.trim().starts_with(title),
        &|heading| same_heading(bare(heading), title),
    ];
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
