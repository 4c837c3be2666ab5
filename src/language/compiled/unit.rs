//! The source code that is generated for one case.

use super::line::{Line, LineKind};

#[derive(Default)]
pub struct Unit {
    pub number: usize,
    pub text: String,
    /// For each line of the text, the index of the case's line that it stands for.
    indexes: Vec<usize>,
    /// The words in each of the case's lines, with its index.
    words: Vec<(usize, String)>,
    /// The functions that it calls and that must be the student's own.
    pub asked: Vec<Asked>,
}

#[derive(Clone)]
pub struct Asked {
    /// Which of the case's lines calls it.
    pub index: usize,
    pub name: String,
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
        Self { number, ..Self::default() }
    }

    /// It names the unit's function or class, and is the file's name in the compiler's messages.
    pub fn name(&self) -> String {
        format!("fairmark_case_{}", self.number)
    }

    pub fn push(&mut self, index: usize, code: &str) {
        self.text.extend([code, "\n"]);
        self.indexes.extend(code.split('\n').map(|_| index));
    }

    /// Lets [`Self::index_of`] find this line.
    pub fn note_words(&mut self, index: usize, line: &Line) {
        self.words.extend(line.words().map(|word| (index, word.to_owned())));
    }

    /// Adds the lines that belong inside a function. `is_void` picks expressions with no value.
    pub fn push_body(
        &mut self,
        lines: &[Line],
        wrapping: &Wrapping,
        is_void: impl Fn(usize) -> bool,
    ) {
        for (index, parsed) in lines.iter().enumerate() {
            self.note_words(index, parsed);
            let line = parsed.text().to_owned();
            // The newline keeps a comment at the end of the line from hiding what follows.
            let (line, [before, after]) = match parsed.kind() {
                Some(LineKind::Import | LineKind::Function) => (String::new(), ["", ""]),
                Some(LineKind::Declaration) => (line, ["", ""]),
                Some(LineKind::Expression) if is_void(index) => {
                    (format!("{line}\n;"), wrapping.statement)
                }
                Some(LineKind::Expression) => (line, wrapping.expression),
                _ => (line, wrapping.statement),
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
        self.words.iter().find(|(_, other)| other == word).map(|(index, _)| *index)
    }
}

/// Each `#include` or `import` among the lines, with its index.
pub fn imports(lines: &[Line]) -> impl Iterator<Item = (usize, &Line)> {
    lines.iter().enumerate().filter(|(_, line)| line.kind() == Some(LineKind::Import))
}

/// Each line that defines a function, with its index. Those go before the case's own function.
pub fn functions(lines: &[Line]) -> impl Iterator<Item = (usize, &Line)> {
    lines.iter().enumerate().filter(|(_, line)| line.kind() == Some(LineKind::Function))
}
