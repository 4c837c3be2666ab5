//! The closing lines: what was earned, and what is still unknown.

use super::page::{BAD, BOLD, GOOD, Page};
use crate::base::text::{self, points};
use crate::model::{ExerciseResult, Tally};

pub fn show(page: &mut Page, exercises: &[ExerciseResult], changes: Option<&str>) {
    page.gap();
    changes.inspect(|changes| page.prose("", BOLD, changes));
    if exercises.len() > 1 {
        let names = exercises.iter().map(|exercise| text::width(&exercise.id)).max().unwrap_or(0);
        for exercise in exercises {
            let tally = exercise.tally();
            let style = if tally.passed == tally.graded { GOOD } else { BAD };
            page.prose("  ", style, &format!("{:names$}  {}", exercise.id, earned(tally)));
        }
    }
    let tally = Tally::of(exercises);
    let style = match tally.passed == tally.graded {
        true if tally.hidden + tally.ungraded > 0.0 || tally.graded == 0 => BOLD,
        true => GOOD.bold(),
        false => BAD.bold(),
    };
    page.prose("", style, &format!("{}{}.", earned(tally), unknown(tally)));
}

fn earned(tally: Tally) -> String {
    let Tally { passed, graded, score, max, hidden, .. } = tally;
    if graded == 0 {
        return format!("No case was graded (0 of {})", in_points(max));
    }
    let cases = text::count(graded, if hidden > 0.0 { "public case" } else { "case" });
    let pass = if graded == 1 { "passes" } else { "pass" };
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
