//! A run that was stopped at a limit, and the endless loops that lead there.

use super::naming::is_prompt;
use super::repetition::Repetition;
use crate::base::text;
use crate::judge::Run;
use crate::judge::matcher::{self, Comparison};
use crate::model::{Judgement, Limit, Stdin, Verdict};

pub const CHECK_FOR_END: &str =
    "Check whether each read succeeded, and stop at the end of input (EOF).";

pub fn exceeded(run: &Run, limit: Limit) -> Judgement {
    let limits = run.case.limits;
    let stopped = "Your program was stopped";
    match limit {
        Limit::Time => Judgement::advised(
            Verdict::Timeout,
            format!("{stopped} after {} of computing.", text::seconds(limits.time)),
            &format!("Look for a loop that never ends.{}", unflushed(run)),
        ),
        Limit::Wall => Judgement::advised(
            Verdict::Timeout,
            format!(
                "{stopped} after {}, most of it spent asleep or waiting.",
                text::seconds(limits.wall)
            ),
            &format!("Take out any pause, or wait for a key.{}", unflushed(run)),
        ),
        Limit::Memory => Judgement::advised(
            Verdict::MemoryLimit,
            format!("Your program ran out of memory: the limit is {}.", text::size(limits.memory)),
            "Look for a very large array, or a loop that keeps adding to a list or allocating.",
        ),
        Limit::Output => flooded(run),
        Limit::Processes => Judgement::new(
            Verdict::Crash,
            format!("{stopped} for starting more than {} processes or threads.", limits.processes),
        ),
        Limit::Disk => Judgement::new(
            Verdict::OutputLimit,
            format!("{stopped} for writing more than {} to files.", text::size(limits.disk)),
        ),
    }
}

fn unflushed(run: &Run) -> &'static str {
    match run.case.input.stdin {
        Stdin::Dialogue { terminal: true, .. } => " An unfinished last line may be missing above.",
        _ => " Output that was printed but not yet flushed may be missing above.",
    }
}

fn flooded(run: &Run) -> Judgement {
    let actual = run.actual;
    let limit = text::size(run.case.limits.output);
    let streams = [&actual.stdout, &actual.stderr];
    let Some((text, found)) = streams.iter().find_map(|text| Some((text, Repetition::find(text)?)))
    else {
        let message = format!("Your program printed without end, and was stopped at {limit}.");
        return Judgement::advised(
            Verdict::OutputLimit,
            message,
            "Look for a loop that never ends.",
        );
    };
    let has_input = is_prompt(found.unit(text)) || !run.case.input.stdin.bytes().is_empty();
    let (unit, is_at_end) = (found.quoted(text), has_input && printed_all(run));
    let (fault, advice) = match is_at_end {
        true => ("does not stop at the end of its input", CHECK_FOR_END),
        false => (
            "is stuck in a loop",
            "If the loop reads, check that it stops at the end of input (EOF), and that it throws bad input away.",
        ),
    };
    let times = text::grouped(found.times);
    let message = format!(
        "Your program {fault}: it printed {unit} {times} times, and was stopped at {limit}."
    );
    let mut judgement = Judgement::advised(Verdict::OutputLimit, message, advice);
    fault.clone_into(&mut judgement.evidence.cause);
    judgement
}

/// Whether all that should be printed came before the loop. If so, all of the input was read.
fn printed_all(run: &Run) -> bool {
    let (want, got) = (&run.expected.stdout, &run.actual.stdout);
    let start = &got[..got.len().min(2 * want.len() + 1024)];
    match matcher::compare(want, start, &run.case.compare.stdout) {
        Comparison::Closest(closest) => start.starts_with(closest.trim_ascii_end()),
        _ => false,
    }
}
