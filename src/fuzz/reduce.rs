//! From the first failing input to the smallest that can be found in a few seconds.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Find, Fuzzer, LARGEST_SIZE, Source, Trial, seeds};
use crate::fault::{Fault, Result};
use crate::generate::shrink;
use crate::judge::Verdict;
use crate::run::Limits;
use crate::submission::Subject;
use crate::suite::Case;

const PATIENCE: Duration = Duration::from_secs(20);
/// The inputs asked of a generator program, in search of a shorter one.
const OTHER_INPUTS: usize = 300;

impl Fuzzer<'_> {
    pub(super) fn reduce(&self, subject: &Subject, seed: u32, first: Find) -> Result<Find> {
        let limits = first.case.limits;
        let mut find = self.smallest(subject, seed, first.clone())?;
        if find.case.limits != limits {
            find = match self.trial(subject, Case { limits, ..find.case })? {
                Trial::Differs(confirmed) => *confirmed,
                _ => first,
            };
        }
        if self.compare(self.reference, find.case.clone(), find.expected.clone())?.is_some() {
            return Err(Fault::new("the reference gave two different answers to one input")
                .help("a random program cannot be compared with another; use statistical checks"));
        }
        find.case.name = format!("found-{}", &find.case.input_stamp()[..6]);
        Ok(find)
    }

    fn smallest(&self, subject: &Subject, seed: u32, mut best: Find) -> Result<Find> {
        let (start, limits) = (Instant::now(), limits_for_shrinking(&best));
        let offer = |case: Result<Case>, best: &mut Find| {
            match case.and_then(|case| self.trial(subject, Case { limits, ..case })) {
                Ok(Trial::Differs(find)) => *best = *find,
                Ok(_) if start.elapsed() < PATIENCE => return ControlFlow::Continue(false),
                _ => return ControlFlow::Break(()),
            }
            if start.elapsed() < PATIENCE {
                ControlFlow::Continue(true)
            } else {
                ControlFlow::Break(())
            }
        };
        if let Source::Grammar(grammar) = self.source {
            shrink(grammar, self.draw(grammar, seed)?, |draft| {
                offer(self.case_of(draft), &mut best)
            });
            return Ok(best);
        }
        // Only the program knows what is valid, so its output is never edited.
        let length = |case: &Case| case.input.stdin.bytes().len();
        for (nth, seed) in seeds(seed.into()).take(OTHER_INPUTS).enumerate() {
            let size = 1 + LARGEST_SIZE * nth.pow(2) / OTHER_INPUTS.pow(2);
            let case = self.generate(seed, size)?;
            let is_shorter = length(&case) < length(&best.case);
            if start.elapsed() > PATIENCE || (is_shorter && offer(Ok(case), &mut best).is_break()) {
                break;
            }
        }
        Ok(best)
    }
}

/// Waiting out an endless loop at every step would leave time for few steps. What is found under
/// a shorter limit is confirmed under the real one.
fn limits_for_shrinking(find: &Find) -> Limits {
    let limits = find.case.limits;
    match find.judgement.verdict {
        Verdict::Timeout => Limits { time: limits.time / 8, wall: limits.wall / 8, ..limits },
        _ => limits,
    }
}
