//! What Fairmark needs to know of a service from which a class is downloaded.

use super::item::Item;
use super::student::Sorter;
use crate::base::fault::Result;
use crate::class::sheet::Spreadsheet;

/// One service. To add another, implement this in a new file and list it in the registry.
pub trait Lms: Sync {
    fn about(&self) -> About;

    /// Whether these names at the top of a download are the ones that this service gives.
    fn made(&self, items: &[Item]) -> bool;

    /// Gives each item to its student.
    fn sort(&self, items: Vec<Item>, hints: &Hints) -> Result<Sorter>;

    /// Reads a spreadsheet, if it is this service's gradebook.
    fn gradebook(&self, _sheet: &Spreadsheet) -> Option<LmsSheet> {
        None
    }

    /// The title in a heading of its gradebook, without what the service adds to it.
    fn column_title<'a>(&self, _heading: &'a str) -> Option<&'a str> {
        None
    }
}

pub struct About {
    /// Results remember the service by this name, so it must never change.
    pub name: &'static str,
    /// What to call its download in a sentence, such as "a Canvas download".
    pub title: &'static str,
    pub ids: IdKind,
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
}

/// What a service's own gradebook says.
#[derive(Default)]
pub struct LmsSheet {
    /// One for each row of the spreadsheet.
    pub rows: Vec<Listing>,
    pub full_mark: Option<f64>,
    pub has_times: bool,
}

#[derive(Default)]
pub struct Listing {
    /// The id that this person has in a download.
    pub id: String,
    pub group: String,
}
