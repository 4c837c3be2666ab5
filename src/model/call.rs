//! The `call` key: a case that calls one function, or reads one constant.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use serde::Deserialize;

use super::literal;
use super::value::{self, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Call {
    pub name: String,
    /// `None` reads a constant.
    pub arguments: Option<Vec<Value>>,
    /// Run the whole program first, in the same process.
    pub after_main: bool,
    /// What the function does to its arguments is no part of the result.
    pub ignore_changes: bool,
    /// A failure is only feedback, and the case is then skipped.
    pub optional: bool,
    /// Only ask whether a function of this name exists. It is not called.
    pub defines: bool,
    /// Every name that the exercise's calls ask for. None of these is a misspelling of another.
    pub exercise_names: Arc<BTreeSet<String>>,
}

impl Call {
    /// Everything about it that decides what a program answers.
    pub fn stamp(&self) -> String {
        let defines = if self.defines { " defines" } else { "" };
        format!("{self} {} {}{defines}", self.after_main, self.ignore_changes)
    }
}

impl TryFrom<String> for Call {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.contains(['\u{2018}', '\u{2019}', '\u{201c}', '\u{201d}'])
            && !text.contains(['\'', '"'])
        {
            return Err("this call has curly quotes; retype them in a plain editor".into());
        }
        let (name, rest) = text.split_once('(').map_or((&*text, None), |(a, b)| (a, Some(b)));
        let name = name.trim();
        if !name.chars().all(value::is_in_name) || name.chars().next().is_none_or(char::is_numeric)
        {
            return Err("expected a call such as \"area(3, 4.5)\", or a constant's name".into());
        }
        let arguments = rest.map(literal::arguments).transpose()?;
        Ok(Self { name: name.to_owned(), arguments, ..Self::default() })
    }
}

/// As a case file writes it.
impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.arguments {
            Some(arguments) => write!(f, "{}({})", self.name, value::listed(arguments)),
            None => f.write_str(&self.name),
        }
    }
}
