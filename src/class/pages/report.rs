//! The page for staff.

use std::collections::BTreeMap;

use askama::Template;

use super::student::Failure;
use super::{STYLE, render};
use crate::base::fault::Result;
use crate::base::text::{count, points};
use crate::class::Class;
use crate::class::changes::{self, Move};
use crate::class::flag::Kind;
use crate::class::mark::cell;
use crate::class::overview::{self, Bar, Group, Rate};
use crate::class::publish::{Outcome, Row};
use crate::class::store::Store;

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    class: &'a Class,
    rows: &'a [Row],
    moves: &'a [Move],
    lists: Vec<(&'a str, &'a [String])>,
    bars: Vec<Bar>,
    flags: BTreeMap<Kind, BTreeMap<usize, Vec<&'a str>>>,
    /// Each with its first student's evidence.
    groups: Vec<(Group<'a>, String)>,
    rates: Vec<Rate<'a>>,
}

pub fn report(outcome: &Outcome, store: &Store) -> Result<String> {
    let Outcome { class, rows, .. } = outcome;
    let with_example = |group| example(&group, rows, store).map(|example| (group, example));
    let groups = overview::groups(class, rows).into_iter().map(with_example);
    render(&Report {
        class,
        rows,
        moves: outcome.moves.as_deref().unwrap_or_default(),
        lists: outcome.lists(),
        bars: overview::histogram(class, rows),
        flags: overview::flags(rows),
        groups: groups.collect::<Result<_>>()?,
        rates: overview::rates(class, rows),
    })
}

fn example(group: &Group, rows: &[Row], store: &Store) -> Result<String> {
    let record = store.record(&rows[group.rows[0]].person.id)?;
    let exercises = record.iter().flat_map(|record| &record.results.exercises);
    let case = exercises.flat_map(|exercise| &exercise.cases).nth(group.case_index);
    case.map_or(Ok(String::new()), |case| render(&Failure::new(&[case], true)))
}

impl Report<'_> {
    fn tiles(&self) -> Vec<(String, &'static str)> {
        let among = |test: fn(&Row) -> bool| self.rows.iter().filter(|row| test(row)).count();
        let mut tiles = vec![
            (self.rows.len().to_string(), "students"),
            (among(|row| row.mark.total.is_some()).to_string(), "with a mark"),
            (among(Row::needs_a_look).to_string(), "need a look"),
        ];
        if let Some((median, mean)) = overview::averages(self.rows) {
            tiles.extend([(points(median), "median"), (points(mean), "mean")]);
        }
        tiles
    }
}
