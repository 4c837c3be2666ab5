//! What a source defines, and what it calls.

use super::node::{Node, Tree};
use super::role::Role;

/// A function or a type.
#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub name: &'a str,
    /// The line of its name.
    pub line: usize,
    /// The whole of it. Its role is `Function`, `Prototype` or `Class`.
    pub node: Node<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub name: &'a str,
    /// The object, class or namespace that stands before the name.
    pub qualifier: Option<Node<'a>>,
    pub node: Node<'a>,
}

impl<'a> Node<'a> {
    /// Itself, its child with the role `Name`, that one's child with the role, and so on.
    fn way_to_name(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.child(Role::Name))
    }

    /// The word that names a definition, a call or a member. A word names itself.
    pub fn name(self) -> Option<Self> {
        self.way_to_name().last().filter(|node| node.is(Role::Identifier))
    }

    /// What stands right before its name: `a.b` in `a.b.f()`.
    pub fn qualifier(self) -> Option<Self> {
        self.way_to_name().filter_map(|node| node.child(Role::Qualifier)).last()
    }

    pub fn calls(self) -> impl Iterator<Item = Call<'a>> {
        self.all(Role::Call).filter_map(|node| {
            Some(Call { name: node.name()?.text(), qualifier: node.qualifier(), node })
        })
    }
}

impl Tree {
    /// Each function, method and type that it defines or declares, in the order of the text.
    pub fn definitions(&self) -> Vec<Definition<'_>> {
        let mut found = Vec::new();
        let mut last_name = None;
        for node in self.root().descendants() {
            let roles = [Role::Function, Role::Prototype, Role::Class];
            let name = roles.iter().any(|role| node.is(*role)).then(|| node.name()).flatten();
            // The heading of a function with a body is no second definition.
            if let Some(name) = name.filter(|name| last_name != Some(*name)) {
                found.push(Definition { name: name.text(), line: name.line(), node });
                last_name = Some(name);
            }
        }
        found
    }
}
