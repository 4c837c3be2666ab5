//! Tests `course.toml` against the suite.

use std::collections::BTreeSet;

use super::{Check, Finding, Level, unreadable};
use crate::base::fault::{Fault, Result};
use crate::base::text::{count, some_of, suggestion};
use crate::class::course::Course;
use crate::class::policy::Scope;
use crate::suite::Suite;

/// Dates further apart than this are most likely this year's and last year's.
const LONGEST_TERM_IN_DAYS: i64 = 270;

/// There are none if the suite has no such file.
pub fn check(suite: &Suite) -> Vec<Finding> {
    if Course::path(suite).is_none() {
        return Vec::new();
    }
    let error = |fault: Fault| Finding { check: Check::Course, ..unreadable(&fault) };
    let course = match Course::of(suite) {
        Ok(course) => course,
        Err(fault) => return vec![error(fault)],
    };
    let exercises: Vec<_> = suite.ids().iter().flat_map(|id| suite.exercise(id)).collect();
    let assignments = exercises.iter().filter_map(|exercise| exercise.assignment.clone());
    let known: BTreeSet<_> = suite.ids().into_iter().chain(assignments).collect();
    let mut findings = Vec::new();
    for name in course.assignments.iter().map(|it| &it.name).filter(|name| !known.contains(*name)) {
        let guess = suggestion(name, known.iter().map(String::as_str));
        let fault = Fault::new(format!("The suite has no assignment or exercise `{name}`."));
        findings.push(error(fault.help(format!("{guess}`fairmark list` shows them all"))));
    }
    for (_, path) in &course.tables {
        findings.extend(table(path, &course.scope(suite, "")).err().map(error));
    }
    let dates: Vec<_> = course.assignments.iter().filter_map(|it| it.due.as_ref()).collect();
    if dates.is_empty() && (course.late_days > 0 || course.penalty.is_some()) {
        let message = "`penalty` and `late_days` have no effect, since no assignment has a `due`.";
        findings.push(Check::Course.finds(Level::Warning, message));
    }
    let all = dates
        .iter()
        .copied()
        .chain(course.assignments.iter().filter_map(|it| it.late_until.as_ref()));
    if let (Some(first), Some(last)) = (all.clone().min(), all.max())
        && first.duration_until(last).as_hours() / 24 > LONGEST_TERM_IN_DAYS
    {
        let message =
            format!("The dates run from {} to {}. Check their years.", first.date(), last.date());
        findings.push(Check::Course.finds(Level::Warning, message));
    }
    let undated =
        exercises.iter().filter(|it| course.of_exercise(it).is_none_or(|own| own.due.is_none()));
    let undated: BTreeSet<_> = undated.map(|it| it.assignment.as_ref().unwrap_or(&it.id)).collect();
    if !undated.is_empty() && !dates.is_empty() {
        let names = some_of(undated.into_iter().cloned(), 100);
        findings
            .push(Check::Course.finds(Level::Note, format!("There is no due date for {names}.")));
    }
    if findings.iter().all(|finding| finding.level < Level::Error) {
        let message = format!("It gives {}.", count(dates.len(), "due date"));
        findings.insert(0, Check::Course.finds(Level::Ok, message));
    }
    findings
}

fn table(path: &std::path::Path, scope: &Scope) -> Result<()> {
    Scope::require_column(path).and_then(|()| scope.rows(path)).map(drop)
}
