//! What the `#include "…"` lines of C and C++ files mean for a build.

use std::collections::{BTreeSet, HashMap};

use bstr::ByteSlice;

use crate::base::paths;
use crate::language::{Language, parse};
use crate::model::File;
use crate::syntax::{Binding, Import, Node, Role, Tree};

pub const HEADERS: &[&str] = &[".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp"];

/// Each `#include`, by the name between its quotes or its angle brackets.
pub fn imports(tree: &Tree) -> Vec<Import<'_>> {
    let import = |node| {
        let path = Node::field(node, "path")?;
        let name = path.text().trim_matches(['"', '<', '>']);
        Some(Import {
            is_local: path.is(Role::Text),
            ..Import::new(node, name, Binding::Unchanged)
        })
    };
    tree.all(Role::Import).filter_map(import).collect()
}

/// The names between quotes, which are looked for among the program's own files.
fn included(tree: &Tree) -> impl Iterator<Item = &str> {
    tree.all(Role::Import).filter_map(|node| node.field("path")?.plain_text())
}

/// Each included file, and the source file that goes with it: `list.c` for `list.h`.
pub fn with_sources(tree: &Tree) -> Vec<String> {
    let all = |name| {
        [paths::split(name).1, ".c", ".cpp"].map(|end| format!("{}{end}", paths::split(name).0))
    };
    included(tree).flat_map(all).collect()
}

/// The files to name to the compiler. One that another of them includes, even by way of a header,
/// is not compiled a second time. That is how the methods of a template are often kept apart.
pub fn units<'a>(language: &dyn Language, files: &'a [File]) -> Vec<&'a File> {
    let (mut units, mut taken_in) = (Vec::new(), BTreeSet::new());
    for unit in files.iter().filter(|file| language.owns(&file.path)) {
        if !taken_in.contains(&*unit.path) {
            units.push(unit);
            taken_in.extend(reach(unit, files).into_iter().filter(|path| *path != unit.path));
        }
    }
    units.retain(|unit| !taken_in.contains(&*unit.path));
    units
}

/// The path of a file, and of each that it includes, directly or not.
pub fn reach<'a>(first: &'a File, files: &'a [File]) -> BTreeSet<&'a str> {
    let by_path: HashMap<_, _> = files.iter().map(|file| (file.path.as_str(), file)).collect();
    let (mut found, mut unread) = (BTreeSet::from([first.path.as_str()]), vec![first]);
    while let Some(file) = unread.pop() {
        let beside =
            |name: &str| by_path.get(paths::join(paths::folder(&file.path), name).as_str());
        let is_new = |name: &str| beside(name).is_some_and(|it| !found.contains(it.path.as_str()));
        let Some(tree) = opening(file, is_new).and_then(|opening| parse(&opening)) else {
            continue;
        };
        for name in included(&tree) {
            unread.extend(beside(name).filter(|next| found.insert(&next.path)));
        }
    }
    found
}

/// The file up to the last line that may include a wanted name. The rest is not worth parsing, and
/// nor is any of a large library.
fn opening(file: &File, is_wanted: impl Fn(&str) -> bool) -> Option<File> {
    let end = file.bytes.rfind_iter("include").find_map(|at| {
        let line = file.bytes[at..].lines_with_terminator().next()?;
        is_wanted(&line.split_str("\"").nth(1)?.to_str_lossy()).then_some(at + line.len())
    })?;
    let opening = &file.bytes[..end];
    // The parser must see the end of a comment, or of an `#if 0`, to know that it is one.
    let is_cut_short = opening.rfind("/*") > opening.rfind("*/") || opening.contains_str("if 0");
    Some(File::new(&file.path, if is_cut_short { &file.bytes } else { opening }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::C;

    fn compiled(files: &[(&str, &str)]) -> Vec<String> {
        let files: Vec<_> = files.iter().map(|(path, text)| File::new(*path, *text)).collect();
        units(&C, &files).iter().map(|unit| unit.path.clone()).collect()
    }

    #[test]
    fn only_a_live_include_keeps_a_file_from_the_compiler() {
        let (main, header) = (("m.c", "#include \"d/b.h\""), ("d/b.h", "# include \"../b.c\""));
        assert_eq!(compiled(&[main, header, ("b.c", "#include \"d/b.h\"")]), ["m.c"]);
        assert_eq!(compiled(&[("m.c", ""), ("test.c", "#include \"m.c\"")]), ["test.c"]);
        assert_eq!(compiled(&[("m.c", ""), header, ("b.c", "")]), ["m.c", "b.c"]);
        for dead in
            ["// #include \"b.c\"", "/*\n#include \"b.c\"\n*/", "#if 0\n#include \"b.c\"\n#endif"]
        {
            assert_eq!(compiled(&[("m.c", dead), ("b.c", "")]), ["m.c", "b.c"]);
        }
    }
}
