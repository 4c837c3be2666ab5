//! A JavaScript file's `import`s and `require`s, and the files that they may lead to.

use crate::syntax::{Binding, Import, Node, Role, Tree};

pub fn of(tree: &Tree) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    for node in tree.all(Role::Import) {
        let source = node.field("source").or_else(|| node.field("arguments")?.parts().next());
        let module = source.and_then(Node::plain_text).unwrap_or_default();
        let module = module.strip_prefix("node:").unwrap_or(module);
        let names = if node.is(Role::Call) { assigned_names(node) } else { listed_names(node) };
        let whole = Import {
            is_local: module.starts_with('.'),
            ..Import::new(node, module, Binding::Unchanged)
        };
        if names.is_empty() {
            imports.push(whole.clone());
        }
        for (member, name) in names {
            imports.push(Import { member, binding: Binding::Name(name), ..whole.clone() });
        }
    }
    imports
}

/// The member that is taken, if it is not the whole module, and the name that it is given.
type Named<'a> = (Option<&'a str>, &'a str);

fn listed_names(statement: Node<'_>) -> Vec<Named<'_>> {
    let is_specifier = |node: Node| node.kind() == "import_specifier";
    let mut names = Vec::new();
    for node in statement.walk(is_specifier).filter(|_| statement.kind() == "import_statement") {
        if let Some(member) = node.field("name") {
            names.push((Some(member.text()), node.field("alias").unwrap_or(member).text()));
        } else if node.kind() == "identifier" {
            names.push((None, node.text()));
        }
    }
    names
}

/// The names in `const fs = require("fs")` or `const { join: glue } = await import("path")`.
fn assigned_names(call: Node<'_>) -> Vec<Named<'_>> {
    let holder = call.ancestors().find(|node| node.kind() != "await_expression");
    let declarator = holder.filter(|node| node.kind() == "variable_declarator");
    let Some(target) = declarator.and_then(|node| node.field("name")) else { return Vec::new() };
    if target.is(Role::Identifier) {
        return vec![(None, target.text())];
    }
    let side = |part: Node<'_>, field| part.field(field).unwrap_or(part).range();
    let text = |range| &call.tree().text()[range];
    target.parts().map(|part| (Some(text(side(part, "key"))), text(side(part, "value")))).collect()
}

pub fn files(tree: &Tree) -> Vec<String> {
    let modules = of(tree).into_iter().map(|import| import.module);
    let relative = modules.filter(|module| module.starts_with('.'));
    relative.flat_map(|name| [format!("{name}.js"), format!("{name}/index.js")]).collect()
}
