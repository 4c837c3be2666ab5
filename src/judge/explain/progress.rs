//! How far the output of a program had come when it was stopped.

use bstr::ByteSlice;

use super::sides::{Sides, first_line, is_blank};
use super::wording::contrast;
use crate::base::text::{count, quote};
use crate::judge::Run;
use crate::judge::matcher::{self, Comparison};
use crate::model::Action;

pub enum OutputProgress {
    /// All that was expected was printed, and perhaps more after it.
    Whole { has_more: bool },
    /// What was printed is the start of a right output. `next` is quoted.
    Begun { lines: usize, is_empty: bool, next: String },
    /// `clause` says where it first differs from the `closest` right output.
    Astray { clause: String, closest: Vec<u8> },
}

impl OutputProgress {
    /// Nothing is known where the case does not compare stdout with a text.
    pub fn of(run: &Run) -> Option<Self> {
        let (case, want, got) = (run.case, &run.expected.stdout, &run.actual.stdout);
        let leniency = &case.compare.stdout;
        let is_compared = matches!(case.action, Action::Run)
            && leniency.uses_snapshot()
            && !leniency.any_order
            && !leniency.json
            && case.checker().is_none()
            && case.statistics().is_none();
        if !is_compared {
            return None;
        }
        // What an endless loop printed long after the end cannot matter.
        let mut got = &got[..got.len().min(2 * want.len() + 1024)];
        if leniency.tolerance.or(leniency.relative_tolerance).is_some() {
            // The last number may have been cut short.
            got = got.trim_end_with(|c| c.is_ascii_digit() || ".-".contains(c));
        }
        let closest = match matcher::compare(want, got, leniency) {
            Comparison::Accepted => return Some(Self::Whole { has_more: false }),
            Comparison::Closest(closest) => closest,
            Comparison::TooManyReadings => return None,
        };
        let sides = Sides::new(&closest, got, leniency);
        let (rest, more) = (&closest[sides.at..], &got[sides.at..]);
        Some(if is_blank(rest) {
            Self::Whole { has_more: !more.is_empty() }
        } else if more.is_empty() {
            let next = quote(first_line(rest.trim_ascii_start()));
            Self::Begun { lines: sides.line_number() - 1, is_empty: got.is_empty(), next }
        } else {
            let (want, got) = (first_line(rest), first_line(more));
            let (want, got) = if sides.lead().len() < 20 { sides.lines() } else { (want, got) };
            let clause = format!("line {} has {}", sides.line_number(), contrast(want, got));
            Self::Astray { clause, closest }
        })
    }

    /// For a program that ran out of time.
    pub fn sentence(&self, run: &Run) -> Option<String> {
        Some(match self {
            Self::Whole { .. } if is_blank(&run.expected.stdout) => return None,
            Self::Whole { has_more: false } => "Its output was right, but it did not end.".into(),
            Self::Whole { .. } => "It printed all of the right output, and then went on.".into(),
            Self::Begun { is_empty: true, .. } => "No output had arrived from it.".into(),
            Self::Begun { lines: 0, next, .. } => {
                format!("Its output was right so far; {next} should come next.")
            }
            Self::Begun { lines, next, .. } => {
                let lines = count(*lines, "line");
                format!("Its output was right so far, for {lines}; {next} should come next.")
            }
            Self::Astray { clause, .. } => format!("Its output had already gone wrong: {clause}."),
        })
    }
}
