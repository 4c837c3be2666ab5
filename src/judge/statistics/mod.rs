//! Judges a random program by what is true of every right one, and not by a recording.
//!
//! Everything is judged within one run. Programs seed from the clock, so runs that start in the
//! same second are one sample, however many there are. For the same reason no test takes the lines
//! of a run to be independent. docs/design/statistics.md has the method and its measured power.

mod binomial;
mod categories;
mod mean;
mod readings;
mod shares;
#[cfg(test)]
mod simulation;
mod table;
#[cfg(test)]
mod tests;
mod wording;

use super::{Run, explain};
use crate::model::statistics::{Statistics, Test};
use crate::model::{Judgement, Outcome, Verdict};
use wording::Delivery;

/// The run must first end as any other does: with no crash, status 0 and nothing on stderr.
pub fn judge(run: &Run, statistics: &Statistics) -> Judgement {
    let stdout = &run.actual.stdout;
    let expected = Outcome { stdout: expected_stdout(statistics, stdout), ..run.expected.clone() };
    let compared = super::compare(&Run { expected: &expected, ..*run });
    if compared.verdict != Verdict::Pass {
        return compared;
    }
    let source = if run.case.call().is_some() { Delivery::Returned } else { Delivery::Printed };
    let judgement = judge_values(statistics, stdout, source);
    // No one line of the output is to blame, so the run is shown only for the sake of its input.
    if judgement.verdict == Verdict::Pass || run.case.input.stdin.bytes().is_empty() {
        return judgement;
    }
    explain::with_transcript(run, judgement)
}

/// The stdout to compare with, in place of a snapshot's. Only a `format` test has an opinion.
fn expected_stdout(statistics: &Statistics, stdout: &[u8]) -> Vec<u8> {
    match &statistics.test {
        Test::Format { line, first_key } => table::rewrite(statistics, line, *first_key, stdout),
        _ => stdout.to_vec(),
    }
}

fn judge_values(statistics: &Statistics, stdout: &[u8], source: Delivery) -> Judgement {
    let sample = readings::Readings::new(statistics, stdout, source);
    let finding = match &statistics.test {
        Test::Format { .. } => sample.require(sample.readings.len()),
        Test::Stop { above } => table::stop(&sample, *above),
        Test::Proportion(shares) => shares::proportion(&sample, shares),
        Test::Trials(shares) => shares::trials(&sample, shares),
        Test::Distribution { chances, draws } => categories::distribution(&sample, chances, *draws),
        Test::Independence { chances } => categories::independence(&sample, chances),
        Test::Mean(population) => mean::mean(&sample, population),
    };
    let Err(StatisticalFlaw { message, by_chance }) = finding else { return Judgement::pass() };
    let mut judgement = Judgement::new(Verdict::WrongOutput, message);
    judgement.evidence.advice = by_chance.then(|| wording::rate(statistics.false_failure_rate));
    judgement
}

/// The property that a run broke.
struct StatisticalFlaw {
    message: String,
    /// Whether a right program could, however seldom, have done the same.
    by_chance: bool,
}

impl StatisticalFlaw {
    fn certain(message: String) -> Self {
        Self { message, by_chance: false }
    }

    fn improbable(message: String) -> Self {
        Self { message, by_chance: true }
    }
}

type Tested<T = ()> = Result<T, StatisticalFlaw>;
