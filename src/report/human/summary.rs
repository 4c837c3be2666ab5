//! The closing lines: what was earned, and what is still unknown.

use super::overview;
use super::page::{BAD, BOLD, GOOD, Page};
use crate::base::text::{self, points};
use crate::model::{ExerciseResult, Standing, Tally};

pub fn show(page: &mut Page, exercises: &[ExerciseResult], changes: Option<&str>) {
    page.gap();
    for exercise in exercises {
        let whose =
            if exercises.len() > 1 { format!(" of {}", exercise.id) } else { String::new() };
        overview::show(page, exercise, &whose);
        groups(page, exercise, &whose);
    }
    changes.inspect(|changes| page.prose("", BOLD, changes));
    if exercises.len() > 1 {
        let names = exercises.iter().map(|exercise| text::width(&exercise.id)).max().unwrap_or(0);
        for exercise in exercises {
            let tally = exercise.tally();
            let style = if is_as_expected(std::slice::from_ref(exercise)) { GOOD } else { BAD };
            page.prose("  ", style, &format!("{:names$}  {}", exercise.id, earned(tally)));
        }
    }
    let tally = Tally::of(exercises);
    let style = match is_as_expected(exercises) {
        true if tally.hidden + tally.ungraded > 0.0 || tally.graded == 0 => BOLD,
        true => GOOD.bold(),
        false => BAD.bold(),
    };
    page.prose("", style, &format!("{}{}.", earned(tally), unknown(tally)));
    if let Some(sentence) = standings(exercises) {
        page.prose("", style, &sentence);
    }
}

fn is_as_expected(exercises: &[ExerciseResult]) -> bool {
    let mut cases = exercises.iter().flat_map(|exercise| &exercise.cases);
    cases.all(|case| !case.is_unexpected_failure() && !matches!(case.standing, Standing::Fixed(_)))
}

/// Nothing unless known failures or retries have a part in the result.
fn standings(exercises: &[ExerciseResult]) -> Option<String> {
    let cases = || exercises.iter().flat_map(|exercise| &exercise.cases);
    let how_many = |is_it: fn(&Standing) -> bool| cases().filter(|it| is_it(&it.standing)).count();
    let known = how_many(|it| *it == Standing::KnownFailure);
    let fixed = how_many(|it| matches!(it, Standing::Fixed(_)));
    let new = cases().filter(|case| known + fixed > 0 && case.is_unexpected_failure()).count();
    let parts = [
        (known, "known failure"),
        (new, "new failure"),
        (fixed, "listed case"),
        (how_many(|it| matches!(it, Standing::Flaky { .. })), "flaky case"),
    ];
    let part = |(number, noun): (usize, &str)| {
        let more = if noun == "listed case" { " now passing" } else { "" };
        (number > 0).then(|| text::count(number, noun) + more)
    };
    let parts = text::list(parts.into_iter().filter_map(part));
    (!parts.is_empty()).then(|| format!("That is with {parts}."))
}

/// A line for each group, since a case that passes in a group that fails earns nothing.
fn groups(page: &mut Page, exercise: &ExerciseResult, whose: &str) {
    let groups = exercise.groups();
    if groups.is_empty() {
        return;
    }
    page.prose(
        "",
        BOLD,
        &format!("Each group{whose} earns its points only if all its cases pass:"),
    );
    let names = groups.iter().map(|group| text::width(group.name)).max().unwrap_or(0);
    for group in &groups {
        let worth = match (group.max > 0.0, group.is_earned() || group.failed > 0) {
            (true, true) => format!(" ({} of {})", points(group.score()), in_points(group.max)),
            (true, false) => format!(" ({} not yet graded)", in_points(group.max)),
            (false, _) => String::new(),
        };
        let line =
            format!("{:names$}  {} of {} pass{worth}", group.name, group.passed, group.cases);
        page.prose("  ", if group.is_earned() { GOOD } else { BAD }, &line);
    }
    page.gap();
}

fn earned(tally: Tally) -> String {
    let Tally { passed, graded, score, max, hidden, .. } = tally;
    if graded == 0 {
        return format!("No case was graded (0 of {})", in_points(max));
    }
    let cases = text::count(graded, if hidden > 0.0 { "public case" } else { "case" });
    let pass = if graded == 1 { "passes" } else { "pass" };
    let passed = text::grouped(passed);
    format!("{passed} of {cases} {pass} ({} of {})", points(score), in_points(max))
}

fn unknown(tally: Tally) -> String {
    let part = |amount: f64, words: &str| {
        let verb = if points(amount) == "1" { "is" } else { "are" };
        (amount > 0.0).then(|| format!("; {} {verb} {words}", in_points(amount)))
    };
    let hidden = part(tally.hidden, "in hidden cases, which are marked separately");
    let by_hand = part(tally.rubric, "marked by staff");
    hidden.into_iter().chain(by_hand).chain(part(tally.ungraded, "not yet graded")).collect()
}

/// "1 point", "2.5 points"
pub fn in_points(amount: f64) -> String {
    format!("{} point{}", points(amount), if points(amount) == "1" { "" } else { "s" })
}
