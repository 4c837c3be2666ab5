//! Moodle: names like `FULL NAME_NUMBER_assignsubmission_TYPE[_[FILE]]`, and a grading worksheet
//! whose rows start with `Participant NUMBER`.
//!
//! In a group assignment the name and the number are the group's. That number has nothing to do
//! with the participants' numbers, so a group is found by its name.

use std::sync::LazyLock;

use jiff::tz::TimeZone;
use regex::Regex;

use super::item::Item;
use super::service::{About, Hints, IdKind, Listing, Lms, LmsSheet};
use super::student::{Person, Sorter, Upload};
use crate::base::fault::{Fault, Result};
use crate::base::patterns::pattern;
use crate::class::sheet::{self, SheetRow, Spreadsheet, squash};
use crate::class::{time, words};

/// Where work is graded on a scale, this column has its steps and stands in place of the maximum.
const SCALE: &str = "scale";

pub struct Moodle;

impl Lms for Moodle {
    fn about(&self) -> About {
        About {
            name: "moodle",
            title: "a Moodle download",
            ids: IdKind::Internal,
            takes_feedback: true,
        }
    }

    fn made(&self, items: &[Item], _: &Hints) -> bool {
        items.iter().any(|item| upload(item).is_some())
    }

    fn sort(&self, items: Vec<Item>, _: &Hints) -> Result<Sorter> {
        Sorter::by_name(items, |item| Ok(upload(item)))
    }

    /// A participant's number is drawn anew for each assignment.
    fn keeps_ids(&self) -> bool {
        false
    }

    fn gradebook(&self, sheet: &Spreadsheet) -> Option<LmsSheet> {
        // A translation that is not complete leaves some headings in English.
        let english = Worksheet::in_english(sheet).filter(|it| it.max.and(it.status).is_some());
        let columns = english
            .or_else(|| Worksheet::translated(sheet))
            .or_else(|| Worksheet::in_english(sheet))?;
        // Once anyone has an override, every row shows a due date. The earliest is the class's.
        let due = |row: &SheetRow| time::deadline(row.cell(columns.due), Some(&TimeZone::UTC)).ok();
        let common = sheet.rows.iter().filter_map(due).min();
        let listing = |row: &SheetRow| {
            let given = |column| Some(row.cell(column)).filter(|cell| !is_none(cell));
            let cells = |columns: &[usize]| {
                columns.iter().map(|at| row.cell(Some(*at))).collect::<Vec<_>>()
            };
            let own_due = given(columns.due).filter(|_| common.is_none() || due(row) != common);
            let extensions = cells(&columns.remarks).into_iter().filter_map(extension);
            Listing {
                id: participant(row.cell(Some(columns.id))).1.into(),
                name: row.cell(columns.name).into(),
                groups: cells(&columns.groups).into_iter().map(String::from).collect(),
                is_locked: given(columns.can_change).is_some_and(words::is_no),
                is_draft: is_draft(row.cell(columns.status)),
                submitted: given(columns.submitted).unwrap_or_default().into(),
                own_dates: extensions.chain(own_due).map(String::from).collect(),
            }
        };
        let maximum = sheet.rows.first().map_or("", |row| row.cell(columns.max));
        let is_scale = maximum.contains('\n') || columns.max == sheet.column(&[SCALE]);
        Some(LmsSheet {
            rows: sheet.rows.iter().map(listing).collect(),
            full_mark: sheet::number(maximum),
            has_bounds: true,
            scale: maximum.lines().filter(|_| is_scale).map(String::from).collect(),
            has_times: columns.submitted.is_some(),
            comments: columns.comments,
            may_have_other_ids: false,
        })
    }

    /// The name has been through HTML, so `R&D` is `Ramp;D` in a download.
    fn bare_group(&self, name: &str) -> String {
        let name = name.replace("amp;", "").replace('_', " ");
        name.replace(|c| "&<>\"`|':\\/".contains(c), "")
    }

    /// A group that is not in the worksheet must not be taken for the student with its number.
    /// Where there are no groups, a name that an encoding may have garbled is let through.
    fn agrees(&self, listing: &Listing, person: &Person) -> bool {
        listing.is_like(&person.name) || (listing.groups.is_empty() && !person.name.is_ascii())
    }

    fn why_unmatched(&self, _: &[&Person]) -> Option<Fault> {
        let fault = Fault::new("nobody in the download has a row in this gradebook");
        Some(fault.help("use this assignment's own grading worksheet: each has its own numbers"))
    }
}

fn upload(item: &Item) -> Option<Upload> {
    let (person, rest) = item.name.split_once("_assignsubmission_")?;
    let (kind, file) = rest.split_once('_').unwrap_or((rest, ""));
    let is_number = |id: &str| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
    // The default group, of everyone who is in no other, has no number and takes no feedback.
    let numbered = person.rsplit_once('_').filter(|(_, id)| is_number(id));
    let reply_to = numbered.map(|(name, id)| {
        // Versions before 4.1 end a folder's name with an underscore, and look for it.
        let end = if !item.is_folder() {
            "_"
        } else if rest.ends_with('_') {
            "_/"
        } else {
            "/"
        };
        format!("{}_{id}_assignsubmission_file{end}feedback.txt", name.replace('_', " "))
    });
    let (name, id) = numbered.unwrap_or((person, person));
    Some(Upload {
        id: id.into(),
        name: name.into(),
        is_typed: kind.starts_with("onlinetext"),
        file: file.into(),
        reply_to: reply_to.unwrap_or_default(),
        ..Upload::default()
    })
}

