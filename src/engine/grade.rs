//! Grades one submission on every case of a plan.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::memory::MemoryChecker;
use super::shortlist::{Shortlist, Shortlisted};
use super::{Effort, Engine, Plan};
use crate::base::parallel;
use crate::build::Subject;
use crate::judge::{Run, cells, explain, memory};
use crate::language::python::notebook;
use crate::model::{
    Blame, Case, CaseResult, End, ExerciseResult, Judgement, Limit, Outcome, Verdict,
};
use crate::submission::{Submission, Work};

type CaseListener<'a> = &'a (dyn Fn(usize, &Judgement) + Sync);

/// How one submission is graded.
#[derive(Clone, Copy, Default)]
pub struct Grading<'a> {
    /// Judgements that still hold, by the index of their case. These cases are not run.
    pub known: &'a [Option<Judgement>],
    /// Hears of each new judgement as soon as it is made, on any thread.
    pub on_case: Option<CaseListener<'a>>,
    /// Hears of a run's judgement at once, before a second look may put it in better words.
    pub on_first_look: Option<CaseListener<'a>>,
    /// Run one case at a time, because the caller has other submissions running.
    pub serial: bool,
    /// The user picked the cases, and is shown all of each.
    pub in_full: bool,
    /// No case starts after this.
    pub deadline: Option<Instant>,
}

/// The judgements so far, by the index of their case.
struct Judgements<'a> {
    cases: &'a [Case],
    index_of: HashMap<&'a str, usize>,
    judgements: Vec<OnceLock<Judgement>>,
    grading: Grading<'a>,
    has_timed_out: AtomicBool,
}

impl Engine {
    /// The submission is built only if some case has to run. If the machine is at fault, the cases
    /// are `grader-error`.
    pub fn grade(&self, plan: &Plan, submission: &Submission, grading: Grading) -> ExerciseResult {
        self.cache.expects_more.fetch_or(grading.serial, Ordering::Relaxed);
        let cases = &plan.exercise.cases;
        let known = |index| {
            grading.known.get(index).cloned().flatten().map_or_else(OnceLock::new, OnceLock::from)
        };
        let index_of = cases.iter().map(|case| case.name.as_str()).zip(0..).collect();
        let mut ledger = Judgements {
            cases,
            index_of,
            has_timed_out: AtomicBool::default(),
            judgements: (0..cases.len()).map(known).collect(),
            grading,
        };
        std::thread::scope(|scope| {
            if ledger.open().next().is_none() {
                return;
            }
            if !grading.serial {
                MemoryChecker::build_early(scope, self, plan, &submission.work);
            }
            match self
                .build(&plan.exercise, &submission.work)
                .unwrap_or_else(|fault| Err(Box::new(fault.into())))
            {
                Ok(subject) => self.run_cases(plan, &subject, &mut ledger),
                Err(refusal) => {
                    let refusal = self.unless_library_is_needed(plan, None, *refusal);
                    ledger.open().for_each(|index| ledger.enter(index, refusal.clone()))
                }
            }
        });
        let findings = memory::notes(ledger.judgements.iter().filter_map(OnceLock::get));
        let judgements = ledger.judgements.into_iter().filter_map(OnceLock::into_inner);
        let cases =
            cases.iter().zip(judgements).map(|(case, judgement)| CaseResult::new(case, judgement));
        let notes = submission.repairs.iter().map(crate::base::text::visible);
        let starter = match (&submission.work, &plan.exercise.starter) {
            (Work::Files(files), Some(starter)) => explain::untouched(files, starter),
            _ => None,
        };
        let magics = match &submission.work {
            Work::Files(files) => {
                files.first().and_then(|main| notebook::note(main, &plan.exercise))
            }
            _ => None,
        };
        ExerciseResult::new(
            &plan.exercise,
            notes.chain(starter).chain(magics).chain(findings).collect(),
            cases.collect(),
        )
    }

    /// Goes in rounds, so that a case runs only after those that it needs.
    fn run_cases(&self, plan: &Plan, subject: &Subject, ledger: &mut Judgements) {
        let (memory, fresh) =
            (MemoryChecker::new(self, plan, subject), Vec::from_iter(ledger.open()));
        for index in ledger.open() {
            if let Some(reason) = subject.cannot_take(&plan.exercise, &ledger.cases[index]) {
                ledger.enter(index, Judgement::new(Verdict::Skipped, reason));
            }
        }
        for round in ledger.rounds() {
            self.run_round(plan, subject, &memory, ledger, &round);
        }
        let judged = ledger.judgements.iter_mut().filter_map(OnceLock::get_mut).enumerate();
        let mut judged =
            Vec::from_iter(judged.filter(|(index, _)| fresh.binary_search(index).is_ok()));
        let jobs = if ledger.grading.serial { 1 } else { self.jobs };
        memory.annotate(&mut judged, jobs, ledger.grading.deadline);
    }

