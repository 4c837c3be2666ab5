//! Groups of cases that earn their points together, or not at all.
//!
//! A group changes no judgement, only what one is worth. So regrouping calls for no new run.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::judgement::Verdict;

/// What one case is worth as a member of one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupShare {
    pub name: String,
    pub points: f64,
}

/// How the cases of one group went.
#[derive(Default)]
pub struct GroupTally<'a> {
    pub name: &'a str,
    pub cases: usize,
    pub passed: usize,
    pub failed: usize,
    pub max: f64,
}

impl<'a> GroupTally<'a> {
    /// One for each group, in the order of their first cases.
    pub fn all(cases: impl Iterator<Item = (&'a [GroupShare], Verdict)>) -> Vec<Self> {
        let (mut tallies, mut places) = (Vec::<Self>::new(), HashMap::new());
        for (shares, verdict) in cases {
            for GroupShare { name, points } in shares {
                let place = *places.entry(name).or_insert_with(|| {
                    tallies.push(Self { name, ..Self::default() });
                    tallies.len() - 1
                });
                let tally = &mut tallies[place];
                tally.cases += 1;
                tally.passed += usize::from(verdict == Verdict::Pass);
                tally.failed += usize::from(verdict.is_failure());
                tally.max += points;
            }
        }
        tallies
    }

    pub fn is_earned(&self) -> bool {
        self.passed == self.cases
    }

    pub fn score(&self) -> f64 {
        if self.is_earned() { self.max } else { 0.0 }
    }
}
