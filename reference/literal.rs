//! The Python literals that three exercises read: integers, single-quoted strings and lists.

use std::fmt;

/// Deeper than any exercise needs, and too shallow to overflow the stack.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal<'a> {
    Integer(i128),
    Text(&'a str),
    List(Vec<Literal<'a>>),
}

/// The items of a line that holds one list and nothing else.
pub fn parse_list(line: &str) -> Option<Vec<Literal<'_>>> {
    match parse(line, 0)? {
        (Literal::List(items), rest) if rest.trim().is_empty() => Some(items),
        _ => None,
    }
}

/// The literal at the start of `source`, and what follows it.
fn parse(source: &str, depth: usize) -> Option<(Literal<'_>, &str)> {
    let source = source.trim_start();
    if let Some(rest) = source.strip_prefix('[').filter(|_| depth < MAX_DEPTH) {
        parse_items(rest, depth + 1)
    } else if let Some(rest) = source.strip_prefix('\'') {
        let (text, rest) = rest.split_once('\'')?;
        Some((Literal::Text(text), rest))
    } else {
        let (number, rest) = source.split_at(source.find([',', ']'])?);
        Some((Literal::Integer(number.trim_end().parse().ok()?), rest))
    }
}

/// The list whose `[` has just been read, and what follows its `]`.
fn parse_items(mut source: &str, depth: usize) -> Option<(Literal<'_>, &str)> {
    let mut items = Vec::new();
    loop {
        if let Some(rest) = source.trim_start().strip_prefix(']') {
            return Some((Literal::List(items), rest));
        }
        let (item, rest) = parse(source, depth)?;
        items.push(item);
        source = rest.trim_start();
        if !source.starts_with(']') {
            source = source.strip_prefix(',')?;
        }
    }
}

/// As Python's `repr` writes it.
impl fmt::Display for Literal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "'{text}'"),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_printed_as_python_would() {
        let items = parse_list("[ -1,2 , 'a, ]', [[], ' '], ]").unwrap();
        assert_eq!(Literal::List(items).to_string(), "[-1, 2, 'a, ]', [[], ' ']]");
    }

    #[test]
    fn malformed_lists_are_refused() {
        let deep = "[".repeat(100_000);
        for line in ["1", "[", "[1", "[1 2]", "[,]", "['a]", "['a' 'b']", "[1] 2", "[x]", &deep] {
            assert_eq!(parse_list(line), None, "{line}");
        }
    }
}
