//! Gives each listed test its result from one run of a command.

use std::collections::{HashMap, HashSet};

use super::process::CommandRun;
use crate::framework::names::{is_excluded, is_within};
use crate::model::{End, FailureKind, Stage, TestFailure, TestReport, TestSet};

/// The report of each listed test that has one, with the failures of unlisted entries charged.
pub fn listed_reports(run: &CommandRun, set: &TestSet) -> Vec<Option<TestReport>> {
    let listed = &set.list.tests;
    let places: HashMap<_, _> = listed.iter().map(|test| &*test.id).zip(0..).collect();
    let renamed = renamed(run, set);
    let mut reports = vec![None::<TestReport>; listed.len()];
    let mut unlisted = Vec::new();
    for (position, (test, report)) in run.tests.iter().enumerate() {
        let id = &*test.listed.id;
        match places.get(id).or(renamed.get(&position)) {
            // Where two reports disagree, the pass may be the submission's own work.
            Some(&index) if reports[index].as_ref().is_some_and(|it| it.failure.is_some()) => {}
            Some(&index) => reports[index] = Some(report.clone()),
            None if is_excluded(set, id) => {}
            None => unlisted.extend(report.failure.as_ref().map(|failure| (id, failure))),
        }
    }
    for (id, failure) in unlisted.into_iter().filter(|(_, it)| it.kind != FailureKind::Skipped) {
        let name = id.split_once("::").map_or(id, |(_, name)| name);
        let failure = failure.clone().during(Stage::Unlisted(name.to_owned()));
        for index in nearest(id, set) {
            match &mut reports[index] {
                Some(report) => report.overrule(&failure),
                lost => *lost = Some(TestReport::failed(failure.clone())),
            }
        }
    }
    reports
}

/// A name may hold what the submission returned. So where each known entry stands where it stood
/// for the reference, an unknown one is the test that stood in its place.
fn renamed(run: &CommandRun, set: &TestSet) -> HashMap<usize, usize> {
    let listed = set.list.tests.iter().enumerate();
    let positions: HashMap<_, _> =
        listed.map(|(index, test)| (&*test.id, (test.position.unwrap_or(index), index))).collect();
    let found: Vec<_> = run.tests.iter().map(|(test, _)| &*test.listed.id).collect();
    let is_in_place = |(position, id): (usize, &&str)| {
        positions.get(id).is_none_or(|&(recorded, _)| recorded == position)
    };
    if !found.iter().enumerate().all(is_in_place) {
        return HashMap::new();
    }
    let reported: HashSet<_> = found.iter().collect();
    let has_stand_in = |id: &str, position: usize| {
        found.get(position).is_some_and(|other| {
            let is_its_parent = id.strip_prefix(other).is_some_and(|rest| rest.starts_with('/'));
            class(other) == class(id) && !is_its_parent && !is_excluded(set, other)
        })
    };
    let missing = positions.iter().filter(|(id, _)| !reported.contains(id));
    missing.filter(|(id, place)| has_stand_in(id, place.0)).map(|(_, place)| *place).collect()
}

/// The tests that an unlisted entry belongs with: its sections or the test that it is a section
/// of, or else those of its class, or else all.
fn nearest(entry: &str, set: &TestSet) -> Vec<usize> {
    let top = |id: &str| {
        id.split_once("::").map_or("", |(_, name)| name).split('/').next().map(str::to_owned)
    };
    let kinships: [&dyn Fn(&str) -> bool; 4] = [
        &|id| is_within(id, entry) || is_within(entry, id),
        &|id| class(id) == class(entry) && top(id) == top(entry),
        &|id| class(id) == class(entry),
        &|_| true,
    ];
    let tests = &set.list.tests;
    let mut kin = kinships.iter().map(|is_kin| {
        (0..tests.len()).filter(|&index| is_kin(&tests[index].id)).collect::<Vec<_>>()
    });
    kin.find(|tests| !tests.is_empty()).unwrap_or_default()
}

fn class(id: &str) -> &str {
    id.split_once("::").map_or("", |(class, _)| class)
}

/// What went wrong in a run although none of its entries says so. `status` is the reference's.
pub fn unowned_failure(run: &CommandRun, status: Option<i32>) -> Option<TestFailure> {
    let mut failures = run.tests.iter().filter_map(|(_, report)| report.failure.as_ref());
    if failures.any(|failure| failure.kind != FailureKind::Skipped) {
        return None;
    }
    let kind = match run.end {
        _ if run.has_defect => FailureKind::Defect,
        End::Exit(own) if own == 0 || status.is_none_or(|status| status == own) => return None,
        end => FailureKind::Ended(end),
    };
    Some(kind.with(&run.last_words).during(Stage::AfterCommand))
}
