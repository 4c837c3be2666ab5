//! How source rules read C: after the preprocessor, so that a macro hides nothing.

use std::collections::HashSet;

use super::{C, preprocess};
use crate::base::fault::Result;
use crate::language::reader::{Reader, Reading};
use crate::language::{Host, is_header};
use crate::syntax::{Node, Role, Tree};

impl Reader for C {
    fn readings(&self, host: &Host) -> Result<Vec<Reading>> {
        preprocess::readings(self, host)
    }

    fn module_path(&self, name: &str) -> Vec<String> {
        let name = name.trim_matches(['<', '>', '"']);
        name.strip_suffix(".h").unwrap_or(name).split('/').map(str::to_owned).collect()
    }

    /// A type is the file's own business unless it is in a header, and its fields always are.
    fn is_public(&self, definition: Node, file: &str) -> bool {
        match definition.is(Role::Class) {
            true => is_header(file),
            false => !definition.is_variable(),
        }
    }

    fn made_private<'a>(&self, tree: &'a Tree) -> HashSet<Node<'a>> {
        static_functions(tree).collect()
    }

    fn tidy_signature(&self, signature: String) -> String {
        arrays_as_pointers(&signature)
    }
}

/// A function outside every class is `static` if any of its headings says so.
pub fn static_functions(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let headings = || {
        let outside = tree.root().walk(|node| node.is_any(&[Role::Function, Role::Class]));
        outside.filter(|node| node.is_any(&[Role::Function, Role::Variable]))
    };
    let says_static =
        |heading: &Node| heading.declaration().parts().any(|it| it.text() == "static");
    let names: HashSet<_> =
        headings().filter(says_static).filter_map(Node::name).map(Node::text).collect();
    headings().filter(move |heading| heading.name().is_some_and(|name| names.contains(name.text())))
}

/// A parameter `int a[]` is `int *a`.
pub fn arrays_as_pointers(signature: &str) -> String {
    signature
        .replace("*[]", "**")
        .replace("[],", " *,")
        .replace("[])", " *)")
        .replace("operator *", "operator*")
}
