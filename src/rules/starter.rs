//! Tells the lines that came with the starter from those that the student wrote.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::language::parse;
use crate::model::File;
use crate::syntax::{Role, Tree};

/// The lines of the main file that are the starter's, from 1. Such a line has the same tokens, in
/// a function of the same name. So a copy of it in the student's own function is the student's.
pub fn given_lines(starter: &File, main: &File) -> HashSet<usize> {
    let starter = File::new(&main.path, &*starter.bytes);
    let (Some(starter), Some(main)) = (parse(&starter), parse(main)) else { return HashSet::new() };
    let mut unused = HashMap::<_, usize>::new();
    for line in lines(&starter).into_values() {
        *unused.entry(line).or_default() += 1;
    }
    let mut given = HashSet::new();
    for (number, line) in lines(&main) {
        if let Some(count @ 1..) = unused.get_mut(&line) {
            *count -= 1;
            given.insert(number);
        }
    }
    given
}

/// Each line's function, and its tokens but for the braces, which an editor may have moved.
fn lines(tree: &Tree) -> BTreeMap<usize, (&str, Vec<&str>)> {
    let mut lines = BTreeMap::<_, (_, Vec<_>)>::new();
    let mut functions = tree
        .root()
        .walk(|node| node.is(Role::Function))
        .filter(|it| it.is(Role::Function))
        .peekable();
    for token in tree.root().tokens().filter(|token| !["{", "}"].contains(&token.text())) {
        while functions.next_if(|it| it.id() < token.id() && !it.contains(token)).is_some() {}
        let function = functions.peek().filter(|function| function.contains(token));
        let name = function.and_then(|it| it.name()).map_or("", |name| name.text());
        lines.entry(token.line()).or_insert((name, Vec::new())).1.push(token.text());
    }
    lines
}
