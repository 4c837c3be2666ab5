//! Refuses a download in which nobody has the work, before any zero is written.

use std::collections::BTreeMap;

use super::lms::Student;
use crate::base::fault::Fault;
use crate::base::text::{list, visible};
use crate::model::Exercise;
use crate::submission::names;

/// `suite` holds every exercise, so that the fault can say whose download this seems to be.
pub fn fault(students: &[Student], wanted: &[&Exercise], suite: &[Exercise]) -> Fault {
    let mut handed_in = BTreeMap::<_, usize>::new();
    for tree in students.iter().flat_map(|it| it.attempts.last()).map(|attempt| attempt.tree()) {
        for entry in tree.entries() {
            *handed_in.entry(entry.name().to_owned()).or_default() += 1;
        }
    }
    let commonest = handed_in.iter().max_by_key(|(_, count)| **count).map(|(name, _)| name);
    let has_file =
        |other: &&Exercise| commonest.is_some_and(|it| names::likeness(it, &other.file).is_some());
    let help = match (commonest.map(visible), suite.iter().find(has_file)) {
        (Some(name), Some(Exercise { id, assignment, .. })) => {
            format!(
                "it has {name}, so it looks like the download for `{}`",
                assignment.as_ref().unwrap_or(id)
            )
        }
        (Some(name), None) => {
            format!("its commonest file is {name}; check that it is this assignment's download")
        }
        (None, _) => "check that it is this assignment's download".to_owned(),
    };
    let files = list(wanted.iter().map(|exercise| exercise.file.clone()));
    Fault::new(format!("nobody in the download has handed in {files}, so no mark was written"))
        .help(help)
}
