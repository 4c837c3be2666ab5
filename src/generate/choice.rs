//! Every decision behind one input, kept so that it can be changed and played again.
//!
//! Whatever the decisions are, the grammar makes a valid input of them, so shrinking them cannot
//! leave the rules. They form a tree and not a sequence: changing one does not shift the others.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choice {
    /// `None` until it is decided. Nearer to zero is simpler.
    pub value: Option<i64>,
    pub parts: Vec<Choice>,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    /// It picks one of several rules.
    Alternative,
    /// Its first part decides how many items there are, and the others decide one each.
    List,
    /// It decides a `same` value, which may be the length of some list.
    Shared,
}

impl Choice {
    pub fn part(&mut self, index: usize) -> &mut Self {
        if self.parts.len() <= index {
            self.parts.resize_with(index + 1, Self::default);
        }
        &mut self.parts[index]
    }

    /// Forgets every decision but the lengths of the outermost lists.
    pub fn keep_outline(&mut self) {
        self.value = None;
        match self.role {
            Role::List => self.parts.truncate(1),
            _ => {
                for part in &mut self.parts {
                    part.keep_outline();
                }
            }
        }
    }

    /// The size of each decision, in the order in which they are made.
    pub fn weights(&self) -> Vec<u64> {
        let own = self.value.map(i64::unsigned_abs);
        own.into_iter().chain(self.parts.iter().flat_map(Self::weights)).collect()
    }
}

/// Keeps the decisions already made, and makes the others.
pub struct Chooser {
    /// Without it, each new decision is the simplest.
    random: Option<Pcg64>,
    earlier: Vec<i64>,
}

impl Chooser {
    pub fn random(seed: u64) -> Self {
        Self { random: Some(Pcg64::seed_from_u64(seed)), earlier: Vec::new() }
    }

    pub fn simplest() -> Self {
        Self { random: None, earlier: Vec::new() }
    }

    pub fn is_random(&self) -> bool {
        self.random.is_some()
    }

    /// One of `count` things, all as likely.
    pub fn pick(&mut self, choice: &mut Choice, count: usize) -> usize {
        let last = count as i64 - 1;
        let fresh = || self.random.as_mut().map_or(0, |random| random.random_range(0..=last));
        *choice.value.insert(choice.value.unwrap_or_else(fresh).clamp(0, last)) as usize
    }

    /// A number that leans to where faults are: the ends, small values, and earlier numbers.
    pub fn number(&mut self, choice: &mut Choice, from: i64, to: i64) -> i64 {
        let number = choice.value.unwrap_or_else(|| self.lean(from, to)).clamp(from, to);
        self.earlier.push(number);
        *choice.value.insert(number)
    }

    /// Now and then, which of `count` earlier items the next should copy.
    pub fn copy_of(&mut self, count: usize) -> Option<usize> {
        let random = self.random.as_mut().filter(|_| count > 0)?;
        random.random_ratio(1, 6).then(|| random.random_range(0..count))
    }

    fn lean(&mut self, from: i64, to: i64) -> i64 {
        let Some(random) = &mut self.random else { return 0 };
        let origin = 0.clamp(from, to);
        let any_size = i64::MAX >> random.random_range(0..63);
        let earlier = self.earlier.choose(random).copied().unwrap_or(origin);
        let (centre, reach) = match random.random_range(0..16) {
            0 => (from, 1),
            1 => (to, 1),
            2 => (to, 0),
            3 => (origin, 1),
            4 | 5 => (origin, 10),
            6 => (origin, any_size),
            7 if (from..=to).contains(&earlier) => (earlier, 0),
            8 if (from..=to).contains(&earlier) => (earlier, 1),
            _ => return random.random_range(from..=to),
        };
        random.random_range(
            centre.saturating_sub(reach).max(from)..=centre.saturating_add(reach).min(to),
        )
    }
}
