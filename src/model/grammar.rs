//! A grammar of valid inputs. `generate` draws inputs from one, and `suite` reads one from TOML.

use std::collections::BTreeMap;

use crate::base::fault::{Fault, Result};
use crate::base::text::suggestion;

/// The name of an item's place in the nearest `repeat`, from 0.
pub const INDEX: &str = "index";
/// How many items a `repeat` may have beyond its least, when it does not say.
pub const DEFAULT_SPREAD: i64 = 10;

#[derive(Clone, Debug)]
pub struct Grammar {
    /// One rule for each part of an input.
    pub parts: Vec<Rule>,
    /// The names that keep one value throughout an input.
    pub same: Vec<String>,
    pub rules: BTreeMap<String, Rule>,
}

impl Grammar {
    pub fn new(parts: Vec<Rule>, same: Vec<String>, rules: BTreeMap<String, Rule>) -> Result<Self> {
        if rules.contains_key(INDEX) {
            return Err(Fault::new(format!("`{INDEX}` cannot name a rule"))
                .help("it stands for an item's place in a `repeat`"));
        }
        let mut used = parts.iter().chain(rules.values()).flat_map(Rule::names).chain(&same);
        if let Some(name) = used.find(|name| *name != INDEX && !rules.contains_key(*name)) {
            let guess = suggestion(name, rules.keys().map(String::as_str));
            return Err(Fault::new(format!("the generator has no rule named `{name}`"))
                .help(format!("{guess}rules go under [generator.rules]")));
        }
        Ok(Self { parts, same, rules })
    }
}

/// A way to make a text. Numbers are texts too, so any rule can stand anywhere.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Text(String),
    Name(String),
    Sequence(Vec<Rule>),
    OneOf(Vec<Rule>),
    Character(Vec<char>),
    Number {
        bounds: Box<[Rule; 2]>,
        decimals: Option<u8>,
    },
    Repeat(Box<Repeat>),
    Apply(Function, Vec<Rule>),
    /// Each of `same` is drawn once, and keeps its value throughout `body`.
    Scope {
        same: Vec<String>,
        body: Box<Rule>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Repeat {
    pub count: Rule,
    pub item: Rule,
    pub separator: Rule,
    pub distinct: bool,
}

impl Rule {
    pub fn literal(value: impl ToString) -> Self {
        Self::Text(value.to_string())
    }

    pub fn between(from: Self, to: Self) -> Self {
        Self::Number { bounds: Box::new([from, to]), decimals: None }
    }

    /// Reads a list as a case's `stdin` does, as lines and not as alternatives.
    pub fn into_lines(self) -> Self {
        let Self::OneOf(lines) = self else { return self };
        Self::Sequence(lines.into_iter().flat_map(|line| [line, Self::literal('\n')]).collect())
    }

    /// Every name that it refers to.
    pub fn names(&self) -> Vec<&String> {
        match self {
            Self::Text(_) | Self::Character(_) => Vec::new(),
            Self::Name(name) => vec![name],
            Self::Sequence(rules) | Self::OneOf(rules) | Self::Apply(_, rules) => {
                rules.iter().flat_map(Self::names).collect()
            }
            Self::Number { bounds, .. } => bounds.iter().flat_map(Self::names).collect(),
            Self::Repeat(repeat) => {
                [repeat.count.names(), repeat.item.names(), repeat.separator.names()].concat()
            }
            Self::Scope { same, body } => same.iter().chain(body.names()).collect(),
        }
    }
}

/// What an expression can do to texts and whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Index,
    Slice,
    Len,
    Lower,
    Upper,
    MixCase,
    Reverse,
    Shuffle,
}
