//! The names that Java takes from inside a source file.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths;
use crate::base::patterns::pattern;
use crate::language::uses::groups;
use crate::model::File;

static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"//.*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#)
});

/// Java wants a public class in a file of that name.
pub fn file_name(source: &File) -> Option<String> {
    static PUBLIC: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"\bpublic\s+(?:\w+\s+)*?(?:class|enum|record|interface)\s+([\w$]+)")
    });
    let outer: String = outline(source).into_iter().map(|(heading, _)| heading).collect();
    // No file system takes a much longer name, and `javac` is left to say so.
    let class = groups(&PUBLIC, &outer).next().filter(|class| class.len() < 240)?;
    Some(format!("{class}.java"))
}

/// The class that has `main`, with its package.
pub fn main_class(source: &File) -> String {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bvoid\s+main\s*\("));
    static CLASS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:class|enum|record|interface)\s+([\w$]+)"));
    let (outline, stem) = (outline(source), paths::split(paths::name(&source.path)).0);
    let starters = outline.iter().filter(|(_, body)| MAIN.is_match(body));
    let names = starters.filter_map(|(heading, _)| groups(&CLASS, heading).next());
    let name = names.min_by_key(|name| *name != stem).unwrap_or(stem);
    package(source).map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"))
}

pub fn package(source: &File) -> Option<String> {
    static PACKAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bpackage\s+([\w.]+)\s*;"));
    groups(&PACKAGE, &outline(source).first()?.0).next().map(str::to_owned)
}

/// A path for each name that looks like a class's: `model/Card.java` for `model.Card.of(…)`.
pub fn classes_named(text: &str) -> Vec<String> {
    static CLASS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b((?:[a-z_]\w*\.)*[A-Z]\w*|(?:\w+\.)+\*)"));
    let code = NOISE.replace_all(text, " ");
    groups(&CLASS, &code).map(|name| format!("{}.java", name.replace('.', "/"))).collect()
}

/// The heading and the body of each top-level block, without comments and literals.
fn outline(source: &File) -> Vec<(String, String)> {
    let (mut blocks, mut block, mut depth) = (Vec::new(), <(String, String)>::default(), 0_usize);
    for c in NOISE.replace_all(&String::from_utf8_lossy(&source.bytes), " ").chars() {
        match c {
            '{' => depth += 1,
            '}' if depth <= 1 => {
                depth = 0;
                blocks.push(std::mem::take(&mut block));
            }
            '}' => depth -= 1,
            _ if depth == 0 => block.0.push(c),
            _ => block.1.push(c),
        }
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_code_and_not_from_comments_or_inner_classes() {
        let text = r#"package a.b; // public class Old {
            class Die { public class Face {} String s = "void main(}"; }
            public final class Game { public static void main(String[] args) {} }"#;
        let source = File::new("any.java", text);
        assert_eq!(file_name(&source).as_deref(), Some("Game.java"));
        assert_eq!(main_class(&source), "a.b.Game");
    }
}
