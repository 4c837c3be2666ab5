//! What shows only across a class: the spread of marks, hard cases and shared mistakes.

use std::collections::{BTreeMap, BTreeSet};

use super::published::StudentRow;
use crate::base::text::count;
use crate::class::policy::FlagKind;
use crate::class::store::{CaseInfo, Class};
use crate::model::Verdict;

const BARS: usize = 11;
const MOST_GROUPS: usize = 25;

/// Students are named by their places in the list of rows.
pub struct Bar {
    pub label: String,
    pub rows: Vec<usize>,
    /// Of the tallest bar.
    pub share: f64,
}

pub struct Rate<'a> {
    pub case: &'a CaseInfo,
    pub passed: usize,
    pub failed: Vec<usize>,
}

/// Students whose wrong output on one case is the same, byte for byte.
pub struct Group<'a> {
    pub case: &'a CaseInfo,
    pub case_index: usize,
    pub rows: Vec<usize>,
    pub message: &'a str,
    pub other_cases: usize,
}

/// Full marks have a bar of their own.
pub fn histogram(class: &Class, rows: &[StudentRow]) -> Vec<Bar> {
    let mut bars = vec![Vec::new(); BARS];
    for (index, row) in rows.iter().enumerate() {
        if let Some(total) = row.mark.total {
            bars[((total * 10.0 / class.max + 1e-9) as usize).min(BARS - 1)].push(index);
        }
    }
    let tallest = bars.iter().map(Vec::len).max().unwrap_or(0).max(1);
    let bar = |(tenth, rows): (usize, Vec<usize>)| {
        let from = tenth * 10;
        let label = if from == 100 { "100%".into() } else { format!("{from}–{}%", from + 9) };
        Bar { label, share: rows.len() as f64 / tallest as f64, rows }
    };
    bars.into_iter().enumerate().map(bar).collect()
}

/// The median and the mean, if anyone has a mark.
pub fn averages(rows: &[StudentRow]) -> Option<(f64, f64)> {
    let mut totals: Vec<_> = rows.iter().filter_map(|row| row.mark.total).collect();
    totals.sort_by(f64::total_cmp);
    let median = (totals.get(totals.len() / 2)? + totals[(totals.len() - 1) / 2]) / 2.0;
    Some((median, totals.iter().sum::<f64>() / totals.len() as f64))
}

pub fn flags(rows: &[StudentRow]) -> BTreeMap<FlagKind, BTreeMap<usize, Vec<&str>>> {
    let mut flagged: BTreeMap<FlagKind, BTreeMap<usize, Vec<&str>>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.mark.is_overridden) {
        for flag in &row.mark.flags {
            flagged.entry(flag.kind).or_default().entry(index).or_default().push(&flag.message);
        }
    }
    flagged
}

/// The hardest case first.
pub fn rates<'a>(class: &'a Class, rows: &[StudentRow]) -> Vec<Rate<'a>> {
    let rate = |(at, case)| {
        let verdicts = rows.iter().map(|row| row.verdicts.get(at).copied()).enumerate();
        let passed =
            verdicts.clone().filter(|(_, verdict)| *verdict == Some(Verdict::Pass)).count();
        let is_failure = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::Missing;
        let failed = verdicts.filter(|(_, verdict)| verdict.is_some_and(is_failure));
        Rate { case, passed, failed: failed.map(|(index, _)| index).collect() }
    };
    let mut rates: Vec<_> = class.cases.iter().enumerate().map(rate).collect();
    rates.sort_by(|a, b| a.share().unwrap_or(0.0).total_cmp(&b.share().unwrap_or(0.0)));
    rates
}

impl Rate<'_> {
    pub fn share(&self) -> Option<f64> {
        let tried = self.passed + self.failed.len();
        (tried > 0).then(|| self.passed as f64 / tried as f64)
    }

    /// Rounded down, so that 100 means everyone.
    pub fn percentage(&self) -> usize {
        100 * self.passed / (self.passed + self.failed.len()).max(1)
    }
}

/// The largest first. One mistake fails many cases, so a group whose students are all in a larger
/// one of the same exercise, for the same cause or with nobody else, folds into that.
pub fn groups<'a>(class: &'a Class, rows: &'a [StudentRow]) -> Vec<Group<'a>> {
    let mut alike: BTreeMap<_, (Vec<usize>, _)> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        for wrong in &row.wrong_outputs {
            alike.entry((wrong.case, &wrong.digest)).or_insert((Vec::new(), wrong)).0.push(index);
        }
    }
    let mut alike: Vec<_> = alike.into_values().filter(|(rows, _)| rows.len() > 1).collect();
    alike.sort_by_key(|(rows, _)| std::cmp::Reverse(rows.len()));
    let mut kept: Vec<(Group, &str, BTreeSet<usize>)> = Vec::new();
    for (rows, wrong) in alike {
        let Some(case) = class.cases.get(wrong.case) else { continue };
        let covers = |group: &Group, cause: &str| {
            let is_within = rows.iter().all(|row| group.rows.binary_search(row).is_ok());
            let is_same = cause == wrong.cause || rows.len() == group.rows.len();
            group.case.exercise == case.exercise && is_same && is_within
        };
        if let Some((group, _, cases)) =
            kept.iter_mut().find(|(group, cause, _)| covers(group, cause))
        {
            cases.insert(wrong.case);
            group.other_cases = cases.len();
        } else if kept.len() < MOST_GROUPS {
            let group = Group {
                case,
                case_index: wrong.case,
                rows,
                message: &wrong.message,
                other_cases: 0,
            };
            kept.push((group, &wrong.cause, BTreeSet::new()));
        }
    }
    kept.into_iter().map(|(group, ..)| group).collect()
}

impl Group<'_> {
    pub fn place(&self) -> String {
        match self.other_cases {
            0 => self.case.label(),
            others => format!("{} and {}", self.case.label(), count(others, "other case")),
        }
    }
}
