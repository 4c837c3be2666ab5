//! What a program answers to one call.

use serde::Deserialize;

use super::value::Value;

/// An answer comes from the student's process, so none of its text can be trusted.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Answer {
    #[serde(flatten)]
    pub result: CallResult,
    /// The arguments as the call left them.
    pub arguments: Option<Vec<Value>>,
    #[serde(flatten)]
    pub context: CallContext,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallResult {
    Returned(Value),
    /// The name of an exception.
    Raised(String),
    /// A sentence on why the call could not be made.
    Missing(String),
}

/// Details that help to explain a failure. Only `bases`, the names of an exception's base classes,
/// can change a verdict.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct CallContext {
    pub bases: Vec<String>,
    pub message: String,
    pub file: String,
    pub line: Option<usize>,
    pub printed: String,
    pub notes: Vec<String>,
    /// The driver stopped some slow work, which it would have waited for in a patient run.
    pub was_cut_short: bool,
    /// The function's text has no `return` with a value.
    pub has_no_return: bool,
    /// With `missing`: the names that the student did define, each with its line.
    pub defined: Vec<(String, usize)>,
}
