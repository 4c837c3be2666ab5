//! Splits a JavaScript test file into its statements.

use super::is_script;
use crate::framework::parts::{Part, PartKind, tree_of};
use crate::model::File;
use crate::syntax::{Node, Role};

const TESTS: [&str; 5] = ["test", "it", "xtest", "xit", "fit"];
const GROUPS: [&str; 4] = ["describe", "suite", "xdescribe", "fdescribe"];
const DEEPEST: usize = 32;

pub fn parts(file: &File) -> Vec<Part> {
    let mut parts = Vec::new();
    if let Some(tree) = tree_of(file).filter(|_| is_script(file)) {
        add_statements(file, tree.root(), 0, &mut parts);
    }
    parts
}

/// A loop that makes tests is one part, so that its table goes with them if they are hidden.
fn add_statements(file: &File, block: Node, depth: usize, parts: &mut Vec<Part>) {
    for statement in block.parts().filter(|statement| statement.tokens().next().is_some()) {
        let is_meant =
            |call: &Node| TESTS.iter().chain(&GROUPS).any(|name| is_call_of(*call, name));
        let call = statement.all(Role::Call).find(is_meant);
        let arguments =
            || call.and_then(|call| call.field("arguments")).into_iter().flat_map(Node::parts);
        let title = arguments().next().and_then(Node::plain_text);
        let (kind, name) = match call {
            Some(call) if GROUPS.iter().any(|name| is_call_of(call, name)) => {
                if let Some(body) =
                    arguments().filter_map(|it| it.field("body")).last().filter(|_| depth < DEEPEST)
                {
                    add_statements(file, body, depth + 1, parts);
                }
                (PartKind::Group, title)
            }
            Some(_) => (PartKind::Test, title),
            None if statement.all(Role::Import).next().is_some() => continue,
            None => {
                let declared = statement.parts().find(|it| it.kind() == "variable_declarator");
                let Some(name) = declared.unwrap_or(statement).field("name") else { continue };
                (PartKind::Helper, Some(name.text()))
            }
        };
        parts.push(Part::of_node(
            kind,
            file,
            name.into_iter().map(Into::into).collect(),
            statement,
        ));
    }
}

/// It holds for `test(…)`, and for `test.each(…)(…)`, but not for `test.beforeEach(…)`.
fn is_call_of(call: Node, name: &str) -> bool {
    let mut words = call.tokens().map(Node::text).take(3);
    match [words.next(), words.next(), words.next()].map(Option::unwrap_or_default) {
        ["test", ".", member] if TESTS.contains(&member) || GROUPS.contains(&member) => {
            member == name
        }
        [_, ".", member] if member.starts_with("before") || member.starts_with("after") => false,
        [first, ..] => first == name,
    }
}
