//! Works out whose method or function a name is.
//!
//! A tree has no types, so this goes by what the variable before the dot was declared as or set to.

use super::program::Program;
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
/// Functions with no capital letter that make one of a library's values.
const MAKERS: &str = "list dict set frozenset tuple str int float bytes sorted reversed range open input deque defaultdict";
/// A chain of calls is followed back this far.
const LONGEST_CHAIN: usize = 20;
/// A variable that is set more often is judged by these first places.
pub const MOST_BINDINGS: usize = 50;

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

pub fn class_around<'a>(program: &Program<'a>, node: Node) -> Option<&'a str> {
    program.scopes_around(node).find_map(Node::owner)
}

fn of_variable<'a>(program: &Program<'a>, variable: Node<'a>) -> Receiver<'a> {
    let holder = variable.parent().unwrap_or(variable);
    let value = variable.field("value").or(holder.field("value")).or(holder.field("right"));
    let by_value = value.filter(|_| !holder.is(Role::Loop)).map(|value| of_value(program, value));
    match (type_names(variable).find(|word| !SEE_THROUGH.contains(word)), by_value) {
        (_, Some(own @ Receiver::Own(_))) => own,
        (Some(class), _) if program.is_own_type(class) => Receiver::Own(Some(class)),
        (Some(class), _) if !SELF.contains(&class) => Receiver::Library(Some(class)),
        (_, by_value) => by_value.unwrap_or(Receiver::Unknown),
    }
}

/// The names in the type that is written for a variable. A pattern such as `Some(x)` gives none.
fn type_names(variable: Node<'_>) -> impl Iterator<Item = &str> {
    let holder = variable.parent().filter(|holder| !holder.kind().ends_with("pattern"));
    let written = variable.field("type").or_else(|| holder?.field("type")).into_iter();
    let words = written.flat_map(|kind| kind.all(Role::Identifier));
    words.filter(|word| !word.is(Role::Qualifier)).map(Node::text)
}

fn of_value<'a>(program: &Program<'a>, value: Node<'a>) -> Receiver<'a> {
    if value.is_any(&[Role::Text, Role::Collection, Role::Comprehension]) {
        return Receiver::Library(None);
    }
    let path = value.path();
    let is_made = |class: &str| {
        let is_class = class.starts_with(char::is_uppercase) && !["Some", "Ok"].contains(&class);
        (is_class || MAKERS.split(' ').any(|maker| maker == class))
            && !SEE_THROUGH.contains(&class)
            && !SELF.contains(&class)
            && program.functions(class).is_empty()
            && program.variables(class).is_empty()
    };
    match path.names[..] {
        _ if !value.is(Role::Call) => Receiver::Unknown,
        [class, ..] if path.base.is_none() && program.classes.contains(class) => {
            Receiver::Own(Some(class))
        }
        [class] | [class, "new" | "from"] if path.base.is_none() && is_made(class) => {
            Receiver::Library(Some(class))
        }
        _ if is_chain_of_the_library(program, value) => Receiver::Library(None),
        // What `max(children)` or `children.get(0)` gives may well be of the student's own class.
        _ => Receiver::Unknown,
    }
}

/// Whether a chain such as `text.append(1).reverse()` has nothing of the student's in its types.
fn is_chain_of_the_library<'a>(program: &Program<'a>, call: Node<'a>) -> bool {
    let links =
        std::iter::successors(Some(call), |link| link.path().base.filter(|_| link.is(Role::Call)));
    let Some(start) = links.take(LONGEST_CHAIN).last() else { return false };
    let is_foreign =
        |kind: &str| !program.is_own_type(kind) && !SELF.contains(&kind) && kind != "Object";
    let is_typed = |variable: &Node| {
        type_names(*variable).any(|kind| !SEE_THROUGH.contains(&kind))
            && type_names(*variable).all(is_foreign)
    };
    match start.path().names[..] {
        _ if start.is(Role::Text) => true,
        _ if !start.is(Role::Call) => false,
        [_] => start
            .field("type")
            .is_some_and(|kind| kind.all(Role::Identifier).all(|it| is_foreign(it.text()))),
        [variable, _] => {
            let variables = program.variable_at(start, variable);
            !variables.is_empty() && variables.iter().take(MOST_BINDINGS).all(is_typed)
        }
        _ => false,
    }
}
