//! Makes a failing input smaller, by simplifying the choices behind it and playing them again.

use std::collections::HashSet;
use std::iter::successors;
use std::ops::{ControlFlow, Range};
use std::time::Instant;

use super::DrawnInput;
use super::choice::{Choice, Chooser, Role};
use crate::model::grammar::Grammar;

const GUESSES: u64 = 40;

/// The way from the root to one choice.
type ChoicePath = Vec<usize>;

/// Whether a step made progress, or `Break` when time is up.
type Progress = ControlFlow<(), bool>;

/// Offers `fails` ever smaller inputs. The last one that it agrees to is the smallest found.
pub fn shrink(
    grammar: &Grammar,
    best: DrawnInput,
    deadline: Instant,
    mut fails: impl FnMut(&DrawnInput) -> bool,
) {
    let mut shrinker =
        Shrinker { grammar, best, deadline, fails: &mut fails, tried: HashSet::new() };
    while shrinker.round() == ControlFlow::Continue(true) {}
}

struct Shrinker<'a> {
    grammar: &'a Grammar,
    best: DrawnInput,
    deadline: Instant,
    fails: &'a mut dyn FnMut(&DrawnInput) -> bool,
    tried: HashSet<Vec<String>>,
}

impl Shrinker<'_> {
    /// The passes that remove most come first, and the one that guesses is the last resort.
    fn round(&mut self) -> Progress {
        let progressed = self.everywhere(Self::remove_items)?
            | self.everywhere(Self::lower_equals)?
            | self.everywhere(Self::simplify)?;
        ControlFlow::Continue(progressed || self.everywhere(Self::redraw)?)
    }

    fn everywhere(&mut self, pass: fn(&mut Self, &[usize]) -> Progress) -> Progress {
        let (mut path, mut progressed) = (Some(ChoicePath::new()), false);
        while let Some(here) = path {
            self.check_time()?;
            progressed |= pass(self, &here)?;
            path = next(&self.best.choices, here);
        }
        ControlFlow::Continue(progressed)
    }

    /// Removes runs of a list's items: long runs first, and pairs too, which keep turns in step.
    fn remove_items(&mut self, list: &[usize]) -> Progress {
        let items = |shrinker: &Self| match find(&shrinker.best.choices, list) {
            Some(choice) if choice.role == Role::List => choice.parts.len().saturating_sub(1),
            _ => 0,
        };
        let mut progressed = false;
        let longest = items(self).next_power_of_two();
        for run in successors(Some(longest), |&run| (run > 1).then_some(run / 2)) {
            let mut start = 0;
            while start < items(self) {
                let end = items(self).min(start + run);
                match self.remove(list, start + 1..end + 1)? {
                    true => progressed = true,
                    false => start += run.div_ceil(2),
                }
            }
        }
        ControlFlow::Continue(progressed)
    }

    /// A list's length is its own choice or, as in "n, then n numbers", a shared one.
    fn remove(&mut self, list: &[usize], parts: Range<usize>) -> Progress {
        let own = [list, &[0]].concat();
        let lengths = match self.value(&own) {
            Some(_) => vec![own],
            None => self.paths(|choice| choice.role == Role::Shared && choice.value > Some(0)),
        };
        for length in lengths {
            let shorten = |root: &mut Choice| {
                let length = &mut at(root, &length).value;
                *length = length.map(|count| count.saturating_sub(parts.len() as i64));
                at(root, list).parts.drain(parts.clone());
            };
            if self.attempt(shorten)? {
                return ControlFlow::Continue(true);
            }
        }
        ControlFlow::Continue(false)
    }

    /// Lowers the items of a list that have one value together, for faults that need a repeat.
    fn lower_equals(&mut self, path: &[usize]) -> Progress {
        let Some(value) = self.value(path).filter(|&value| value != 0) else {
            return ControlFlow::Continue(false);
        };
        let kin = self.paths(|choice| choice.value == Some(value));
        let is_in_same_list = |other: &ChoicePath| {
            other.len() == path.len() && other.iter().zip(path).filter(|(a, b)| a != b).count() < 2
        };
        let kin: Vec<_> = kin.into_iter().filter(is_in_same_list).collect();
        if kin.len() > 1 && kin[0] == path {
            self.lower(&kin)
        } else {
            ControlFlow::Continue(false)
        }
    }

    fn simplify(&mut self, path: &[usize]) -> Progress {
        let forgotten = self.attempt(|root| *at(root, path) = Choice::default())?;
        ControlFlow::Continue(forgotten || self.lower(&[path.to_vec()])?)
    }

    /// Tries the first alternative in the same outline, as with numbers for a list of strings.
    fn redraw(&mut self, path: &[usize]) -> Progress {
        let is_later = |choice: &Choice| choice.role == Role::Alternative && choice.value > Some(0);
        let guesses =
            if find(&self.best.choices, path).is_some_and(is_later) { GUESSES } else { 0 };
        for seed in 0..guesses {
            let mut choices = self.best.choices.clone();
            at(&mut choices, path).keep_outline();
            at(&mut choices, path).value = Some(0);
            if self.offer(Chooser::random(seed), choices)? {
                return ControlFlow::Continue(true);
            }
        }
        ControlFlow::Continue(false)
    }

    /// Tries the smallest values, then closes in on the present one by halves.
    fn lower(&mut self, paths: &[ChoicePath]) -> Progress {
        let value = self.value(&paths[0]).unwrap_or_default();
        let steps =
            successors(Some(value / 2), |step| Some(step / 2)).take_while(|&step| step != 0);
        let candidates = [0, 1, 2, value.saturating_abs()].into_iter();
        for lower in candidates.chain(steps.map(|step| value - step)).filter(|&v| v != value) {
            let set = |root: &mut Choice| {
                for path in paths.iter() {
                    at(root, path).value = Some(lower);
                }
            };
            if self.attempt(set)? {
                return ControlFlow::Continue(true);
            }
        }
        ControlFlow::Continue(false)
    }

    fn attempt(&mut self, change: impl FnOnce(&mut Choice)) -> Progress {
        let mut choices = self.best.choices.clone();
        change(&mut choices);
        self.offer(Chooser::simplest(), choices)
    }

    /// Keeps choices that give a smaller input which still fails.
    fn offer(&mut self, chooser: Chooser, choices: Choice) -> Progress {
        self.check_time()?;
        let Ok(draft) = self.grammar.play(chooser, choices) else {
            return ControlFlow::Continue(false);
        };
        // The same input from simpler choices needs no run, and may open a way to a smaller one.
        if draft.texts == self.best.texts && draft.choices.weights() < self.best.choices.weights() {
            self.best = draft;
            return ControlFlow::Continue(true);
        }
        if draft.size() >= self.best.size() || !self.tried.insert(draft.texts.clone()) {
            return ControlFlow::Continue(false);
        }
        let fails = (self.fails)(&draft);
        if fails {
            self.best = draft;
        }
        ControlFlow::Continue(fails)
    }

    fn check_time(&self) -> ControlFlow<()> {
        if Instant::now() < self.deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn value(&self, path: &[usize]) -> Option<i64> {
        find(&self.best.choices, path)?.value
    }

    fn paths(&self, wanted: impl Fn(&Choice) -> bool) -> Vec<ChoicePath> {
        let root = &self.best.choices;
        let all = successors(Some(ChoicePath::new()), |path| next(root, path.clone()));
        all.filter(|path| find(root, path).is_some_and(&wanted)).collect()
    }
}

fn find<'a>(root: &'a Choice, path: &[usize]) -> Option<&'a Choice> {
    path.iter().try_fold(root, |choice, &part| choice.parts.get(part))
}

fn at<'a>(root: &'a mut Choice, path: &[usize]) -> &'a mut Choice {
    path.iter().fold(root, |choice, &part| choice.part(part))
}

/// The choice after this one, parents before their parts. The tree may have changed meanwhile.
fn next(root: &Choice, mut path: ChoicePath) -> Option<ChoicePath> {
    path.push(0);
    while find(root, &path).is_none() {
        path.pop();
        *path.last_mut()? += 1;
    }
    Some(path)
}
