//! Objects to the parts of source rules that cannot apply to the exercise's language.

use super::{Check, Finding, Level};
use crate::model::Exercise;
use crate::{language, rules};

pub fn inapplicable(exercise: &Exercise) -> Vec<Finding> {
    let names = [&exercise.file].into_iter().chain(&exercise.extra_files);
    let Some(language) = language::of_names(names, &exercise.flags) else { return Vec::new() };
    let mut findings = Vec::new();
    for case in &exercise.cases {
        let Some(rules) = case.source_rules() else { continue };
        for objection in rules::objections(rules, language) {
            let message = format!("In `{}`, {}.", case.name, objection.reason);
            findings.push(Check::CaseFile.finds(Level::Error, message));
        }
    }
    findings
}
