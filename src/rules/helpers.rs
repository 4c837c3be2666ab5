//! Finds which of the student's own functions a name leads to.
//!
//! A tree has no types, so this goes by names, by the number of arguments, and by what the
//! variable before the dot was declared as or set to.

use super::program::{Function, Program};
use super::reference::Reference;
use crate::syntax::{Node, Role};

const SELF: [&str; 4] = ["self", "this", "cls", "Self"];
/// A method that is called through one of these is the method of the type inside it.
const SEE_THROUGH: [&str; 10] = [
    "unique_ptr",
    "shared_ptr",
    "optional",
    "Optional",
    "Option",
    "Box",
    "Rc",
    "RefCell",
    "auto",
    "var",
];
/// A variable that is set more often is judged by these first places.
const MOST_BINDINGS: usize = 50;

/// Whose method or function is named.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver<'a> {
    Nothing,
    /// The object itself, or one of the student's classes.
    Own(Option<&'a str>),
    Parent,
    OwnModule,
    /// With the name of its type, if that is written.
    Library(Option<&'a str>),
    Unknown,
}

pub fn receiver<'a>(program: &Program<'a>, reference: &Reference<'a>) -> Receiver<'a> {
    let name = match (reference.receiver(), reference.base) {
        (Some(name), _) => name,
        (None, None) => return Receiver::Nothing,
        (None, Some(base)) if base.name().unwrap_or(base).text() == "super" => "super",
        (None, Some(base)) if SELF.contains(&base.text()) => base.text(),
        (None, Some(base)) if base.is(Role::Import) || base.text() == "crate" => {
            return Receiver::OwnModule;
        }
        (None, Some(base)) => return of_value(program, base),
    };
    let is_first = reference.base.is_none() && reference.names.len() == 2;
    let variables = match reference.variables(program) {
        variables if is_first && !variables.is_empty() => variables,
        _ => program.variables(name),
    };
    if name == "super" {
        Receiver::Parent
    } else if SELF.contains(&name) {
        Receiver::Own(class_around(program, reference.word))
    } else if program.classes.contains(name) {
        Receiver::Own(Some(name))
    } else if reference.import(program).is_some() {
        let is_own = reference.full_name(program).iter().any(|part| program.has_module(part));
        if is_own { Receiver::OwnModule } else { Receiver::Library(None) }
    } else if program.namespaces.contains(name) {
        Receiver::OwnModule
    } else if variables.is_empty()
        && reference.base.is_none()
        && reference.variables(program).is_empty()
        && !SELF.contains(&reference.names[0])
    {
        Receiver::Library(None)
    } else {
        let known = variables.iter().take(MOST_BINDINGS).map(|it| of_variable(program, *it));
        let known = known.filter(|it| *it != Receiver::Unknown);
        known.min_by_key(|it| matches!(it, Receiver::Library(_))).unwrap_or(Receiver::Unknown)
    }
}

fn class_around<'a>(program: &Program<'a>, node: Node) -> Option<&'a str> {
    program.scopes_around(node).find_map(Node::owner)
}

fn of_variable<'a>(program: &Program<'a>, variable: Node<'a>) -> Receiver<'a> {
    let holder = variable.parent().unwrap_or(variable);
    let value = variable.field("value").or(holder.field("value")).or(holder.field("right"));
    let by_value = value.filter(|_| !holder.is(Role::Loop)).map(|value| of_value(program, value));
    let written = variable.field("type").or(holder.field("type")).into_iter();
    let words =
        written.flat_map(|kind| kind.all(Role::Identifier)).filter(|it| !it.is(Role::Qualifier));
    match (words.map(Node::text).find(|word| !SEE_THROUGH.contains(word)), by_value) {
        (_, Some(own @ Receiver::Own(_))) => own,
        (Some(class), _) if program.classes.contains(class) => Receiver::Own(Some(class)),
        (Some(class), _) if !SELF.contains(&class) => Receiver::Library(Some(class)),
        (_, by_value) => by_value.unwrap_or(Receiver::Unknown),
    }
}

fn of_value<'a>(program: &Program<'a>, value: Node<'a>) -> Receiver<'a> {
    if value.is_any(&[Role::Text, Role::Collection, Role::Comprehension]) {
        return Receiver::Library(None);
    }
    let path = value.path();
    match path.names.first() {
        Some(first) if value.is(Role::Call) && path.base.is_none() => {
            if program.classes.contains(first) {
                Receiver::Own(Some(first))
            } else if program.functions(first).is_empty()
                && program.variables(first).is_empty()
                && !SELF.contains(first)
                && !program.has_module(first)
            {
                Receiver::Library(Some(first))
            } else {
                Receiver::Unknown
            }
        }
        _ => Receiver::Unknown,
    }
}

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
