//! How the rules of a grammar are written in TOML.

mod pattern;
mod template;

use std::borrow::Cow;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::model::grammar::{DEFAULT_SPREAD, Function, Repeat, Rule};

/// A number, a string that matches a pattern, a repetition or a text.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "RuleTable2")]
struct GrammarTable {
    /// The least number.
    from: Option<Rule>,
    /// The greatest number.
    to: Option<Rule>,
    /// Digits after the decimal point.
    decimals: Option<u8>,
    /// A regex that the string matches.
    pattern: Option<String>,
    /// The rule for each item.
    repeat: Option<Rule>,
    /// The least number of items.
    min: Option<Rule>,
    /// The greatest number of items.
    max: Option<Rule>,
    /// The exact number of items.
    count: Option<Rule>,
    /// What goes between items.
    separator: Option<Rule>,
    /// No item occurs twice.
    distinct: Option<bool>,
    /// Any rule, so that it can have `same`.
    text: Option<Rule>,
    /// Rules to draw once, which keep their value throughout this one.
    #[serde(default)]
    same: Vec<String>,
}

impl GrammarTable {
    /// Takes the keys of one kind of rule. Any key that is then left does not belong.
    fn into_rule(mut self) -> Result<Rule, String> {
        let body = if let Some(item) = self.repeat.take() {
            let count = self.count.take().unwrap_or_else(|| self.take_range());
            let separator = self.separator.take().unwrap_or(Rule::literal(""));
            let distinct = self.distinct.take().unwrap_or_default();
            Rule::Repeat(Box::new(Repeat { count, item, separator, distinct }))
        } else if let Some(regex) = self.pattern.take() {
            pattern::parse(&regex)?
        } else if let Some(text) = self.text.take() {
            text
        } else if let (Some(from), Some(to)) = (self.from.take(), self.to.take()) {
            Rule::Number { bounds: Box::new([from, to]), decimals: self.decimals.take() }
        } else {
            return Err("this rule needs `from` and `to`, `pattern`, `repeat` or `text`".into());
        };
        match self.key_left() {
            Some(key) => Err(format!("`{key}` does not go with the other keys of this rule")),
            None => Ok(Rule::Scope { same: self.same, body: Box::new(body) }),
        }
    }

    fn take_range(&mut self) -> Rule {
        let min = self.min.take().unwrap_or(Rule::literal(0));
        let roomy = || Rule::Apply(Function::Add, vec![min.clone(), Rule::literal(DEFAULT_SPREAD)]);
        let max = self.max.take().unwrap_or_else(roomy);
        Rule::between(min, max)
    }

    fn key_left(&self) -> Option<&'static str> {
        let keys = [
            ("from", self.from.is_some()),
            ("to", self.to.is_some()),
            ("decimals", self.decimals.is_some()),
            ("pattern", self.pattern.is_some()),
            ("min", self.min.is_some()),
            ("max", self.max.is_some()),
            ("count", self.count.is_some()),
            ("separator", self.separator.is_some()),
            ("distinct", self.distinct.is_some()),
            ("text", self.text.is_some()),
        ];
        keys.into_iter().find_map(|(key, is_left)| is_left.then_some(key))
    }
}

// Not an untagged enum, which would hide an unknown key or a template's error.
impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RuleVisitor)
    }
}

struct RuleVisitor;

impl<'de> Visitor<'de> for RuleVisitor {
    type Value = Rule;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string, a number, a list of choices or a table")
    }

    fn visit_i64<E>(self, number: i64) -> Result<Rule, E> {
        Ok(Rule::literal(number))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Rule, E> {
        Ok(Rule::Text(format!("{number:?}")))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Rule, E> {
        template::parse(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Rule, A::Error> {
        let choices = Vec::deserialize(SeqAccessDeserializer::new(list))?;
        if choices.is_empty() {
            return Err(Error::custom("this list has nothing to choose from"));
        }
        Ok(Rule::OneOf(choices))
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Rule, A::Error> {
        let table = GrammarTable::deserialize(MapAccessDeserializer::new(table))?;
        table.into_rule().map_err(Error::custom)
    }
}

impl JsonSchema for Rule {
    fn schema_name() -> Cow<'static, str> {
        "GeneratorRule".into()
    }

    fn json_schema(schemas: &mut SchemaGenerator) -> Schema {
        let (list, table) =
            (schemas.subschema_for::<Vec<Self>>(), schemas.subschema_for::<GrammarTable>());
        json_schema!({ "anyOf": [{ "type": ["string", "number"] }, list, table] })
    }
}
