//! What the syntax tree of a test file says of its lines, for cutting hidden tests out of it.

use std::collections::HashSet;

use crate::language;
use crate::model::File;
use crate::syntax::{Node, Role};

/// A framework uses what has one of these in its heading, without any test naming it.
const IMPLICIT_MARKS: [&str; 7] =
    ["Before", "After", "Rule", "ClassRule", "Register", "Override", "autouse"];
const IMPLICIT_NAMES: [&str; 4] = ["setup", "teardown", "pytest", "conftest"];

pub struct Word {
    pub text: String,
    pub line: usize,
    /// It follows a dot, so it may well belong to some other object.
    pub is_qualified: bool,
}

#[derive(Default)]
pub struct Outline {
    /// Those of its code and its strings. A string may name a fixture, a method or a file.
    pub words: Vec<Word>,
    /// The lines that hold comments and nothing else, from 1.
    pub comment_lines: HashSet<usize>,
    /// The lines that tell a framework to use what is defined there.
    pub marked_lines: HashSet<usize>,
}

impl Outline {
    /// It is empty for a file that is no source code.
    pub fn of(file: &File) -> Self {
        let mut outline = Self::default();
        let Some(tree) = language::parse(file) else { return outline };
        for comment in tree.all(Role::Comment) {
            outline.comment_lines.extend(lines(comment));
        }
        let mut before = ["", ""];
        for token in tree.root().tokens() {
            for line in lines(token) {
                outline.comment_lines.remove(&line);
            }
            let is_qualified = before[1] == "." && !["self", "this", "cls"].contains(&before[0]);
            outline.add_words(token, is_qualified);
            let is_marker = before[1] == "@" || token.text() == "autouse";
            if is_marker && IMPLICIT_MARKS.iter().any(|mark| token.text().starts_with(mark)) {
                outline.marked_lines.insert(token.line());
            }
            before = [before[1], token.text()];
        }
        outline
    }

    fn add_words(&mut self, token: Node, is_qualified: bool) {
        for (text, line) in token.text().lines().zip(token.line()..) {
            let mut is_qualified = is_qualified;
            for piece in text.split_inclusive(|c| !is_in_word(c)) {
                let word = piece.trim_end_matches(|c| !is_in_word(c));
                self.words.extend((!word.is_empty()).then(|| Word {
                    text: word.to_owned(),
                    line,
                    is_qualified,
                }));
                is_qualified = piece.ends_with('.');
            }
        }
    }
}

fn lines(node: Node) -> std::ops::Range<usize> {
    node.line()..node.line() + node.text().lines().count()
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || "_$".contains(c)
}

/// Whether a framework uses what has this name, without any test naming it.
pub fn is_implicit(name: &str) -> bool {
    let plain = name.replace('_', "").to_lowercase();
    name.starts_with("__") || IMPLICIT_NAMES.iter().any(|start| plain.starts_with(start))
}
