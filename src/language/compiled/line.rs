//! One line at a prompt, read as it would be inside a function.
//!
//! This is enough to place the line and to word a message. The compiler has the last word.

use std::ops::Range;
use std::sync::Arc;

use crate::language::Language;
use crate::model::Repl;
use crate::syntax::{Call, Node, Role, Tree};

/// What a line is. That decides where it goes in the generated code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// An `#include` or an `import`, which goes at the top of the file.
    Import,
    /// Later lines use its names, so it cannot go inside a `try` block.
    Declaration,
    /// A function, in a language that has none inside another.
    Function,
    Statement,
    Expression,
}

pub struct Line {
    tree: Arc<Tree>,
    /// The line's place in the function that was parsed.
    range: Range<usize>,
}

impl Line {
    pub fn new(language: &dyn Language, text: &str) -> Self {
        let [before, after] = language.grammar().function_around();
        let tree = language.parse(&format!("{before}\n{text}\n{after}"));
        Self { tree, range: before.len() + 1..before.len() + 1 + text.len() }
    }

    pub fn all(language: &dyn Language, repl: &Repl) -> Vec<Self> {
        repl.lines.iter().map(|text| Self::new(language, text)).collect()
    }

    pub fn text(&self) -> &str {
        &self.tree.text()[self.range.clone()]
    }

    fn holds(&self, node: Node) -> bool {
        node.parent().is_some() && self.range.contains(&node.range().start)
    }

    pub fn tokens(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.root().tokens().filter(|token| self.holds(*token))
    }

    /// Its names and keywords, outside comments and literals.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens().flat_map(Node::words)
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words().any(|other| other == word)
    }

    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.tree.root().calls().filter(|call| self.holds(call.node))
    }

    /// The names of the variables, functions and types that it declares, at any depth.
    pub fn declared_names(&self) -> impl Iterator<Item = Node<'_>> {
        let roles = [Role::Variable, Role::Function, Role::Class];
        let nodes = self.tree.root().descendants().filter(|node| self.holds(*node));
        nodes.filter(move |node| node.is_any(&roles)).filter_map(Node::name)
    }

    /// Its statements and declarations, without those inside them.
    pub fn statements(&self) -> impl Iterator<Item = Node<'_>> {
        self.tree.root().walk(|node| self.holds(node)).filter(|node| self.holds(*node))
    }

    /// `None` if its brackets do not pair up.
    pub fn kind(&self) -> Option<LineKind> {
        let tokens: Vec<_> = self.tokens().map(Node::text).collect();
        let mut depth = 0_usize;
        for token in &tokens {
            match *token {
                "(" | "[" | "{" | "[[" => depth += token.len(),
                ")" | "]" | "}" | "]]" => depth = depth.checked_sub(token.len())?,
                _ => {}
            }
        }
        (depth == 0).then(|| match tokens[..] {
            [] => LineKind::Declaration,
            _ if self.statements().any(|node| node.is(Role::Import)) => LineKind::Import,
            [first, ..] if first.starts_with('#') => LineKind::Declaration,
            [.., last] if last != ";" && last != "}" => LineKind::Expression,
            _ if self.statements().any(|node| node.is_any(&[Role::Declaration, Role::Class])) => {
                LineKind::Declaration
            }
            _ if self.statements().any(|node| node.is(Role::Function)) => LineKind::Function,
            _ => LineKind::Statement,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_kind(file: &str, kind: Option<LineKind>, lines: &[&str]) {
        for line in lines {
            assert_eq!(Line::new(crate::language::of(file).unwrap(), line).kind(), kind, "{line}");
        }
    }

    #[test]
    fn declarations_are_told_from_statements() {
        let java = [
            "Stack s = new Stack();",
            "final Map<String, List<int[]>> m = f(); // a note",
            "int[] a = {1};",
            "s.push(1); int top = s.pop();",
            "class B extends A { }",
        ];
        let cpp = [
            "std::vector<std::pair<int, int>>v{{1, 2}};",
            "struct node *a, *b;",
            "int a[] = {1};",
            "Stack<int> s(3);",
            "const auto &[a, b] = f();",
            "struct P { int x; };",
            "using namespace std;",
            "using Pair = std::pair<int, int>;",
            "#define N (3",
        ];
        assert_kind("A.java", Some(LineKind::Declaration), &java);
        assert_kind("a.cpp", Some(LineKind::Declaration), &cpp);
        let statements = [
            "s.push(\"int a;\");",
            "a = b;",
            "a[b[0]] = b;",
            "new Stack(-1);",
            "for (int i = 0; i < 3; i++) s.push(i);",
            "if (a) { int b = 1; }",
        ];
        assert_kind("A.java", Some(LineKind::Statement), &statements);
        assert_kind("a.cpp", Some(LineKind::Statement), &statements);
        let statements =
            ["*p = 3;", "delete p;", "std::cout << a << b;", "f(x);", "s.operator()(1);"];
        assert_kind("a.cpp", Some(LineKind::Statement), &statements);
    }

    #[test]
    fn expressions_imports_and_open_brackets_are_found() {
        for file in ["a.c", "a.cpp", "A.java"] {
            let expressions = ["s.size() // ends;", "a * b", "f(';', \")\")"];
            assert_kind(file, Some(LineKind::Expression), &expressions);
            assert_kind(file, None, &["f(1", "f()); }"]);
        }
        assert_kind("a.cpp", Some(LineKind::Expression), &["f(R\"(\")\", 1'000)"]);
        assert_kind("a.c", Some(LineKind::Import), &["#include <map>", "# include \"a.h\""]);
        assert_kind("A.java", Some(LineKind::Import), &["import java.time.*;", "import a.B"]);
    }
}
