//! How source rules read C++: after the preprocessor, as for C.

use std::collections::HashSet;

use super::Cpp;
use crate::base::fault::Result;
use crate::language::Host;
use crate::language::c::{preprocess, reader};
use crate::language::reader::{Reader, Reading};
use crate::syntax::{Node, Role, Tree};

/// C++ also has each of these headers of C under a name such as `<cstdio>`.
const FROM_C: &str = "assert ctype errno fenv float inttypes limits locale math setjmp signal stdarg \
    stddef stdint stdio stdlib string time uchar wchar wctype";

impl Reader for Cpp {
    fn readings(&self, host: &Host) -> Result<Vec<Reading>> {
        preprocess::readings(self, host)
    }

    fn module_path(&self, name: &str) -> Vec<String> {
        let name = name.trim_matches(['<', '>', '"']);
        match name.strip_suffix(".h").filter(|stem| FROM_C.split(' ').any(|it| it == *stem)) {
            Some(stem) => vec![format!("c{stem}")],
            None => name.replace("::", "/").split('/').map(str::to_owned).collect(),
        }
    }

    fn is_umbrella(&self, module: &[String]) -> bool {
        module == ["bits", "stdc++.h"] || module == ["bits", "extc++.h"]
    }

    /// A member that is defined outside its class was described inside it.
    fn is_public(&self, definition: Node, _file: &str) -> bool {
        let is_hidden = |node: Node| node.is(Role::Namespace) && node.field("name").is_none();
        definition.qualifier().is_none() && !definition.ancestors().take(64).any(is_hidden)
    }

    fn made_private<'a>(&self, tree: &'a Tree) -> HashSet<Node<'a>> {
        let mut private: HashSet<_> = reader::static_functions(tree).collect();
        for body in tree.root().descendants().filter(|it| it.kind() == "field_declaration_list") {
            let mut is_private =
                body.parent().is_some_and(|class| class.kind() == "class_specifier");
            for member in body.parts() {
                if member.kind() == "access_specifier" {
                    is_private = member.text() == "private";
                } else if is_private && !member.is(Role::Friend) {
                    private.extend(member.walk(|node| node.is(Role::Body)));
                }
            }
        }
        private
    }

    fn tidy_signature(&self, signature: String) -> String {
        reader::arrays_as_pointers(&signature)
            .replace("<class ", "<typename ")
            .replace(", class ", ", typename ")
    }
}
