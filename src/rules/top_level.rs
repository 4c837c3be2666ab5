//! `top_level`: what may stand outside functions.

use super::program::Program;
use super::scope::Scope;
use crate::model::{Deed, SourceRules, Statement};
use crate::syntax::{Node, Role};

pub fn check(scope: &mut Scope, rules: &SourceRules) {
    let (program, Some(allowed)) = (scope.program, &rules.top_level) else { return };
    for reading in program.readings {
        let is_group = |node: Node| node.parent().is_none() || node.is(Role::Group);
        let nodes = reading.tree.root().walk(|node| !is_group(node));
        for node in nodes.filter(|node| !is_group(*node) && !is_neutral(*node)) {
            let kind = kind(program, node);
            if !kind.is_some_and(|kind| allowed.contains(&kind)) {
                scope.report(node, Deed::TopLevel(kind));
            }
        }
    }
}

/// Imports have rules of their own.
fn is_neutral(node: Node) -> bool {
    let is_import = node.is(Role::Constant) && node.all(Role::Import).next().is_some();
    !node.is_part() || is_import || node.is_any(&[Role::Import, Role::Neutral, Role::Name])
}

/// `None` for code that is of no kind that can be allowed.
fn kind(program: &Program, node: Node) -> Option<Statement> {
    let has = |role| node.is(role) || node.child(role).is_some();
    let is_prototype = node.child(Role::Variable).is_some_and(|it| !it.is_variable());
    if node.is(Role::Docstring) {
        Some(Statement::Docstring)
    } else if node.is(Role::MainGuard) {
        Some(Statement::MainGuard)
    } else if node.is(Role::Constant) && node.child(Role::Assignment).is_some() {
        (!runs_code(program, node)).then_some(Statement::Constant)
    } else if node.is_any(&[Role::Loop, Role::Conditional]) {
        None
    } else if has(Role::Function) || is_prototype {
        Some(Statement::Function)
    } else if has(Role::Class) || node.is(Role::Extension) {
        Some(Statement::Class)
    } else {
        (node.is(Role::Constant) && !runs_code(program, node)).then_some(Statement::Constant)
    }
}

/// Whether it calls, or passes to a call, one of the program's functions or one that prints or reads.
fn runs_code(program: &Program, node: Node) -> bool {
    let called = node.all(Role::Call).flat_map(|call| [call].into_iter().chain(call.arguments()));
    called.map(Node::path).any(|path| match path.names[..] {
        [name]
            if path.base.is_none()
                && program.functions(name).iter().any(|it| it.owner.is_none()) =>
        {
            true
        }
        [first, ..] => {
            path.base.is_none() && program.facts.input_and_output.iter().any(|it| it == first)
        }
        [] => false,
    })
}
