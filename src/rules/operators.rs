//! `allowed_operators` and `max_operators`.

use std::collections::{HashMap, HashSet};

use super::scope::Scope;
use crate::model::{Deed, SourceRules};
use crate::syntax::{Facts, Node, Role};

const COMPARISONS: [&str; 7] = ["==", "!=", "<=", ">=", "===", "!==", "..="];

pub fn check(scope: &mut Scope, rules: &SourceRules) {
    let facts = scope.program.facts;
    let mut used: Vec<_> = scope.code().filter_map(|node| Some((node, operator(node)?))).collect();
    used.retain(|(node, _)| !scope.is_given(*node));
    if let Some(allowed) = &rules.allowed_operators {
        let names: HashSet<_> = allowed.iter().map(|it| usual_spelling(facts, it)).collect();
        for (node, written) in &used {
            let name = usual_spelling(facts, written);
            // `a += b` is `a = a + b`.
            let simple = name.strip_suffix('=').filter(|_| !COMPARISONS.contains(&name));
            if !names.contains(name) && !simple.is_some_and(|simple| names.contains(simple)) {
                scope.report(*node, Deed::Operator((*written).to_owned()));
            }
        }
    }
    if let Some(most) = rules.max_operators {
        // A header is read once with each file that includes it, and is counted once.
        let mut readers = HashMap::new();
        used.retain(|(node, _)| {
            let reader = std::ptr::from_ref(node.tree());
            *readers.entry(scope.program.place(*node)).or_insert(reader) == reader
        });
        if used.len() > most {
            scope.report_unplaced(Deed::Operators { used: used.len(), most });
        }
    }
}

fn operator(node: Node<'_>) -> Option<&str> {
    match node.text() {
        // C's grammar takes the sign for a part of the number, and the language does not.
        text if node.is(Role::Number) && text.starts_with(['-', '+']) => Some(&text[..1]),
        _ if !node.is(Role::Operator) => None,
        "=" => None,
        "?" => Some("?:"),
        // The words of `not in` may have any space between them.
        _ if !node.is_leaf() => Some(node.kind()),
        text => Some(text),
    }
}

fn usual_spelling<'a>(facts: &'a Facts, operator: &'a str) -> &'a str {
    let usual = facts.spellings.get(operator).map_or(operator, String::as_str);
    if usual == "?" { "?:" } else { usual }
}
