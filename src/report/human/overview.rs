//! A large suite at a glance: how each folder of cases went, and what made the most cases fail.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page};
use crate::base::paths;
use crate::base::text::{self, count, grouped};
use crate::model::{CaseResult, ExerciseResult, Standing, Verdict};

const MOST_FOLDERS: usize = 12;
const MOST_CAUSES: usize = 6;
/// With fewer failures than this, the report above has already said it all.
const FEWEST_FAILURES: usize = 4;

#[derive(Default)]
struct FolderTally {
    cases: usize,
    passed: usize,
    known: usize,
}

impl FolderTally {
    fn is_all_passed(&self) -> bool {
        self.passed == self.cases
    }

    fn is_as_expected(&self) -> bool {
        self.passed + self.known == self.cases
    }
}

/// Shows nothing unless the names of the cases have folders.
pub fn show(page: &mut Page, exercise: &ExerciseResult, whose: &str) {
    let has_run =
        |case: &CaseResult| case.judgement.has_run() || case.judgement.verdict == Verdict::Pass;
    let depth = exercise.cases.iter().map(|case| case.name.matches('/').count()).max();
    if depth.unwrap_or(0) == 0 || !exercise.cases.iter().any(has_run) {
        return;
    }
    folders(page, exercise, depth.unwrap_or(0), whose);
    causes(page, exercise, whose);
}

/// Folders are joined to those above them until the ones with a failure fit.
fn folders(page: &mut Page, exercise: &ExerciseResult, deepest: usize, whose: &str) {
    let mut folders = by_folder(exercise, deepest);
    let failing =
        |all: &BTreeMap<_, FolderTally>| all.values().filter(|it| !it.is_all_passed()).count();
    for depth in (1..deepest).rev() {
        let is_too_long = failing(&folders) > MOST_FOLDERS
            || (failing(&folders) == 0 && folders.len() > MOST_FOLDERS);
        match is_too_long.then(|| by_folder(exercise, depth)) {
            Some(joined) if joined.len() > 1 => folders = joined,
            _ => break,
        }
    }
    if folders.len() < 2 {
        return;
    }
    let mut rows: Vec<_> = folders.into_iter().collect();
    let mut rest = Vec::new();
    if rows.len() > MOST_FOLDERS {
        rows.sort_by_key(|(_, tally)| {
            (tally.is_as_expected(), Reverse(tally.cases - tally.passed))
        });
        let with_failures = rows.iter().filter(|(_, tally)| !tally.is_all_passed()).count();
        rest = rows.split_off(with_failures.min(MOST_FOLDERS));
        rows.sort_by_key(|(name, _)| *name);
    }
    let others =
        format!("{} {}", grouped(rest.len()), if rows.is_empty() { "folders" } else { "others" });
    if !rest.is_empty() {
        let sum = |part: fn(&FolderTally) -> usize| rest.iter().map(|(_, tally)| part(tally)).sum();
        let (cases, passed, known) = (sum(|it| it.cases), sum(|it| it.passed), sum(|it| it.known));
        rows.push((&others, FolderTally { cases, passed, known }));
    }
    page.prose("", BOLD, &format!("The cases{whose} by folder:"));
    let names = rows.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0);
    for (name, tally @ FolderTally { cases, passed, known }) in &rows {
        let known = if *known > 0 {
            format!(", {}", count(*known, "known failure"))
        } else {
            String::new()
        };
        let line =
            format!("{name:names$}  {} of {} pass{known}", grouped(*passed), grouped(*cases));
        page.prose("  ", if tally.is_as_expected() { GOOD } else { BAD }, &line);
    }
    page.gap();
}

fn by_folder(exercise: &ExerciseResult, depth: usize) -> BTreeMap<&str, FolderTally> {
    let mut folders = BTreeMap::<_, FolderTally>::new();
    for case in &exercise.cases {
        let folder = paths::folder(&case.name);
        let end = folder.match_indices('/').take(depth).last();
        let tally =
            folders.entry(end.map_or("(no folder)", |(end, _)| &folder[..end])).or_default();
        tally.cases += 1;
        tally.passed += usize::from(case.judgement.verdict == Verdict::Pass);
        tally.known += usize::from(case.standing == Standing::KnownFailure);
    }
    folders
}

/// The commonest first, each in the words of its first case.
fn causes(page: &mut Page, exercise: &ExerciseResult, whose: &str) {
    let mut causes = super::faults(exercise);
    causes.retain(|cases| cases[0].is_unexpected_failure());
    if causes.iter().map(Vec::len).sum::<usize>() < FEWEST_FAILURES {
        return;
    }
    causes.sort_by_key(|cases| Reverse(cases.len()));
    page.prose("", BOLD, &format!("The failures{whose} by cause:"));
    let digits = grouped(causes[0].len()).len();
    for cases in causes.iter().take(MOST_CAUSES) {
        let like = if cases.len() > 1 { "like " } else { "" };
        page.prose(
            "  ",
            BAD,
            &format!("{:>digits$}  {like}{}", grouped(cases.len()), cases[0].name),
        );
        page.prose(&" ".repeat(digits + 4), PLAIN, &text::clip(&cases[0].judgement.message, 140));
    }
    if let Some(rest @ [_, ..]) = causes.get(MOST_CAUSES..) {
        let cases = count(rest.iter().map(Vec::len).sum(), "case");
        page.prose("  ", DIM, &format!("and {cases} with {}", count(rest.len(), "other cause")));
    }
    page.gap();
}
