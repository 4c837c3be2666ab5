//! Checks source rules against syntax trees. A rule is written once, and holds in every language.

mod api;
mod calls;
mod constructs;
mod helpers;
mod imports;
mod objections;
mod operators;
mod program;
mod receiver;
mod reference;
mod scope;
mod starter;
mod top_level;
#[cfg(test)]
mod twin;

pub use objections::objections;
use program::Program;
use scope::Scope;

use crate::language::{Language, Reading};
use crate::model::{Deed, File, Offence, SourceReport, SourceRules};
use crate::syntax::Pattern;

/// A submission that has been built.
pub struct Work<'a> {
    pub language: &'static dyn Language,
    pub readings: &'a [Reading],
    /// The student's files as they were written, the main one first.
    pub sources: &'a [File],
    /// These, the course's files, and what the build made.
    pub built: &'a [File],
}

pub fn check(rules: &SourceRules, work: &Work) -> SourceReport {
    let program = Program::new(work.language, work.readings, work.sources, work.built);
    let mut scope = Scope::new(&program, rules);
    let api = if rules.public_api { api::of(&program) } else { Vec::new() };
    if let (Some(function), true) = (&rules.function, scope.lacks_function()) {
        let offences = vec![Offence::unplaced(Deed::NoFunction(function.clone()))];
        return SourceReport { offences, api, unread: scope.first_unread() };
    }
    calls::check(&mut scope, rules);
    imports::check(&mut scope, rules, work.built);
    constructs::check(&mut scope, rules);
    operators::check(&mut scope, rules);
    top_level::check(&mut scope, rules);
    for forbidden in &rules.forbidden_patterns {
        // A suite with a pattern that cannot be parsed is refused when it is read.
        let Some(pattern) = Pattern::new(work.language.grammar(), &forbidden.pattern) else {
            continue;
        };
        let found: Vec<_> = scope.code().filter(|node| pattern.matches(*node)).collect();
        for node in found {
            scope.report(node, Deed::Pattern(forbidden.clone()));
        }
    }
    SourceReport { unread: scope.first_unread(), offences: scope.into_offences(), api }
}
