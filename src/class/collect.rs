//! Pairs the exercises with what one student handed in.

use super::policy::{Adjustment, Decision};
use crate::base::paths;
use crate::model::Exercise;
use crate::submission::{Submission, Tree, Work, names};

const MOST_NOTED: usize = 3;

/// One submission for each exercise. `suite_files` are the names that any exercise asks for.
pub fn submissions(
    tree: &Tree,
    exercises: &[&Exercise],
    suite_files: &[String],
    adjustments: &[Adjustment],
) -> Vec<Submission> {
    let find = |exercise: &&Exercise| {
        chosen(tree, exercise, adjustments).unwrap_or_else(|| tree.find_handed_in(exercise))
    };
    let mut found: Vec<_> = exercises.iter().map(find).collect();
    let lacking: Vec<_> =
        (0..found.len()).filter(|at| matches!(found[*at].work, Work::Missing(_))).collect();
    if let [at] = lacking[..]
        && adjustments
            .iter()
            .all(|adjustment| !matches!(adjustment.action, Decision::Choose { .. }))
        && let Some(spare) = only_spare_file(tree, exercises[at], suite_files)
    {
        found[at] = spare;
    }
    // Where work is missing, its own sentence already names what could not be used.
    if let Some(first) = found.iter_mut().find(|found| matches!(found.work, Work::Files(_))) {
        let unused = tree.entries().iter().filter_map(|e| Some(e.problem()?.sentence(&e.path)));
        first.repairs.extend(unused.take(MOST_NOTED).map(|why| format!("Left out: {why}")));
    }
    found
}

fn chosen(tree: &Tree, exercise: &Exercise, adjustments: &[Adjustment]) -> Option<Submission> {
    let path = adjustments.iter().find_map(|adjustment| match &adjustment.action {
        Decision::Choose { exercise: id, path } if *id == exercise.id => Some(path),
        _ => None,
    })?;
    Some(tree.find_at(path, exercise).unwrap_or_else(|| {
        Work::Ambiguous(format!("Staff chose {path}, which is not among the files.")).into()
    }))
}

/// One exercise lacks its file, and one file of that language is nobody's: they belong together.
fn only_spare_file(tree: &Tree, exercise: &Exercise, suite_files: &[String]) -> Option<Submission> {
    let extension = names::split(&exercise.file).1;
    let given = exercise.support.iter().map(|file| &file.path).chain(&exercise.extra_files);
    let known: Vec<_> = suite_files.iter().chain(given).collect();
    let is = |name: &str, file: &str| names::likeness(name, file).is_some();
    let fits = paths::matcher(&exercise.extra_files);
    let is_spare = |name: &str| {
        names::split(name).1 == extension && !fits(name) && !known.iter().any(|file| is(name, file))
    };
    // A file with the right name that cannot be used is still the one that was meant.
    if extension.is_empty() || tree.entries().iter().any(|entry| is(entry.name(), &exercise.file)) {
        return None;
    }
    match tree.entries().iter().filter(|entry| is_spare(entry.name())).collect::<Vec<_>>()[..] {
        [entry] => tree.find_at(&entry.path, exercise),
        _ => None,
    }
}
