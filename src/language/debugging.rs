//! How a language starts one case under its debugger.

use std::collections::BTreeSet;

use serde_json::Value;

use super::driver::Compile;
use super::parse;
use crate::base::fault::Result;
use crate::model::{Action, Case, File, Program};
use crate::syntax::{Definition, Role};

/// While this variable is set, a driver lets a call's prints through.
pub const DEBUGGING: &str = "FAIRMARK_DEBUGGING";

pub trait Debugging: Sync {
    /// The compiler's flags for a build that a debugger can follow.
    fn flags(&self) -> &'static [&'static str] {
        &[]
    }

    /// `None` if the suite starts the program in a way that the debugger cannot take over.
    fn session(&self, debuggee: &Debuggee) -> Result<Option<Session>>;
}

/// One case, ready to run in a folder that holds the program's files.
pub struct Debuggee<'a> {
    pub case: &'a Case,
    /// The student's program or, for a `call` or a `repl`, the driver around it.
    pub program: &'a Program,
    /// The student's own files, the main one first.
    pub sources: &'a [File],
    /// The file in that folder that holds the case's standard input.
    pub input: &'a str,
    /// The debugger that the user asked for, where the language has several.
    pub debugger: Option<&'a str>,
    pub compile: &'a Compile<'a>,
}

pub struct Session {
    /// The debugger's name.
    pub name: &'static str,
    /// Starts it in the case's folder. The debugger reads the terminal, and the program the input.
    pub command: Vec<String>,
    pub env: Vec<(&'static str, &'static str)>,
    /// These are added to the folder, or replace its own.
    pub files: Vec<File>,
    /// Runs the case with no debugger, if that shows more than the program's own command does.
    pub plain_command: Option<Vec<String>>,
    /// A sentence with the few commands that a beginner needs.
    pub primer: &'static str,
    /// The keys of VS Code's launch configuration that depend on the language.
    pub launch: Value,
}

impl Debuggee<'_> {
    pub fn words(&self) -> Vec<String> {
        self.program.command.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// Asks `describe` about each of the student's functions that the case enters: `main`, the one
    /// that is called, or those that its lines name. The debugger is to stop in these.
    pub fn entries<T>(&self, mut describe: impl FnMut(&File, &Definition) -> T) -> Vec<T> {
        let text = match &self.case.action {
            Action::Call(call) => call.name.clone(),
            Action::Repl(repl) => repl.lines.join("\n"),
            _ => "main".to_owned(),
        };
        let named: BTreeSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_students = |file: &&File| self.sources.iter().any(|own| own.path == file.path);
        let mut entries = Vec::new();
        for file in self.program.files.iter().filter(is_students) {
            let Some(tree) = parse(file) else { continue };
            let is_entry =
                |found: &&Definition| found.node.is(Role::Function) && named.contains(found.name);
            entries.extend(tree.definitions().iter().filter(is_entry).map(|it| describe(file, it)));
        }
        entries
    }
}

/// Some words as a POSIX shell reads them.
pub fn shell_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quote = |word: &str| shlex::try_quote(word).unwrap_or_default().into_owned();
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}
