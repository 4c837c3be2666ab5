//! Scripts that hold their own data: the `given` key of a case, and an exercise's `[script]` table.

use schemars::JsonSchema;
use serde::Deserialize;

use super::inspection::Pattern;
use super::job::Stdin;
use super::value::{Value, is_in_name};

/// Also accept a Python script that reads nothing, and holds its test value in a list at its top.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScriptForm {
    /// Groups of strings that stand for one thing. A script is given the one that it uses itself.
    #[serde(default)]
    pub synonyms: Vec<Vec<String>>,
    /// A regex for what to leave out of the last line before it is read.
    #[schemars(with = "Option<String>")]
    pub ignore: Option<Pattern>,
    /// What the last line may mean. With none, it is compared as it is.
    #[serde(default)]
    pub meaning: Vec<Meaning>,
}

/// One way to read the last line that a script prints.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Meaning {
    /// A regex that the line must hold.
    #[schemars(with = "String")]
    pub find: Pattern,
    /// A regex that the line must not hold.
    #[schemars(with = "Option<String>")]
    pub except: Option<Pattern>,
    /// The line of the reference that it stands for. `${1}` is a group of `find`.
    pub text: String,
}

impl ScriptForm {
    /// The line as the reference would print it, unless it has no meaning or several.
    pub fn read(&self, line: &[u8]) -> Option<Vec<u8>> {
        let line = self.ignore.as_ref().map_or(line.into(), |to| to.0.replace_all(line, b""));
        if self.meaning.is_empty() {
            return Some(line.into_owned());
        }
        let mut readings = self.meaning.iter().filter_map(|Meaning { find, except, text }| {
            let found = find.0.captures(&line)?;
            let mut reading = Vec::new();
            found.expand(text.as_bytes(), &mut reading);
            except.iter().all(|except| !except.0.is_match(&line)).then_some(reading)
        });
        let first = readings.next()?;
        readings.all(|other| other == first).then_some(first)
    }
}

/// The list on each line of a case's input. `None` if the input is anything else.
pub fn test_values(stdin: &Stdin) -> Option<Vec<Value>> {
    let input = String::from_utf8(stdin.bytes()).ok()?;
    let lines = input.lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| line.parse().ok().filter(|value| matches!(value, Value::List(_)))).collect()
}

/// Refuses the entries of `given` that no author can have meant.
pub fn check_given(name: &str, value: &str) -> Result<(), String> {
    let is_name =
        |text: &str| text.chars().all(is_in_name) && text.starts_with(|c: char| !c.is_numeric());
    let is_text = value.split_whitespace().all(is_name) && value.parse::<Value>().is_err();
    if !is_name(name) {
        Err(format!("`given` names {name:?}, which cannot be a variable"))
    } else if value.trim().is_empty() || is_text {
        Err(format!("a value in `given` is Python code; for text, write {name} = \"'{value}'\""))
    } else {
        Ok(())
    }
}
