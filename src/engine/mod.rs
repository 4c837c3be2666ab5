//! Joins the stages: builds a submission, runs its cases and has each one judged.

mod checker;
mod grade;
mod judgements;
mod kinds;
mod machine;
mod memory;
mod plan;
mod record;
mod second_look;
mod shortlist;
mod stored_key;
mod subjects;

use std::path::PathBuf;

pub use judgements::Grading;
pub use plan::Plan;
pub use shortlist::Effort;
pub use stored_key::judging;

use crate::base::fault::Result;
use crate::build::{Builder, Cache, Subject};
use crate::judge::{self, Run, cells};
use crate::model::Action;
use crate::model::{Case, Isolation, Judgement, Outcome, Verdict};
use crate::run::Runner;
use crate::suite::Suite;

pub struct Engine {
    pub suite: Suite,
    pub runner: Runner,
    /// How many programs may run at once.
    pub jobs: usize,
    /// What the user lets every submission read.
    pub grants: Vec<PathBuf>,
    /// Every submission speaks the call protocol itself.
    pub calls: bool,
    cache: Cache,
}

impl Engine {
    /// The suite and the build cache are secrets, beside those given.
    pub fn new(
        suite: Suite,
        isolation: Option<Isolation>,
        mut secrets: Vec<PathBuf>,
    ) -> Result<Self> {
        let cache = Cache::open();
        secrets.extend(suite.secrets().into_iter().chain(cache.folder().map(PathBuf::from)));
        let runner = Runner::new(isolation, secrets)?;
        let jobs = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self { suite, runner, jobs, grants: Vec::new(), calls: false, cache })
    }

    pub fn builder(&self) -> Builder<'_> {
        Builder { runner: &self.runner, cache: &self.cache, grants: &self.grants, checking: None }
    }

    /// The case need not be one of the plan's: a generated one is judged in the same way.
    pub fn judge(
        &self,
        plan: &Plan,
        subject: &Subject,
        case: &Case,
        expected: &Outcome,
        actual: &Outcome,
    ) -> Judgement {
        let run = Run { case, expected, actual, sources: &subject.sources };
        if let Action::Steps(_) = case.action {
            let each =
                |step: &Run| self.judge(plan, subject, step.case, step.expected, step.actual);
            return judge::script::with_given(&run, judge::steps::judge(&run, each));
        }
        let mut judgement = judge::judge(&run);
        if let Some(forgiven) = cells::without_failed_cell(&run) {
            match self.judge(plan, subject, case, expected, &forgiven) {
                later if later.verdict == Verdict::Pass => return later,
                later => judgement = cells::with_later_cells(&run, judgement, &later),
            }
        }
        let judgement = match case.checker().and_then(|checker| plan.checkers.get(checker)) {
            Some(checker) if judgement.verdict == Verdict::Pass => {
                self.check(checker, &run).unwrap_or_else(Judgement::from)
            }
            _ => judgement,
        };
        self.unless_machines_fault(plan, &run, judgement)
    }
}
