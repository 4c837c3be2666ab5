//! Rust, built by `rustc` alone.

mod driver;
mod imports;
mod reader;

use std::sync::LazyLock;

use super::command::as_argument;
use super::compiled::native::Native;
use super::debugging::Debugging;
use super::{Driver, Language, Profile, ToolCommand, parse};
use crate::base::fault::Result;
use crate::model::File;
use crate::syntax::{Grammar, Import, Node, Tree};

/// Among the files of a build, this shows that no case runs the program.
const LIBRARY_MARK: &str = ".fairmark/library";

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
            Grammar::new(
                tree_sitter_rust::LANGUAGE,
                &[include_str!("syntax.toml"), include_str!("rules.toml")],
            )
        });
        &GRAMMAR
    }

    fn build(&self, files: &[File], executable: &str, flags: &[String]) -> Result<ToolCommand> {
        let main = as_argument(&files[0]);
        let lacks_main =
            || parse(&files[0]).is_some_and(|tree| top_level_function(&tree, "main").is_none());
        let is_library = files.iter().any(|file| file.path == LIBRARY_MARK) && lacks_main();
        let (product, output) = match is_library {
            true => {
                (["--crate-type=lib", "--emit=metadata", "-Adead_code"].as_slice(), "program.rmeta")
            }
            false if flags.iter().any(|flag| flag == "-g") => ([].as_slice(), executable),
            false => (["-Cstrip=debuginfo"].as_slice(), executable),
        };
        let args = ["--crate-name=program", "-o", output, &main];
        let has_edition = flags.iter().any(|flag| flag.starts_with("--edition"));
        let edition = (!has_edition).then_some("--edition=2021");
        Ok(ToolCommand::new(Some(self.tool()?), args).args(edition).args(flags).args(product))
    }

    fn smallest_program(&self) -> &'static str {
        "fn main() {}"
    }

    fn spare_main(&self) -> Option<File> {
        Some(File::new(LIBRARY_MARK, []))
    }

    fn debugging(&self) -> Option<&'static dyn Debugging> {
        Some(&Native { flags: &["-g", "-Copt-level=0"] })
    }

    fn driver(&self) -> Option<&'static dyn Driver> {
        Some(&Self)
    }

    fn imports<'a>(&self, tree: &'a Tree) -> Vec<Import<'a>> {
        imports::of(tree)
    }

    fn files_used(&self, tree: &Tree) -> Vec<String> {
        imports::files(tree)
    }
}

fn top_level_function<'a>(tree: &'a Tree, name: &str) -> Option<Node<'a>> {
    let mut functions = tree.root().parts().filter(|item| item.kind() == "function_item");
    functions.find(|function| function.name().is_some_and(|own| own.text() == name))
}
