//! Differential testing: runs a program and the reference on generated inputs until they differ.

mod reduce;
pub mod report;

use std::collections::HashSet;
use std::ops::ControlFlow::{Break, Continue};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::base::text::{count, visible};
use crate::build::Subject;
use crate::engine::{Candidate, Engine, Evaluation, Plan};
use crate::generate::DrawnInput;
use crate::model::grammar::Grammar;
use crate::model::{Case, End, Generator, Job, Limits, Origin, Outcome, Program, protocol};

pub const DEFAULT_INPUTS: u32 = 1000;
pub const DEFAULT_SECONDS: u64 = 60;
/// A generator program is asked for sizes from 1 to this.
const LARGEST_SIZE: usize = 100;
const BATCH: usize = 32;

pub struct Fuzzer<'a> {
    engine: &'a Engine,
    plan: &'a Plan,
    reference: Candidate<'a>,
    generator: &'a Generator,
    source: InputSource<'a>,
}

enum InputSource<'a> {
    Grammar(&'a Grammar),
    Program(Program),
}

#[derive(Clone, Copy)]
pub struct FuzzBudget {
    pub seed: u64,
    pub inputs: u32,
    /// No input is started after this long.
    pub time: Duration,
}

#[derive(Default)]
pub struct FuzzResult {
    /// The different valid inputs that were run, up to the first difference.
    pub tried: usize,
    pub discarded: usize,
    pub find: Option<Find>,
}

/// An input on which the two programs differ.
#[derive(Clone)]
pub struct Find {
    pub case: Case,
    pub expected: Outcome,
    pub evaluation: Evaluation,
}

enum Agreement {
    Same,
    /// The reference does not take this input: it ended in this way.
    Invalid(End),
    Differs(Box<Find>),
}

impl<'a> Fuzzer<'a> {
    pub fn new(engine: &'a Engine, plan: &'a Plan, reference: &'a Subject) -> Result<Self> {
        let id = &plan.exercise.id;
        let generator = plan.exercise.generator.as_ref().ok_or_else(|| {
            Fault::new(format!("`{id}` has no generator, so there are no inputs to try"))
                .help(format!("describe its valid inputs under [generator] in cases/{id}.toml"))
        })?;
        let source = match &generator.origin {
            Origin::Grammar(grammar) => InputSource::Grammar(grammar),
            Origin::Program(program) => InputSource::Program(engine.tool(program, "generator")?),
        };
        let reference = engine.candidate(plan, reference);
        Ok(Self { engine, plan, reference, generator, source })
    }

    /// Finds the first input that fails, whichever thread gets to it, and shrinks it.
    pub fn search(
        &self,
        candidate: &Candidate,
        budget: FuzzBudget,
        progress: impl Fn(usize),
    ) -> Result<FuzzResult> {
        let seeds: Vec<_> = seeds(budget.seed).take(budget.inputs as usize).enumerate().collect();
        let (start, mut seen) = (Instant::now(), HashSet::new());
        let has_time = || start.elapsed() < budget.time;
        let (mut tried, mut refusals) = (0, Vec::new());
        for batch in seeds.chunks(BATCH).take_while(|_| has_time()) {
            let cases = parallel::map(batch, self.engine.jobs, |&(nth, seed)| {
                Ok((seed, self.generate(seed, 1 + nth % LARGEST_SIZE)?))
            });
            let mut cases = cases.into_iter().collect::<Result<Vec<_>>>()?;
            cases.retain(|(_, case)| seen.insert(case.input_stamp()));
            let trials = parallel::map_until(&cases, self.engine.jobs, |(_, case)| {
                match self.trial(candidate, case.clone()) {
                    trial @ Ok(Agreement::Same | Agreement::Invalid(_)) if has_time() => {
                        Continue(trial)
                    }
                    trial => Break(trial),
                }
            });
            for ((seed, _), trial) in cases.iter().zip(trials) {
                match trial? {
                    Agreement::Same => tried += 1,
                    Agreement::Invalid(end) => refusals.push(end),
                    Agreement::Differs(find) => {
                        let find = Some(self.reduce(candidate, *seed, *find)?);
                        return Ok(FuzzResult {
                            tried: tried + 1,
                            discarded: refusals.len(),
                            find,
                        });
                    }
                }
            }
            progress(batch.len());
        }
        if let (0, Some(end)) = (tried, refusals.first()) {
            let all = count(refusals.len(), "generated input");
            return Err(Fault::new(format!("the reference took none of {all}: it {end}"))
                .help("mend the generator; if that exit status is right, add it to `statuses`"));
        }
        Ok(FuzzResult { tried, discarded: refusals.len(), find: None })
    }

    /// A grammar states its own sizes, so `size` is only for a program.
    fn generate(&self, seed: u32, size: usize) -> Result<Case> {
        match &self.source {
            InputSource::Grammar(grammar) => self.case_of(&self.draw(grammar, seed)?),
            InputSource::Program(program) => {
                let args = [seed.to_string(), size.to_string()];
                let job = Job { args: &args, ..Job::new(program, Limits::TOOL) };
                let Outcome { end, stdout, stderr, .. } = self.engine.runner.run(&job)?;
                if end != End::Exit(0) {
                    let said = stderr
                        .trim()
                        .lines()
                        .next_back()
                        .map(|line| format!(": {}", visible(line)));
                    let cause = format!("it {end} on seed {seed}{}", said.unwrap_or_default());
                    return Err(self.broken(Fault::new(cause)));
                }
                self.generator.case(&self.plan.exercise.blank_case, &[stdout])
            }
        }
    }

    fn draw(&self, grammar: &Grammar, seed: u32) -> Result<DrawnInput> {
        grammar.draw(seed.into()).map_err(|fault| self.broken(fault))
    }

    fn case_of(&self, draft: &DrawnInput) -> Result<Case> {
        let case = self.generator.case(&self.plan.exercise.blank_case, &draft.texts);
        case.map_err(|fault| self.broken(fault))
    }

    fn broken(&self, fault: Fault) -> Fault {
        let id = &self.plan.exercise.id;
        Fault {
            cause: format!("the generator in cases/{id}.toml failed: {}", fault.cause),
            ..fault
        }
    }

    fn trial(&self, candidate: &Candidate, case: Case) -> Result<Agreement> {
        let mut expected = self.engine.run(self.reference.subject, &case, None)?;
        if !matches!(expected.end, End::Exit(status) if self.generator.statuses.contains(&status)) {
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

    /// Runs the submission on one input. A case that cannot be graded is a fault, not a difference.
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
}

/// The seed of each input. They fit a C `int`, so that a generator program can read them.
fn seeds(seed: u64) -> impl Iterator<Item = u32> {
    let mut random = Pcg64::seed_from_u64(seed);
    std::iter::repeat_with(move || random.random_range(0..1 << 31))
}
