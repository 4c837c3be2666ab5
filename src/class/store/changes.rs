//! Who moved since the last run, and why.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::summary::MarkSummary;
use crate::base::text::{list, points, rounded};
use crate::class::lms::Person;
use crate::class::policy::signed;

const MOST_REASONS: usize = 3;

/// The points of each case, by its label.
type CasePoints = BTreeMap<String, f64>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Move {
    #[serde(flatten)]
    pub person: Person,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub why: String,
}

impl MarkSummary {
    /// Each case or rule that moved the mark, with how much it matters.
    fn shifts(&self, old: &Self, [was, now]: &[CasePoints; 2]) -> Vec<(f64, String)> {
        let effect = |of: &Self, name: &str| of.effects.get(name).copied().unwrap_or(0.0);
        let exercise = |name: &str| name.split('/').next().unwrap_or_default().to_owned();
        let cases = || was.keys().chain(now.keys());
        let came_or_went =
            cases().filter(|name| was.contains_key(*name) != now.contains_key(*name));
        let reshaped: BTreeSet<_> = came_or_went.map(|name| exercise(name)).collect();
        let shift = |name: &String| {
            let (before, after) = (effect(old, name), effect(self, name));
            let shift = match (was.get(name), now.get(name)) {
                (None, Some(worth)) => {
                    let earned = points(worth + after);
                    return (*worth, format!("new case {name}, {earned} of {}", points(*worth)));
                }
                (Some(worth), None) => return (*worth, format!("{name} was removed")),
                // A new case takes points from the others, whose results are still the same.
                (Some(was), Some(now)) if *was > 0.0 => match after - before / was * now {
                    shift if rounded(shift) != 0.0 || reshaped.contains(&exercise(name)) => shift,
                    _ => {
                        let text =
                            format!("{name} is worth {}, not {}", points(*now), points(*was));
                        return ((now - was).abs(), text);
                    }
                },
                _ => after - before,
            };
            (shift.abs(), format!("{name} {}", signed(shift)))
        };
        let names: BTreeSet<_> =
            cases().chain(self.effects.keys()).chain(old.effects.keys()).collect();
        names.into_iter().map(shift).filter(|(size, _)| rounded(*size) != 0.0).collect()
    }

    /// Nothing is said of a run that did not note its toolchain.
    fn change_of_toolchain(&self, old: &Self) -> Option<String> {
        let only_in =
            |one: &Self, other: &Self| list(one.versions.difference(&other.versions).cloned());
        let (was, is) = (only_in(old, self), only_in(self, old));
        (!was.is_empty() && !is.is_empty())
            .then(|| format!("the toolchain changed from {was} to {is}"))
    }

    fn reasons(&self, old: &Self, worth: &[CasePoints; 2]) -> String {
        let mut shifts = self.shifts(old, worth);
        shifts.sort_by(|a, b| rounded(b.0).total_cmp(&rounded(a.0)));
        let mut reasons = Vec::new();
        if old.files.iter().any(|(id, old)| self.files.get(id).is_some_and(|new| new != old)) {
            reasons.push("other files".to_owned());
        }
        if self.max != old.max {
            reasons.push(format!("out of {}, not {}", points(self.max), points(old.max)));
        }
        reasons.extend(shifts.iter().take(MOST_REASONS).map(|(_, reason)| reason.clone()));
        if shifts.len() > MOST_REASONS {
            reasons.push(format!("{} more", shifts.len() - MOST_REASONS));
        }
        reasons.join("; ")
    }
}

/// `worth` is for the run before, and then for this one.
pub fn between(
    before: &BTreeMap<String, MarkSummary>,
    after: &BTreeMap<String, MarkSummary>,
    worth: &[CasePoints; 2],
) -> Vec<Move> {
    let ids: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let change = |id: &String| {
        let (old, new) = (before.get(id), after.get(id));
        let (before, after) = (old.and_then(|old| old.total), new.and_then(|new| new.total));
        let why = match (old, new) {
            _ if before == after => return None,
            (Some(old), Some(new)) if before.and(after).is_some() => new.reasons(old, worth),
            (None, _) => "new in the download".into(),
            (_, None) => "no longer in the download".into(),
            (_, Some(new)) if after.is_none() && new.is_unmarked => "not yet marked by hand".into(),
            (Some(old), _) if after.is_some() && old.is_unmarked => "now marked by hand".into(),
            _ if after.is_none() => "can no longer be graded".into(),
            _ => "can now be graded".into(),
        };
        let toolchain = old.zip(new).and_then(|(old, new)| new.change_of_toolchain(old));
        let why = toolchain.into_iter().chain([why]).collect::<Vec<_>>().join("; ");
        Some(Move { person: new.or(old)?.person.clone(), before, after, why })
    };
    let mut moves: Vec<_> = ids.into_iter().filter_map(change).collect();
    moves.sort_by_cached_key(|change| change.person.order());
    moves
}

/// "41 up, 2 down".
pub fn tally(moves: &[Move]) -> String {
    let kind = |change: &Move| match (change.before, change.after) {
        (Some(before), Some(after)) => usize::from(after < before),
        (None, _) => 2,
        (_, None) => 3,
    };
    let labels = ["up", "down", "newly marked", "now without a mark"].into_iter().enumerate();
    let counted = labels.filter_map(|(index, label)| {
        let count = moves.iter().filter(|change| kind(change) == index).count();
        (count > 0 || index < 2).then(|| format!("{count} {label}"))
    });
    counted.collect::<Vec<_>>().join(", ")
}