/// The columns of a worksheet.
struct Worksheet {
    id: usize,
    name: Option<usize>,
    status: Option<usize>,
    /// The columns that could be the status, which is where an extension shows.
    remarks: Vec<usize>,
    /// The columns that could be the group.
    groups: Vec<usize>,
    due: Option<usize>,
    max: Option<usize>,
    can_change: Option<usize>,
    submitted: Option<usize>,
    comments: Option<usize>,
}

impl Worksheet {
    fn in_english(sheet: &Spreadsheet) -> Option<Self> {
        let column = |heading| sheet.column(&[heading]);
        Some(Self {
            id: column("identifier")?,
            name: column("full name"),
            status: column("status"),
            remarks: column("status").into_iter().collect(),
            groups: column("group").into_iter().collect(),
            due: column("due date"),
            max: column("maximum grade").or(column(SCALE)),
            can_change: column("grade can be changed"),
            submitted: column("last modified (submission)"),
            comments: column("feedback comments"),
        })
    }

    /// Moodle translates every heading, but the order stays. Columns in brackets may be absent:
    ///
    /// identifier, \[name, email, …\], status, \[opens, due, closes\], \[group\], \[marker\], grade,
    /// maximum or scale, \[workflow\], can be changed, \[submitted, text\], graded, \[comments\].
    fn translated(sheet: &Spreadsheet) -> Option<Self> {
        let (first, width) = (sheet.rows.first()?, sheet.header.len());
        let word = participant(first.cell(Some(0))).0;
        let is_participant =
            |row: &&SheetRow| participant(row.cell(Some(0))).0 == word && row.cell(Some(0)) != word;
        let rows: Vec<_> = sheet.rows.iter().filter(is_participant).collect();
        let is_own_sheet = sheet.column(&["student", "user id", "user name"]).is_some();
        let has_identifiers =
            word.contains(char::is_alphabetic) && 2 * rows.len() > sheet.rows.len();
        if width < 6 || is_own_sheet || !has_identifiers {
            return None;
        }
        let cells = |column: usize| rows.iter().map(move |row| row.cell(Some(column)));
        let is_time = |cell: &str| {
            cell.starts_with(DASHES) && is_none(cell) || (is_date(cell) && parts(cell).count() == 1)
        };
        let times: Vec<_> = (1..width).filter(|at| cells(*at).all(is_time)).collect();
        let is_maximum = |at: &usize| {
            let number = sheet::number(first.cell(Some(*at)));
            let steps = Some(first.cell(Some(*at))).filter(|cell| cell.contains('\n'));
            // What a student typed can have several lines too, but it follows a time.
            let is_scale = !times.contains(&(at - 1)) && cells(*at).all(|cell| Some(cell) == steps);
            is_scale || (number.is_some() && cells(*at).all(|cell| sheet::number(cell) == number))
        };
        let max = (3..*times.last()?).rfind(is_maximum)?;
        let (before, after) = times.split_at(times.partition_point(|at| *at < max));
        let remarks: Vec<_> = (1..max - 1).filter(|at| !before.contains(at)).collect();
        let email = remarks.iter().find(|at| cells(**at).any(|cell| cell.contains('@')));
        let is_status = |at: &&usize| squash(&sheet.header[**at]).contains("stat");
        let status = (remarks.iter().find(is_status).copied())
            .or(before.first().map(|opens| opens - 1))
            .or(email.map(|email| email + 1))
            .unwrap_or(remarks.len().min(2));
        Some(Self {
            id: 0,
            name: (status > 1).then_some(1),
            status: Some(status),
            groups: remarks.iter().copied().filter(|at| *at > status).collect(),
            remarks,
            due: before.get(1).copied(),
            max: Some(max),
            can_change: Some(after[0] - 1).filter(|at| *at > max),
            submitted: after.get(1).and(Some(after[0])),
            comments: after
                .get(1)
                .or(after.first())
                .map(|graded| graded + 1)
                .filter(|at| *at < width),
        })
    }
}

/// A word processor may have made Moodle's hyphen longer.
const DASHES: [char; 3] = ['-', '–', '—'];

/// Moodle writes a dash where there is no date.
fn is_none(cell: &str) -> bool {
    cell.trim_matches(DASHES).is_empty()
}

/// The parts of a status, which have a dash between them.
fn parts(status: &str) -> impl Iterator<Item = &str> {
    static DASH: LazyLock<Regex> = LazyLock::new(|| pattern(r"\s[-–—]\s"));
    DASH.split(status)
}

fn is_date(text: &str) -> bool {
    static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern("2[0-9]{3}"));
    YEAR.is_match(text) && time::has_clock(text)
}

/// The date in a status such as `Submitted for grading - Extension granted until: DATE`.
fn extension(status: &str) -> Option<&str> {
    let remark = parts(status).find(|part| is_date(part))?;
    Some(remark.split_once(": ").map_or(remark, |(_, date)| date))
}

/// Each language has its own words for `Draft (not submitted)`, but they keep the brackets, and no
/// other status has any.
fn is_draft(status: &str) -> bool {
    parts(status).next().is_some_and(|first| first.ends_with([')', '）']))
}

/// Splits `Participant 12` into the word and the number.
fn participant(cell: &str) -> (&str, &str) {
    cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}
