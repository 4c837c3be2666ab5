//! Puts a C or C++ reference through the memory check.
//!
//! A reference with undefined behaviour has snapshots that came about by luck. And if it fails a
//! check that the suite demands, a fault in the support files may be failing every student too.

use super::{Check, Finding, Level};
use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::{Engine, Grading};
use crate::judge::memory;
use crate::model::{Blame, Exercise, MemoryCheck, Runnable, Verdict};

pub fn reference(engine: &Engine, exercise: &Exercise, built: &Subject) -> Result<Vec<Finding>> {
    let level = exercise.memory_check.unwrap_or(MemoryCheck::Note);
    let is_checked =
        (level > MemoryCheck::Off || exercise.race_check) && built.sanitizer_flags().is_some();
    let Some(Runnable::Path(path)) = exercise.reference.as_ref().filter(|_| is_checked) else {
        return Ok(Vec::new());
    };
    let plan = engine.plan(Exercise { memory_check: Some(level), ..exercise.clone() })?;
    let cases = engine.grade(&plan, &engine.stored(exercise, path)?, Grading::default()).cases;
    let mut findings = Vec::new();
    let details = memory::notes(cases.iter().map(|case| &case.judgement));
    if !details.is_empty() {
        let message = "The memory check has doubts about the reference.";
        findings.push(Finding { details, ..Check::Reference.finds(Level::Warning, message) });
    }
    let refused = cases
        .iter()
        .filter(|_| level >= MemoryCheck::Faults || exercise.race_check)
        .find_map(|case| {
            let (name, judgement) = (&case.name, &case.judgement);
            let level = match judgement.verdict {
                Verdict::Crash if judgement.evidence.blame == Blame::Known => Level::Error,
                Verdict::Skipped if case.max > 0.0 => Level::Warning,
                _ => return None,
            };
            let keys = [
                ("`memory_check`", exercise.memory_check >= Some(MemoryCheck::Faults)),
                ("`race_check`", exercise.race_check),
            ];
            let keys: Vec<_> =
                keys.into_iter().filter_map(|(key, is_on)| is_on.then_some(key)).collect();
            let message =
                format!("On `{name}`, the reference does not pass {}.", keys.join(" with "));
            let details = vec![judgement.message.clone()];
            Some(Finding { details, ..Check::Reference.finds(level, message) })
        });
    Ok(findings.into_iter().chain(refused).collect())
}
