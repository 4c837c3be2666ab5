//! Turns what a run did into a verdict and its explanation. Everything here is pure.

mod call;
mod demands;
pub mod explain;
pub mod findings;
pub mod matcher;
mod statistics;
mod streams;
pub mod suppression;
mod verdict;

use std::fmt;

pub use verdict::{Difference, Evidence, Judgement, Location, Passage, Row, Verdict};

use crate::run::{File, Outcome};
use crate::suite::Case;

/// One run of a submission, beside what a right program does.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub case: &'a Case,
    pub expected: &'a Outcome,
    pub actual: &'a Outcome,
    /// The student's source files, if there are any. The main one comes first.
    pub sources: &'a [File],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stream {
    Stdout,
    Stderr,
    File(String),
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stdout => "stdout",
            Self::Stderr => "stderr",
            Self::File(name) => name,
        })
    }
}

/// A stream that the case does not accept.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub stream: Stream,
    /// The acceptable text that is nearest to what was printed.
    pub closest: Vec<u8>,
}

pub fn judge(run: &Run) -> Judgement {
    match (&run.case.inspection, &run.case.input.call) {
        (Some(inspection), _) => findings::judge(run, inspection),
        (None, Some(call)) => call::judge(run, call),
        (None, None) => program(run),
    }
}

fn program(run: &Run) -> Judgement {
    match &run.case.statistics {
        Some(statistics) => statistics::judge(run, statistics),
        None => compare(run),
    }
}

fn compare(run: &Run) -> Judgement {
    let ending = (run.actual.end != run.expected.end).then(|| explain::ending(run));
    // Output that a crash or a limit cut short says little. A wrong status alone says less.
    let wrong_status = match ending {
        Some(ending) if ending.verdict != Verdict::WrongStatus => return ending,
        ending => ending.filter(|_| !run.case.compare.ignore_status),
    };
    match streams::failure(run) {
        Some(failure) if wrong_status.is_some() => Judgement { share: 0.0, ..failure },
        Some(failure) => failure,
        None => wrong_status.unwrap_or_else(Judgement::pass),
    }
}
