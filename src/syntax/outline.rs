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

/// A name with its qualifiers, such as `os.path.join` or `std::max`.
#[derive(Clone, Debug)]
pub struct Path<'a> {
    /// The value that it starts from, if that is no plain name: `f()` in `f().sort`.
    pub base: Option<Node<'a>>,
    pub names: Vec<&'a str>,
}

/// A longer path is cut, so that a chain of any length is read in a fixed time.
const MOST_NAMES: usize = 12;

impl<'a> Node<'a> {
    /// Itself, its child with the role `Name`, that one's child with the role, and so on.
    fn way_to_name(self) -> impl Iterator<Item = Self> {
        // In `f()()`, the function that is called second has no name.
        let next = |node: &Self| node.child(Role::Name).filter(|name| !name.is(Role::Call));
        std::iter::successors(Some(self), next)
    }

    /// The word that names a definition, a call or a member. A word names itself.
    pub fn name(self) -> Option<Self> {
        self.way_to_name().last().filter(|node| node.is(Role::Identifier))
    }

    /// What stands right before its name: `a.b` in `a.b.f()`.
    pub fn qualifier(self) -> Option<Self> {
        self.way_to_name().filter_map(|node| node.child(Role::Qualifier)).last()
    }

    /// The name of the class that a definition is a member of.
    pub fn owner(self) -> Option<&'a str> {
        let holders = [Role::Class, Role::Extension];
        let is_scope =
            |node: &Self| node.is_any(&holders) || node.is_any(&[Role::Function, Role::Friend]);
        let class = || self.ancestors().find(is_scope).filter(|node| node.is_any(&holders));
        Some(self.qualifier().or_else(class)?.name()?.text())
    }

    /// C declares a function as it does a variable.
    pub fn is_variable(self) -> bool {
        self.is(Role::Variable) && !self.way_to_name().any(|node| node.is(Role::Prototype))
    }

    /// The statement that declares a variable. Anything else stands for itself.
    pub fn declaration(self) -> Self {
        self.parent()
            .filter(|it| self.is(Role::Variable) && it.is(Role::Declaration))
            .unwrap_or(self)
    }

    pub fn with_decorators(self) -> Self {
        self.parent().filter(|parent| parent.is(Role::Decorated)).unwrap_or(self)
    }

    pub fn parameters(self) -> impl Iterator<Item = Self> {
        let nodes = self.walk(|node| node.is_any(&[Role::Parameter, Role::Body]));
        nodes.filter(|node| node.is(Role::Parameter) && node.is_part() && !node.is(Role::Detail))
    }

    pub fn arguments(self) -> impl Iterator<Item = Self> {
        self.field("arguments").into_iter().flat_map(Self::parts)
    }

    pub fn path(self) -> Path<'a> {
        let (mut names, mut unread, mut base) = (Vec::new(), vec![self], None);
        while let Some(node) = unread.pop() {
            let is_value = names.len() == MOST_NAMES || (node != self && node.is(Role::Call));
            match node.child(Role::Name) {
                Some(name) if !is_value => {
                    unread.extend(node.child(Role::Qualifier).into_iter().chain([name]));
                }
                None if !is_value && node.is(Role::Identifier) => names.push(node.text()),
                None if node.is(Role::Name)
                    && let Some(text) = node.plain_text() =>
                {
                    names.push(text)
                }
                _ => {
                    base = Some(node);
                    break;
                }
            }
        }
        names.reverse();
        Path { base, names }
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
            let name = node.is_any(&roles).then(|| node.name()).flatten();
            // The heading of a function with a body is no second definition.
            if let Some(name) = name.filter(|name| last_name != Some(*name)) {
                found.push(Definition { name: name.text(), line: name.line(), node });
                last_name = Some(name);
            }
        }
        found
    }
}

impl<'a> Definition<'a> {
    pub fn owner(&self) -> Option<&'a str> {
        self.node.owner()
    }
}
