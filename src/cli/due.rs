//! The due dates that `check`, `list` and `show` give to students.

use super::output::{columns, remark};
use crate::base::text::visible;
use crate::class::course::Course;
use crate::model::Exercise;
use crate::report::human::page::{PLAIN, Page};
use crate::suite::Suite;

/// A mistake in the course's file must not keep a student from checking their work.
pub fn course(suite: &Suite) -> Course {
    Course::of(suite).unwrap_or_else(|fault| {
        let cause = visible(fault.cause.lines().next().unwrap_or_default());
        remark(format_args!("note: no due date is shown, because of {cause}"));
        Course::default()
    })
}

/// A sentence or two on each different due date among these exercises.
pub fn sentences<'a>(course: &Course, exercises: impl Iterator<Item = &'a Exercise>) -> String {
    let mut dated: Vec<_> = exercises.filter_map(|exercise| course.of_exercise(exercise)).collect();
    dated.sort_by_key(|assignment| (&assignment.due, &assignment.name));
    dated.dedup_by_key(|assignment| &assignment.name);
    let mut page = Page::new(columns());
    for sentence in dated.iter().filter_map(|it| Some(format!("{} is {}", it.name, it.dates()?))) {
        page.prose("", PLAIN, &sentence);
    }
    page.finish()
}
