//! The commands that give a fresh machine what the exercises need.

use std::collections::BTreeSet;

use crate::model::{Action, Case, Exercise, Inspection, Runnable, TestSet};
use crate::{framework, language};

/// Lines of Gradescope's setup.sh, which defines `need`.
pub fn commands(exercises: &[Exercise]) -> Vec<String> {
    let mut needs = BTreeSet::new();
    for exercise in exercises {
        needs.extend(language::of_exercise(exercise).map(|own| own.profile().ubuntu));
        let mut files = vec![exercise.file.as_str()];
        let checkers = exercise.cases.iter().flat_map(Case::checker);
        files.extend(checkers.flat_map(Runnable::words).map(String::as_str));
        needs
            .extend(files.into_iter().filter_map(language::of).map(|found| found.profile().ubuntu));
        for set in exercise.test_sets() {
            let names = set.files.iter().map(|file| &file.path);
            needs.extend(names.filter_map(|name| language::of(name)).map(|it| it.profile().ubuntu));
            needs.extend(
                (set.command.iter().any(|word| word.contains("make"))).then_some("make make"),
            );
        }
        if exercise.build.is_some() || exercise.extra_files.iter().any(|name| name == "Makefile") {
            needs.insert("make make");
        }
    }
    let installers = installers(exercises);
    if installers.iter().any(|command| command.contains("pip")) {
        needs.insert("pip3 python3-pip");
    }
    needs.into_iter().map(|need| format!("need {need}")).chain(installers).collect()
}

/// The commands that install the suite's linters, and the frameworks and libraries of its tests.
pub fn installers(exercises: &[Exercise]) -> Vec<String> {
    let cases = exercises.iter().flat_map(|exercise| &exercise.cases);
    let commands = cases.filter_map(|case| match &case.action {
        Action::Inspect(Inspection::Style(linter)) => linter.install.clone(),
        _ => None,
    });
    let tests = exercises.iter().flat_map(Exercise::test_sets).filter_map(installer);
    commands.chain(tests).collect::<BTreeSet<_>>().into_iter().collect()
}

fn installer(set: &TestSet) -> Option<String> {
    set.install.clone().or_else(|| framework::of(set).installer(set))
}
