//! The parts of a test file, for frameworks that cannot say where a test's source is.
//!
//! They tell which lines to leave out when a test does not compile, which to cut when it is hidden,
//! and which marks it has.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Survey;
use crate::base::patterns::pattern;
use crate::language;
use crate::model::{Cut, Definition, File};
use crate::syntax::{Node, Role, Tree};

/// `// @weight(2)` in a comment, Catch2's tag `[weight=2]`, or GoogleTest's property.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let openings = r#"(?:^|[\s/*])@|["\]]\[|RecordProperty\(\s*""#;
    pattern(&format!(r#"(?m)(?:{openings})(weight|visibility)"?[\s=:(,]+["']?([\w.+-]+)"#))
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PartKind {
    /// One test, or the source of several, as with parameters.
    Test,
    /// It holds other parts, as a module or a `describe` does.
    Group,
    Helper,
}

pub struct Part {
    pub kind: PartKind,
    pub file: String,
    /// A helper's name, or the pieces that the names of a test's cases are made of.
    pub names: Vec<String>,
    pub bytes: Range<usize>,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    /// The names from outside it that it may use.
    pub words: HashSet<String>,
    /// Each key and its value.
    marks: Vec<(String, String)>,
}

impl Part {
    /// `tokens` are all of its own, and there is at least one.
    pub fn new(kind: PartKind, file: &File, names: Vec<String>, tokens: &[Node]) -> Self {
        let (first, last) = (tokens[0], tokens[tokens.len() - 1]);
        let (text, bytes) = (first.tree().text(), first.range().start..last.range().end);
        let (mut words, mut locals, mut before) = (HashSet::new(), HashSet::new(), "");
        for token in tokens {
            if token.is(Role::Identifier) && ![".", "?.", "->"].contains(&before) {
                let is_local = ["let", "const", "var", "mut", "auto", "for"].contains(&before);
                (if is_local { &mut locals } else { &mut words }).insert(token.text());
            }
            before = token.text();
        }
        let above = text[..bytes.start].rsplit('\n').skip(1).map(str::trim_start);
        let is_comment = |line: &&str| ["//", "/*", "*"].iter().any(|sign| line.starts_with(sign));
        let own = (kind == PartKind::Test).then(|| &text[bytes.clone()]);
        let marked = above.take_while(is_comment).chain(own);
        let marks = marked.flat_map(|text| MARK.captures_iter(text));
        Self {
            kind,
            file: file.path.clone(),
            names,
            lines: [first.line(), last.line() + last.text().matches('\n').count()],
            words: words.difference(&locals).map(|word| word.to_string()).collect(),
            marks: marks.map(|mark| (mark[1].to_owned(), mark[2].to_owned())).collect(),
            bytes,
        }
    }

    pub fn of_node(kind: PartKind, file: &File, names: Vec<String>, node: Node) -> Self {
        Self::new(kind, file, names, &node.tokens().collect::<Vec<_>>())
    }

    pub fn is_test(&self) -> bool {
        self.kind == PartKind::Test
    }

    pub fn holds(&self, file: &str, line: usize) -> bool {
        self.file == file && (self.lines[0]..=self.lines[1]).contains(&line)
    }

    /// How well a test's id fits its names. It is 0 if one of them is not there.
    pub fn likeness(&self, id: &str) -> usize {
        let (file, name) = id.split_once("::").unwrap_or_default();
        let fits = file == self.file && self.names.iter().all(|own| name.contains(own));
        if fits { 1 + self.names.iter().map(String::len).sum::<usize>() } else { 0 }
    }
}

/// A tree whose places are those of the file's own bytes, even in a legacy encoding.
pub fn tree_of(file: &File) -> Option<Arc<Tree>> {
    if str::from_utf8(&file.bytes).is_ok() {
        return language::parse(file);
    }
    let plain = file.bytes.iter().map(|&byte| if byte.is_ascii() { byte } else { b'_' });
    language::parse(&File::new(&file.path, plain.collect::<Vec<_>>()))
}

/// Puts spaces in the place of some code. Every line keeps its number.
pub fn blank(file: &mut File, bytes: Range<usize>) {
    for byte in file.bytes[bytes].iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}

/// Gives each test its marks and its definition, by its file and its line.
pub fn describe(survey: &mut Survey, parts: &[Part]) {
    let owner = |part: &Part| format!("{}:{}", part.file, part.bytes.start);
    for (test, _) in &mut survey.tests {
        let mut around: Vec<_> =
            parts.iter().filter(|part| part.holds(&test.file, test.line)).collect();
        around.sort_by_key(|part| std::cmp::Reverse(part.bytes.len()));
        for (key, value) in around.iter().flat_map(|part| &part.marks) {
            match key.as_str() {
                // A weight that is no number is refused with those that are out of range.
                "weight" => test.listed.weight = Some(value.parse().unwrap_or(f64::NAN)),
                _ => test.listed.visibility = Some(value.clone()),
            }
        }
        test.owners
            .extend(around.into_iter().rfind(|part| part.kind != PartKind::Group).map(owner));
    }
    for part in parts {
        let place = Cut { file: part.file.clone(), lines: Some(part.lines) };
        let is_owner = |own: &String| survey.tests.iter().any(|(it, _)| it.owners.contains(own));
        let (owner, name) = match (owner(part), part.names.first()) {
            (owner, _) if part.is_test() || is_owner(&owner) => (owner, String::new()),
            (_, Some(name)) => (String::new(), name.clone()),
            (_, None) => continue,
        };
        survey.definitions.push(Definition { owner, name, place });
    }
}
