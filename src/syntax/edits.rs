//! Small slips of the kind that students make, each as an edit of a source's text.
//!
//! The tree has no types, so an edit may not compile. The compiler has the last word.

use std::ops::Range;

use super::node::{Node, Tree};
use super::role::Role;

/// A token, and what it is often mistaken for. A `syntax.toml` adds its own under `slips`.
const SLIPS: [(&str, &[&str]); 26] = [
    ("<", &["<=", ">"]),
    ("<=", &["<", "=="]),
    (">", &[">=", "<"]),
    (">=", &[">", "=="]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("%", &["/"]),
    ("+=", &["-=", "="]),
    ("-=", &["+=", "="]),
    ("*=", &["+=", "="]),
    ("/=", &["*=", "="]),
    ("++", &["--"]),
    ("--", &["++"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("!", &[""]),
    ("true", &["false"]),
    ("false", &["true"]),
    ("break", &["continue"]),
    ("continue", &["break"]),
    ("min", &["max"]),
    ("max", &["min"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes of [`Tree::text`] that it replaces.
    pub range: Range<usize>,
    /// The line on which they start, from 1.
    pub line: usize,
    pub new: String,
}

impl Edit {
    pub fn apply(&self, text: &str) -> String {
        [&text[..self.range.start], &self.new, &text[self.range.end..]].concat()
    }
}

impl Tree {
    /// Every small edit, in the order of the text. Each changes one token, or removes a statement.
    pub fn edits(&self) -> Vec<Edit> {
        let is_left_alone =
            |node: Node| node.is_any(&[Role::Comment, Role::Unedited, Role::Import]);
        let mut edits = Vec::new();
        for node in self.root().walk(is_left_alone).filter(|node| !is_left_alone(*node)) {
            for new in self.replacements(node) {
                edits.push(Edit { range: node.range(), line: node.line(), new });
            }
        }
        edits
    }

    fn replacements(&self, node: Node) -> Vec<String> {
        let old = node.text();
        if node.is(Role::Statement) {
            let empty = &self.grammar.facts.empty_statement;
            let is_embedded = node.ancestors().nth(1).is_some_and(|it| it.is(Role::Code));
            if is_embedded || self.is_needless(node) { Vec::new() } else { vec![empty.clone()] }
        } else if node.is(Role::Text) {
            longer_text(old).into_iter().collect()
        } else if node.is(Role::Character) {
            let prefix = old.split('\'').next().unwrap_or_default();
            vec![format!("{prefix}'{}'", if old.ends_with("'?'") { 'x' } else { '?' })]
        } else if node.is(Role::Number) {
            nearby_numbers(old)
        } else if node.is(Role::Operator) || (node.is_leaf() && is_word_in_use(node)) {
            self.slips(node)
        } else {
            Vec::new()
        }
    }

    fn slips(&self, token: Node) -> Vec<String> {
        let is_prefix = token.parent().is_some_and(|parent| parent.id() + 1 == token.id());
        match (token.text(), self.grammar.facts.slips.get(token.text())) {
            ("-", _) if is_prefix => vec![String::new()],
            ("*" | "+", _) if is_prefix => Vec::new(),
            (_, Some(own)) => own.clone(),
            (old, None) => {
                let slips = SLIPS.iter().filter(|(token, _)| *token == old);
                slips.flat_map(|(_, new)| *new).map(ToString::to_string).collect()
            }
        }
    }

    /// A last `return 0;` or `exit(0)`. A program that just ends does the same.
    fn is_needless(&self, statement: Node) -> bool {
        let mut later = std::iter::successors(statement.next_sibling(), |node| node.next_sibling());
        let is_outermost = || {
            let mut above = statement.ancestors().skip(1);
            above.next().is_none_or(|owner| owner.name().is_some_and(|name| name.text() == "main"))
        };
        later.all(|node| node.is(Role::Comment) || node.text() == "}")
            && is_outermost()
            && self.grammar.facts.needless_endings.contains(&statement.compact())
    }
}

/// A keyword, or the name of a function where it is called.
fn is_word_in_use(token: Node) -> bool {
    let is_called = || {
        let mut above = token.ancestors().take(3);
        above.any(|node| node.is(Role::Call) && node.name() == Some(token))
    };
    token.text().starts_with(char::is_alphabetic)
        && if token.is(Role::Identifier) { is_called() } else { !token.is_inside_text() }
}

/// The literal with one more letter, put where every kind of quoting allows it.
fn longer_text(literal: &str) -> Option<String> {
    let start = literal.find(['"', '\'', '`'])?;
    let (prefix, quoted) = literal.split_at(start);
    let opening = if quoted.len() >= 6 && quoted.starts_with(&quoted[..1].repeat(3)) {
        // The first line of a Java text block must be empty.
        quoted[3..].strip_prefix('\n').map_or(3, |_| 4)
    } else if prefix.ends_with('R') {
        quoted.find('(').map_or(1, |bracket| bracket + 1)
    } else {
        1
    };
    Some(format!("{prefix}{}x{}", &quoted[..opening], &quoted[opening..]))
}

/// A suffix, as in `10L` or `2.5f`, is kept. Numbers in other bases are masks, and are left alone.
fn nearby_numbers(literal: &str) -> Vec<String> {
    let is_digit = |(at, c): &(usize, char)| {
        c.is_ascii_digit() || "._".contains(*c) || (*at == 0 && *c == '-')
    };
    let end = literal.char_indices().find(|c| !is_digit(c)).map_or(literal.len(), |(at, _)| at);
    let (digits, suffix) = (literal[..end].replace('_', ""), &literal[end..]);
    let is_octal = digits.len() > 1 && digits.starts_with('0') && !digits.contains('.');
    if is_octal || suffix.starts_with(['x', 'X', 'b', 'B', 'o', 'O', 'e', 'E', '\'']) {
        return Vec::new();
    }
    if let Ok(number) = digits.parse::<i64>().map(i128::from) {
        vec![format!("{}{suffix}", number + 1), format!("{}{suffix}", number - 1)]
    } else if let (Ok(number), true) = (digits.parse::<f64>(), digits.contains('.')) {
        vec![format!("{:?}{suffix}", number + 1.0), format!("{}", number.trunc())]
    } else {
        Vec::new()
    }
}
