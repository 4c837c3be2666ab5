//! Tells of failures while the other cases are still running.
//!
//! They stand above the progress bar, and the report takes their place. A pipe or a log has no bar,
//! and so it gets each failure once, in the report.

use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;

use crate::model::Judgement;
use crate::report::human;

const MOST_SHOWN: usize = 5;

/// Hears of a case's judgement, with the case's name.
pub type FailureListener<'a> = &'a (dyn Fn(&str, &Judgement) + Sync);

/// Runs `grade`, and shows the first failure of each cause that it tells of.
pub fn follow<T>(bar: &ProgressBar, columns: usize, grade: impl FnOnce(FailureListener) -> T) -> T {
    let causes = Mutex::new(Vec::<String>::new());
    grade(&|name, judgement| {
        let mut causes = causes.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = !causes.iter().any(|cause| cause == judgement.cause());
        if judgement.verdict.is_failure() && is_new && causes.len() < MOST_SHOWN {
            causes.push(judgement.cause().into());
            let lines = human::in_brief(name, judgement, columns);
            bar.set_message(bar.message() + &anstream::adapter::strip_str(&lines).to_string());
        }
    })
}
