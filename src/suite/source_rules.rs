//! The checks on a case's `source` table, and what it takes from its exercise.

use super::tables::ExerciseTable;
use crate::base::fault::{Fault, Result};
use crate::language::{self, document};
use crate::model::{Action, Exercise, File, Inspection, SourceRules};
use crate::rules;

/// Refuses rules that could never pass, or that would check nothing.
pub fn check(rules: &SourceRules, exercise: &ExerciseTable) -> Result<()> {
    if *rules == (SourceRules { function: rules.function.clone(), ..SourceRules::default() }) {
        return Err(Fault::new("this `source` has no rule")
            .help("add a key such as `forbidden`, `required` or `forbidden_calls`"));
    }
    if rules.function.is_some() && (rules.top_level.is_some() || rules.public_api) {
        return Err(Fault::new(
            "`top_level` and `public_api` are about whole files, and not one `function`",
        )
        .help("give them a case of their own"));
    }
    let main = &exercise.file.main;
    let others = exercise.file.others.iter().chain(&exercise.extra_files);
    let language = language::of_names([main].into_iter().chain(others), &exercise.flags)
        .ok_or_else(|| {
            Fault::new(format!("source rules cannot read {main}"))
                .help("they need a `file` in C, C++, Java, JavaScript, Python or Rust")
        })?;
    match rules::objections(rules, language).into_iter().find(|objection| objection.is_fatal) {
        Some(objection) => Err(Fault::new(objection.reason)),
        None => Ok(()),
    }
}

/// Tells each case's rules which code was given.
pub fn with_starter(mut exercise: Exercise) -> Exercise {
    let Some(starter) = &exercise.starter else { return exercise };
    if exercise.cases.iter().all(|case| case.source_rules().is_none()) {
        return exercise;
    }
    let starter = match document::extract(starter, &exercise) {
        Some(Ok(extracted)) => File::new(&starter.path, extracted.source),
        _ => starter.clone(),
    };
    for case in &mut exercise.cases {
        if let Action::Inspect(Inspection::Source(rules)) = &mut case.action {
            rules.starter = Some(starter.clone());
        }
    }
    exercise
}
