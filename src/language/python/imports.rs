//! A Python file's imports, and the files that they may lead to.

use crate::syntax::{Binding, Import, Node, Role, Tree};

pub fn of(tree: &Tree) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    for node in tree.all(Role::Import) {
        let from = node.field("module_name");
        for part in node.parts().filter(|part| Some(*part) != from) {
            let name = part.field("name").unwrap_or(part);
            let alias = part.field("alias").map(|alias| Binding::Name(alias.text()));
            imports.push(match from.map(Node::compact) {
                None => Import::new(node, name.compact(), alias.unwrap_or(Binding::Unchanged)),
                Some(module) if name.text() == "*" => Import::new(node, module, Binding::Wildcard),
                Some(module) => {
                    let binding = alias.unwrap_or(Binding::Name(name.text()));
                    Import { member: Some(name.text()), ..Import::new(node, module, binding) }
                }
            });
        }
    }
    imports
}

pub fn files(tree: &Tree) -> Vec<String> {
    // A quoted word may be a folder, as in `sys.path.append("lib")` or `join("data", name)`.
    let is_word = |text: &&str| text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    let words = tree.all(Role::Text).filter_map(Node::plain_text).filter(is_word);
    let mut files: Vec<_> = words.map(|word| format!("{word}/")).collect();
    for import in of(tree) {
        let module = import.module.trim_start_matches('.');
        let mut path = "../".repeat((import.module.len() - module.len()).saturating_sub(1));
        // Importing `a.b.c` runs `a` and `a.b` too.
        let steps = module.split('.').chain(import.member).filter(|step| !step.is_empty());
        for step in steps.take(20) {
            path += step;
            files.push(format!("{path}.py"));
            path += "/";
            files.push(format!("{path}__init__.py"));
        }
    }
    files
}
