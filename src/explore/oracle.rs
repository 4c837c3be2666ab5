//! Judges a program on an input that has no snapshot, by asking the reference.

use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::{Candidate, Engine, Evaluation, Plan};
use crate::model::{Case, End, Outcome, Verdict, protocol};

pub struct Oracle<'a> {
    engine: &'a Engine,
    reference: Candidate<'a>,
    /// The reference's exit statuses on a valid input.
    statuses: &'a [i32],
}

/// An input on which a program and the reference differ.
#[derive(Clone)]
pub struct Find {
    pub case: Case,
    pub expected: Outcome,
    pub evaluation: Evaluation,
}

pub enum Agreement {
    Same,
    /// The reference does not take this input: it ended in this way.
    Invalid(End),
    Differs(Box<Find>),
}

impl<'a> Oracle<'a> {
    pub fn new(engine: &'a Engine, plan: &'a Plan, reference: &'a Subject) -> Self {
        let generator = plan.exercise.generator.as_ref();
        let statuses = generator.map_or(&[0][..], |generator| &generator.statuses);
        Self { engine, reference: engine.candidate(plan, reference), statuses }
    }

    /// Runs the reference on an input, and then the candidate.
    pub fn ask(&self, candidate: &Candidate, case: Case) -> Result<Agreement> {
        let mut expected = self.engine.run(self.reference.subject, &case, None)?;
        if !matches!(expected.end, End::Exit(status) if self.statuses.contains(&status)) {
            return Ok(Agreement::Invalid(expected.end));
        }
        if let Some(call) = case.call() {
            let unanswered =
                |why| Fault::new(format!("the reference did not answer {call}")).help(why);
            protocol::keep_for_snapshot(&mut expected).map_err(unanswered)?;
        }
        let find = self.compare(candidate, case, expected)?;
        Ok(find.map_or(Agreement::Same, |find| Agreement::Differs(Box::new(find))))
    }

    /// Runs the candidate alone. A case that cannot be graded is a fault, not a difference.
    pub fn compare(
        &self,
        candidate: &Candidate,
        case: Case,
        expected: Outcome,
    ) -> Result<Option<Find>> {
        let evaluation = self.engine.evaluate(candidate, &case, &expected)?;
        let verdict = evaluation.judgement.verdict;
        if !verdict.is_graded() {
            return Err(Fault::new(evaluation.judgement.message));
        }
        Ok(verdict.is_failure().then_some(Find { case, expected, evaluation }))
    }

    /// A reference that fails on its own answer is no measure for another program.
    pub fn confirm(&self, Find { case, expected, .. }: &Find) -> Result<()> {
        let Some(own) = self.compare(&self.reference, case.clone(), expected.clone())? else {
            return Ok(());
        };
        let Evaluation { actual, judgement, .. } = own.evaluation;
        Err(if judgement.verdict == Verdict::Crash && actual.end == expected.end {
            Fault::new("the reference does not pass `memory_check` on a generated input")
                .help(judgement.message)
        } else {
            Fault::new("the reference gave two different answers to one input")
                .help("a random program cannot be compared with another; use statistical checks")
        })
    }
}
