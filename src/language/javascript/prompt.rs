//! Writes the lines of a `repl` as the body of one `async` function, for driver/main.cjs to run.

use std::collections::BTreeSet;

use super::JavaScript;
use crate::base::fault::{Fault, Result};
use crate::language::Language;
use crate::model::Repl;
use crate::syntax::Node;

/// An error here would break every line of the case.
pub fn check(repl: &Repl) -> Result<()> {
    for line in &repl.lines {
        let tree = JavaScript.parse(&as_statement(line));
        if super::instrument::is_module(&tree) {
            return Err(Fault::new(format!("`{line}` cannot stand at a prompt")).help(
                "the student's names are already known; for another module, use `require(…)`",
            ));
        }
        if tree.first_error().is_some() {
            return Err(Fault::new(format!("`{line}` is not JavaScript"))
                .help("if the statement goes on, start each further line with `... `"));
        }
    }
    Ok(())
}

pub fn body(repl: &Repl) -> String {
    let mut body = String::new();
    for (index, line) in repl.lines.iter().enumerate() {
        let tree = JavaScript.parse(&as_statement(line));
        let statements: Vec<_> = tree.root().parts().collect();
        body += "try {\n";
        for statement in &statements {
            body += &write(*statement, statements.last() == Some(statement));
            body += ";\n";
        }
        body +=
            &format!("}} catch ($error) {{ $prompt.raised($error, {index}); }}\n$prompt.send();\n");
    }
    body
}

/// The names that the lines use, among which may be some that the file only exports.
pub fn names(repl: &Repl) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for line in &repl.lines {
        let tree = JavaScript.parse(&as_statement(line));
        let used = tree.root().descendants().filter(|node| node.kind() == "identifier");
        names.extend(used.map(|name| name.text().to_owned()));
    }
    names
}

/// As at Node's own prompt, `{ a: 1 }` is an object and not a block.
fn as_statement(line: &str) -> String {
    let is_object = line.starts_with('{') && line.ends_with('}');
    let wrapped = is_object.then(|| format!("({line})"));
    wrapped.filter(|text| JavaScript.parse(text).first_error().is_none()).unwrap_or(line.into())
}

/// Each name that a line makes becomes a `var`, which outlives the line's `try` and replaces none of
/// the student's.
fn write(statement: Node, is_last: bool) -> String {
    let text = statement.text();
    let expression =
        statement.parts().next().filter(|_| statement.kind() == "expression_statement");
    match (statement.kind(), statement.field("name"), expression) {
        ("lexical_declaration", ..) => {
            let variables: Vec<_> = statement.parts().map(Node::text).collect();
            format!("var {}", variables.join(", "))
        }
        (kind, Some(name), _) if kind.ends_with("_declaration") => {
            format!("var {} = {text}", name.text())
        }
        (.., Some(expression)) => match (expression.kind(), expression.field("left")) {
            ("assignment_expression", Some(left)) if left.kind() == "identifier" => {
                format!("var {text}")
            }
            ("assignment_expression" | "augmented_assignment_expression", _) => text.into(),
            _ => {
                let value = format!("await $prompt.settled(({}))", expression.text());
                if is_last && !text.ends_with(';') {
                    format!("$prompt.show({value})")
                } else {
                    value
                }
            }
        },
        _ => text.into(),
    }
}
