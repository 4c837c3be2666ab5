//! What is public in JavaScript.

use std::collections::HashSet;

use super::JavaScript;
use crate::base::fault::Result;
use crate::language::Host;
use crate::language::reader::{Reader, Reading, each_file};
use crate::syntax::{Node, Role, Tree};

impl Reader for JavaScript {
    fn readings(&self, host: &Host) -> Result<Vec<Reading>> {
        Ok(each_file(self, host.sources, str::to_owned))
    }

    fn is_public(&self, definition: Node, _file: &str) -> bool {
        let is_field =
            definition.is(Role::Variable) && !definition.is_any(&[Role::Function, Role::Class]);
        !is_field && definition.name().is_some_and(|name| !name.text().starts_with(['_', '#']))
    }

    /// In a file that exports something, only that is public.
    fn made_private<'a>(&self, tree: &'a Tree) -> HashSet<Node<'a>> {
        let is_export = |statement: &Node| {
            ["export", "module.exports"].iter().any(|start| statement.text().starts_with(start))
        };
        let exports = tree.root().parts().filter(is_export);
        let named = exports.flat_map(|export| export.walk(|node| node.is(Role::Body)));
        let exported: HashSet<_> =
            named.filter(|it| it.is(Role::Identifier)).map(Node::text).collect();
        let is_kept_in = |node: &Node| {
            !exported.is_empty() && node.name().is_some_and(|name| !exported.contains(name.text()))
        };
        tree.root().walk(|node| node.is(Role::Body)).filter(is_kept_in).collect()
    }

    /// `a => a` has no brackets around its one parameter.
    fn tidy_signature(&self, signature: String) -> String {
        signature.strip_suffix(" _").map_or(signature.clone(), |name| format!("{name}(_)"))
    }
}
