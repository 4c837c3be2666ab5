//! Reads just enough of C, C++ or Java to place a case's lines and to word a message. The compiler
//! has the last word on all of it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::{Captures, Regex};

use crate::base::patterns::pattern;
use crate::language::of_any;
use crate::model::File;

/// Words that a name can follow without being declared by them.
const NOT_TYPES: [&str; 14] = [
    "return", "else", "do", "new", "delete", "throw", "goto", "case", "assert", "sizeof", "and",
    "or", "not", "in",
];

/// The code with spaces for its comments and for the insides of its literals. Every other byte
/// keeps its place.
pub fn blanked(code: &str) -> String {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"//.*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#)
    });
    let blank = |found: &Captures| {
        let spaces = |text: &str| -> String {
            text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect()
        };
        match found[0].split_at(1) {
            ("/", _) => spaces(&found[0]),
            (mark, rest) => format!("{mark}{}{mark}", spaces(&rest[..rest.len() - 1])),
        }
    };
    NOISE.replace_all(code, blank).into_owned()
}

pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Splits blanked code at each `separator` that is outside all brackets, and ends at a bracket
/// that closes none. Returns where each part ends, or `None` if a bracket is left open.
pub fn split_points(code: &str, separator: char) -> Option<Vec<usize>> {
    let (mut depth, mut ends) = (0_usize, Vec::new());
    for (at, c) in code.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth == 0 => return Some([ends, vec![at]].concat()),
            ')' | ']' | '}' => depth -= 1,
            _ if c == separator && depth == 0 => ends.push(at),
            _ => {}
        }
    }
    (depth == 0).then(|| [ends, vec![code.len()]].concat())
}

/// The type and the name that a statement of blanked code starts by declaring.
pub fn declaration(statement: &str) -> Option<(&str, &str)> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let word = r"[\w$]+(?:(?:\.|::)[\w$]+)*(?:\s*<[^;=]*>(?:::\w+)*)?(?:\s*\[\s*\])*";
        let name = r"[\w$]+|\[[\w\s,]+\]|\(\s*\*\s*\w+\s*\)";
        pattern(&format!(r"^\s*((?:{word}[\s*&]+)+|{word}>)({name})\s*(?:[=;,(\[{{:]|$)"))
    });
    let (_, [kind, name]) = START.captures(statement)?.extract();
    let is_type = words(kind).next().is_some_and(|first| !NOT_TYPES.contains(&first));
    is_type.then(|| (kind.trim(), name))
}

/// Each function, method or type that a source file defines or declares, with its line. Python's
/// `def` and `class` read as types do, so this finds those too.
pub fn definitions(source: &str) -> Vec<(String, usize)> {
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        let function = r"(^|[\w>\]]+)(?:^|[ \t*&]+)(?:[\w<>]+::)*(\w+)[ \t]*\(";
        pattern(&format!(r"\b(class|struct|enum|interface|record)\s+(\w+)|{function}"))
    });
    let mut found = Vec::new();
    for (line, text) in (1..).zip(blanked(source).lines()) {
        let headings = HEADING.captures_iter(text).map(|heading| heading.extract().1);
        // A name with nothing before it may be below its type, but not if it is indented.
        let is_type = |before: &str| match before {
            "" => !text.starts_with(char::is_whitespace),
            word => !NOT_TYPES.contains(&word),
        };
        let defined = headings.filter(|[before, _]| is_type(before));
        found.extend(defined.map(|[_, name]| (name.to_owned(), line)));
    }
    found
}

/// The names that these files define, in any of the languages that Fairmark knows.
pub fn defined_names(files: &[File]) -> BTreeSet<String> {
    defined_in(files).into_iter().map(|(name, _)| name).collect()
}

/// The [`definitions`] of each source file or header.
pub fn defined_in(files: &[File]) -> Vec<(String, usize)> {
    let sources = files.iter().filter(|file| of_any(&file.path).is_some());
    sources.flat_map(|file| definitions(&file.bytes.to_str_lossy())).collect()
}

/// The name of each function or method that blanked code calls.
pub fn called(code: &str) -> impl Iterator<Item = &str> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*(?:<[\w\s,]*>)?\("));
    CALL.captures_iter(code).map(|call| call.extract::<1>().1[0])
}

/// Those of [`called`] that have no object, class or namespace before them.
pub fn called_bare(code: &str) -> impl Iterator<Item = &str> {
    static CALL: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(\.|->|::)?\s*(\w+)\s*(?:<[\w\s,]*>)?\("));
    let bare = CALL.captures_iter(code).filter(|call| call.get(1).is_none());
    bare.filter_map(|call| Some(call.get(2)?.as_str()))
}

/// The words in the type of each declaration that starts a line of blanked code.
pub fn types_named(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter_map(declaration).flat_map(|(kind, _)| words(kind))
}

/// What a line at a prompt is. That decides where it goes in the generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// An `#include` or an `import`, which goes at the top of the file.
    Import,
    /// Later lines use its names, so it cannot go inside a `try` block.
    Declaration,
    Statement,
    Expression,
}

impl LineKind {
    /// `None` if the line's brackets do not pair up.
    pub fn of(line: &str) -> Option<Self> {
        let code = blanked(line);
        let code = code.trim();
        let ends = split_points(code, ';').filter(|ends| ends.last() == Some(&code.len()))?;
        let mut starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        Some(if code.starts_with("#include") || code.starts_with("import ") {
            Self::Import
        } else if code.starts_with('#') || code.is_empty() {
            Self::Declaration
        } else if !code.ends_with([';', '}']) {
            Self::Expression
        } else if starts.any(|start| code.get(start..).and_then(declaration).is_some()) {
            Self::Declaration
        } else {
            Self::Statement
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_line_is_told_from_the_others() {
        let declarations = [
            "Stack s = new Stack();",
            "final Map<String, List<int[]>> m = f(); // a note",
            "std::vector<std::pair<int, int>>v{{1, 2}};",
            "struct node *a, *b;",
            "int a[] = {1};",
            "int[] a = {1};",
            "Stack<int> s(3);",
            "const auto &[a, b] = f();",
            "s.push(1); int top = s.pop();",
            "struct P { int x; };",
            "class B extends A { }",
            "using namespace std;",
            "using Pair = std::pair<int, int>;",
        ];
        let statements = [
            "s.push(\"int a;\");",
            "a = b;",
            "*p = 3;",
            "a[0] = b;",
            "delete p;",
            "new Stack(-1);",
            "std::cout << a << b;",
            "s->top = 1;",
            "for (int i = 0; i < 3; i++) s.push(i);",
            "if (a) { int b = 1; }",
        ];
        let kinds = [
            (LineKind::Declaration, &declarations[..]),
            (LineKind::Statement, &statements),
            (LineKind::Expression, &["s.size() // ends;", "a * b", "f(';')"]),
            (LineKind::Import, &["#include <map>", "import java.time.*;"]),
        ];
        for (kind, lines) in kinds {
            for line in lines.iter() {
                assert_eq!(LineKind::of(line), Some(kind), "{line}");
            }
        }
        assert_eq!((LineKind::of("f(1"), LineKind::of("f()); }")), (None, None));
    }

    #[test]
    fn definitions_are_not_calls_or_comments() {
        let source = "class Stack { // int old()\n  char *peak() { return top(1); }\n};\n\
            int Stack<T>::size() const { f(2); }";
        let expected = [("Stack", 1), ("peak", 2), ("size", 4)].map(|(name, at)| (name.into(), at));
        assert_eq!(definitions(source), expected);
    }
}
