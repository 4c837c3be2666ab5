//! What `grade` says of the options that `course.toml` gave it, and of those that it could not.

use std::path::Path;

use super::output::remark;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::class::course::{COURSE_FILE, Course};
use crate::class::policy::Scope;
use crate::class::store::{Options, Setting};
use crate::suite::Suite;

/// Refuses a run in which a date or an adjustment would be passed over by a slip.
pub fn tell(
    course: &Course,
    options: &Options,
    scope: &Scope,
    suite: &Suite,
    out: &Path,
) -> Result<()> {
    let target = scope.target();
    if !options.has(Setting::Due) && !course.assignments.is_empty() {
        let mut names = course.assignments.iter().map(|assignment| &assignment.name);
        if let Some(name) = names.find(|it| suite.select(Some(it)).is_err() && scope.could_mean(it))
        {
            return Err(Fault::new(format!(
                "{COURSE_FILE} has `{name}`, and the suite calls this `{target}`"
            ))
            .help("give its [[assignment]] the suite's name"));
        }
    }
    if !options.has(Setting::Due)
        && !options.has(Setting::Penalty)
        && (course.penalty.is_some() || course.late_days > 0)
    {
        remark(format_args!(
            "warning: {COURSE_FILE} has no `due` for `{target}`, so no work counts as late"
        ));
    }
    let own = out.join("adjustments.csv");
    let is_own = options.path(Setting::Adjustments).is_some_and(|used| disk::is_same(used, &own));
    for (setting, table) in &course.tables {
        if options.path(*setting).is_none_or(|used| disk::is_same(used, table))
            || scope.rows(table).is_ok_and(|rows| rows.is_empty())
        {
            continue;
        }
        let table = table.display();
        if *setting == Setting::Adjustments && is_own {
            return Err(Fault::new(format!(
                "both {} and {table} have adjustments for `{target}`",
                own.display()
            ))
            .help("move them all into the course's table"));
        }
        remark(format_args!(
            "warning: --{} is used in place of {table}, which has rows for `{target}`",
            setting.name()
        ));
    }
    let tables = options.files().filter(|(setting, _)| *setting != Setting::Gradebook);
    // A pipe can be read only once.
    for unknown in
        tables.filter(|(_, path)| path.is_file()).filter_map(|(_, it)| scope.unknown_names(it))
    {
        remark(format_args!("warning: {unknown}"));
    }
    let taken = options.clone().only(|setting| options.is_from_course(setting));
    if !taken.is_empty() {
        remark(format_args!("From {COURSE_FILE}: {}", taken.command_line()));
    }
    Ok(())
}
