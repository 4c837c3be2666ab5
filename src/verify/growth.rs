//! Whether a growth case's sizes can tell the allowed class from the next.

use std::time::Duration;

use super::{Check, Finding, Level};
use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::{Engine, Plan};
use crate::judge::growth::{self, Conclusion, Timings};
use crate::model::{Case, Growth, Outcome, Verdict};

/// Runs on a grading machine may differ by this much, however steady they are on the author's.
const NOISE_ELSEWHERE: Duration = Duration::from_millis(1);

pub fn check(engine: &Engine, plan: &Plan, reference: &Subject) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for (case, expected) in plan.running() {
        if let Some(growth) = case.growth()
            && reference.cannot_take(&plan.exercise, case).is_none()
        {
            findings.push(of_case(engine, plan, reference, (case, expected), growth)?);
        }
    }
    Ok(findings)
}

fn of_case(
    engine: &Engine,
    plan: &Plan,
    reference: &Subject,
    (case, expected): (&Case, &Outcome),
    growth: &Growth,
) -> Result<Finding> {
    let (name, class) = (&case.name, growth.at_most);
    if let Some(fault) = growth::too_close(growth) {
        return Ok(Check::Growth.finds(Level::Error, format!("`{name}` gives no marks: {fault}.")));
    }
    let candidate = engine.candidate(plan, reference).without_memory_check();
    let (evaluation, timings) = engine.time_growth(&candidate, case, growth, expected)?;
    let (judgement, details) = (evaluation.judgement, growth::table(&timings, false));
    let elsewhere = Timings { least_noise: NOISE_ELSEWHERE, ..timings };
    let (level, message) = match judgement.verdict {
        Verdict::Pass if elsewhere.conclusion() == Conclusion::Allowed => {
            let message = format!("The sizes of `{name}` tell {class} from steeper growth.");
            return Ok(Check::Growth.finds(Level::Ok, message));
        }
        verdict if verdict.is_failure() => {
            (Level::Error, format!("The reference fails `{name}`: {}", judgement.message))
        }
        _ => (
            Level::Error,
            format!(
                "The sizes of `{name}` cannot tell {class} from steeper growth: the reference's \
                 times are lost in the noise. Make the sizes larger."
            ),
        ),
    };
    Ok(Finding { details, ..Check::Growth.finds(level, message) })
}
