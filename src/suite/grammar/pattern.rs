//! A regex, read as a rule that makes the strings it matches.

use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use crate::model::grammar::{DEFAULT_SPREAD, Repeat, Rule};

pub fn parse(regex: &str) -> Result<Rule, String> {
    // Without this, `\d` would make digits of every script.
    let mut parser = ParserBuilder::new().unicode(false).utf8(false).nest_limit(40).build();
    rule(&parser.parse(regex).map_err(|error| error.to_string())?)
}

fn rule(regex: &Hir) -> Result<Rule, String> {
    let all = |parts: &[Hir]| parts.iter().map(rule).collect::<Result<Vec<_>, _>>();
    Ok(match regex.kind() {
        HirKind::Empty | HirKind::Look(_) => Rule::literal(""),
        HirKind::Literal(text) => Rule::literal(String::from_utf8_lossy(&text.0)),
        HirKind::Class(class) => match members(class) {
            none if none.is_empty() => return Err("a class here has no ASCII character".into()),
            members => Rule::Character(members),
        },
        HirKind::Capture(group) => rule(&group.sub)?,
        HirKind::Concat(parts) => Rule::Sequence(all(parts)?),
        HirKind::Alternation(parts) => Rule::OneOf(all(parts)?),
        HirKind::Repetition(repetition) => {
            let min = i64::from(repetition.min);
            let max = repetition.max.map_or(min + DEFAULT_SPREAD, i64::from);
            Rule::Repeat(Box::new(Repeat {
                count: Rule::between(Rule::literal(min), Rule::literal(max)),
                item: rule(&repetition.sub)?,
                separator: Rule::literal(""),
                distinct: false,
            }))
        }
    })
}

/// An open class, such as `.` or `[^,]`, keeps to what a keyboard types.
fn members(class: &Class) -> Vec<char> {
    let members: Vec<char> = match class {
        Class::Bytes(bytes) => {
            bytes.iter().flat_map(|r| r.start()..=r.end()).map(char::from).collect()
        }
        Class::Unicode(text) => text.iter().flat_map(|r| r.start()..=r.end()).collect(),
    };
    let is_open = members.contains(&'\x7f');
    members.into_iter().filter(|c| !is_open || (' '..='~').contains(c)).collect()
}