    /// Runs the cases that are ready. A failure that gets a second look is entered after that look.
    fn run_round(
        &self,
        plan: &Plan,
        subject: &Subject,
        memory: &MemoryChecker,
        ledger: &Judgements,
        round: &[usize],
    ) {
        let (jobs, effort) = match ledger.grading {
            Grading { serial: true, .. } => (1, Effort::Least),
            Grading { in_full: true, .. } => (self.jobs, Effort::Most),
            _ => (self.jobs, Effort::Usual),
        };
        let as_shown = |index: usize, judgement| {
            subject.in_own_name(cells::in_cells(judgement, &ledger.cases[index], &subject.sources))
        };
        let enter = |index, judgement| ledger.enter(index, as_shown(index, judgement));
        let (cases, shortlist) = (ledger.cases, Shortlist::new(effort));
        parallel::map(&ledger.runs(round), jobs, |sharing| {
            if ledger.grading.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                let late = ledger.out_of_time();
                return sharing.iter().for_each(|&index| enter(index, late.clone()));
            }
            let actual = self.run(subject, &cases[sharing[0]], Some(&plan.expected[sharing[0]]));
            if let Ok(Outcome { end: End::Exceeded(Limit::Time | Limit::Wall), .. }) = actual {
                ledger.has_timed_out.store(true, Ordering::Relaxed);
            }
            for &index in sharing {
                let (case, expected) = (&cases[index], &plan.expected[index]);
                let settled = match &actual {
                    Ok(actual) => {
                        let judgement = self.judge(plan, subject, case, expected, actual);
                        let run = Run { case, expected, actual, sources: &subject.sources };
                        let judgement = memory.review(&run, judgement);
                        if let Some(listener) = ledger.grading.on_first_look {
                            listener(index, &as_shown(index, judgement.clone()));
                        }
                        shortlist.offer(index, judgement, actual)
                    }
                    Err(fault) => Some((index, fault.clone().into())),
                };
                settled.into_iter().for_each(|(index, judgement)| enter(index, judgement));
            }
        });
        for Shortlisted { index, judgement, actual } in shortlist.into_failures() {
            let (case, expected) = (&cases[index], &plan.expected[index]);
            let run = Run { case, expected, actual: &actual, sources: &subject.sources };
            enter(index, self.second_look(plan, subject, &run, judgement, effort));
        }
    }
}

impl Judgements<'_> {
    fn open(&self) -> impl Iterator<Item = usize> {
        (0..self.cases.len()).filter(|&index| self.judgements[index].get().is_none())
    }

    fn enter(&self, index: usize, judgement: Judgement) {
        let judgement = self.judgements[index].get_or_init(|| judgement);
        self.grading.on_case.inspect(|listener| listener(index, judgement));
    }

    /// A case that the deadline keeps from starting is charged to the work only if the work has run
    /// out of time on another. Otherwise the deadline is too near for this machine.
    fn out_of_time(&self) -> Judgement {
        let verdict = if self.has_timed_out.load(Ordering::Relaxed) {
            Verdict::Timeout
        } else {
            Verdict::GraderError
        };
        let message = "This was not run: earlier cases used up the time that all of them share.";
        Judgement::new(verdict, message).blaming(Blame::OutOfTime)
    }

    /// The indices of the cases that this one needs. They are all earlier ones.
    fn needed_by(&self, case: &Case) -> impl Iterator<Item = usize> {
        case.needs.iter().filter_map(|name| self.index_of.get(name.as_str()).copied())
    }

    /// The open cases, each in the first round after those of the cases that it needs.
    fn rounds(&self) -> Vec<Vec<usize>> {
        let (mut rounds, mut round_of) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for index in self.open() {
            let needed =
                self.needed_by(&self.cases[index]).filter_map(|other| round_of.get(&other));
            let round = needed.max().map_or(0, |latest| latest + 1);
            round_of.insert(index, round);
            rounds.resize_with(rounds.len().max(round + 1), Vec::new);
            rounds[round].push(index);
        }
        rounds
    }

    /// The cases of a round, grouped by the run that they share. One that needs a case
    /// which did not pass is judged here, with no run.
    fn runs(&self, round: &[usize]) -> Vec<Vec<usize>> {
        let (mut runs, mut shared) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for &index in round {
            let case = &self.cases[index];
            let judged =
                |other: usize| Some((&self.cases[other].name, self.judgements[other].get()?));
            let mut needed = self.needed_by(case).filter_map(judged);
            if let Some((name, unmet)) = needed.find(|(_, other)| other.verdict != Verdict::Pass) {
                self.enter(index, Judgement::needing(name, unmet.verdict));
                continue;
            }
            // Statistical cases with the same input are judged on one run, which is often long.
            let key =
                case.statistics().map(|_| format!("{} {:?}", case.input_stamp(), case.limits));
            match key.map_or(runs.len(), |key| *shared.entry(key).or_insert(runs.len())) {
                run if run < runs.len() => runs[run].push(index),
                _ => runs.push(vec![index]),
            }
        }
        runs
    }
}
