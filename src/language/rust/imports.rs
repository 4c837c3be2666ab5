//! A Rust file's `use` lines, and the files of its modules.

use crate::syntax::{Binding, Import, Role, Tree};

/// Lists that nest deeper than a real path could are not followed.
const LONGEST_PATH: usize = 500;

pub fn of(tree: &Tree) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    for node in tree.all(Role::Import) {
        let mut unread = vec![(String::new(), node.field("argument").unwrap_or(node))];
        while let Some((above, part)) = unread.pop() {
            let own = match part.kind() {
                "use_list" => None,
                "scoped_use_list" | "use_as_clause" => part.field("path"),
                "use_wildcard" => part.parts().next(),
                "extern_crate_declaration" => part.field("name"),
                _ => Some(part),
            };
            let own = own.map(|own| own.compact()).filter(|own| own != "self" || above.is_empty());
            let path = format!("{above}::{}", own.unwrap_or_default());
            let path = path.trim_matches(':');
            let list = part.field("list").or((part.kind() == "use_list").then_some(part));
            if let Some(list) = list.filter(|_| path.len() < LONGEST_PATH) {
                let items: Vec<_> = list.parts().map(|item| (path.to_owned(), item)).collect();
                unread.extend(items.into_iter().rev());
            } else if part.kind() == "use_wildcard" {
                imports.push(Import::new(node, path, Binding::Wildcard));
            } else {
                let of_list = || part.ancestors().nth(1)?.field("path")?.name();
                let name = part.field("alias").or(part.name()).or_else(of_list);
                let binding = name.map_or(Binding::Unchanged, |name| Binding::Name(name.text()));
                imports.push(Import::new(node, path, binding));
            }
        }
    }
    imports
}

pub fn files(tree: &Tree) -> Vec<String> {
    let elsewhere = tree.all(Role::Namespace).filter(|module| module.field("body").is_none());
    let names = elsewhere.filter_map(|module| Some(module.name()?.text()));
    names.flat_map(|name| [format!("{name}.rs"), format!("{name}/mod.rs")]).collect()
}
