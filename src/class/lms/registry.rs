//! The list of services.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::blackboard::Blackboard;
use super::brightspace::Brightspace;
use super::canvas::Canvas;
use super::folders::Folders;
use super::gradescope::Gradescope;
use super::item::Item;
use super::moodle::Moodle;
use super::pattern::OwnPattern;
use super::service::{Hints, Lms, LmsSheet};
use crate::class::sheet::Spreadsheet;

/// In the order in which they are asked whether they made a download. Canvas comes late, since
/// any name with two numbers in it can look like one of its own. The last one takes any download.
const SERVICES: &[&dyn Lms] =
    &[&OwnPattern, &Gradescope, &Moodle, &Blackboard, &Brightspace, &Canvas, &Folders];

/// One of the services, which is stored as its name.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(into = "&str", try_from = "String")]
pub struct Layout(&'static dyn Lms);

impl Layout {
    pub const FOLDERS: Self = Self(&Folders);
    pub const PATTERN: Self = Self(&OwnPattern);

    pub fn all() -> impl Iterator<Item = Self> {
        SERVICES.iter().copied().map(Self)
    }

    /// The values of `--layout`.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::all().filter(|layout| *layout != Self::PATTERN).map(<&str>::from)
    }

    pub fn of(items: &[Item], hints: &Hints) -> Self {
        Self::all().find(|layout| layout.made(items, hints)).unwrap_or(Self::FOLDERS)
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
