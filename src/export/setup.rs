//! The commands that give a fresh machine what the exercises need.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::{Action, Case};
use crate::model::{Exercise, Inspection, Runnable};

/// For each kind of file: the program that it needs, and Ubuntu's packages for it.
const TOOLCHAINS: [(&[&str], &str); 6] = [
    (&["c"], "gcc gcc libc6-dev"),
    (&["cpp", "cc", "cxx"], "g++ g++"),
    (&["py"], "python3 python3"),
    (&["rs"], "rustc rustc"),
    (&["java"], "javac default-jdk-headless"),
    (&["js", "mjs"], "node nodejs"),
];

/// Lines of Gradescope's setup.sh, which defines `need`.
pub fn commands(exercises: &[Exercise]) -> Vec<String> {
    let mut needs = BTreeSet::new();
    for exercise in exercises {
        let mut files = vec![exercise.file.as_str()];
        let checkers = exercise.cases.iter().flat_map(Case::checker);
        files.extend(checkers.flat_map(Runnable::words).map(String::as_str));
        for file in files {
            let extension = Path::new(file).extension().and_then(|end| end.to_str());
            let fits = |(ends, _): &&(&[&str], _)| extension.is_some_and(|end| ends.contains(&end));
            needs.extend(TOOLCHAINS.iter().find(fits).map(|(_, need)| *need));
        }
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
