//! Chooses the failures that get a second look: the simplest case of each of the first few causes.
//!
//! Those are the ones that a report explains. The choice does not depend on the order in which
//! runs finish, and only the chosen outcomes are kept in memory.

use std::sync::{Mutex, PoisonError};

use crate::model::{Case, Judgement, Outcome};

/// How much time an explanation is worth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// One of a class: no second timeout, and no second build except for a crash.
    Least,
    Usual,
    /// The user picked the case, and sees its whole transcript.
    Most,
}

/// A second look holds two more copies of the output, so a larger one gets none.
const LARGEST_OUTPUT: usize = 2 << 20;

pub struct Shortlisted {
    /// The index of its case.
    pub index: usize,
    pub judgement: Judgement,
    pub actual: Outcome,
}

pub struct Shortlist<'a> {
    cases: &'a [Case],
    room: usize,
    kept: Mutex<Vec<Shortlisted>>,
}

impl<'a> Shortlist<'a> {
    pub fn new(effort: Effort, cases: &'a [Case]) -> Self {
        Self { cases, room: if effort == Effort::Most { 20 } else { 3 }, kept: Mutex::default() }
    }

    /// Keeps a failure for a second look if it earns a place. Returns the judgement that gets none,
    /// which is this one or one that was kept earlier.
    pub fn offer(
        &self,
        index: usize,
        judgement: Judgement,
        actual: &Outcome,
    ) -> Option<(usize, Judgement)> {
        if !judgement.verdict.is_failure() || actual.stdout.len() > LARGEST_OUTPUT {
            return Some((index, judgement));
        }
        let failure = Shortlisted { index, judgement, actual: actual.clone() };
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let cause = failure.judgement.cause().to_owned();
        kept.push(failure);
        // This is the order of `CaseResult::rank`.
        let rank = |case: &Case| (case.hidden, if case.hidden { 0 } else { case.complexity() });
        kept.sort_by_cached_key(|it| (self.cases.get(it.index).map(rank), it.index));
        let mut alike = (0..kept.len()).filter(|nth| kept[*nth].judgement.cause() == cause);
        let surplus = alike.nth(1).or((kept.len() > self.room).then_some(self.room))?;
        let Shortlisted { index, judgement, .. } = kept.remove(surplus);
        Some((index, judgement))
    }

    pub fn into_failures(self) -> Vec<Shortlisted> {
        self.kept.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Verdict;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn the_choice_is_the_same_in_any_order(order in Just((0..9).collect::<Vec<_>>()).prop_shuffle()) {
            let (causes, list) = (b"aababcdcb", Shortlist::new(Effort::Usual, &[]));
            let given_back = order.into_iter().filter_map(|index: usize| {
                let judgement = Judgement::new(Verdict::Crash, char::from(causes[index]));
                list.offer(index, judgement, &Outcome::default())
            });
            prop_assert_eq!(given_back.count(), 6);
            let kept = list.into_failures().iter().map(|failure| failure.index).collect::<Vec<_>>();
            prop_assert_eq!(kept, [0, 2, 5]);
        }
    }
}
