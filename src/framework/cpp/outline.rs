//! Splits a C++ test file into its parts, by its tokens. A test is a macro with a body, which the
//! grammar of C++ does not explain.

use std::collections::HashSet;
use std::ops::Range;

use crate::framework::parts::{Part, PartKind, tree_of};
use crate::model::File;
use crate::syntax::{Node, Role};

/// A member with one of these in its heading is used without being named.
const IMPLICIT: [&str; 4] = ["virtual", "override", "operator", "~"];
const DEEPEST: usize = 32;

pub fn parts(file: &File) -> Vec<Part> {
    let Some(tree) = tree_of(file) else { return Vec::new() };
    let (mut directives, mut goes_on) = (HashSet::new(), false);
    for (line, number) in tree.text().lines().zip(1..) {
        let is_directive = goes_on || line.trim_start().starts_with('#');
        directives.extend(is_directive.then_some(number));
        goes_on = is_directive && line.ends_with('\\');
    }
    let tokens = tree.root().tokens().filter(|token| !directives.contains(&token.line()));
    let mut outline = Outline { file, parts: Vec::new() };
    outline.add_items(&tokens.collect::<Vec<_>>(), None, 0);
    outline.parts
}

/// The places of the names of the file's `main` functions. There may be several, under `#if`.
pub fn mains(file: &File) -> Vec<Range<usize>> {
    let Some(tree) = tree_of(file) else { return Vec::new() };
    let is_top_level =
        |node: &Node| node.ancestors().all(|it| !it.is_any(&[Role::Class, Role::Namespace]));
    let names = tree.all(Role::Function).filter(is_top_level).filter_map(Node::name);
    names.filter(|name| name.text() == "main").map(Node::range).collect()
}

struct Outline<'a> {
    file: &'a File,
    parts: Vec<Part>,
}

impl Outline<'_> {
    fn add_items(&mut self, mut tokens: &[Node], class: Option<&str>, depth: usize) {
        while !tokens.is_empty() && depth < DEEPEST {
            let (length, body) = measure(tokens);
            let item;
            (item, tokens) = tokens.split_at(length);
            let heading = &item[..body.as_ref().map_or(length, |body| body.start - 1)];
            let inside = body.map(|body| &item[body]);
            let (first, name) = (item[0].text(), name_in(heading));
            let has = |word: &str| heading.iter().any(|token| token.text() == word);
            let (kind, names) = match (inside, class) {
                (Some(inside), _) if is_group(heading) => {
                    self.add_items(inside, None, depth + 1);
                    (PartKind::Group, Vec::new())
                }
                (Some(_), None) if is_test_macro(first) => (PartKind::Test, test_names(heading)),
                (Some(inside), None) if is_class(heading) => {
                    self.add_items(inside, name, depth + 1);
                    (PartKind::Helper, name.into_iter().map(Into::into).collect())
                }
                (_, Some(_)) => {
                    let is_hook =
                        |name: &str| name.starts_with("SetUp") || name.starts_with("TearDown");
                    let is_method = inside.is_some() && has("(") && !IMPLICIT.into_iter().any(has);
                    match name.filter(|name| is_method && Some(*name) != class && !is_hook(name)) {
                        Some(name) => (PartKind::Helper, vec![name.into()]),
                        None => continue,
                    }
                }
                _ if first == ";" => continue,
                _ => (PartKind::Helper, name.into_iter().map(Into::into).collect()),
            };
            self.parts.push(Part::new(kind, self.file, names, item));
        }
    }
}

/// How many tokens the first declaration has, and which lie between its last braces.
fn measure(tokens: &[Node]) -> (usize, Option<Range<usize>>) {
    let (mut depth, mut opening, mut body) = (0_usize, 0, None);
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map_or("", |next| next.text());
        match token.text() {
            // A macro before it may have needed no semicolon.
            word if depth == 0 && index > 0 && next == "(" && is_test_macro(word) => {
                return (index, body);
            }
            ":" if index == 1 && ["public", "protected", "private"].contains(&tokens[0].text()) => {
                return (2, None);
            }
            ";" if depth == 0 => return (index + 1, body),
            "(" | "[" | "{" | "[[" => {
                opening = if depth == 0 { index } else { opening };
                depth += 1;
            }
            "}" if depth == 1 => {
                (depth, body) = (0, Some(opening + 1..index));
                let heading = &tokens[..opening];
                let is_value = heading
                    .windows(2)
                    .any(|two| two[1].text() == "=" && two[0].text() != "operator")
                    && heading.iter().take_while(|it| it.text() != "(").any(|it| it.text() == "=")
                    && heading.first().is_some_and(|first| first.text() != "template");
                let goes_on =
                    [";", ",", "{", "catch"].contains(&next) || is_value || is_class(heading);
                if !goes_on {
                    return (index + 1, body);
                }
            }
            ")" | "]" | "}" | "]]" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    (tokens.len(), body)
}

fn is_test_macro(word: &str) -> bool {
    let is_macro = word.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    is_macro && word.split('_').any(|piece| ["TEST", "SCENARIO"].contains(&piece))
}

fn is_group(heading: &[Node]) -> bool {
    match heading {
        [_, text] if text.is(Role::Text) => true,
        _ => heading
            .iter()
            .take(2)
            .any(|it| it.text() == "namespace" || it.text().ends_with("TEST_SUITE")),
    }
}

fn is_class(heading: &[Node]) -> bool {
    let mut words = without_template(heading).iter().map(|token| token.text());
    words.next().is_some_and(|first| ["class", "struct", "union", "enum"].contains(&first))
        && words.take_while(|word| *word != ":").all(|word| word != "(")
}

fn without_template<'a, 'b>(heading: &'a [Node<'b>]) -> &'a [Node<'b>] {
    if heading.first().is_none_or(|first| first.text() != "template") {
        return heading;
    }
    let mut depth = 0;
    let end = heading.iter().skip(1).position(|token| {
        depth +=
            token.text().matches('<').count() as isize - token.text().matches('>').count() as isize;
        depth <= 0
    });
    end.map_or(heading, |end| &heading[end + 2..])
}

/// What a declaration declares. A member that is defined outside its class has the class's name.
fn name_in<'a>(heading: &[Node<'a>]) -> Option<&'a str> {
    let words = without_template(heading);
    let is_name = |token: &&Node| token.is(Role::Identifier);
    if is_class(heading) {
        return words.iter().find(is_name).map(|name| name.text());
    }
    let end = words.iter().position(|token| ["(", "=", "[", ";"].contains(&token.text()));
    let before = &words[..end.unwrap_or(words.len())];
    let is_function = end.is_some_and(|end| words[end].text() == "(");
    match before {
        _ if before.iter().any(|token| ["operator", "namespace"].contains(&token.text())) => None,
        [_only] => None,
        [.., class, sign, _] if is_function && sign.text() == "::" => Some(class.text()),
        _ => before.last().filter(is_name).map(|name| name.text()),
    }
}

/// The first text in a test's heading, or else its suite and its name.
fn test_names(heading: &[Node]) -> Vec<String> {
    if let Some(text) = heading.iter().find(|token| token.is(Role::Text)) {
        let plain = text.text().trim_matches('"').split('\\').next();
        return plain.into_iter().map(Into::into).collect();
    }
    let names = heading.iter().skip(1).filter(|token| token.is(Role::Identifier));
    names.take(2).map(|name| name.text().to_owned()).collect()
}
