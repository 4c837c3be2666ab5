//! Cases that pass and still need a look: those listed as known failures, and flaky ones.

use super::page::{BAD, PLAIN, Page, WARNING};
use crate::base::text::some_of;
use crate::model::{ExerciseResult, Standing};

/// `most` cases of each kind get lines of their own.
pub fn show(page: &mut Page, exercise: &ExerciseResult, most: usize) {
    let with = |is_it: fn(&Standing) -> bool| -> Vec<_> {
        exercise.cases.iter().filter(|case| is_it(&case.standing)).collect()
    };
    let kinds = [
        ("NOW PASSES ", BAD, with(|it| matches!(it, Standing::Fixed(_)))),
        ("FLAKY ", WARNING, with(|it| matches!(it, Standing::Flaky { .. }))),
    ];
    for (label, style, cases) in kinds {
        let (shown, others) = cases.split_at(cases.len().min(most));
        for case in shown {
            page.gap();
            page.prose(label, style.bold(), &case.name);
            page.prose("  ", PLAIN, &case.standing.sentence().unwrap_or_default());
        }
        if !others.is_empty() {
            let names = some_of(others.iter().map(|case| case.name.clone()), 140);
            page.prose("  ", PLAIN, &format!("The same goes for {names}."));
        }
    }
}
