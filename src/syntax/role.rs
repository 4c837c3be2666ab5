//! What a node can mean, whatever its language calls it.

use serde::Deserialize;

/// The keys of the `[queries]` table in a `syntax.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// What the compiler skips. Nothing inside it has a role.
    Comment,
    /// A whole string literal, with its quotes.
    Text,
    Character,
    Number,
    Identifier,
    /// The token of a unary, binary or assignment operator.
    Operator,
    /// A statement that can be removed without undeclaring a name.
    Statement,
    /// Something that describes the program, such as a type, and that no small edit touches.
    Unedited,
    /// The child that leads to its parent's name: `f` in both `a.f` and `int f()`.
    Name,
    /// The child that says whose name it is: `a` in both `a.f` and `a::f`.
    Qualifier,
    /// A function or a method, with its body.
    Function,
    /// The heading of a function, which may have its body elsewhere.
    Prototype,
    /// A class, or any other type that the program defines.
    Class,
    /// A package, a module or a namespace that the program defines.
    Namespace,
    /// What introduces one variable, parameter or field.
    Variable,
    /// A statement that introduces names for the statements after it.
    Declaration,
    /// A function that stands inside a class and is no member of it.
    Friend,
    Call,
    Import,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roles(u64);

impl Roles {
    pub fn add(&mut self, role: Role) {
        self.0 |= 1 << role as u8;
    }

    pub fn has(self, role: Role) -> bool {
        self.0 & (1 << role as u8) != 0
    }
}
