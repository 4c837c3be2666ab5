//! The `source` and `style` keys: cases that read the submission and never run it.

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::also::compile;
use super::checked::{Amount, Words};
use super::source_rules::SourceRules;

#[derive(Clone, Debug)]
pub enum Inspection {
    Source(Box<SourceRules>),
    Style(Linter),
}

/// A linter, whose findings each cost points.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Linter {
    /// The linter and its arguments. `{file}` stands for the main file.
    pub command: Words,
    /// The command that installs it, shown where it is absent.
    pub install: Option<String>,
    /// The points that one finding costs.
    #[serde(default = "one_point")]
    #[schemars(with = "f64")]
    pub deduction: Amount,
    /// A regex for one finding in its output, with the groups `line` and `message`.
    #[schemars(with = "Option<String>")]
    pub finding: Option<Pattern>,
    /// A regex that its output must hold, to show that it read the whole file.
    #[schemars(with = "Option<String>")]
    pub finished: Option<Pattern>,
    /// A regex for one more kind of comment that switches findings off.
    #[schemars(with = "Option<String>")]
    pub suppression: Option<Pattern>,
}

fn one_point() -> Amount {
    Amount(1.0)
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        compile(&source).map(Self)
    }
}
