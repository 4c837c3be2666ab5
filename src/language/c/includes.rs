//! What the `#include "…"` lines of C and C++ files mean for a build.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths;
use crate::base::patterns::pattern;
use crate::language::Language;
use crate::language::uses::groups;
use crate::model::File;

pub const HEADERS: &[&str] = &[".h", ".hh", ".hpp", ".hxx", ".inl", ".ipp", ".tpp"];

/// The names between the quotes, but for those in comments and under `#if 0`.
fn included(text: &str) -> impl Iterator<Item = &str> {
    static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)^[ \t]*#[ \t]*include[ \t]*"(.+?)"|"(?:\\.|[^"\\\n])*"|//.*|(?s:/\*.*?\*/|^#if 0\b.*?^#e)"#,
        )
    });
    groups(&INCLUDE, text)
}

/// Each included file, and the source file that goes with it: `list.c` for `list.h`.
pub fn with_sources(text: &str) -> Vec<String> {
    let all = |name| {
        [paths::split(name).1, ".c", ".cpp"].map(|end| format!("{}{end}", paths::split(name).0))
    };
    included(text).flat_map(all).collect()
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
        for name in included(&String::from_utf8_lossy(&file.bytes)) {
            let next = by_path.get(paths::join(paths::folder(&file.path), name).as_str());
            unread.extend(next.filter(|next| found.insert(&next.path)));
        }
    }
    found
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
