//! Rust, built by `rustc` alone.

mod imports;

use std::sync::LazyLock;

use super::command::as_argument;
use super::{Language, Profile, ToolCommand};
use crate::base::fault::Result;
use crate::model::File;
use crate::syntax::{Grammar, Import, Tree};

pub struct Rust;

impl Language for Rust {
    fn profile(&self) -> Profile {
        Profile { name: "Rust", extensions: &[".rs"], tools: &["rustc"], ubuntu: "rustc rustc" }
    }

    fn diagnostics(&self) -> &'static str {
        include_str!("diagnostics.toml")
    }

    fn grammar(&self) -> &'static Grammar {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(tree_sitter_rust::LANGUAGE, &[include_str!("syntax.toml")])
        });
        &GRAMMAR
    }

    fn build(&self, files: &[File], executable: &str, flags: &[String]) -> Result<ToolCommand> {
        let main = as_argument(&files[0]);
        let args = ["--crate-name=program", "-Cstrip=debuginfo", "-o", executable, &main];
        let has_edition = flags.iter().any(|flag| flag.starts_with("--edition"));
        let edition = (!has_edition).then_some("--edition=2021");
        Ok(ToolCommand::new(Some(self.tool()?), args).args(edition).args(flags))
    }

    fn smallest_program(&self) -> &'static str {
        "fn main() {}"
    }

    fn imports<'a>(&self, tree: &'a Tree) -> Vec<Import<'a>> {
        imports::of(tree)
    }

    fn files_used(&self, tree: &Tree) -> Vec<String> {
        imports::files(tree)
    }
}
