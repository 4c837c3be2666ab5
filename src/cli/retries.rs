//! `--retries`: runs again the cases that did not go as expected, to find those that vary.

use crate::model::{CaseResult, ExerciseResult, Judgement, Standing, Verdict};

/// `should_fail` says whether a case is a known failure. `grade` runs the cases that it is given no
/// judgement for. A case that both passes and fails ends as a pass that is flaky.
pub fn run(
    mut result: ExerciseResult,
    retries: u32,
    should_fail: impl Fn(&str) -> bool,
    grade: impl Fn(&[Option<Judgement>]) -> ExerciseResult,
) -> ExerciseResult {
    let passes = |case: &CaseResult| case.judgement.verdict == Verdict::Pass;
    let is_surprise = |case: &CaseResult| {
        case.judgement.verdict.is_graded()
            && case.standing == Standing::Usual
            && passes(case) == should_fail(&case.name)
    };
    for runs in 2..=retries + 1 {
        let may_vary = |case: &CaseResult| passes(case) || case.judgement.has_run();
        if !result.cases.iter().any(|case| is_surprise(case) && may_vary(case)) {
            break;
        }
        let settled = |case: &CaseResult| (!is_surprise(case)).then(|| case.judgement.clone());
        let mut again = grade(&result.cases.iter().map(settled).collect::<Vec<_>>());
        for (before, now) in result.cases.into_iter().zip(&mut again.cases) {
            let failure = [&before, &*now].into_iter().find(|case| case.judgement.has_run());
            let message = failure.map(|case| case.judgement.message.clone());
            let message = message.filter(|_| passes(&before) || passes(now));
            // A case that needs a flaky one has only now had its first run.
            if may_vary(&before) && !passes(now) || before.standing != Standing::Usual {
                *now = before;
            }
            if let Some(message) = message {
                tracing::info!(case = now.name, runs, "the case is flaky");
                now.standing = Standing::Flaky { runs, message };
            }
        }
        again.settle_groups();
        result = again;
    }
    result
}
