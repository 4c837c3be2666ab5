//! The closing lines: what was earned, and what is still unknown.

use super::page::{BAD, BOLD, GOOD, Page};
use crate::base::text::{self, points};
use crate::model::{CaseResult, ExerciseResult, Verdict};

pub fn show(page: &mut Page, exercises: &[ExerciseResult]) {
    page.gap();
    if exercises.len() > 1 {
        let names = exercises.iter().map(|exercise| text::width(&exercise.id)).max().unwrap_or(0);
        for exercise in exercises {
            let tally = Tally::of(std::slice::from_ref(exercise));
            let style = if tally.passed == tally.graded { GOOD } else { BAD };
            page.prose("  ", style, &format!("{:names$}  {}", exercise.id, tally.earned()));
        }
    }
    let tally = Tally::of(exercises);
    let style = match tally.passed == tally.graded {
        true if tally.hidden + tally.ungraded > 0.0 || tally.graded == 0 => BOLD,
        true => GOOD.bold(),
        false => BAD.bold(),
    };
    page.prose("", style, &format!("{}{}.", tally.earned(), tally.unknown()));
}

struct Tally {
    passed: usize,
    graded: usize,
    score: f64,
    max: f64,
    hidden: f64,
    ungraded: f64,
}

impl Tally {
    fn of(exercises: &[ExerciseResult]) -> Self {
        let cases = || exercises.iter().flat_map(|exercise| &exercise.cases);
        let is_graded = |case: &&CaseResult| case.judgement.verdict.is_graded();
        let hidden = exercises.iter().map(|exercise| exercise.hidden_points).sum();
        Self {
            passed: cases().filter(|case| case.judgement.verdict == Verdict::Pass).count(),
            graded: cases().filter(is_graded).count(),
            score: cases().map(|case| case.judgement.score(case.max)).sum(),
            max: cases().map(|case| case.max).sum::<f64>() + hidden,
            hidden,
            ungraded: cases().filter(|case| !is_graded(case)).map(|case| case.max).sum(),
        }
    }

    fn earned(&self) -> String {
        if self.graded == 0 {
            return format!("No case was graded (0 of {})", in_points(self.max));
        }
        let cases =
            text::count(self.graded, if self.hidden > 0.0 { "public case" } else { "case" });
        let pass = if self.graded == 1 { "passes" } else { "pass" };
        format!(
            "{} of {cases} {pass} ({} of {})",
            self.passed,
            points(self.score),
            in_points(self.max)
        )
    }

    fn unknown(&self) -> String {
        let part = |amount: f64, words: &str| {
            let verb = if points(amount) == "1" { "is" } else { "are" };
            (amount > 0.0).then(|| format!("; {} {verb} {words}", in_points(amount)))
        };
        let hidden = part(self.hidden, "in hidden cases, which are marked separately");
        hidden.into_iter().chain(part(self.ungraded, "not yet graded")).collect()
    }
}

/// "1 point", "2.5 points"
pub fn in_points(amount: f64) -> String {
    format!("{} point{}", points(amount), if points(amount) == "1" { "" } else { "s" })
}
