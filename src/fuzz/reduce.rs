//! From the first failing input to the smallest that can be found in a few seconds.

use std::time::{Duration, Instant};

use super::{Agreement, Find, Fuzzer, InputSource, LARGEST_SIZE, seeds};
use crate::base::fault::{Fault, Result};
use crate::engine::Candidate;
use crate::generate::shrink;
use crate::model::{Case, Limits, Verdict};

const PATIENCE: Duration = Duration::from_secs(20);
/// The inputs asked of a generator program, in search of a shorter one.
const OTHER_INPUTS: usize = 300;

impl Fuzzer<'_> {
    pub(super) fn reduce(&self, candidate: &Candidate, seed: u32, first: Find) -> Result<Find> {
        let limits = first.case.limits;
        let mut find = self.smallest(candidate, seed, first.clone())?;
        if find.case.limits != limits {
            find = match self.trial(candidate, Case { limits, ..find.case })? {
                Agreement::Differs(confirmed) => *confirmed,
                _ => first,
            };
        }
        if let Some(own) =
            self.compare(&self.reference, find.case.clone(), find.expected.clone())?
        {
            return Err(unfit_reference(own));
        }
        find.case.name = format!("found-{}", &find.case.input_stamp()[..6]);
        Ok(find)
    }

    fn smallest(&self, candidate: &Candidate, seed: u32, mut best: Find) -> Result<Find> {
        let (deadline, limits) = (Instant::now() + PATIENCE, limits_for_shrinking(&best));
        // A fault on some smaller input is no reason to lose the find.
        let offer = |case: Result<Case>, best: &mut Find| {
            let trial = case.and_then(|case| self.trial(candidate, Case { limits, ..case }));
            let Ok(Agreement::Differs(find)) = trial else { return false };
            *best = *find;
            true
        };
        if let InputSource::Grammar(grammar) = self.source {
            let first = self.draw(grammar, seed)?;
            shrink(grammar, first, deadline, |draft| offer(self.case_of(draft), &mut best));
            return Ok(best);
        }
        // Only the program knows what is valid, so its output is never edited.
        let length = |case: &Case| case.input.stdin.bytes().len();
        let others = seeds(seed.into()).take(OTHER_INPUTS).enumerate();
        for (nth, seed) in others.take_while(|_| Instant::now() < deadline) {
            let size = 1 + LARGEST_SIZE * nth.pow(2) / OTHER_INPUTS.pow(2);
            let case = self.generate(seed, size)?;
            if length(&case) < length(&best.case) {
                offer(Ok(case), &mut best);
            }
        }
        Ok(best)
    }
}

/// Why a reference that fails on its own answer is no measure for another program.
fn unfit_reference(Find { expected, evaluation, .. }: Find) -> Fault {
    let is_memory_fault =
        evaluation.judgement.verdict == Verdict::Crash && evaluation.actual.end == expected.end;
    if is_memory_fault {
        return Fault::new("the reference does not pass `memory_check` on a generated input")
            .help(evaluation.judgement.message);
    }
    Fault::new("the reference gave two different answers to one input")
        .help("a random program cannot be compared with another; use statistical checks")
}

/// Waiting out an endless loop at every step would leave time for few steps. What is found under
/// a shorter limit is confirmed under the real one.
fn limits_for_shrinking(find: &Find) -> Limits {
    let limits = find.case.limits;
    match find.evaluation.judgement.verdict {
        Verdict::Timeout => Limits { time: limits.time / 8, wall: limits.wall / 8, ..limits },
        _ => limits,
    }
}
