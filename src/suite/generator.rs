//! The `[generator]` table: where random inputs come from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::fault::{Fault, Result};
use crate::model::grammar::{Grammar, Rule};
use crate::model::{Generator, InputPart, Origin, RelativePath, Runnable};

/// Valid inputs, for `fairmark fuzz`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GeneratorTable {
    /// The rule for stdin. A list gives one line each.
    stdin: Option<Rule>,
    /// The rule for lines to type, each when the program waits for it. A list gives one line each.
    dialogue: Option<Rule>,
    /// The rule for command-line arguments, one a line. A list gives one each.
    args: Option<Rule>,
    /// The rule for a function call.
    call: Option<Rule>,
    /// The rule for each file in the working folder, by name.
    #[serde(default)]
    files: BTreeMap<RelativePath, Rule>,
    /// Files that the program must write.
    #[serde(default)]
    writes: Vec<RelativePath>,
    /// Rules to draw once, which keep their value throughout one input.
    #[serde(default)]
    same: Vec<String>,
    /// Rules by name. `{name}` in any rule draws from one.
    #[serde(default)]
    rules: BTreeMap<String, Rule>,
    /// In place of rules, a program that is given a seed and a size, and prints one stdin.
    program: Option<Runnable>,
    /// The exit statuses of the reference on a valid input. Other inputs are discarded.
    statuses: Option<Vec<i32>>,
}

impl Generator {
    pub(super) fn of(table: GeneratorTable) -> Result<Self> {
        if table.stdin.is_some() && table.dialogue.is_some() {
            return Err(Fault::new("a generator cannot have both `stdin` and `dialogue`"));
        }
        let lines = |rule: Option<Rule>| rule.map(Rule::into_lines);
        let keys = [
            (InputPart::Stdin, lines(table.stdin)),
            (InputPart::Dialogue, lines(table.dialogue)),
            (InputPart::Args, lines(table.args)),
            (InputPart::Call, table.call),
        ];
        let files = table
            .files
            .into_iter()
            .map(|(path, rule)| (InputPart::File(path.0), rule.into_lines()));
        let given = keys.into_iter().filter_map(|(part, rule)| Some((part, rule?)));
        let (parts, rules): (Vec<_>, Vec<_>) = given.chain(files).unzip();
        let (origin, parts) = match (table.program, parts.is_empty()) {
            (Some(program), true) => (Origin::Program(program), vec![InputPart::Stdin]),
            (None, false) => {
                (Origin::Grammar(Grammar::new(rules, table.same, table.rules)?), parts)
            }
            _ => {
                return Err(Fault::new(
                    "a generator needs either rules for the input or a `program`",
                )
                .help("the rules go in `stdin`, `dialogue`, `args`, `files` or `call`"));
            }
        };
        let writes = table.writes.into_iter().map(|path| path.0).collect();
        Ok(Self { origin, statuses: table.statuses.unwrap_or(vec![0]), parts, writes })
    }
}
