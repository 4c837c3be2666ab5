//! The list of services.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::canvas::Canvas;
use super::folders::Folders;
use super::gradescope::Gradescope;
use super::item::Item;
use super::moodle::Moodle;
use super::service::{Lms, LmsSheet};
use crate::class::sheet::Spreadsheet;

/// In the order in which they are asked whether they made a download. The last one takes any.
const SERVICES: &[&dyn Lms] = &[&Gradescope, &Moodle, &Canvas, &Folders];

/// One of the services, which is stored as its name.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Layout(&'static dyn Lms);

impl Layout {
    pub const FOLDERS: Self = Self(&Folders);

    pub fn all() -> impl Iterator<Item = Self> {
        SERVICES.iter().copied().map(Self)
    }

    pub fn of(items: &[Item]) -> Self {
        Self::all().find(|layout| layout.made(items)).unwrap_or(Self::FOLDERS)
    }

    /// The service whose gradebook this is, if it is any service's, and what it says.
    pub fn of_sheet(sheet: &Spreadsheet) -> Option<(Self, LmsSheet)> {
        Self::all().find_map(|layout| Some((layout, layout.gradebook(sheet)?)))
    }
}

impl Deref for Layout {
    type Target = dyn Lms;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.about().name == other.about().name
    }
}

impl From<Layout> for &str {
    fn from(layout: Layout) -> Self {
        layout.about().name
    }
}

impl TryFrom<String> for Layout {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        Self::all().find(|layout| layout.about().name == name).ok_or("no service has this name")
    }
}
