//! Proposes faulty solutions for `[student_tests]`, from the mutants of a right one.
//!
//! A mutant is a fault only if some test can tell it from the right solution, and the instructor's
//! own tests are the proof of that.

use std::collections::HashSet;

use indicatif::{ProgressBar, ProgressFinish};
use toml_edit::{DocumentMut, value};

use super::write_new;
use crate::base::fault::{Fault, Result};
use crate::base::{parallel, paths};
use crate::engine::{Engine, Until};
use crate::explore::{Mutant, Solution};
use crate::framework::plain_name;
use crate::model::{Action, Exercise, File, TestReport};
use crate::submission::Work;
use crate::suite::unique_name;

#[derive(Default)]
pub struct Proposals {
    pub added: Vec<Change>,
    /// The mutants that the instructor's tests pass. Each is harmless, or shows a gap in them.
    pub uncaught: Vec<Change>,
}

pub struct Change {
    pub name: String,
    pub place: String,
    /// The line as it was, and as it is in the mutant.
    pub lines: [String; 2],
}

/// How the instructor's tests took one mutant.
enum Trial {
    /// It does not build, hangs, or fails before any test has started.
    Unfit,
    Uncaught,
    /// Each test that failed, and where.
    Caught(Vec<String>),
}

/// Writes each new fault to a file, and appends its table to the case file.
pub fn add(engine: &Engine, exercise: &Exercise, is_hidden: bool) -> Result<Proposals> {
    let id = &exercise.id;
    let tests = exercise.student_tests.as_deref().ok_or_else(|| {
        Fault::new(format!("`{id}` has no [student_tests], so it has no use for faults"))
            .help("see docs/writing/student-tests.md")
    })?;
    let right =
        tests.right.first().map(|right| File { path: tests.subject.clone(), ..right.clone() });
    let solution = right.and_then(|right| Solution::new(Work::Files(vec![right]), exercise));
    let solution = solution.ok_or_else(|| {
        Fault::new(format!("`{id}` has no right solution whose source Fairmark can mutate"))
    })?;
    let mutants = solution.mutants();
    let trials = engine.with_own_tests(exercise, tests, |bench, screening| {
        let bar = ProgressBar::new(mutants.len() as u64).with_finish(ProgressFinish::AndClear);
        let trials = parallel::map(&mutants, engine.jobs, |mutant| {
            let reports = bench.run(screening, &mutant.file(), 0, Until::Stall)?;
            bar.inc(1);
            Ok(reports.map_or(Trial::Unfit, |reports| trial(&reports, &tests.subject)))
        });
        trials.into_iter().collect::<Result<Vec<_>>>()
    })?;

    let mut names = exercise.cases.iter().map(|case| case.name.to_lowercase()).collect();
    let (mut proposals, mut seen, mut tables) = (Proposals::default(), HashSet::new(), Vec::new());
    for (mutant, trial) in mutants.iter().zip(trials) {
        let change = |name| Change { name, place: mutant.place(), lines: mutant.change() };
        match trial {
            Trial::Unfit => {}
            Trial::Uncaught => proposals.uncaught.push(change(String::new())),
            // Two mutants of a function that fail at the same checks ask for the same test.
            Trial::Caught(failures) => {
                if seen.insert((mutant.function(), failures)) && !is_known(exercise, mutant) {
                    let stem = plain_name(&mutant.function().unwrap_or_else(|| "top".into()));
                    let name =
                        unique_name(&format!("{}-fault", stem.trim_matches('_')), &mut names);
                    tables.push(table(engine, exercise, mutant, &name, is_hidden)?);
                    proposals.added.push(change(name));
                }
            }
        }
    }
    if !tables.is_empty() {
        engine.suite.append(id, &tables.join("\n"))?;
    }
    Ok(proposals)
}

fn trial(reports: &[(String, TestReport)], subject: &str) -> Trial {
    let mut failures = Vec::new();
    for (id, report) in reports {
        let Some(failure) = &report.failure else { continue };
        if !report.is_catch() || failure.stage.is_before_tests() {
            return Trial::Unfit;
        }
        let frames =
            failure.frames.iter().filter(|it| paths::name(&it.file) != paths::name(subject));
        let lines: Vec<_> = frames.map(|frame| frame.line).collect();
        failures.push(match lines.is_empty() {
            true => format!("{id} {:?} {}", failure.kind, failure.text),
            false => format!("{id} {lines:?}"),
        });
    }
    if failures.is_empty() { Trial::Uncaught } else { Trial::Caught(failures) }
}

fn is_known(exercise: &Exercise, mutant: &Mutant) -> bool {
    let bytes = mutant.file().bytes;
    exercise
        .cases
        .iter()
        .any(|case| matches!(&case.action, Action::Catch(it) if it.file.bytes == bytes))
}

/// Writes the mutant's file, and gives the table that names it.
fn table(
    engine: &Engine,
    exercise: &Exercise,
    mutant: &Mutant,
    name: &str,
    is_hidden: bool,
) -> Result<String> {
    let file = mutant.file();
    let path = format!("faults/{}/{name}{}", exercise.id, paths::split(paths::name(&file.path)).1);
    write_new(&engine.suite.folder()?.join(&path), &file.bytes)?;
    let mut keys = DocumentMut::new();
    (keys["name"], keys["path"]) = (value(name), value(path));
    keys.extend(
        mutant.function().map(|function| ("hint", format!("Test {function} more closely."))),
    );
    keys.extend(is_hidden.then_some(("hidden", true)));
    Ok(format!("[[student_tests.fault]]\n{keys}"))
}
