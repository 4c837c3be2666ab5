//! Runs the reference on a case that is being written, to learn what it reads and writes.

use super::Draft;
use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::{self, Engine};
use crate::judge;
use crate::model::{Case, Collect, End, Exercise, Job, Outcome, Stdin};

/// The inputs that a beginner's program most often reads, the shortest first.
const LIKELY_INPUTS: [&str; 5] = ["", "3\n", "3 4\n", "3\n4\n", "3\n4\n5\n6\n"];

pub struct DraftTrial<'a> {
    engine: &'a Engine,
    exercise: &'a Exercise,
    reference: Subject,
    /// The case that is being written. It lacks only its stdin.
    case: Case,
}

impl<'a> DraftTrial<'a> {
    pub fn new(engine: &'a Engine, exercise: &'a Exercise, case: Case) -> Result<Self> {
        Ok(Self { engine, exercise, reference: engine.reference(exercise)?, case })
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
        self.engine.confirm(self.exercise, &self.reference, case, outcome)
    }

    /// The fault of a reference that is seen to vary while someone types at it.
    pub fn unsteady(&self, difference: &str) -> Fault {
        engine::unsteady(self.exercise, &self.case, difference)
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

fn on_terminal(text: &str) -> Stdin {
    Stdin::Dialogue { lines: text.lines().map(str::to_owned).collect(), terminal: true }
}
