//! C++, built unoptimised like C.

mod driver;
mod prelude;
mod reader;

use std::sync::LazyLock;

use super::c::includes;
use super::debugging::Debugging;
use super::{Driver, Language, Profile, Shortcut, ToolCommand};
use crate::base::fault::Result;
use crate::model::{File, Program};
use crate::run::Probe;
use crate::syntax::{Grammar, Import, Tree};

pub struct Cpp;

impl Language for Cpp {
    fn profile(&self) -> Profile {
        let extensions = &[".cpp", ".cc", ".cxx", ".c++"];
        Profile { name: "C++", extensions, tools: &["c++", "g++", "clang++"], ubuntu: "g++ g++" }
    }

    fn diagnostics(&self) -> &'static str {
        include_str!("diagnostics.toml")
    }

    fn grammar(&self) -> &'static Grammar {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                tree_sitter_cpp::LANGUAGE,
                &[
                    include_str!("../c/syntax.toml"),
                    include_str!("../c/rules.toml"),
                    include_str!("syntax.toml"),
                    include_str!("rules.toml"),
                ],
            )
        });
        &GRAMMAR
    }

    fn build(&self, files: &[File], executable: &str, flags: &[String]) -> Result<ToolCommand> {
        let cpp = ToolCommand::new(Some(self.tool()?), ["-pipe", "-std=gnu++2a", "-o", executable]);
        Ok(cpp.sources(includes::units(self, files)).args(flags))
    }

    /// Clang keeps precompiled headers in another way, and is left alone.
    fn shortcut(&self, build: &Program) -> Option<Shortcut> {
        let is_gcc = !self.tool().ok()?.identity.contains("clang");
        Some(Shortcut::Prelude(prelude::of(build).filter(|_| is_gcc)?, &prelude::PROBE))
    }

    fn probes(&self) -> Vec<&'static Probe> {
        vec![&prelude::PROBE]
    }

    fn smallest_program(&self) -> &'static str {
        "int main(void) { return 0; }"
    }

    fn imports<'a>(&self, tree: &'a Tree) -> Vec<Import<'a>> {
        includes::imports(tree)
    }

    fn files_used(&self, tree: &Tree) -> Vec<String> {
        includes::with_sources(tree)
    }

    fn spare_main(&self) -> Option<File> {
        Some(File::new("fairmark-main.cpp", super::c::SPARE_MAIN))
    }

    fn debugging(&self) -> Option<&'static dyn Debugging> {
        Some(&super::c::DEBUGGING)
    }

    fn driver(&self) -> Option<&'static dyn Driver> {
        Some(&Self)
    }

    fn sanitizer_flags(&self) -> Option<&'static [&'static str]> {
        Some(super::c::SANITIZER_FLAGS)
    }
}
