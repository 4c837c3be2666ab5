//! Java, built by `javac` into the job's folder.

mod driver;
pub mod junit;
mod outline;
mod reader;
mod server;

use std::sync::LazyLock;

use super::{Driver, Language, Profile, Shortcut, ToolCommand, find_tool};
use crate::base::fault::{Context, Result};
use crate::base::paths;
use crate::model::{File, Program};
use crate::run::Probe;
use crate::syntax::{Grammar, Import, Tree};

/// Most cases end before compiling Java's own start-up code would pay. With these, a method is
/// compiled after a few thousand calls, and not a few hundred.
const LATER_JIT: [&str; 3] = [
    "-XX:Tier3InvocationThreshold=5000",
    "-XX:Tier3MinInvocationThreshold=1000",
    "-XX:Tier3CompileThreshold=15000",
];

pub struct Java;

impl Language for Java {
    fn profile(&self) -> Profile {
        let ubuntu = "javac default-jdk-headless";
        Profile { name: "Java", extensions: &[".java"], tools: &["javac"], ubuntu }
    }

    fn diagnostics(&self) -> &'static str {
        include_str!("diagnostics.toml")
    }

    fn grammar(&self) -> &'static Grammar {
        static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
            Grammar::new(
                tree_sitter_java::LANGUAGE,
                &[include_str!("syntax.toml"), include_str!("rules.toml")],
            )
        });
        &GRAMMAR
    }

    fn build(&self, files: &[File], _executable: &str, flags: &[String]) -> Result<ToolCommand> {
        let options = [server::QUICK_START, "-encoding", "UTF-8", "-d", "."];
        let sources = files.iter().filter(|file| self.owns(&file.path));
        let javac = ToolCommand::new(Some(self.tool()?), options);
        // Of two class paths the last counts, so one among the flags still wins.
        Ok(with_junit(javac, files)?.args(flags).sources(sources))
    }

    fn run(&self, files: &[File], _executable: &str) -> Result<ToolCommand> {
        let options = ["-Dfile.encoding=UTF-8", "-Xss16m", "-cp", "."];
        let java = ToolCommand::new(Some(find_tool(&["java"], "Java")?), LATER_JIT).args(options);
        Ok(with_junit(java, files)?.args([outline::main_class(&files[0])]))
    }

    fn shortcut(&self, build: &Program) -> Option<Shortcut> {
        Some(Shortcut::Server(server::of(build)?, &server::PROBE))
    }

    fn probes(&self) -> Vec<&'static Probe> {
        vec![&server::PROBE]
    }

    fn smallest_program(&self) -> &'static str {
        "class smallest { public static void main(String[] unused) {} }"
    }

    fn file_name(&self, source: &File) -> Option<String> {
        let name = outline::file_name(source).unwrap_or_else(|| paths::name(&source.path).into());
        Some(format!("{}{name}", paths::folder(&source.path)))
    }

    fn driver(&self) -> Option<&'static dyn Driver> {
        Some(&Self)
    }

    fn imports<'a>(&self, tree: &'a Tree) -> Vec<Import<'a>> {
        outline::imports(tree)
    }

    fn files_used(&self, tree: &Tree) -> Vec<String> {
        outline::classes_named(tree)
    }

    fn package_folder(&self, source: &File) -> String {
        outline::package(source).map_or_else(String::new, |name| name.replace('.', "/") + "/")
    }

    /// A support file may have lost its package's folders, so only the names are compared.
    fn shadows(&self, path: &str, given: &str) -> bool {
        !given.contains('/') && paths::name(path) == given
    }
}

/// Puts JUnit on the class path, if these files import it.
fn with_junit(mut command: ToolCommand, files: &[File]) -> Result<ToolCommand> {
    let jars = junit::imported_by(files);
    if jars.is_empty() {
        return Ok(command);
    }
    let class_path = std::env::join_paths(jars.iter().cloned().chain([".".into()]))
        .context(|| "cannot make a class path")?;
    command.program.readable.extend(jars);
    Ok(command.args(["-cp"]).args([class_path]))
}
