//! The two names that Java takes from inside a source file.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::paths;
use crate::model::File;

/// Java wants a public class in a file of that name.
pub fn file_name(source: &File) -> Option<String> {
    let outline = outline(source);
    let public = regex(r"\bpublic\s+(?:\w+\s+)*?(?:class|enum|record|interface)\s+([\w$]+)");
    let outer: String = outline.iter().map(|(heading, _)| heading.as_str()).collect();
    Some(format!("{}.java", &public.captures(&outer)?[1]))
}

/// The class that has `main`, with its package.
pub fn main_class(source: &File) -> String {
    let outline = outline(source);
    let (main, class) =
        (regex(r"\bvoid\s+main\s*\("), regex(r"\b(?:class|enum|record|interface)\s+([\w$]+)"));
    let stem = paths::split(paths::name(&source.path)).0;
    let starters = outline.iter().filter(|(_, body)| main.is_match(body));
    let names = starters.filter_map(|(heading, _)| Some(class.captures(heading)?.get(1)?.as_str()));
    let name = names.min_by_key(|name| *name != stem).unwrap_or(stem);
    let package =
        outline.first().and_then(|(top, _)| regex(r"\bpackage\s+([\w.]+)\s*;").captures(top));
    package.map_or_else(|| name.to_owned(), |package| format!("{}.{name}", &package[1]))
}

/// The heading and the body of each top-level block, without comments and literals.
fn outline(source: &File) -> Vec<(String, String)> {
    static NOISE: LazyLock<Regex> = LazyLock::new(|| {
        regex(r#"//.*|(?s:/\*.*?\*/|""".*?""")|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#)
    });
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

fn regex(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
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
