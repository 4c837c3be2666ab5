//! The languages that need no `build` or `run` in the case file, and how each is handled.

use super::{java, names};
use crate::base::fault::{Fault, Result};
use crate::model::File;
use crate::run::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Python,
    Rust,
    Java,
    JavaScript,
}

/// A command, before its program is looked for.
pub struct Step {
    /// Programs that can do it, the best first. With none, `args` starts with a built file.
    pub tools: &'static [&'static str],
    pub args: Vec<String>,
}

const PYTHONS: &[&str] =
    if cfg!(windows) { &["py", "python3", "python"] } else { &["python3", "python"] };

impl Language {
    pub const ALL: [Self; 6] =
        [Self::C, Self::Cpp, Self::Python, Self::Rust, Self::Java, Self::JavaScript];

    pub fn of(file_name: &str) -> Option<Self> {
        let extension = names::split(file_name).1.to_lowercase();
        Self::ALL.into_iter().find(|language| language.extensions().contains(&extension.as_str()))
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::C => &[".c"],
            Self::Cpp => &[".cpp", ".cc", ".cxx", ".c++"],
            Self::Python => &[".py"],
            Self::Rust => &[".rs"],
            Self::Java => &[".java"],
            Self::JavaScript => &[".js", ".mjs", ".cjs"],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
            Self::Python => "Python",
            Self::Rust => "Rust",
            Self::Java => "Java",
            Self::JavaScript => "JavaScript",
        }
    }

    pub fn tools(self) -> &'static [&'static str] {
        match self {
            Self::C => &["cc", "gcc", "clang"],
            Self::Cpp => &["c++", "g++", "clang++"],
            Self::Python => PYTHONS,
            Self::Rust => &["rustc"],
            Self::Java => &["javac"],
            Self::JavaScript => &["node", "nodejs"],
        }
    }

    /// Its compiler or interpreter.
    pub fn tool(self) -> Result<Tool> {
        find(self.tools(), self.name())
    }

    /// Compiles the files into `executable` or, for a script, only checks its syntax.
    pub fn build(self, files: &[File], executable: &str, flags: &[String]) -> Step {
        let own = files.iter().filter(|file| Self::of(&file.path) == Some(self));
        let sources: Vec<_> = own.map(|file| as_argument(&file.path)).collect();
        let sources: Vec<_> = sources.iter().map(String::as_str).collect();
        let main = as_argument(&files[0].path);
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        let parts: &[&[&str]] = match self {
            // Unoptimised, as a beginner builds: their mistakes then show here as they did there.
            Self::C => &[&["-pipe", "-o", executable], &sources, &flags, &["-lm"]],
            Self::Cpp => &[&["-pipe", "-std=gnu++2a", "-o", executable], &sources, &flags],
            Self::Python => &[&["-I", "-S", "-c", PYTHON_SYNTAX_CHECK, &main]],
            Self::Rust => {
                let edition = !flags.iter().any(|flag| flag.starts_with("--edition"));
                let edition: &[&str] = if edition { &["--edition=2021"] } else { &[] };
                &[
                    &["--crate-name=program", "-Cstrip=debuginfo", "-o", executable, &main],
                    edition,
                    &flags,
                ]
            }
            Self::Java => {
                &[&["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d", "."], &flags, &sources]
            }
            Self::JavaScript => &[&["--check", &main]],
        };
        Step { tools: self.tools(), args: parts.concat().into_iter().map(str::to_owned).collect() }
    }

    pub fn run(self, main: &File, executable: &str) -> Step {
        match self {
            Self::C | Self::Cpp | Self::Rust => {
                Step { tools: &[], args: vec![format!("./{executable}")] }
            }
            Self::Python | Self::JavaScript => {
                Step { tools: self.tools(), args: vec![as_argument(&main.path)] }
            }
            Self::Java => {
                let options = ["-Dfile.encoding=UTF-8", "-Xss16m", "-cp", "."].map(str::to_owned);
                Step {
                    tools: &["java"],
                    args: options.into_iter().chain([java::main_class(main)]).collect(),
                }
            }
        }
    }
}

/// Prints a syntax error as Python would, with no frame of ours above it.
const PYTHON_SYNTAX_CHECK: &str = "\
import sys
sys.excepthook = lambda kind, error, _: sys.__excepthook__(kind, error.with_traceback(None), None)
compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub fn find(tools: &[&str], purpose: &str) -> Result<Tool> {
    Tool::find(tools).ok_or_else(|| {
        Fault::new(format!("{purpose} needs `{}`, which is not on PATH", tools.join("` or `")))
            .help("install it; `fairmark doctor` shows what is found")
    })
}

/// A file's name, in a form that no tool takes for an option.
fn as_argument(path: &str) -> String {
    if path.starts_with(['-', '@']) { format!("./{path}") } else { path.to_owned() }
}
