//! Keeps out the files by which a submission could change how the course's tests run.

use crate::base::paths;
use crate::framework::{self, top_module};
use crate::model::{Exercise, File, TestSet};

/// The main file, and any that the exercise asks for by name, always stay.
pub fn without_lookalikes(files: &[File], exercise: &Exercise) -> Vec<File> {
    let is_out = |file: &File, set: &TestSet| {
        !set.required.contains(&file.path)
            && (is_lookalike(&file.path, set) || framework::of(set).keeps_out(file, files, set))
    };
    let mut kept = Vec::new();
    for (index, file) in files.iter().enumerate() {
        if index > 0 && exercise.test_sets().any(|set| is_out(file, set)) {
            tracing::info!("leaving out {}, which could change how the tests run", file.path);
        } else {
            kept.push(file.clone());
        }
    }
    kept
}

/// Whether a file has the name of one of the tests' files, or of their folder.
fn is_lookalike(path: &str, set: &TestSet) -> bool {
    let name = paths::name(path);
    let holds_work = |folder: &str| set.required.iter().any(|own| top_module(own) == folder);
    let is_like = |test: &File| {
        let folder = test.path.split_once('/').map(|(folder, _)| folder);
        (name != "__init__.py" && name.eq_ignore_ascii_case(paths::name(&test.path)))
            || folder.is_some_and(|folder| folder == top_module(path) && !holds_work(folder))
    };
    path.starts_with(".fairmark/") || set.files.iter().any(is_like)
}
