//! Learns from the reference which of a call's arrays need no room behind them.

use std::collections::BTreeMap;

use super::tools::{CaseTrial, CheckingTools, take_away_room};
use super::{SLOWDOWN, first_fault};
use crate::base::fault::Result;
use crate::base::parallel;
use crate::engine::Engine;
use crate::model::{Case, End, Exercise, MemoryCheck, Outcome, Value};

/// The numbers of the arguments that may be passed as a pointer.
fn arrays(case: &Case) -> impl Iterator<Item = usize> {
    let is_array = |value: &Value| {
        matches!(value, Value::Str(_) | Value::Bytes(_) | Value::List(_) | Value::Tuple(_))
    };
    let arguments = case.call().and_then(|call| call.arguments.as_deref()).unwrap_or_default();
    (1..).zip(arguments).filter_map(move |(number, value)| is_array(value).then_some(number))
}

impl Engine {
    /// Room that the reference uses in one case is part of what the function is promised, so it
    /// stays in all of that function's cases.
    pub fn note_array_bounds(&self, exercise: &Exercise) -> Result<()> {
        if self.reference_work(exercise).is_none() {
            return Ok(());
        }
        let mut functions: BTreeMap<&str, Vec<&Case>> = BTreeMap::new();
        for case in exercise.cases.iter().filter(|case| arrays(case).next().is_some()) {
            if let Some(call) = case.call() {
                functions.entry(&call.name).or_default().push(case);
            }
        }
        let mut bounds = BTreeMap::new();
        if !functions.is_empty() && exercise.memory_check != Some(MemoryCheck::Off) {
            let reference = self.reference(exercise)?;
            let plan = self.plan_expecting(exercise.clone(), Vec::new())?;
            let tools = CheckingTools::new(self, &plan, &reference, false);
            for (name, cases) in functions.into_iter().filter(|_| tools.flags.is_some()) {
                let numbers = tools.arrays_kept_to(&cases);
                tracing::info!(function = name, ?numbers, "found the arrays that need no room");
                bounds.extend((!numbers.is_empty()).then(|| (name.to_owned(), numbers)));
            }
        }
        self.suite.note_array_bounds(&exercise.id, &bounds)
    }
}

impl CheckingTools<'_> {
    fn arrays_kept_to(&self, cases: &[&Case]) -> Vec<usize> {
        let mut numbers: Vec<_> = cases.iter().flat_map(|case| arrays(case)).collect();
        numbers.sort_unstable();
        numbers.dedup();
        let keeps = parallel::map(cases, self.engine.jobs, |case| self.keeps_to(case, &numbers));
        for (case, _) in cases.iter().zip(keeps).filter(|(_, keeps)| !keeps) {
            numbers.retain(|&number| self.keeps_to(case, &[number]));
        }
        numbers
    }

    /// Not if no tool can tell, since right work must not fail for room that it may need.
    fn keeps_to(&self, case: &Case, numbers: &[usize]) -> bool {
        let (mut case, unknown) = (case.clone(), Outcome::default());
        take_away_room(&mut case, numbers);
        let trial = CaseTrial::new(&case, &unknown, case.limits.time * SLOWDOWN);
        let defects = match self.sanitize(trial, ":symbolize=0") {
            Some(run) if matches!(run.outcome.end, End::Exceeded(_)) => None,
            Some(run) => Some(run.defects),
            None => self.ask_valgrind(trial),
        };
        defects.is_some_and(|defects| first_fault(&defects).is_none())
    }
}
