//! Reads what the options of a run name: the gradebook, the download and the rules for late work.

use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;

use super::course::Course;
use super::lms::{Download, Gradebook, Hints, Layout, OwnPattern, Person};
use super::policy::{LateRules, Scope};
use super::store::{Options, Setting};
use crate::base::fault::{Fault, Result};

pub struct Inputs {
    pub download: Download,
    pub policy: Policy,
    pub gradebook: Option<Gradebook>,
}

/// What staff decide, as against what the suite does.
pub struct Policy {
    pub late: LateRules,
    /// The files of times and extensions. An earlier one overrules a later one.
    pub times: Vec<PathBuf>,
    pub adjustments: Option<PathBuf>,
    pub scope: Scope,
    /// Students who are not graded in this run, and whom those files may name all the same.
    pub bystanders: Vec<Person>,
    pub keep_higher: bool,
    /// Trust no stored judgement.
    pub rerun: bool,
}

impl Inputs {
    /// `wanted` are the names of the files that students hand in.
    pub fn read(
        options: &Options,
        download: &Path,
        wanted: &[&str],
        out: &Path,
        course: &Course,
        scope: Scope,
    ) -> Result<Self> {
        let (text, path) = (|it| options.text(it), |it| options.path(it).map(Path::to_owned));
        let gradebook = options.gradebook(out)?;
        let penalty = text(Setting::Penalty).map(str::parse).transpose().map_err(Fault::new)?;
        let late = LateRules::new(text(Setting::Due), text(Setting::LateUntil), penalty)?;
        let is_of_course = options.is_from_course(Setting::Due);
        let late = LateRules { is_of_course, has_late_days: course.late_days > 0, ..late };
        for (_, path) in options.files().filter(|(setting, _)| options.is_from_course(*setting)) {
            Scope::require_column(path)?;
        }
        let hints = Hints {
            wanted,
            listed: gradebook.as_ref().map_or(&[], Gradebook::listings),
            zone: late
                .due
                .as_ref()
                .map(|due| due.time_zone())
                .or(course.zone.as_ref())
                .map_or(TimeZone::UTC, Clone::clone),
            pattern: text(Setting::Pattern).map(OwnPattern::compile).transpose()?,
        };
        let layout = match text(Setting::Layout) {
            Some(name) => Some(Layout::try_from(name.to_owned()).map_err(Fault::new)?),
            None => hints.pattern.as_ref().and(Some(Layout::PATTERN)),
        };
        let download = Download::open(download, layout, &hints, out)?;
        let is_worksheet = gradebook.as_ref().is_some_and(Gradebook::has_times_or_drafts);
        let mut times: Vec<_> =
            [Setting::Extensions, Setting::Times].into_iter().filter_map(path).collect();
        if late.due.is_none() && !times.is_empty() {
            return Err(Fault::new("times and extensions need a due date").help("pass --due"));
        }
        times.extend(path(Setting::Gradebook).filter(|_| is_worksheet));
        let policy = Policy {
            late,
            times,
            adjustments: path(Setting::Adjustments),
            scope,
            bystanders: Vec::new(),
            keep_higher: options.has(Setting::KeepHigher),
            rerun: false,
        };
        Ok(Self { download, policy, gradebook })
    }
}
