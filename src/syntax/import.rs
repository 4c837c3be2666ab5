//! What a source takes from elsewhere. Each language reads its own statements into this form.

use super::node::Node;

#[derive(Clone, Debug)]
pub struct Import<'a> {
    pub node: Node<'a>,
    /// As it is written: `os.path`, `stdio.h` or `./shapes.js`. It is empty if it is computed.
    pub module: String,
    /// The one thing that is taken from the module, as in `from os import system`.
    pub member: Option<&'a str>,
    pub binding: Binding<'a>,
    /// It is sought beside the file first, as `"list.h"` and `./list.js` are.
    pub is_local: bool,
}

/// How the source goes on to name what it imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding<'a> {
    /// By its own full name.
    Unchanged,
    Name(&'a str),
    /// Each of its members, with nothing before it.
    Wildcard,
}

impl<'a> Import<'a> {
    pub fn new(node: Node<'a>, module: impl Into<String>, binding: Binding<'a>) -> Self {
        Self { node, module: module.into(), member: None, binding, is_local: false }
    }

    pub fn shown(&self, separator: &str) -> String {
        let member = self.member.or((self.binding == Binding::Wildcard).then_some("*"));
        match member {
            _ if self.module.is_empty() => "a module".to_owned(),
            Some(member) => format!("{}{separator}{member}", self.module.trim_end_matches('.')),
            None => self.module.clone(),
        }
    }
}
