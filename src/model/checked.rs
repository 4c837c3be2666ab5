//! Small values of a case file that are checked as they are read.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a string, or a list of strings")]
pub enum Text {
    Whole(String),
    Lines(Vec<String>),
}

/// A number that is not negative.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "f64")]
pub struct Amount(pub f64);

impl TryFrom<f64> for Amount {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        let sensible = (0.0..=1e12).contains(&number);
        sensible.then_some(Self(number)).ok_or("expected a finite number that is not negative")
    }
}

/// A program and its arguments.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Text")]
pub struct Words(pub Vec<String>);

impl TryFrom<Text> for Words {
    type Error = &'static str;

    fn try_from(text: Text) -> Result<Self, Self::Error> {
        let words = match text {
            Text::Whole(line) => shlex::split(&line).ok_or("this command has an unclosed quote")?,
            Text::Lines(words) => words,
        };
        if words.is_empty() { Err("this command is empty") } else { Ok(Self(words)) }
    }
}

/// A path that stays inside the working folder.
#[derive(Clone, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct RelativePath(pub String);

impl TryFrom<String> for RelativePath {
    type Error = &'static str;

    fn try_from(path: String) -> Result<Self, Self::Error> {
        let escapes = path.split('/').any(|part| matches!(part, "" | "." | ".."));
        if escapes || path.contains(['\\', ':']) || path.contains(char::is_control) {
            return Err("expected a name inside the working folder, such as \"out/result.txt\"");
        }
        Ok(Self(path))
    }
}

/// The name of an environment variable.
#[derive(Clone, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct VariableName(pub String);

impl TryFrom<String> for VariableName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err("expected a variable's name of letters, digits and `_`, such as TODO_FILE");
        }
        if name.starts_with("FAIRMARK_") {
            return Err("names that start with FAIRMARK_ are kept for Fairmark itself");
        }
        Ok(Self(name))
    }
}
