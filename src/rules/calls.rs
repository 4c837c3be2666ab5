//! `forbidden_calls` and `required_calls`.

use super::helpers;
use super::program::Program;
use super::receiver::{Receiver, receiver};
use super::reference::Reference;
use super::scope::Scope;
use crate::model::{Deed, SourceRules};
use crate::syntax::{Node, Role};

pub fn check(scope: &mut Scope, rules: &SourceRules) {
    let program = scope.program;
    for rule in &rules.forbidden_calls {
        let named = FunctionName::new(rule);
        let is_offence = |it: &&Reference| named.fits(program, it) && is_librarys(program, it);
        let found: Vec<_> = scope.references.iter().filter(is_offence).cloned().collect();
        for Reference { word, is_call, .. } in found {
            scope.report(word, Deed::Call { name: rule.clone(), is_call });
        }
    }
    for rule in &rules.required_calls {
        let named = FunctionName::new(rule);
        let is_use = |it: &Reference| {
            let own = helpers::functions(program, it);
            let caller = program.function_around(it.word);
            let is_own = own.iter().any(|function| {
                named.is_own(function.name, function.owner) && Some(function.node) != caller
            });
            is_own || (named.fits(program, it) && own.is_empty() && is_librarys(program, it))
        };
        if !scope.references.iter().any(|it| is_use(it) && scope.earns_credit(it.word)) {
            scope.report_unplaced(Deed::NoCall(rule.clone()));
        }
    }
}

/// A name as a rule gives it: `print`, `os.system`, `std::sort`, `.sort` or `println!`.
struct FunctionName<'r> {
    parts: Vec<&'r str>,
    is_any_method: bool,
}

impl<'r> FunctionName<'r> {
    fn new(rule: &'r str) -> Self {
        let parts = rule.split(['.', ':', '!', '(', ')']).filter(|part| !part.is_empty());
        Self { parts: parts.collect(), is_any_method: rule.starts_with('.') }
    }

    fn is_own(&self, name: &str, owner: Option<&str>) -> bool {
        self.parts == [name] || self.parts.ends_with(&[owner.unwrap_or_default(), name])
    }

    fn fits<'a>(&self, program: &Program<'a>, reference: &Reference<'a>) -> bool {
        let full = reference.full_name(program);
        // GCC has a second name for most of the C library.
        let last = full.last().map(|last| last.trim_start_matches("__builtin_"));
        if last != self.parts.last().copied() {
            return false;
        }
        let ends_with = |meaning: &[String]| {
            meaning.len() >= self.parts.len()
                && meaning.iter().rev().zip(self.parts.iter().rev()).all(|(a, b)| a == b)
        };
        match self.parts[..] {
            [_] if self.is_any_method => !reference.is_bare(),
            [_] if program.facts.only_methods => reference.is_call || !reference.is_bare(),
            [_] => reference.is_bare() || is_open(program, &full[0]),
            [.., class, _] => {
                reference.meanings(program).iter().any(|meaning| ends_with(meaning))
                    || receiver(program, reference) == Receiver::Library(Some(class))
            }
            [] => false,
        }
    }
}

fn is_open(program: &Program, module: &str) -> bool {
    program.facts.open_modules.iter().any(|open| open == module)
}

/// Whether it calls or passes on something that the student did not write.
fn is_librarys<'a>(program: &Program<'a>, reference: &Reference<'a>) -> bool {
    let is_own = match receiver(program, reference) {
        Receiver::Library(_) | Receiver::Unknown => false,
        Receiver::Nothing if program.classes.contains(reference.name()) => true,
        _ => !helpers::functions(program, reference).is_empty(),
    };
    let variables =
        if reference.import(program).is_some() { &[] } else { reference.variables(program) };
    let is_parameter =
        |it: &Node| it.is(Role::Parameter) || it.parent().is_some_and(|it| it.is(Role::Parameter));
    let is_only_named = || reference.word.is(Role::Mention) || reference.node.is(Role::Field);
    // After `sorted = sorted`, the variable is the library's function. A parameter never is.
    !is_own
        && match (reference.is_call, reference.is_bare()) {
            (true, true) => !variables.iter().any(is_parameter),
            (true, false) => true,
            (false, true) => variables.is_empty() && !is_only_named(),
            (false, false) => program.variables(reference.name()).is_empty() && !is_only_named(),
        }
}
