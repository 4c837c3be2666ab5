//! One assignment's results folder, as a part of the term.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use jiff::ZonedDateTime;

use crate::base::fault::{Fault, Result};
use crate::class::course::{COURSE_FILE, Course};
use crate::class::journal::Author;
use crate::class::lms::Person;
use crate::class::output::Publisher;
use crate::class::policy::Terms;
use crate::class::store::{Class, Options, ResultStore, Setting, Shard};
use crate::class::time;
use crate::suite::Suite;

pub struct Graded {
    pub folder: PathBuf,
    pub due: Option<ZonedDateTime>,
    pub terms: Terms,
    /// The heading of its column in the gradebook.
    pub column: String,
    /// What the course may call it: its target, its exercises and their assignment.
    pub(super) names: BTreeSet<String>,
    pub(super) results: Publisher,
}

impl Graded {
    pub fn open(folder: &Path, suite: &Suite, course: &Course) -> Result<Self> {
        if !ResultStore::is_in(folder) {
            return Err(Fault::new(format!("{} holds no results", folder.display()))
                .help("name the --out folder of each `fairmark grade`"));
        }
        let results = Publisher::resume(ResultStore::peek(folder)?, &Author::login(), &[])?;
        let Class { target, shard, max, exercises: ids, .. } = &results.class;
        if *shard != Shard::WHOLE {
            return Err(Fault::new(format!("{} holds only shard {shard}", folder.display()))
                .help("name the --out folder of `fairmark merge`"));
        }
        let options = results.store.options()?.unwrap_or_default();
        let exercises = suite.select(Some(target)).unwrap_or_default();
        // With no course there would be no late days, and nobody would be told.
        if options.is_from_course(Setting::Due) && Course::path(suite).is_none() {
            let cause =
                format!("`{target}` was graded with a {COURSE_FILE}, and there is none here");
            return Err(
                Fault::new(cause).help("run this in the suite's folder, or pass --suite DIR")
            );
        }
        if !exercises.is_empty() {
            let mut typed = options.typed();
            if !typed.has(Setting::Adjustments) {
                typed.set(
                    Setting::Adjustments,
                    Some(folder.join("adjustments.csv")).filter(|it| it.exists()),
                );
            }
            let now = course.complete(typed, target, &exercises)?;
            refuse_outdated(&results, &options, &now, suite, course)?;
        }
        let text = |setting| options.text(setting);
        let penalty = text(Setting::Penalty).and_then(|rule| rule.parse().ok());
        let own =
            course.named(target).or_else(|| course.named(ids.first().filter(|_| ids.len() == 1)?));
        let column = own.and_then(|it| it.column.as_deref()).or(text(Setting::Column));
        let assignments = exercises.iter().filter_map(|exercise| exercise.assignment.as_ref());
        Ok(Self {
            folder: folder.to_owned(),
            due: text(Setting::Due).map(|due| time::deadline(due, None)).transpose()?,
            terms: Terms { penalty, has_cutoff: options.has(Setting::LateUntil), full_mark: *max },
            column: column.unwrap_or(target).to_owned(),
            names: ids.iter().chain([target]).chain(assignments).cloned().collect(),
            results,
        })
    }

    pub fn class(&self) -> &Class {
        &self.results.class
    }

    pub fn name(&self) -> &str {
        &self.class().target
    }

    pub fn people(&self) -> Vec<&Person> {
        self.results.ids().filter_map(|id| Some(&self.results.earlier(id)?.person)).collect()
    }
}

/// A date, a rule or a row that came after the grading is in no mark yet.
fn refuse_outdated(
    results: &Publisher,
    then: &Options,
    now: &Options,
    suite: &Suite,
    course: &Course,
) -> Result<()> {
    let (target, folder) = (&results.class.target, results.store.path(""));
    let outdated = |what: String| {
        Err(Fault::new(format!("{what} changed since `{target}` was graded")).help(format!(
            "run `fairmark grade {target} DOWNLOAD --out {} --as-before` first",
            folder.display()
        )))
    };
    for setting in [Setting::Due, Setting::LateUntil, Setting::Penalty] {
        if then.text(setting) != now.text(setting) {
            return outdated(format!("`{}` in {COURSE_FILE}", setting.name().replace('-', "_")));
        }
    }
    let scope = course.scope(suite, target);
    for setting in [Setting::Times, Setting::Extensions, Setting::Adjustments] {
        let rows = |path: Option<&Path>| {
            path.map(|path| scope.rows(path)).transpose().map(Option::unwrap_or_default)
        };
        let copy = results.store.copy_of(setting).filter(|_| then.has(setting));
        // A table that came through a pipe left no copy to compare with.
        if (copy.is_some() || !then.has(setting))
            && rows(copy.as_deref())? != rows(now.path(setting))?
        {
            return outdated(format!("its rows in the {}", setting.name()));
        }
    }
    Ok(())
}
