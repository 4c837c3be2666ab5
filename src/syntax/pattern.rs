//! Code with holes in it, such as `$A == True`, which is matched against trees and not text.
//!
//! `$NAME` stands for one expression or statement, and for the same one wherever it is repeated.
//! `$_` stands for any one, and `$$$` for any number of arguments or statements.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::grammar::Grammar;
use super::node::{Node, Tree};
use super::role::Role;
use crate::base::patterns::pattern;

/// These take the place of the dollar signs, which few languages allow in a name.
const ONE: &str = "fairmark_one_";
const MANY: &str = "fairmark_many";
/// Matching recurses as deep as the pattern nests, so a pattern is kept short.
const LONGEST: usize = 500;

pub struct Pattern {
    tree: Arc<Tree>,
    root: usize,
}

type Holes<'a> = HashMap<&'a str, Node<'a>>;

impl Pattern {
    /// `None` unless the text is one expression, statement or definition.
    pub fn new(grammar: &'static Grammar, text: &str) -> Option<Self> {
        static HOLE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\$\$[A-Z_0-9]*|\$([A-Z_])"));
        let name = |hole: &regex::Captures| match hole.get(1) {
            Some(start) => format!("{ONE}{}", start.as_str()),
            None => MANY.to_owned(),
        };
        let text = HOLE.replace_all(Some(text.trim()).filter(|it| it.len() <= LONGEST)?, name);
        // In some languages, a hole that stands for statements needs a semicolon after it.
        static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?:([{;}]\s*fairmark_\w+)|((?:\)|else)\s*fairmark_\w+))(\s*(?:\}|$)|\s+[a-z])",
            )
        });
        let ended = STATEMENT.replace_all(&text, "$1$2;$3");
        let [before, after] = &grammar.facts.function_around;
        let attempts =
            [&text, &ended].map(|text| [(before.as_str(), text, after.as_str()), ("", text, "")]);
        attempts.into_iter().flatten().find_map(|(before, text, after)| {
            let tree = Tree::parse(grammar, &format!("{before}\n{text}\n{after}"));
            let start = before.len() + 1;
            let is_all =
                |node: &Node| node.range().start == start && node.text().trim_end() == *text;
            let root = tree.root().descendants().skip(1).filter(is_all).last().or_else(|| {
                tree.root().descendants().skip(1).find(|node| {
                    node.range().start == start
                        && node.text().trim_end_matches([';', '\n']) == *text
                })
            });
            let root =
                root.filter(|root| tree.first_error().is_none() && hole(*root).is_none())?.id();
            Some(Self { tree, root })
        })
    }

    pub fn matches(&self, node: Node) -> bool {
        let root = self.tree.node(self.root);
        (root.is_leaf() || root.kind() == node.kind()) && fits(root, node, &mut Holes::new())
    }
}

fn hole(node: Node<'_>) -> Option<&str> {
    let text = node.text().trim_end_matches(';');
    let is_word = text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_word && (text == MANY || text.starts_with(ONE))).then_some(text)
}

fn fits<'a>(pattern: Node<'a>, node: Node<'a>, holes: &mut Holes<'a>) -> bool {
    if let Some(name) = hole(pattern) {
        let is_same = |a: Node, b: Node| a.tokens().map(Node::text).eq(b.tokens().map(Node::text));
        let is_any = name == MANY || &name[ONE.len()..] == "_";
        return node.is_part() && (is_any || is_same(*holes.entry(name).or_insert(node), node));
    }
    if pattern.is(Role::Text) || pattern.is_leaf() {
        let texts = pattern.plain_text().zip(node.plain_text());
        return texts.map_or(
            pattern.text() == node.text()
                && node.is_leaf() == pattern.is_leaf()
                && !node.is_inside_text(),
            |(a, b)| a == b,
        );
    }
    // An `if` with no `else` in the pattern may have one in the code.
    let spare = node.field("alternative").filter(|_| pattern.field("alternative").is_none());
    let mut children = significant(node);
    if let Some(spare) = spare {
        children.retain(|child| child.id() < spare.id() && child.text() != "else");
    }
    pattern.kind() == node.kind() && all_fit(&significant(pattern), &children, holes)
}

fn significant(node: Node<'_>) -> Vec<Node<'_>> {
    node.children()
        .filter(|it| !it.is(Role::Comment) && ![",", ";", ""].contains(&it.text()))
        .collect()
}

fn all_fit<'a>(patterns: &[Node<'a>], nodes: &[Node<'a>], holes: &mut Holes<'a>) -> bool {
    let is_many = |pattern: &Node| hole(*pattern) == Some(MANY);
    let Some((first, rest)) = patterns.split_first() else { return nodes.is_empty() };
    if !is_many(first) {
        let Some((node, later)) = nodes.split_first() else { return false };
        return fits(*first, *node, holes) && all_fit(rest, later, holes);
    }
    // The last `$$$` has only one length to try.
    let least = if rest.iter().any(is_many) { 0 } else { nodes.len().saturating_sub(rest.len()) };
    (least..=nodes.len()).any(|skipped| {
        let mut tried = holes.clone();
        let is_found = all_fit(rest, &nodes[skipped..], &mut tried);
        if is_found {
            *holes = tried;
        }
        is_found
    })
}
