//! What is public in Rust.

use std::collections::HashSet;

use super::Rust;
use crate::base::fault::Result;
use crate::language::Host;
use crate::language::reader::{Reader, Reading, each_file};
use crate::syntax::{Node, Role, Tree};

impl Reader for Rust {
    fn readings(&self, host: &Host) -> Result<Vec<Reading>> {
        Ok(each_file(self, host.sources, str::to_owned))
    }

    fn is_public(&self, definition: Node, _file: &str) -> bool {
        let holder = definition.ancestors().nth(1);
        definition.is(Role::Extension)
            || is_pub(definition)
            || holder.is_some_and(|it| ["trait_item", "enum_item"].contains(&it.kind()))
    }

    /// The `impl` blocks of a private type.
    fn made_private<'a>(&self, tree: &'a Tree) -> HashSet<Node<'a>> {
        let name = |node: Node<'a>| node.name().map(Node::text);
        let private: HashSet<_> =
            tree.all(Role::Class).filter(|it| !is_pub(*it)).map(name).collect();
        tree.all(Role::Extension).filter(|block| private.contains(&name(*block))).collect()
    }

    /// An `impl` of no trait says nothing that its methods do not.
    fn tidy_signature(&self, signature: String) -> String {
        let is_plain_impl = signature.starts_with("impl") && !signature.contains(" for ");
        if is_plain_impl { String::new() } else { signature.replace(" :", ":") }
    }
}

fn is_pub(item: Node) -> bool {
    item.parts().next().is_some_and(|first| first.text() == "pub")
}
