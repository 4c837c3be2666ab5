//! Finds which of the student's own functions a name leads to.
//!
//! A tree has no types, so this goes by names, by the receiver, and by the number of arguments.

use super::program::{Function, Program};
use super::receiver::{MOST_BINDINGS, Receiver, class_around, receiver};
use super::reference::Reference;
use crate::syntax::{Node, Role};

/// The student's functions that a reference may mean.
pub fn functions<'a>(program: &Program<'a>, reference: &Reference<'a>) -> Vec<Function<'a>> {
    let imported = reference.import(program).filter(|_| reference.is_bare());
    let name = imported.and_then(|import| import.member).unwrap_or(reference.name());
    let mut found = program.functions(name).to_vec();
    let is_variable = || match reference.is_bare() {
        true => reference
            .variables(program)
            .iter()
            .any(|it| !program.is_shared(*it) || !reference.is_call),
        false => !reference.is_call && !program.variables(name).is_empty(),
    };
    if found.is_empty() || (imported.is_none() && is_variable()) {
        return Vec::new();
    }
    let here = class_around(program, reference.word);
    let preferred = match receiver(program, reference) {
        Receiver::Nothing if imported.is_some() => {
            let full = reference.full_name(program);
            found.retain(|_| {
                full.iter()
                    .any(|part| program.has_module(part) || program.namespaces.contains(&**part))
            });
            None
        }
        Receiver::Nothing => {
            let is_visible = |function: &Function| match program.function_around(function.node) {
                Some(outer) => outer.contains(reference.word),
                None => true,
            };
            found.retain(|it| (it.owner.is_none() || program.facts.bare_members) && is_visible(it));
            here
        }
        Receiver::Own(class) => {
            found.retain(|it| it.owner.is_some() || it.node.is(Role::Property));
            class
        }
        Receiver::Parent => {
            found.retain(|it| it.owner.is_none() || it.owner != here);
            None
        }
        Receiver::OwnModule => None,
        Receiver::Library(_) => {
            found.retain(|it| it.node.is(Role::Property));
            None
        }
        Receiver::Unknown => {
            found.retain(|it| it.owner.is_some() || it.node.is(Role::Property));
            None
        }
    };
    if program.facts.overloads && reference.is_call {
        let count = reference.node.arguments().count();
        prefer(&mut found, |function| function.node.parameters().count() == count);
    }
    // An interface has no bodies of its own, so a call through it reaches every namesake.
    prefer(&mut found, |function| preferred.is_some() && function.owner == preferred);
    found
}

fn prefer(functions: &mut Vec<Function>, is_better: impl Fn(&Function) -> bool) {
    if functions.iter().any(&is_better) {
        functions.retain(is_better);
    }
}

/// The methods that run without being named, once a class is used: constructors and operators.
pub fn implied<'a>(program: &Program<'a>, reference: &Reference<'a>) -> Vec<Function<'a>> {
    let class = reference.name();
    let is_made = reference.is_call || (program.facts.overloads && !program.facts.only_methods);
    let is_implied = |method: &&Function| {
        [class, "constructor"].contains(&method.name)
            || ["__call", "__init", "__new", "operator()"]
                .iter()
                .any(|it| method.name.starts_with(it))
    };
    program.methods(class).iter().filter(|_| is_made).filter(is_implied).copied().collect()
}

/// The declarations, outside every function, of the variable that a reference means.
pub fn shared_variables<'a>(program: &Program<'a>, reference: &Reference<'a>) -> Vec<Node<'a>> {
    let variables = match receiver(program, reference) {
        Receiver::Nothing => reference.variables(program),
        Receiver::Own(_) | Receiver::OwnModule => program.variables(reference.name()),
        _ => &[],
    };
    let shared = variables.iter().take(MOST_BINDINGS).filter(|it| program.is_shared(**it));
    shared.map(|variable| variable.declaration()).collect()
}
