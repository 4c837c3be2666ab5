//! The other files that a source file may need, as far as its text shows.
//!
//! These are guesses that err on the side of too many: `import shapes` gives both `shapes.py` and
//! `shapes/__init__.py`. They matter only where a file or a folder of that name is really there.

use std::sync::LazyLock;

use regex::Regex;

use super::parsing::parse;
use crate::base::paths;
use crate::base::patterns::pattern;
use crate::model::File;
use crate::syntax::{Node, Role};

/// A longer file is a library, such as catch.hpp, and only its opening is worth parsing.
const LONG_FILE: usize = 128 << 10;
const OPENING: usize = 16 << 10;

/// Paths that are relative to the file's own folder, or to the top of the program.
pub fn uses(file: &File) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:-I)?([\w./-]+)"));
    match super::of_any(&file.path) {
        Some(language) => {
            let opening = || File::new(&file.path, &file.bytes[..OPENING]);
            let tree = if file.bytes.len() > LONG_FILE { parse(&opening()) } else { parse(file) };
            let Some(tree) = tree else { return Vec::new() };
            let quoted = tree.all(Role::Text).filter_map(Node::plain_text).filter(is_path);
            language.files_used(&tree).into_iter().chain(quoted.map(Into::into)).collect()
        }
        None if is_makefile(&file.path) => {
            let text = String::from_utf8_lossy(&file.bytes);
            let words = WORD.captures_iter(&text).map(|found| found.extract::<1>().1[0]);
            words.flat_map(|word| [word.to_owned(), format!("{word}/")]).collect()
        }
        None => Vec::new(),
    }
}

pub fn is_makefile(path: &str) -> bool {
    let name = paths::name(path).to_lowercase();
    ["makefile", "gnumakefile", "cmakelists.txt"].contains(&name.as_str())
}

fn is_path(text: &&str) -> bool {
    text.contains(['.', '/']) && text.chars().all(|c| c.is_alphanumeric() || "_./-".contains(c))
}
