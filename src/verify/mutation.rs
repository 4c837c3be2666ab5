//! Measures the cases by the faults that they miss, and finds the inputs that would catch those.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

use super::{Check, Finding, Level, Mutate};
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::base::text::count;
use crate::build::Subject;
use crate::engine::{Engine, Plan};
use crate::explore::{Fate, Find, Mutant, Solution};
use crate::fuzz::{Budget, DEFAULT_INPUTS, DEFAULT_SECONDS, FuzzResult, Fuzzer};
use crate::model::{Location, Runnable};
use crate::submission::named;

/// The seed is fixed, so that a suite's report is the same on every run.
const BUDGET: Budget =
    Budget { seed: 0, inputs: DEFAULT_INPUTS, time: Duration::from_secs(DEFAULT_SECONDS) };

pub fn check(
    engine: &Engine,
    plan: &Plan,
    reference: &Subject,
    mutate: Mutate,
) -> Result<Vec<Finding>> {
    let solution = match mutate {
        Mutate::No => return Ok(Vec::new()),
        _ if plan.exercise.student_tests.is_some() => {
            let id = &plan.exercise.id;
            let message = format!(
                "Tests are not mutated. `fairmark add {id} --faults` mutates what they test."
            );
            return Ok(vec![Check::Mutant.finds(Level::Note, message)]);
        }
        Mutate::Known => known_solution(engine, plan),
        Mutate::Solution(path) => {
            let solution = Solution::new(named::file(path, &plan.exercise)?.work, &plan.exercise);
            solution.map(|solution| (path.display().to_string(), solution))
        }
    };
    let (path, solution) = solution.ok_or_else(|| {
        Fault::new(format!(
            "`{}` has no solution whose source Fairmark can mutate",
            plan.exercise.id
        ))
        .help("name one with --solution FILE, or add it as a right [[sample]]")
    })?;
    let fuzzer = plan.exercise.generator.as_ref().map(|_| Fuzzer::new(engine, plan, reference));
    Mutation { engine, plan, path, solution, fuzzer: fuzzer.transpose()? }.run()
}

fn known_solution(engine: &Engine, Plan { exercise, .. }: &Plan) -> Option<(String, Solution)> {
    let reference = exercise.reference.iter().filter_map(|reference| match reference {
        Runnable::Path(path) => Some(path),
        Runnable::Command { .. } | Runnable::Kattis { .. } => None,
    });
    let right = exercise.samples.iter().filter(|sample| sample.is_right());
    let mut paths = reference.chain(right.map(|sample| &sample.path));
    paths.find_map(|path| {
        Some((path.clone(), Solution::new(engine.stored(exercise, path).ok()?.work, exercise)?))
    })
}

struct Mutation<'a> {
    engine: &'a Engine,
    plan: &'a Plan,
    path: String,
    solution: Solution,
    fuzzer: Option<Fuzzer<'a>>,
}

impl Mutation<'_> {
    fn run(&self) -> Result<Vec<Finding>> {
        let (path, mutants) = (&self.path, self.solution.mutants());
        let is_right = match self.solution.fate(self.engine, self.plan)? {
            Fate::Survived(original) => self.expose(&original, &mut Vec::new())?.find.is_none(),
            _ => false,
        };
        if !is_right {
            let message = format!(
                "{path} is not right as it stands, so it was not mutated. `fairmark check` or `fairmark fuzz` will show why."
            );
            return Ok(vec![Check::Mutant.finds(Level::Error, message)]);
        }
        let bar = ProgressBar::new(mutants.len() as u64).with_finish(ProgressFinish::AndClear);
        let fates = parallel::map(&mutants, self.engine.jobs, |mutant| {
            let fate = mutant.fate(self.engine, self.plan);
            bar.inc(matches!(fate, Ok(Fate::NotBuilt | Fate::Caught)).into());
            fate
        });
        let (mut findings, mut finds, mut caught) = (Vec::new(), Vec::new(), 0);
        for (mutant, fate) in mutants.iter().zip(fates) {
            match fate? {
                Fate::NotBuilt => {}
                Fate::Caught => caught += 1,
                Fate::Survived(subject) => {
                    findings.push(self.survivor(mutant, self.expose(&subject, &mut finds)?));
                    bar.inc(1);
                }
            }
        }
        let has_gaps = findings.iter().any(|finding| finding.level == Level::Error);
        let all = count(caught + findings.len(), "mutant");
        let message = format!("The cases catch {caught} of {all} of {path}.");
        findings.push(Check::Mutant.finds(if has_gaps { Level::Note } else { Level::Ok }, message));
        Ok(findings)
    }

    /// Looks for an input that tells a survivor from the reference. Earlier finds come first, so
    /// that there are few cases to add.
    fn expose(&self, subject: &Subject, finds: &mut Vec<Find>) -> Result<FuzzResult> {
        let Some(fuzzer) = &self.fuzzer else { return Ok(FuzzResult::default()) };
        let candidate = self.engine.candidate(self.plan, subject);
        for Find { case, expected, .. } in finds.iter() {
            if let find @ Some(_) =
                fuzzer.oracle.compare(&candidate, case.clone(), expected.clone())?
            {
                return Ok(FuzzResult { find, ..FuzzResult::default() });
            }
        }
        let search = fuzzer.search(&candidate, BUDGET, drop)?;
        finds.extend(search.find.clone());
        Ok(search)
    }

    fn survivor(&self, mutant: &Mutant, search: FuzzResult) -> Finding {
        let FuzzResult { find, tried, .. } = search;
        let is_random = self.plan.exercise.cases.iter().any(|case| case.statistics().is_some());
        let (level, rest) = match &find {
            Some(find) => (Level::Error, format!("Add the case `{}` to catch it.", find.case.name)),
            None if tried > 0 => {
                (Level::Note, format!("It is right on {}.", count(tried, "generated input")))
            }
            None if is_random => (Level::Note, "The statistical checks see no fault.".into()),
            None => (Level::Error, "Add a case, or a [generator] to tell if it is a fault.".into()),
        };
        let (file, place, [before, after]) = (&self.path, mutant.place(), mutant.change());
        let message = format!("{file}, {place}: this mutant still gets full marks. {rest}");
        Finding {
            details: vec![format!("- {before}"), format!("+ {after}")],
            location: mutant.line().map(|line| Location { file: file.clone(), line }),
            case: find.and_then(|find| find.case.to_toml().ok()),
            ..Check::Mutant.finds(level, message)
        }
    }
}
