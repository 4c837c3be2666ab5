//! The `interactor` key, which turns a plain run into a conversation.

use crate::base::fault::{Fault, Result};
use crate::model::{Action, Case, Expect};
use crate::suite::tables::{CaseTable, ExerciseTable};

/// Keys that say how a case is driven. The exercise's interactor leaves such a case alone.
const OWN_DRIVER: [&str; 4] = ["growth", "dialogue", "transcript", "statistics"];
/// Keys that are about judging the output, which is the interactor's job.
const OTHER_JUDGE: [&str; 4] = ["checker", "writes", "terminal", "given"];

/// `case` was made from `table` as if there were no interactor.
pub fn apply(case: Case, table: &CaseTable, exercise: &ExerciseTable) -> Result<Case> {
    let keys = table.keys();
    let is_plain =
        matches!(case.action, Action::Run) && !keys.iter().any(|key| OWN_DRIVER.contains(key));
    let shared = exercise.interactor.as_ref().filter(|_| is_plain);
    let Some(interactor) = table.interactor.as_ref().or(shared) else { return Ok(case) };
    if !is_plain {
        return Err(Fault::new("an `interactor` drives the whole program by itself")
            .help("give the case only `stdin` or `stdin_file`, which the interactor gets"));
    }
    let has_expected = matches!(case.expect, Expect::Inline { .. }).then_some("expected_file");
    if let Some(key) = keys.into_iter().find(|key| OTHER_JUDGE.contains(key)).or(has_expected) {
        return Err(Fault::new(format!("`{key}` cannot go with an `interactor`"))
            .help("the interactor alone talks to the program and judges it; remove the key"));
    }
    Ok(Case { action: Action::Interact(interactor.clone()), expect: Expect::NoFindings, ..case })
}
