//! `course.toml`: the dates and the late policy of a term, kept beside the suite.

mod reading;
mod table;

use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
pub use table::schema;
use toml::{Table, Value};

use super::policy::Scope;
use super::store::{Options, Setting};
use super::time;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::model::{Exercise, File};
use crate::suite::Suite;

pub const COURSE_FILE: &str = "course.toml";

/// A suite with no such file has the default, which says nothing.
#[derive(Default)]
pub struct Course {
    pub zone: Option<TimeZone>,
    pub penalty: Option<String>,
    pub late_days: u32,
    /// The tables that serve the whole term.
    pub tables: Vec<(Setting, PathBuf)>,
    pub assignments: Vec<Assignment>,
}

#[derive(Clone)]
pub struct Assignment {
    /// That of an assignment or an exercise.
    pub name: String,
    pub due: Option<ZonedDateTime>,
    pub late_until: Option<ZonedDateTime>,
    pub penalty: Option<String>,
    pub column: Option<String>,
}

impl Course {
    /// The built-in suite has no folder, so a course that uses it keeps the file in the current one.
    pub fn path(suite: &Suite) -> Option<PathBuf> {
        Some(suite.root().unwrap_or(Path::new(".")).join(COURSE_FILE)).filter(|path| path.exists())
    }

    pub fn of(suite: &Suite) -> Result<Self> {
        let Some(path) = Self::path(suite) else { return Ok(Self::default()) };
        // The tables' paths are shown to the user, so they are kept short.
        let here = std::env::current_dir().unwrap_or_default();
        let folder = disk::folder_of(&path);
        reading::course(
            &disk::decode(&disk::read(&path)?),
            folder.strip_prefix(here).unwrap_or(folder),
        )
    }

    pub fn named(&self, name: &str) -> Option<&Assignment> {
        self.assignments.iter().find(|assignment| assignment.name == name)
    }

    /// An exercise's own dates, or else those of its assignment.
    pub fn of_exercise(&self, exercise: &Exercise) -> Option<&Assignment> {
        self.named(&exercise.id).or_else(|| self.named(exercise.assignment.as_ref()?))
    }

    /// What the tables of the term call this target, and the other work of the course.
    pub fn scope(&self, suite: &Suite, target: &str) -> Scope {
        // A fault in another exercise's case file is no reason to stop this one.
        let exercises: Vec<_> = suite.ids().iter().flat_map(|id| suite.exercise(id)).collect();
        let listed = self.assignments.iter().map(|it| (it.name.as_str(), it.column.as_deref()));
        Scope::new(target, &exercises, listed)
    }

    /// Adds what the course says of a target to the options, except where they say it already.
    pub fn complete(
        &self,
        mut given: Options,
        target: &str,
        exercises: &[Exercise],
    ) -> Result<Options> {
        if let (Some(text), Some(zone)) = (given.text(Setting::Due), &self.zone)
            && time::deadline(text, None).is_err()
            && let Ok(due) = time::deadline(text, Some(zone))
        {
            given.set(Setting::Due, Some(time::typed(&due)));
        }
        let own = self.of_target(target, exercises)?;
        let own = own.as_ref();
        given.take_from_course(Setting::Due, own.and_then(|it| it.due.as_ref()).map(time::typed));
        let until = own.and_then(|it| it.late_until.as_ref());
        given.take_from_course(Setting::LateUntil, until.map(time::typed));
        let is_dated = given.has(Setting::Due);
        let usual = self.penalty.as_ref().filter(|_| is_dated);
        given.take_from_course(Setting::Penalty, own.and_then(|it| it.penalty.as_ref()).or(usual));
        for (setting, path) in &self.tables {
            let is_of_use = is_dated || *setting == Setting::Adjustments;
            given.take_from_course(*setting, is_of_use.then_some(path));
        }
        if given.has(Setting::Gradebook) {
            given.take_from_course(Setting::Column, own.and_then(|it| it.column.as_ref()));
        }
        Ok(given)
    }

    /// A part of an assignment has the dates of the whole, but not its column.
    fn of_target(&self, target: &str, exercises: &[Exercise]) -> Result<Option<Assignment>> {
        let mut entries = exercises.iter().map(|exercise| self.of_exercise(exercise));
        let first = entries.next().flatten();
        let name = |entry: Option<&Assignment>| entry.map(|it| it.name.clone());
        if entries.any(|other| name(other) != name(first)) {
            let cause = format!(
                "in {COURSE_FILE}, the exercises of `{target}` do not share one [[assignment]]"
            );
            return Err(Fault::new(cause).help("grade each by itself, or give them one"));
        }
        let is_whole =
            |it: &Assignment| it.name == target || exercises.iter().all(|own| own.id == it.name);
        Ok(first.map(|it| Assignment {
            column: it.column.clone().filter(|_| is_whole(it)),
            ..it.clone()
        }))
    }

    /// The file for a handout of these exercises: their dates and the policy, and nothing of staff's.
    pub fn for_students(&self, exercises: &[Exercise]) -> Option<File> {
        let is_handed_out = |it: &&Assignment| {
            let mut own = exercises.iter().filter_map(|exercise| self.of_exercise(exercise));
            it.due.is_some() && own.any(|own| own.name == it.name)
        };
        let entry = |it: &Assignment| {
            let keys = [
                ("name", Some(it.name.clone())),
                ("due", it.due.as_ref().map(time::typed)),
                ("late_until", it.late_until.as_ref().map(time::typed)),
                ("penalty", it.penalty.clone().or(self.penalty.clone())),
            ];
            let given = keys.into_iter().filter_map(|(key, text)| Some((key.into(), text?.into())));
            Value::Table(given.collect())
        };
        let entries: Vec<_> = self.assignments.iter().filter(is_handed_out).map(entry).collect();
        let mut table = Table::from_iter([("late_days".to_owned(), self.late_days.into())]);
        (!entries.is_empty()).then(|| {
            table.insert("assignment".to_owned(), entries.into());
            File::new(COURSE_FILE, table.to_string())
        })
    }
}

impl Assignment {
    /// "due Mon 14 Sep 2026, 23:59 (America/Toronto)."
    pub fn dates(&self) -> Option<String> {
        let due = self.due.as_ref()?;
        let until = self.late_until.as_ref().map(time::spoken);
        let until = until.map(|until| format!(" Late work is accepted until {until}."));
        let (when, zone) = (time::spoken(due), time::zone_name(due));
        Some(format!("due {when} ({zone}).{}", until.unwrap_or_default()))
    }

    /// The due date for a program to read.
    pub fn due_stamp(&self) -> Option<String> {
        Some(self.due.as_ref()?.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string())
    }

    /// The due date for a cell of a table.
    pub fn due_in_brief(&self) -> Option<String> {
        Some(self.due.as_ref()?.strftime("%Y-%m-%d %H:%M %Z").to_string())
    }
}
