//! `fairmark list`: the exercises of a suite, or the cases of some.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::due;
use super::global::Global;
use super::output::{Status, columns, print, print_json};
use crate::base::fault::Result;
use crate::base::text::{points, visible};
use crate::class::course::{Assignment, Course};
use crate::model::{Exercise, total};
use crate::report::human::page::{PLAIN, Page, USUAL_COLUMNS};
use crate::report::json::FORMAT;

#[derive(clap::Args)]
pub struct ListArgs {
    /// List the cases of this exercise or assignment
    target: Option<String>,
}

pub fn run(args: &ListArgs, global: &Global) -> Result<Status> {
    let suite = global.suite()?;
    let exercises = global.pick_cases(suite.select(args.target.as_deref())?)?;
    let course = due::course(&suite);
    let due_date = |exercise| course.of_exercise(exercise).and_then(Assignment::due_in_brief);
    if global.wants_json()? {
        let summary = |exercise| summary(exercise, &course);
        print_json(
            &json!({"format": FORMAT, "exercises": exercises.iter().map(summary).collect::<Value>()}),
        )?;
    } else if args.target.is_some() {
        print(table(
            ["exercise", "case", "points", "", "title"],
            exercises.iter().flat_map(case_rows),
        ))?;
        print(due::sentences(&course, exercises.iter()))?;
    } else if exercises.iter().any(|exercise| due_date(exercise).is_some()) {
        let dated = |exercise| {
            let [assignment, id, file, points, title] = row(exercise);
            [assignment, id, file, points, due_date(exercise).unwrap_or_default(), title]
        };
        let headings = ["assignment", "exercise", "file", "points", "due", "title"];
        print(table(headings, exercises.iter().map(dated)))?;
    } else {
        print(table(
            ["assignment", "exercise", "file", "points", "title"],
            exercises.iter().map(row),
        ))?;
    }
    Ok(Status::Success)
}

pub fn summary(exercise: &Exercise, course: &Course) -> Value {
    let cases = exercise.cases.iter().map(|case| {
        json!({"name": case.name, "title": case.title, "hidden": case.hidden, "max": case.points})
    });
    let mut summary = json!({
        "id": exercise.id,
        "title": exercise.title,
        "assignment": exercise.assignment,
        "file": exercise.file,
        "max": total([exercise.points()]),
        "cases": cases.collect::<Value>(),
    });
    if let Some(due) = course.of_exercise(exercise).and_then(Assignment::due_stamp) {
        summary["due"] = due.into();
    }
    if !exercise.rubric.is_empty() {
        summary["rubric"] = json!(exercise.rubric);
    }
    summary
}

fn row(exercise: &Exercise) -> [String; 5] {
    let Exercise { assignment, id, file, title, .. } = exercise;
    [
        assignment.clone().unwrap_or_default(),
        id.clone(),
        file.clone(),
        points(exercise.points()),
        title.clone(),
    ]
}

fn case_rows(exercise: &Exercise) -> impl Iterator<Item = [String; 5]> {
    let cases = exercise.cases.iter().map(|case| {
        let hidden = if case.hidden { "hidden" } else { "" };
        let title = case.title.clone().unwrap_or_default();
        [exercise.id.clone(), case.name.clone(), points(case.points), hidden.to_owned(), title]
    });
    cases.chain(exercise.rubric.iter().map(|criterion| {
        let (name, title) = (criterion.name.clone(), criterion.title.clone().unwrap_or_default());
        [exercise.id.clone(), name, points(criterion.points), "marked by staff".into(), title]
    }))
}

fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: Vec<_> =
        [headings.map(visible)].into_iter().chain(rows.map(|row| row.map(visible))).collect();
    let widths: [usize; N] =
        std::array::from_fn(|n| rows.iter().map(|row| row[n].width()).max().unwrap_or(0));
    if columns() < USUAL_COLUMNS.min(widths.iter().sum::<usize>() + 2 * N) {
        // In a narrow terminal the last cell, a title, goes under the others.
        let mut page = Page::new(columns());
        for row in &rows {
            page.prose("", PLAIN, row[..N - 1].join("  ").trim());
            page.prose("  ", PLAIN, &row[N - 1]);
        }
        return page.finish();
    }
    let line = |row: &[String; N]| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
