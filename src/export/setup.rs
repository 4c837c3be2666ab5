//! The commands and libraries that give a fresh machine what the exercises need.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::disk;
use crate::base::fault::Result;
use crate::framework;
use crate::language::{self, Language};
use crate::model::{Action, Exercise, File, Inspection, Runnable, TestSet};
use crate::run::ToolVersion;

/// The toolchains of which setup.sh can install a chosen version: the program, the function that
/// installs it, its name among the recorded versions, and the version for a suite that has none.
const BY_VERSION: [(&str, &str, &str, u32); 2] =
    [("javac", "need_jdk", "JDK", 21), ("node", "need_node", "Node", 22)];

/// Those of the submissions, the checkers and the tests.
pub fn languages(exercises: &[Exercise]) -> Vec<&'static dyn Language> {
    let mut used = Vec::new();
    for exercise in exercises {
        let checkers = exercise
            .cases
            .iter()
            .flat_map(|case| case.checker().or(case.interactor()))
            .flat_map(Runnable::words);
        let tests = exercise.framework_sets().flat_map(|set| &set.files).map(|file| &file.path);
        used.extend(language::of_exercise(exercise));
        used.extend(checkers.chain(tests).filter_map(|name| language::of(name)));
    }
    language::ALL.into_iter().filter(|language| used.contains(language)).collect()
}

/// Lines of Gradescope's setup.sh, which defines the functions that they call.
pub fn commands(exercises: &[Exercise], recorded_with: &[ToolVersion]) -> Vec<String> {
    let mut lines: Vec<_> = languages(exercises)
        .into_iter()
        .map(|language| toolchain(language, recorded_with))
        .collect();
    if exercises.iter().any(may_use_make) {
        lines.push("need make make".into());
    }
    // The bundle brings its own libraries, because the image's packages of them are too old.
    let installers = installers_of(exercises, |set| framework::of(set).libraries(set).is_empty());
    if installers.iter().any(|command| command.contains("pip")) {
        lines.push("need pip3 python3-pip".into());
    }
    lines.extend(installers);
    lines
}

fn toolchain(language: &dyn Language, recorded_with: &[ToolVersion]) -> String {
    let profile = language.profile();
    match BY_VERSION.iter().find(|(program, ..)| profile.tools.contains(program)) {
        Some(&(_, function, name, usual)) => {
            let recorded = recorded_with.iter().filter_map(|version| version.first_number_of(name));
            format!("{function} {}", recorded.max().unwrap_or(usual))
        }
        None => format!("need {}", profile.ubuntu),
    }
}

fn may_use_make(exercise: &Exercise) -> bool {
    exercise.build.is_some()
        || exercise.extra_files.iter().any(|name| name == "Makefile")
        || exercise.framework_sets().flat_map(|set| &set.command).any(|word| word.contains("make"))
}

/// The commands that install the suite's linters, and the frameworks and libraries of its tests.
pub fn installers(exercises: &[Exercise]) -> Vec<String> {
    installers_of(exercises, |_| true)
}

fn installers_of(exercises: &[Exercise], needs_packages: fn(&TestSet) -> bool) -> Vec<String> {
    let cases = exercises.iter().flat_map(|exercise| &exercise.cases);
    let commands = cases.filter_map(|case| match &case.action {
        Action::Inspect(Inspection::Style(linter)) => linter.install.clone(),
        _ => None,
    });
    let tests = exercises.iter().flat_map(Exercise::framework_sets).filter_map(|set| {
        let usual = || framework::of(set).installer(set).filter(|_| needs_packages(set));
        set.install.clone().or_else(usual)
    });
    let has_plots = exercises.iter().flat_map(|exercise| &exercise.cases).any(|case| case.plots);
    let plots = has_plots.then(|| "python3 -m pip install matplotlib pandas".to_owned());
    commands.chain(tests).chain(plots).collect::<BTreeSet<_>>().into_iter().collect()
}

/// This machine's copies of the frameworks that can be carried as files, in `libraries/`.
pub fn libraries(exercises: &[Exercise]) -> Result<Vec<File>> {
    let sets = exercises.iter().flat_map(Exercise::framework_sets);
    let paths = sets.flat_map(|set| framework::of(set).libraries(set));
    let by_name: BTreeMap<_, _> =
        paths.filter_map(|path| Some((path.file_name()?.to_str()?.to_owned(), path))).collect();
    let read = |(name, path): (_, std::path::PathBuf)| {
        Ok(File::new(format!("libraries/{name}"), disk::read(&path)?))
    };
    by_name.into_iter().map(read).collect()
}
