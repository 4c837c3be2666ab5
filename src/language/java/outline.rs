//! The names that Java takes from inside a source file.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Java;
use crate::base::paths;
use crate::language::Language;
use crate::model::File;
use crate::syntax::{Binding, Import, Node, Role, Tree};

fn parse(source: &File) -> Arc<Tree> {
    Java.parse(&source.bytes.to_str_lossy())
}

/// Java wants a public class in a file of that name.
pub fn file_name(source: &File) -> Option<String> {
    let tree = parse(source);
    // A file with a syntax error has the right name too, so that `javac` reports only that error.
    let (mut depth, mut heading) = (0_usize, Vec::new());
    for token in tree.root().tokens().map(Node::text) {
        match token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ if depth == 0 => heading.push(token),
            _ => {}
        }
    }
    let mut words = heading.into_iter().skip_while(|word| *word != "public");
    words.find(|word| ["class", "enum", "record", "interface"].contains(word))?;
    // No file system takes a much longer name, and `javac` is left to say so.
    words.next().filter(|class| class.len() < 240).map(|class| format!("{class}.java"))
}

/// The class that has `main`, with its package.
pub fn main_class(source: &File) -> String {
    let (tree, stem) = (parse(source), paths::split(paths::name(&source.path)).0);
    let is_main = |method: Node| method.name().is_some_and(|name| name.text() == "main");
    let classes = tree.root().children().filter(|node| node.is(Role::Class));
    let starters = classes.filter(|class| class.all(Role::Function).any(is_main));
    let names = starters.filter_map(|class| Some(class.name()?.text()));
    let name = names.min_by_key(|name| *name != stem).unwrap_or(stem);
    package(source).map_or_else(|| name.to_owned(), |package| format!("{package}.{name}"))
}

pub fn package(source: &File) -> Option<String> {
    let tree = source.bytes.contains_str("package").then(|| parse(source))?;
    let declaration = tree.all(Role::Namespace).next()?;
    Some(declaration.parts().last()?.compact())
}

pub fn imports(tree: &Tree) -> Vec<Import<'_>> {
    let mut imports = Vec::new();
    for node in tree.all(Role::Import) {
        let Some(path) = node.parts().next() else { continue };
        let binding = match node.parts().any(|part| part.text() == "*") {
            true => Binding::Wildcard,
            false => Binding::Name(path.name().unwrap_or(path).text()),
        };
        imports.push(Import::new(node, path.compact(), binding));
    }
    imports
}

/// A path for each name that looks like a class's: `model/Card.java` for `model.Card.of(…)`.
pub fn classes_named(tree: &Tree) -> Vec<String> {
    let is_class = |name: &str| name.starts_with(char::is_uppercase);
    let mut files = Vec::new();
    for word in tree.all(Role::Identifier).filter(|word| is_class(word.text())) {
        let whole = word.parent().filter(|_| word.is(Role::Name)).unwrap_or(word);
        let mut names = whole.path().names;
        names.pop();
        let start = names.iter().rposition(|name| is_class(name)).map_or(0, |class| class + 1);
        let folders: String = names[start..].iter().map(|name| format!("{name}/")).collect();
        files.push(format!("{folders}{}.java", word.text()));
    }
    let packages = imports(tree).into_iter().filter(|import| import.binding == Binding::Wildcard);
    files.extend(packages.map(|import| format!("{}/*.java", import.module.replace('.', "/"))));
    files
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
        let unfinished = File::new("any.java", "public class Game { void f( { int a = ");
        assert_eq!(file_name(&unfinished).as_deref(), Some("Game.java"));
    }

    #[test]
    fn a_class_is_sought_in_its_package() {
        let text = "import a.b.C; import d.*; class E { f.G g = h.I.of(J.K); } // L";
        let expected = ["a/b/C", "E", "f/G", "h/I", "J", "K", "d/*"].map(|it| format!("{it}.java"));
        assert_eq!(classes_named(&Java.parse(text)), expected);
    }
}
