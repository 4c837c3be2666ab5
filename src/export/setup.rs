//! The commands that give a fresh machine what the exercises need.

use std::collections::BTreeSet;

use crate::language;
use crate::model::{Action, Case, Exercise, Inspection, Runnable};

/// Lines of Gradescope's setup.sh, which defines `need`.
pub fn commands(exercises: &[Exercise]) -> Vec<String> {
    let mut needs = BTreeSet::new();
    for exercise in exercises {
        let mut files = vec![exercise.file.as_str()];
        let checkers = exercise.cases.iter().flat_map(Case::checker);
        files.extend(checkers.flat_map(Runnable::words).map(String::as_str));
        needs
            .extend(files.into_iter().filter_map(language::of).map(|found| found.profile().ubuntu));
        if exercise.build.is_some() || exercise.extra_files.iter().any(|name| name == "Makefile") {
            needs.insert("make make");
        }
    }
    let linters = linters(exercises);
    if linters.iter().any(|command| command.contains("pip")) {
        needs.insert("pip3 python3-pip");
    }
    needs.into_iter().map(|need| format!("need {need}")).chain(linters).collect()
}

/// The suite's own commands for installing its linters.
pub fn linters(exercises: &[Exercise]) -> Vec<String> {
    let cases = exercises.iter().flat_map(|exercise| &exercise.cases);
    let commands = cases.filter_map(|case| match &case.action {
        Action::Inspect(Inspection::Style(linter)) => linter.install.clone(),
        _ => None,
    });
    commands.collect::<BTreeSet<_>>().into_iter().collect()
}
