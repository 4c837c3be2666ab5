//! The public types and signatures of a program, each written in one way.
//!
//! What no caller can tell is left out: bodies, the names of parameters, the order of modifiers.

use std::collections::HashSet;

use super::program::Program;
use crate::model::Declared;
use crate::syntax::{Node, Role};

/// A heading that nests deeper is cut short.
const DEEPEST: usize = 40;
const TYPE_PARAMETERS: [&str; 7] = ["T", "U", "V", "W", "X", "Y", "Z"];

pub fn of<'a>(program: &Program<'a>) -> Vec<Declared> {
    let mut api = Vec::new();
    for reading in program.readings {
        let private = program.language.made_private(&reading.tree);
        let is_public = |node| !private.contains(&node) && may_be_public(program, node);
        let is_closed = |node: Node<'a>| {
            node.is_any(&[Role::Function, Role::Lambda, Role::Parameter, Role::Variable])
                || (node.is_any(&[Role::Class, Role::Extension]) && !is_public(node))
        };
        for node in reading.tree.root().walk(is_closed) {
            let is_member =
                node.is(Role::Variable) && (!node.is_variable() || node.owner().is_some());
            let is_item = is_member
                || node.is_any(&[Role::Function, Role::Prototype, Role::Class, Role::Extension]);
            if is_item && !node.is(Role::Parameter) && is_public(node) {
                api.extend(declared(program, node));
            }
        }
    }
    api.sort_by(|a, b| (&a.name, &a.signature).cmp(&(&b.name, &b.signature)));
    let mut seen = HashSet::new();
    api.retain(|item| {
        !item.signature.is_empty() && seen.insert((item.name.clone(), item.signature.clone()))
    });
    api
}

/// Any class may have a `main` to try it out.
fn may_be_public(program: &Program, node: Node) -> bool {
    node.name().is_some_and(|name| name.text() != "main")
        && program.language.is_public(node, &program.place(node).file)
}

fn declared(program: &Program, node: Node) -> Vec<Declared> {
    let Some(word) = node.name() else { return Vec::new() };
    let classes = program.scopes_around(node).filter_map(Node::name).map(Node::text);
    let mut names: Vec<_> = [word.text()].into_iter().chain(classes).collect();
    if names.len() == 1 {
        names.extend(node.owner());
    }
    names.reverse();
    let whole = node.declaration().with_decorators();
    let writer = Writer { node, type_parameters: type_parameters(whole) };
    let mut words = Vec::new();
    writer.write(whole, 0, &mut words);
    let (name, place) = (names.join("."), program.place(word));
    let mut items =
        vec![Declared { name, signature: program.language.tidy_signature(joined(&words)), place }];
    if let Some(signature) = program.language.implied_constructor(node) {
        let name = format!("{}.{}", items[0].name, word.text());
        items.push(Declared { name, signature, place: items[0].place.clone() });
    }
    items
}

/// Those of the classes around it, and then its own.
fn type_parameters(node: Node<'_>) -> Vec<&str> {
    let holders: Vec<_> = [node].into_iter().chain(node.ancestors().take(DEEPEST)).collect();
    let is_heading = |it: &Node| {
        it.is_any(&[Role::Class, Role::Extension, Role::Function, Role::Prototype, Role::Decorated])
    };
    let lists = holders
        .into_iter()
        .rev()
        .filter(is_heading)
        .flat_map(Node::parts)
        .filter(|it| !it.is(Role::Body));
    let names =
        lists.flat_map(|list| list.descendants().take(200)).filter(|it| it.is(Role::TypeParameter));
    let mut seen = HashSet::new();
    names.map(Node::text).filter(|name| seen.insert(*name)).collect()
}

struct Writer<'a> {
    /// What is being described. Its declaration may declare others too.
    node: Node<'a>,
    type_parameters: Vec<&'a str>,
}

impl Writer<'_> {
    fn write(&self, part: Node, depth: usize, words: &mut Vec<String>) {
        let is_another =
            part.is(Role::Variable) && part != self.node && part.parent() == self.node.parent();
        let is_comma = part.text() == ","
            && part.parent() == Some(self.node.declaration())
            && self.node.is(Role::Variable);
        if part.is_any(&[Role::Comment, Role::Body, Role::Hint, Role::Detail])
            || is_another
            || is_comma
            || depth > DEEPEST
        {
            return;
        }
        if part.is(Role::Placeholder) {
            words.push("_".to_owned());
        } else if part.is_leaf() {
            let number = self.type_parameters.iter().position(|name| *name == part.text());
            let word =
                number.and_then(|it| TYPE_PARAMETERS.get(it).copied()).unwrap_or(part.text());
            words.extend((word != ";" && !word.is_empty()).then(|| word.to_owned()));
        } else if part.is(Role::Unordered) {
            self.write_sorted(part, depth, words);
        } else {
            for child in part.children() {
                self.write(child, depth + 1, words);
            }
        }
    }

    fn write_sorted(&self, list: Node, depth: usize, words: &mut Vec<String>) {
        let mut items = Vec::new();
        for child in list.children().filter(|child| child.text() != ",") {
            let mut item = Vec::new();
            self.write(child, depth + 1, &mut item);
            items.extend((!item.is_empty()).then(|| (child.is_part(), joined(&item))));
        }
        let is_access = |item: &str| ["public", "protected"].contains(&item);
        items.sort_by_key(|(is_part, item)| {
            (*is_part, !is_access(item), item == "final", item.clone())
        });
        for (index, (is_part, item)) in items.iter().enumerate() {
            words.extend((*is_part && index > 0 && items[index - 1].0).then(|| ",".to_owned()));
            words.push(item.clone());
        }
    }
}

/// Tokens, with spaces where people put them.
fn joined(words: &[String]) -> String {
    let mut text = String::new();
    for word in words {
        let starts_word = word.starts_with(|c: char| c.is_alphanumeric() || "_?@~'".contains(c));
        let ends_word = text.ends_with(|c: char| c.is_alphanumeric() || "_>])?".contains(c));
        let is_spaced = ["->", ":", "+"].contains(&word.as_str()) && !text.ends_with("operator");
        let after_sign = text.ends_with([',', '+'])
            || text.ends_with("->")
            || text.ends_with(" :")
            || text.ends_with("...");
        let is_pointer = ends_word && word.starts_with(['*', '&']);
        if (starts_word && ends_word) || is_spaced || is_pointer || (after_sign && word != ")") {
            text.push(' ');
        }
        text += word;
    }
    text
}
