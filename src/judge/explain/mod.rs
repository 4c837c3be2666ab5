//! Puts a failure into words.

use super::{Judgement, Mismatch, Run, Verdict};
use crate::run::{End, File, Limit};

pub fn wrong_output(_run: &Run, mismatch: &Mismatch) -> Judgement {
    Judgement::new(
        Verdict::WrongOutput,
        format!("{} differs at byte {}.", mismatch.stream, mismatch.at),
    )
}

pub fn with_transcript(_run: &Run, judgement: Judgement) -> Judgement {
    judgement
}

pub fn ending(run: &Run) -> Judgement {
    let verdict = match run.actual.end {
        End::Exit(_) => Verdict::WrongStatus,
        End::WaitingForInput => Verdict::WaitingForInput,
        End::Exceeded(Limit::Time | Limit::Wall) => Verdict::Timeout,
        End::Exceeded(Limit::Memory) => Verdict::MemoryLimit,
        End::Exceeded(Limit::Output | Limit::Disk) => Verdict::OutputLimit,
        End::Signal(_) | End::Exceeded(Limit::Processes) => Verdict::Crash,
    };
    Judgement::new(verdict, format!("It ended with {:?}.", run.actual.end))
}

pub fn not_built(compiler_output: &[u8], _sources: &[File]) -> Judgement {
    Judgement::new(Verdict::NotBuilt, crate::text::visible(compiler_output))
}
