//! The source code that is generated for one case.

use super::code::{self, LineKind};
use crate::model::Repl;

pub struct Unit {
    pub number: usize,
    pub text: String,
    /// For each line of the text, the index of the case's line that it stands for.
    indexes: Vec<usize>,
}

/// The code that a language puts before and after each kind of line.
pub struct Wrapping {
    pub expression: [&'static str; 2],
    pub statement: [&'static str; 2],
    /// The statement that reports on a line once it has run.
    pub send: &'static str,
}

impl Unit {
    pub fn new(number: usize) -> Self {
        Self { number, text: String::new(), indexes: Vec::new() }
    }

    /// It names the unit's function or class, and is the file's name in the compiler's messages.
    pub fn name(&self) -> String {
        format!("fairmark_case_{}", self.number)
    }

    pub fn push(&mut self, index: usize, code: &str) {
        self.text.extend([code, "\n"]);
        self.indexes.extend(code.split('\n').map(|_| index));
    }

    /// Adds the lines that belong inside a function. `is_void` picks expressions with no value.
    pub fn push_body(&mut self, repl: &Repl, wrapping: &Wrapping, is_void: impl Fn(usize) -> bool) {
        for (index, line) in repl.lines.iter().enumerate() {
            // The newline keeps a comment at the end of the line from hiding what follows.
            let (line, [before, after]) = match LineKind::of(line) {
                Some(LineKind::Import) => (String::new(), ["", ""]),
                Some(LineKind::Declaration) => (line.clone(), ["", ""]),
                Some(LineKind::Expression) if is_void(index) => {
                    (format!("{line}\n;"), wrapping.statement)
                }
                Some(LineKind::Expression) => (line.clone(), wrapping.expression),
                _ => (line.clone(), wrapping.statement),
            };
            self.push(index, &format!("{before}{line}\n{after} {}", wrapping.send));
        }
    }

    /// The case's line for a line of the text, which counts from 1.
    pub fn index_at(&self, line: usize) -> usize {
        self.indexes.get(line.wrapping_sub(1)).or(self.indexes.last()).copied().unwrap_or(0)
    }

    /// The first of the case's lines that has this word.
    pub fn index_of(&self, word: &str) -> Option<usize> {
        let has_word = |line: &str| code::words(line).any(|other| other == word);
        code::blanked(&self.text).lines().position(has_word).map(|line| self.index_at(line + 1))
    }
}

/// Each `#include` or `import` among the lines, with its index.
pub fn imports(repl: &Repl) -> impl Iterator<Item = (usize, &str)> {
    let lines = repl.lines.iter().map(String::as_str).enumerate();
    lines.filter(|(_, line)| LineKind::of(line) == Some(LineKind::Import))
}
