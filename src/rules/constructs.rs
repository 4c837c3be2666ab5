//! `forbidden` and `required`: loops, recursion, global variables and their like.

use std::collections::{HashMap, HashSet};

use super::helpers;
use super::reference::Reference;
use super::scope::Scope;
use crate::model::{Construct, Deed, SourceRules};
use crate::syntax::{Node, Role};

/// Methods that change the collection that they are called on.
const CHANGERS: [&str; 19] = [
    "add",
    "addAll",
    "append",
    "clear",
    "delete",
    "discard",
    "extend",
    "insert",
    "pop",
    "push",
    "put",
    "remove",
    "set",
    "setdefault",
    "shift",
    "sort",
    "splice",
    "unshift",
    "update",
];
/// What holds a node is not sought further out than this.
const NEARBY: usize = 200;

pub fn check(scope: &mut Scope, rules: &SourceRules) {
    for &construct in &rules.forbidden {
        for (node, word) in uses(scope, construct) {
            scope.report(node, Deed::Construct { construct, word: word.to_owned() });
        }
    }
    for &construct in &rules.required {
        if !uses(scope, construct).into_iter().any(|(node, _)| scope.earns_credit(node)) {
            scope.report_unplaced(Deed::NoConstruct(construct));
        }
    }
}

/// A language has the construct if one of its queries gives this role.
pub fn role(construct: Construct) -> Role {
    match construct {
        Construct::Recursion => Role::Call,
        Construct::Loop => Role::Loop,
        Construct::Global => Role::Global,
        Construct::Assignment => Role::Assignment,
        Construct::Conditional => Role::Conditional,
        Construct::Comprehension => Role::Comprehension,
        Construct::Lambda => Role::Lambda,
        Construct::Goto => Role::Goto,
        Construct::Break => Role::Break,
        Construct::Array => Role::Array,
        Construct::Inheritance => Role::Inheritance,
    }
}

/// Each use, with the keyword or the name that a sentence can point to.
fn uses<'a>(scope: &Scope<'_, 'a>, construct: Construct) -> Vec<(Node<'a>, &'a str)> {
    let nodes = scope.code().filter(|node| node.is(role(construct)));
    let keyword = |node: Node<'a>| {
        let is_word =
            |child: &Node| child.is_keyword() && !["async", "await"].contains(&child.text());
        (node, [node].into_iter().chain(node.children()).find(is_word).map_or("", Node::text))
    };
    match construct {
        Construct::Recursion => recursive_calls(scope),
        Construct::Global => globals(scope),
        Construct::Loop => nodes.chain(backward_jumps(scope)).map(keyword).collect(),
        Construct::Break => nodes.filter(|node| !ends_a_case(*node)).map(keyword).collect(),
        Construct::Array => {
            nodes.filter(|it| !is_mains_arguments(scope, *it)).map(keyword).collect()
        }
        _ => nodes.map(keyword).collect(),
    }
}

/// A `goto` that leads back to an earlier label makes a loop.
fn backward_jumps<'a>(scope: &Scope<'_, 'a>) -> Vec<Node<'a>> {
    let (mut labels, mut jumps) = (HashSet::new(), Vec::new());
    for node in scope.code() {
        let Some(label) = node.field("label") else { continue };
        let key = (scope.program.scope_of(node), label.text());
        if !node.is(Role::Goto) {
            labels.insert(key);
        } else if labels.contains(&key) {
            jumps.push(node);
        }
    }
    jumps
}

/// The `break` that a `switch` needs leaves no loop.
fn ends_a_case(jump: Node) -> bool {
    let mut around = jump.ancestors().take(NEARBY);
    let left = around.find(|node| node.is_any(&[Role::Loop, Role::Switch]));
    left.is_some_and(|node| node.is(Role::Switch)) && jump.parts().next().is_none()
}

/// No program can do without `String[] args` or `argv[1]`.
fn is_mains_arguments<'a>(scope: &Scope<'_, 'a>, array: Node<'a>) -> bool {
    let Some(function) = scope.program.function_around(array) else { return false };
    let indexed = array.descendants().take(4).find(|node| node.is(Role::Identifier));
    function.name().is_some_and(|name| name.text() == "main")
        && function.parameters().any(|parameter| {
            let name = parameter.all(Role::Identifier).last();
            parameter.contains(array) || name.map(Node::text) == indexed.map(Node::text)
        })
}

/// A variable that is declared as global, and one outside every function that a function changes.
fn globals<'a>(scope: &Scope<'_, 'a>) -> Vec<(Node<'a>, &'a str)> {
    let program = scope.program;
    let mut found = Vec::new();
    for node in scope.code().filter(|node| node.is(Role::Global)) {
        // In Java, the role is on the modifiers of the declaration.
        let declaration = node.parent().filter(|_| node.is(Role::Unordered)).unwrap_or(node);
        let named = match declaration.child(Role::Variable) {
            Some(_) => declaration.parts().find(|part| part.is_variable()),
            None => declaration.name().or(declaration.child(Role::Identifier)),
        };
        found.extend(named.and_then(Node::name).map(|name| (node, name.text())));
    }
    for reference in scope.references.iter().filter(|it| it.is_bare() && !it.is_call) {
        let Some(declaration) = helpers::shared_variables(program, reference).pop() else {
            continue;
        };
        let is_marked = |role| declaration.is(role) || declaration.child(role).is_some();
        let is_used_as_one = is_marked(Role::Changeable) || is_changed(reference);
        if program.function_around(reference.word).is_some()
            && is_marked(Role::Outermost)
            && is_used_as_one
            && !scope.is_given(declaration)
        {
            found.push((reference.word, reference.name()));
        }
    }
    found
}

/// As in `seen.add(n)` or `table[n] = 1`.
fn is_changed(reference: &Reference) -> bool {
    let starts_alike = |node: &Node| node.range().start == reference.word.range().start;
    reference.word.ancestors().take(6).take_while(starts_alike).any(|node| {
        let is_changer = node.name().is_some_and(|name| CHANGERS.contains(&name.text()));
        node.is(Role::Assignment) || (node.is(Role::Call) && is_changer)
    })
}

/// A call in each circle of calls that can be reached, with the name that it calls.
fn recursive_calls<'a>(scope: &Scope<'_, 'a>) -> Vec<(Node<'a>, &'a str)> {
    let (mut found, mut is_open) = (Vec::new(), HashMap::new());
    let calls_in = |function| scope.calls.get(&function).map_or(&[][..], Vec::as_slice).iter();
    for first in scope.first_functions() {
        let mut way = Vec::new();
        is_open.entry(first).or_insert_with(|| {
            way.push((first, calls_in(first)));
            true
        });
        while let Some((caller, calls)) = way.last_mut() {
            let Some(&(called, word)) = calls.next() else {
                is_open.insert(*caller, false);
                way.pop();
                continue;
            };
            match is_open.get(&called) {
                Some(true) => found.push((word, word.text())),
                Some(false) => {}
                None => {
                    is_open.insert(called, true);
                    way.push((called, calls_in(called)));
                }
            }
        }
    }
    found
}
