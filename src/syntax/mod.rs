//! Reads source code with tree-sitter. It knows no language by name.
//!
//! A language supplies a [`Grammar`]: its parser, and a `syntax.toml` whose queries give each node
//! its [`Role`]s. Everything else here asks only for roles, so it works in every language.

mod edits;
mod grammar;
mod import;
mod node;
mod outline;
mod parse;
mod query;
mod role;
mod tokens;

pub use edits::Edit;
pub use grammar::Grammar;
pub use import::{Binding, Import};
pub use node::{Node, Tree};
pub use outline::{Call, Definition};
pub use role::Role;
