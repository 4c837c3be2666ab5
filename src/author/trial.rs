//! Runs the reference on a case that is being written, to learn what it reads and writes.

use std::thread;
use std::time::{Duration, SystemTime};

use super::Draft;
use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge::{self, Run};
use crate::model::{Case, Collect, End, Exercise, Job, Outcome, Stdin, Verdict};

/// The inputs that a beginner's program most often reads, the shortest first.
const LIKELY_INPUTS: [&str; 5] = ["", "3\n", "3 4\n", "3\n4\n", "3\n4\n5\n6\n"];

pub struct DraftTrial<'a> {
    engine: &'a Engine,
    reference: Subject,
    /// The case that is being written. It lacks only its stdin.
    case: Case,
}

impl<'a> DraftTrial<'a> {
    pub fn new(engine: &'a Engine, exercise: &Exercise, case: Case) -> Result<Self> {
        Ok(Self { engine, reference: engine.reference(exercise)?, case })
    }

    /// Types some lines on a terminal, and stops the reference if it asks for another.
    pub fn type_in(&self, text: &str) -> Result<Outcome> {
        let mut case = self.case.clone();
        case.input.stdin = on_terminal(text);
        self.engine.run(&self.reference, &case, Some(&Outcome::default()))
    }

    /// Finishes the case. Every file that the reference makes joins its `writes`.
    pub fn record(&self, stdin: Vec<u8>) -> Result<Draft> {
        let mut case = self.case.clone();
        case.input.stdin = match (&case.input.stdin, str::from_utf8(&stdin)) {
            (Stdin::Dialogue { .. }, Ok(text)) => on_terminal(text),
            _ => Stdin::Piped(stdin),
        };
        let job = Job { collect: Collect::New, ..case.job(&self.reference.program) };
        let outcome = self.engine.runner.run(&job)?;
        if let Some(doubt) = judge::doubt(&case, &outcome, &[]) {
            return Err(Fault::new(format!("the reference {} on this input", doubt.cause)).help(
                "a case needs a run that ends by itself and does not crash, so none was added",
            ));
        }
        case.input.writes = outcome.files.keys().cloned().collect();
        Ok(Draft { case, outcome })
    }

    /// Refuses a case that the reference itself would fail, as a program that rolls dice does.
    pub fn repeat(&self, Draft { case, outcome }: &Draft) -> Result<()> {
        // C programs seed from the clock, which counts whole seconds.
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        thread::sleep(Duration::from_millis(1020 - u64::from(now.subsec_millis())));
        let actual = &self.engine.run(&self.reference, case, Some(outcome))?;
        let again = judge::judge(&Run { case, expected: outcome, actual, sources: &[] });
        if again.verdict == Verdict::Pass { Ok(()) } else { Err(unsteady(&again.message)) }
    }

    /// Guesses an input on which the reference ends with status 0. One that satisfies every read
    /// is preferred, because a C program that runs out of input goes on with arbitrary values.
    pub fn guess(&self) -> Result<Option<Draft>> {
        let mut best_last = Vec::new();
        for text in LIKELY_INPUTS {
            let outcome = self.type_in(text)?;
            let wants_more = outcome.read_past_end || outcome.end == End::WaitingForInput;
            if matches!(outcome.end, End::Exceeded(_)) {
                break;
            } else if outcome.end == End::Exit(0) && !wants_more {
                best_last.push(text);
                break;
            } else if wants_more && !text.is_empty() {
                best_last.push(text);
            }
        }
        let mut drafts =
            best_last.into_iter().rev().filter_map(|text| self.record(text.into()).ok());
        Ok(drafts.find(|draft| draft.outcome.end == End::Exit(0)))
    }
}

pub fn unsteady(difference: &str) -> Fault {
    Fault::new(format!("no case was added, since the reference fails a second run. {difference}"))
        .help("a snapshot cannot hold random output; docs/writing/statistics.md has cases that can")
}

fn on_terminal(text: &str) -> Stdin {
    Stdin::Dialogue { lines: text.lines().map(str::to_owned).collect(), terminal: true }
}
