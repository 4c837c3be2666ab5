//! The page for staff.

use std::collections::BTreeMap;

use askama::Template;

use super::student::FailureSection;
use super::{STYLE, render};
use crate::base::fault::Result;
use crate::base::text::{count, points};
use crate::class::output::overview::{self, Bar, Group, Rate};
use crate::class::output::published::{Published, StudentRow};
use crate::class::policy::{FlagKind, cell};
use crate::class::store::{Class, Move, ResultStore, changes};

#[derive(Template)]
#[template(path = "report.html")]
struct StaffPage<'a> {
    class: &'a Class,
    rows: &'a [StudentRow],
    moves: &'a [Move],
    lists: Vec<(&'a str, Vec<String>)>,
    bars: Vec<Bar>,
    flags: BTreeMap<FlagKind, BTreeMap<usize, Vec<&'a str>>>,
    /// Each with its first student's evidence.
    groups: Vec<(Group<'a>, String)>,
    rates: Vec<Rate<'a>>,
}

pub fn report(outcome: &Published, store: &ResultStore) -> Result<String> {
    let Published { class, rows, .. } = outcome;
    let with_example = |group| example(&group, rows, store).map(|example| (group, example));
    let groups = overview::groups(class, rows).into_iter().map(with_example);
    render(&StaffPage {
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

fn example(group: &Group, rows: &[StudentRow], store: &ResultStore) -> Result<String> {
    let record = store.record(&rows[group.rows[0]].person.id)?;
    let exercises = record.iter().flat_map(|record| &record.results.exercises);
    let case = exercises.flat_map(|exercise| &exercise.cases).nth(group.case_index);
    case.map_or(Ok(String::new()), |case| render(&FailureSection::new(&[case], true)))
}

impl StaffPage<'_> {
    fn tiles(&self) -> Vec<(String, &'static str)> {
        let among =
            |test: fn(&StudentRow) -> bool| self.rows.iter().filter(|row| test(row)).count();
        let mut tiles = vec![
            (self.rows.len().to_string(), "students"),
            (among(|row| row.mark.total.is_some()).to_string(), "with a mark"),
            (among(StudentRow::needs_a_look).to_string(), "need a look"),
        ];
        if let Some((median, mean)) = overview::averages(self.rows) {
            tiles.extend([(points(median), "median"), (points(mean), "mean")]);
        }
        tiles
    }
}
