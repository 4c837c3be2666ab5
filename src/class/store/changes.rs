//! Who moved since the last run, and why.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::base::digest::Digest;
use crate::base::text::{points, rounded};
use crate::class::lms::Person;
use crate::class::policy::signed;

const MOST_REASONS: usize = 3;

/// As much of a mark as the next run needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub person: Person,
    pub total: Option<f64>,
    pub max: f64,
    /// The last mark that there was, before adjustments. It outlasts a run that gives none.
    pub earned: Option<f64>,
    /// A digest of the files that were graded.
    pub work: String,
    /// How far each case or rule moved the total from `max`.
    pub effects: BTreeMap<String, f64>,
}

#[derive(Debug, Serialize)]
pub struct Move {
    #[serde(flatten)]
    pub person: Person,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub why: String,
}

impl Standing {
    pub fn of(record: &Record, earlier: Option<&Self>) -> Self {
        let Record { person, mark, results, keys, .. } = record;
        let cases = results.exercises.iter().flat_map(|exercise| {
            let graded = exercise.cases.iter().filter(|case| case.judgement.verdict.is_graded());
            let lost = graded.filter(|case| case.score() < case.max);
            lost.map(|case| (format!("{}/{}", exercise.id, case.name), case.score() - case.max))
        });
        let rules = mark.corrections().map(|(rule, amount)| (rule.to_owned(), amount));
        let earned = mark.total.map(|total| rounded(total - mark.adjustment));
        let is_worked_out = mark.raw.is_some() && !mark.flags.iter().any(|flag| flag.kind.blocks());
        let carried = earlier.filter(|_| !is_worked_out);
        Self {
            person: person.clone(),
            total: mark.total,
            max: mark.max,
            earned: if is_worked_out { earned } else { carried.and_then(|old| old.earned) },
            work: Digest::default().parts(keys.iter().map(|keys| &keys.work)).finish(),
            effects: match carried {
                Some(old) if !mark.is_overridden => old.effects.clone(),
                _ => cases.chain(rules).collect(),
            },
        }
    }

    fn reasons(&self, old: &Self) -> String {
        let effect = |of: &Self, name: &str| of.effects.get(name).copied().unwrap_or(0.0);
        let names: BTreeSet<_> = self.effects.keys().chain(old.effects.keys()).collect();
        let shifts = names.into_iter().map(|name| (name, effect(self, name) - effect(old, name)));
        let mut shifts: Vec<_> = shifts.filter(|(_, shift)| rounded(*shift) != 0.0).collect();
        shifts.sort_by(|a, b| rounded(b.1.abs()).total_cmp(&rounded(a.1.abs())));
        let mut reasons = Vec::new();
        if self.work != old.work {
            reasons.push("other files".to_owned());
        }
        if self.max != old.max {
            reasons.push(format!("out of {}, not {}", points(self.max), points(old.max)));
        }
        let largest = shifts.iter().take(MOST_REASONS);
        reasons.extend(largest.map(|(name, shift)| format!("{name} {}", signed(*shift))));
        if shifts.len() > MOST_REASONS {
            reasons.push(format!("{} more", shifts.len() - MOST_REASONS));
        }
        reasons.join("; ")
    }
}

pub fn between(
    before: &BTreeMap<String, Standing>,
    after: &BTreeMap<String, Standing>,
) -> Vec<Move> {
    let ids: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let change = |id: &String| {
        let (old, new) = (before.get(id), after.get(id));
        let (before, after) = (old.and_then(|old| old.total), new.and_then(|new| new.total));
        let why = match (old, new) {
            _ if before == after => return None,
            (Some(old), Some(new)) if before.and(after).is_some() => new.reasons(old),
            (None, _) => "new in the download".into(),
            (_, None) => "no longer in the download".into(),
            _ if after.is_none() => "can no longer be graded".into(),
            _ => "can now be graded".into(),
        };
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
