//! The syntax tree of a file, in whichever language it is written.

use std::sync::Arc;

use bstr::ByteSlice;

use super::c::C;
use super::cpp::Cpp;
use super::{Language, is_header, of};
use crate::model::File;
use crate::syntax::Tree;

/// `None` if the file is no source code. A header is read as C++, unless only C explains it.
pub fn parse(file: &File) -> Option<Arc<Tree>> {
    let text = || file.bytes.to_str_lossy();
    if !is_header(&file.path) {
        return Some(of(&file.path)?.parse(&text()));
    }
    let as_cpp = Cpp.parse(&text());
    let as_c = as_cpp.first_error().map(|_| C.parse(&text()));
    Some(as_c.filter(|tree| tree.first_error().is_none()).unwrap_or(as_cpp))
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;

    const SAMPLES: [(&str, &str); 6] = [
        (
            "a.c",
            "#include <stdio.h>\n/* int old() { 1 + 1; } */\ntypedef struct n { int a[9]; } N;\n\
             char *name(void);\nint main() {\n  if (*p->b && 'c') puts(\"a\");\n  return 0;\n}\n",
        ),
        (
            "a.cpp",
            "template <class T> class S {\n  T &top();\n};\nint S<int>::size() const {\n\
             std::array<int, 3> a;\n  return std::max(-n, 2.5f);\n}\n",
        ),
        (
            "A.java",
            "class A { // void old() {}\n  interface I { int f(); }\n  List<A> g() {\n\
             for (;; i++) if (!a.b(10L)) break;\n  }\n}\n",
        ),
        (
            "a.py",
            "class A:\n  def f(self) -> Literal[1]:\n    '''1 < 2'''\n\
             \x20   if a not in f'{n // 2}': # 3\n      return min(a, True)\n",
        ),
        (
            "a.js",
            "const fs = require('fs');\nconst f = (a) => a === `x`;\nclass A { g() { fs.h(0xff); } }\n",
        ),
        (
            "a.rs",
            "#[derive(Debug)]\nstruct A(u8);\nimpl A { fn f(&self) {\n  for i in 0..self.0 { g::<u8>(*i); }\n} }\n",
        ),
    ];

    #[test]
    fn each_language_gives_its_definitions_calls_and_edits() {
        let mut shown = String::new();
        for (name, text) in SAMPLES {
            let tree = parse(&File::new(name, text)).unwrap();
            assert_eq!(tree.first_error(), None, "{name}");
            let defined: Vec<_> = tree.definitions().iter().map(|d| (d.name, d.line)).collect();
            let called: Vec<_> = tree.root().calls().map(|call| call.name).collect();
            writeln!(shown, "{name} defines {defined:?} and calls {called:?}").unwrap();
            for edit in tree.edits() {
                let edited = edit.apply(text);
                let line = edited.lines().nth(edit.line - 1).unwrap().trim();
                writeln!(shown, "  {}: {line}", edit.line).unwrap();
            }
        }
        insta::assert_snapshot!(shown);
    }

    #[test]
    fn each_query_names_only_what_its_grammar_has() {
        for language in crate::language::ALL {
            assert!(language.grammar().count_queries() > 15, "{language:?}");
        }
    }

    #[test]
    fn deep_nesting_needs_no_deep_stack() {
        let nested = format!("{}1{}", "(".repeat(20_000), ")".repeat(20_000));
        for language in crate::language::ALL {
            let tree = language.parse(&format!("x = {nested};"));
            assert!(tree.root().tokens().count() > 40_000, "{language:?}");
            assert!(tree.edits().len() < 5 && tree.definitions().is_empty());
        }
    }

    #[test]
    fn a_huge_text_is_not_read() {
        assert!(!C.parse(&"int a;\n".repeat(400_000)).is_read());
    }
}
