//! Code that a grammar takes for text: the arguments of a Rust macro, or a string given to `eval`.
//!
//! Each such piece is parsed by itself, and its tree takes the place of the node's children.

use super::node::{Entry, Node, Tree};
use super::role::Role;

/// A piece that has been parsed: the node that held it, and its own nodes.
pub(super) type Piece = (usize, Vec<Entry>);

/// The outermost nodes whose code has not been parsed yet.
pub(super) fn unparsed(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let whole = tree.root().kind();
    let is_unparsed = move |node: Node| {
        node.is(Role::Code) && node.children().next().is_none_or(|child| child.kind() != whole)
    };
    let root = tree.grammar.has(Role::Code).then(|| tree.root());
    root.into_iter()
        .flat_map(move |root| root.walk(is_unparsed))
        .filter(move |node| is_unparsed(*node))
}

/// Its text as code, with every byte in its place.
pub(super) fn code(node: Node) -> String {
    let mut code = node.text().to_owned();
    if node.is_inside_text() {
        for (escape, meaning) in [("\\n", " \n"), ("\\t", " \t"), ("\\'", " '"), ("\\\"", " \"")] {
            code = code.replace(escape, meaning);
        }
    }
    code
}

/// Moves the nodes of a piece to where it stands in the whole text.
pub(super) fn placed(node: Node, mut entries: Vec<Entry>) -> Piece {
    let (start, end) = (node.range().start as u32, node.range().end as u32);
    let has_escapes = node.text().contains("\\n") && node.is_inside_text();
    for entry in &mut entries {
        entry.bytes = end.min(start + entry.bytes.start)..end.min(start + entry.bytes.end);
        entry.line = node.line() as u32 + if has_escapes { 0 } else { entry.line - 1 };
    }
    (node.id(), entries)
}

/// `pieces` are in the order of the text.
pub(super) fn graft(old: &[Entry], pieces: Vec<Piece>) -> Vec<Entry> {
    let (mut new, mut moved) = (Vec::<Entry>::new(), vec![0; old.len()]);
    let (mut pieces, mut index) = (pieces.into_iter().peekable(), 0);
    while let Some(entry) = old.get(index) {
        let at = new.len() as u32;
        moved[index] = at;
        new.push(Entry { parent: moved[entry.parent as usize], ..entry.clone() });
        index += 1;
        if let Some((_, piece)) = pieces.next_if(|(holder, _)| *holder + 1 == index) {
            for (number, inner) in piece.into_iter().enumerate() {
                let parent = if number == 0 { at } else { at + 1 + inner.parent };
                new.push(Entry { parent, ..inner });
            }
            index = entry.after as usize;
        }
    }
    for (index, entry) in new.iter_mut().enumerate() {
        entry.after = index as u32 + 1;
    }
    for index in (1..new.len()).rev() {
        let Entry { parent, after, .. } = new[index];
        new[parent as usize].after = new[parent as usize].after.max(after);
    }
    new
}
