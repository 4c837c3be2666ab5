//! The other files that a source file may need, as far as its text shows.
//!
//! These are guesses that err on the side of too many: `import shapes` gives both `shapes.py` and
//! `shapes/__init__.py`. They matter only where a file or a folder of that name is really there.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths;
use crate::base::patterns::pattern;
use crate::model::File;

/// Paths that are relative to the file's own folder, or to the top of the program.
pub fn uses(file: &File) -> Vec<String> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:-I)?([\w./-]+)"));
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["']([\w./-]*[./][\w./-]*)["']"#));
    match super::of_any(&file.path) {
        Some(language) => {
            let text = String::from_utf8_lossy(&file.bytes);
            language
                .imports(&text)
                .into_iter()
                .chain(groups(&QUOTED, &text).map(Into::into))
                .collect()
        }
        None if is_makefile(&file.path) => {
            let text = String::from_utf8_lossy(&file.bytes);
            groups(&WORD, &text).flat_map(|word| [word.to_owned(), format!("{word}/")]).collect()
        }
        None => Vec::new(),
    }
}

pub fn is_makefile(path: &str) -> bool {
    let name = paths::name(path).to_lowercase();
    ["makefile", "gnumakefile", "cmakelists.txt"].contains(&name.as_str())
}

/// The first group of each match that has one.
pub fn groups<'a>(pattern: &'a Regex, text: &'a str) -> impl Iterator<Item = &'a str> {
    pattern.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}
