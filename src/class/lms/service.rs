//! What Fairmark needs to know of a service from which a class is downloaded.

use jiff::tz::TimeZone;
use regex::Regex;

use super::item::Item;
use super::student::{Person, Sorter};
use crate::base::fault::{Fault, Result};
use crate::class::sheet::Spreadsheet;
use crate::class::words;

/// The heading of a column that staff add to a gradebook, where the service exports no groups.
pub const GROUP: [&str; 2] = ["group", "group name"];

/// One service. To add another, implement this in a new file and list it in the registry.
pub trait Lms: Sync {
    fn about(&self) -> About;

    /// Whether these names at the top of a download are the ones that this service gives.
    fn made(&self, items: &[Item], hints: &Hints) -> bool;

    /// Gives each item to its student.
    fn sort(&self, items: Vec<Item>, hints: &Hints) -> Result<Sorter>;

    /// Reads a spreadsheet, if it is this service's gradebook.
    fn gradebook(&self, _sheet: &Spreadsheet) -> Option<LmsSheet> {
        None
    }

    /// Reads a heading to which this service has added something: the title, and what the column
    /// is out of where the heading says so.
    fn heading<'a>(&self, _heading: &'a str) -> Option<(&'a str, Option<f64>)> {
        None
    }

    /// Whether a student has the same id in the download of every assignment.
    fn keeps_ids(&self) -> bool {
        true
    }

    /// Whether its ids may be ones by which other services know a student too.
    fn has_official_ids(&self) -> bool {
        self.about().ids != IdKind::Internal
    }

    /// A group's name without what the service takes out of it to make the name of a file.
    fn bare_group(&self, name: &str) -> String {
        name.into()
    }

    /// Whether a row of the gradebook is this person's, given that the ids are equal.
    fn agrees(&self, _listing: &Listing, _person: &Person) -> bool {
        true
    }

    /// Why none of these people has a row in the gradebook, where the service has a usual reason.
    fn why_unmatched(&self, _people: &[&Person]) -> Option<Fault> {
        None
    }
}

pub struct About {
    /// The value of `--layout`. Results remember the service by it, so it must never change.
    pub name: &'static str,
    /// What to call its download in a sentence, such as "a Canvas download".
    pub title: &'static str,
    pub ids: IdKind,
    /// Whether it takes a zip of feedback files, named by [`Upload::reply_to`].
    pub takes_feedback: bool,
}

/// What the ids in a download are. Numbers from different systems can be equal by chance, so this
/// decides which columns of a spreadsheet they are compared with.
#[derive(Clone, Copy, PartialEq)]
pub enum IdKind {
    /// The service's own numbers, which mean nothing outside it.
    Internal,
    /// What the institution calls a student: a number, a login or an email address.
    Official,
    /// Whatever staff chose.
    Any,
}

/// What else is known when a download is sorted.
pub struct Hints<'a> {
    /// The names of the files that students hand in.
    pub wanted: &'a [&'a str],
    /// The rows of the gradebook, if one was given.
    pub listed: &'a [Listing],
    /// The zone of times that name none.
    pub zone: TimeZone,
    /// The value of `--pattern`.
    pub pattern: Option<Regex>,
}

/// What a service's own gradebook says.
#[derive(Default)]
pub struct LmsSheet {
    /// One for each row of the spreadsheet.
    pub rows: Vec<Listing>,
    /// Some sites put other numbers in the column of ids, so they are trusted only if every id
    /// in the download is among them.
    pub may_have_other_ids: bool,
    pub full_mark: Option<f64>,
    /// The service refuses a mark above `full_mark`, or below zero.
    pub has_bounds: bool,
    /// The steps of the scale, if the service takes only those in place of numbers.
    pub scale: Vec<String>,
    pub has_times: bool,
    /// The column for a comment to the student.
    pub comments: Option<usize>,
}

/// One row of a service's gradebook. What the row does not say is empty.
#[derive(Default)]
pub struct Listing {
    /// The id that this person has in a download.
    pub id: String,
    pub name: String,
    /// The cells that could be the name of their group.
    pub groups: Vec<String>,
    /// The service would ignore a mark in this row.
    pub is_locked: bool,
    /// The files were uploaded, but never handed in.
    pub is_draft: bool,
    pub submitted: String,
    /// Due dates that this person has and the class does not.
    pub own_dates: Vec<String>,
}

impl LmsSheet {
    /// Whether it also says when work was handed in, or that some never was.
    pub fn has_times_or_drafts(&self) -> bool {
        self.has_times || self.rows.iter().any(|listing| listing.is_draft)
    }
}

impl Listing {
    /// Whether any word of the name is in `other`. That is all that can be asked, since a service
    /// reorders a name, and drops its spaces and punctuation, to make a file name.
    pub fn is_like(&self, other: &str) -> bool {
        let (mut ours, other) = (words::split(&self.name), words::split(other).concat());
        ours.retain(|word| word.len() > 1);
        ours.is_empty() || ours.iter().any(|word| other.contains(word))
    }
}
