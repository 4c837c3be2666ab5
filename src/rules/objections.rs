//! What is wrong with a case's rules, given the language of its exercise.

use super::constructs;
use crate::language::Language;
use crate::model::{Construct, SourceRules, Statement};
use crate::syntax::{Pattern, Role};

pub struct Objection {
    pub reason: String,
    /// The key could never pass, or would check nothing at all.
    pub is_fatal: bool,
}

pub fn objections(rules: &SourceRules, language: &dyn Language) -> Vec<Objection> {
    // Most rules need no grammar here, and it takes time to load.
    let (grammar, name) = (|| language.grammar(), language.profile().name);
    let is_absent = |construct: &&Construct| !grammar().has(constructs::role(**construct));
    let mut found = Vec::new();
    let mut object = |reason, is_fatal| found.push(Objection { reason, is_fatal });
    for construct in rules.required.iter().filter(is_absent) {
        object(format!("`required` asks for {construct}, which {name} does not have"), true);
    }
    for construct in rules.forbidden.iter().filter(is_absent) {
        let is_fatal = rules.forbidden.iter().all(|it| is_absent(&it));
        object(format!("`forbidden` names {construct}, which {name} does not have"), is_fatal);
    }
    for construct in rules.required.iter().filter(|it| rules.forbidden.contains(it)) {
        object(format!("{construct} is both required and forbidden"), true);
    }
    for call in rules.required_calls.iter().filter(|it| rules.forbidden_calls.contains(it)) {
        object(format!("a call of {call} is both required and forbidden"), true);
    }
    let names = rules.forbidden_calls.iter().chain(&rules.required_calls).chain(&rules.function);
    for name in names.filter(|it| !is_name(it)) {
        object(format!("{name:?} is not the name of a function"), false);
    }
    for operator in rules.allowed_operators.iter().flatten() {
        if !grammar().has_token(operator.strip_suffix(':').unwrap_or(operator)) {
            object(format!("`{operator}` is no operator of {name}"), false);
        }
    }
    for forbidden in &rules.forbidden_patterns {
        if Pattern::new(grammar(), &forbidden.pattern).is_none() {
            let pattern = &forbidden.pattern;
            object(
                format!("the pattern `{pattern}` is not one expression or statement of {name}"),
                true,
            );
        }
    }
    if rules.top_level.iter().flatten().any(|it| *it == Statement::MainGuard)
        && !grammar().has(Role::MainGuard)
    {
        object(format!("`top_level` allows a main guard, which {name} does not have"), false);
    }
    found
}

fn is_name(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "_$#~.:!".contains(c);
    text.contains("operator")
        || (text.contains(char::is_alphabetic) && text.trim_end_matches("()").chars().all(is_plain))
}
