//! The call protocol: a request in one file, and an answer in another. See docs/functions.md.
//!
//! Files, and not streams, so that nothing that a student prints or reads can disturb a call.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::file::File;
use super::job::Program;
use super::outcome::{End, Outcome, Written};
use super::value::Value;

pub const REQUEST: &str = ".fairmark-call";
pub const ANSWER: &str = ".fairmark-answer";

/// Tells a program where the two files are.
pub fn connect(mut program: Program) -> Program {
    let names = [("FAIRMARK_CALL", REQUEST), ("FAIRMARK_ANSWER", ANSWER)];
    program.env.extend(names.map(|(name, file)| (name.to_owned(), file.into())));
    program
}

pub fn request(call: &Call, main: Option<&File>, time_limit: Duration) -> String {
    let request = json!({
        "name": call.name,
        "arguments": call.arguments,
        "after_main": call.after_main,
        "file": main.map(|main| &main.path),
        "time_limit": time_limit.as_secs_f64(),
    });
    request.to_string()
}

/// An answer comes from the student's process, so none of its text can be trusted.
#[derive(Deserialize)]
pub struct Answer {
    #[serde(flatten)]
    pub result: CallResult,
    /// The arguments as the call left them.
    pub arguments: Option<Vec<Value>>,
    #[serde(flatten)]
    pub context: CallContext,
}

#[derive(Deserialize)]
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
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CallContext {
    pub bases: Vec<String>,
    pub message: String,
    pub file: String,
    pub line: Option<usize>,
    pub printed: String,
    pub notes: Vec<String>,
}

impl Answer {
    /// `None` if the run gave no answer at all.
    pub fn of(outcome: &Outcome) -> Option<serde_json::Result<Self>> {
        match (outcome.end, outcome.files.get(ANSWER)?) {
            (End::Exit(_), Written::Regular { bytes, .. }) if !bytes.is_empty() => {
                Some(serde_json::from_str(&String::from_utf8_lossy(bytes)))
            }
            _ => None,
        }
    }

    /// The result on one line, then a line for each argument that the call changed.
    fn text(&self, call: &Call) -> String {
        let mut text = match &self.result {
            CallResult::Returned(value) => format!("{value}\n"),
            CallResult::Raised(name) => format!("raised {}\n", name.escape_debug()),
            CallResult::Missing(_) => return String::new(),
        };
        let pairs = call.arguments.iter().flatten().zip(self.arguments.iter().flatten());
        for (number, (before, after)) in (1..).zip(pairs) {
            if !call.ignore_changes && is_changed(before, after) {
                text += &format!("argument {number} is now {after}\n");
            }
        }
        text
    }
}

/// C hands back `True` as 1, and the 2 in `[2, 0.5]` as 2.0. Neither is the function's doing.
fn is_changed(before: &Value, after: &Value) -> bool {
    match (before, after) {
        (Value::List(before), Value::List(after)) => {
            before.len() != after.len() || before.iter().zip(after).any(|(a, b)| is_changed(a, b))
        }
        (Value::Char(letter), Value::Str(text)) => *text != letter.to_string(),
        (Value::Char(letter), Value::Int(code)) => *code != *letter as i64,
        (Value::Bool(truth), Value::Int(code)) => *code != i64::from(*truth),
        (Value::Int(whole), Value::Float(number)) => *whole as f64 != *number,
        _ => before != after,
    }
}

/// Puts the answer in place of what was printed. Snapshots, leniency, checkers and statistics then
/// treat a call as they do any program.
pub fn present(call: &Call, outcome: Outcome) -> Outcome {
    let Some(Ok(answer)) = Answer::of(&outcome) else { return outcome };
    let Outcome { files, cpu, .. } = outcome;
    Outcome { stdout: answer.text(call).into_bytes(), files, cpu, ..Outcome::default() }
}

/// Leaves only what a snapshot holds, or says why a reference's run has nothing to record.
pub fn keep_for_snapshot(outcome: &mut Outcome) -> Result<(), String> {
    let answer = Answer::of(outcome).ok_or("it must be Python or C, or speak the call protocol")?;
    if let CallResult::Missing(why) = answer.map_err(|error| error.to_string())?.result {
        return Err(why);
    }
    outcome.files.remove(ANSWER);
    Ok(())
}

/// The outcome of a call that the harness itself knows cannot be made.
pub fn missing(sentence: &str) -> Outcome {
    let bytes = json!({ "missing": sentence }).to_string().into_bytes();
    let answer = (ANSWER.to_owned(), Written::Regular { bytes, executable: false });
    Outcome { files: [answer].into(), ..Outcome::default() }
}
