//! The call protocol: a request in one file, and an answer in another. See docs/writing/functions.md.
//!
//! Files, and not streams, so that nothing that a student prints or reads can disturb a call.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;

use super::call::Call;
use super::case::{Action, Case};
use super::file::File;
use super::job::Program;
use super::outcome::{End, Outcome, Written};
use super::value::Value;

pub const REQUEST: &str = ".fairmark-call";
pub const ANSWER: &str = ".fairmark-answer";
/// What a driver keeps in the answer's file while the student's top-level code runs.
const LOADING: &[u8] = b"loading";

/// Tells a program where the two files are.
pub fn connect(mut program: Program) -> Program {
    let names = [("FAIRMARK_CALL", REQUEST), ("FAIRMARK_ANSWER", ANSWER)];
    program.env.extend(names.map(|(name, file)| (name.to_owned(), file.into())));
    program
}

pub fn request(action: &Action, main: Option<&File>, time_limit: Duration) -> String {
    let mut request = match action {
        Action::Call(Call { name, arguments, after_main, defines, .. }) => {
            json!({ "name": name, "arguments": arguments, "after_main": after_main, "defines": defines })
        }
        Action::Repl(repl) => json!({ "lines": repl.lines }),
        _ => json!({}),
    };
    request["file"] = json!(main.map(|main| &main.path));
    request["time_limit"] = json!(time_limit.as_secs_f64());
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
    /// The function's text has no `return` with a value.
    pub has_no_return: bool,
    /// With `missing`: the names that the student did define, each with its line.
    pub defined: Vec<(String, usize)>,
}

impl Answer {
    /// `None` if the run gave no answer at all.
    pub fn of(outcome: &Outcome) -> Option<serde_json::Result<Self>> {
        match (outcome.end, outcome.files.get(ANSWER)?) {
            (End::Exit(_), Written::Regular { bytes, .. })
                if !bytes.is_empty() && bytes != LOADING =>
            {
                Some(serde_json::from_str(&String::from_utf8_lossy(bytes)))
            }
            _ => None,
        }
    }

    /// Whether the run ended before the call was made.
    pub fn is_still_loading(outcome: &Outcome) -> bool {
        matches!(outcome.files.get(ANSWER), Some(Written::Regular { bytes, .. }) if bytes == LOADING)
    }

    /// The result on one line, then a line for each argument that the call changed.
    fn text(&self, case: &Case, call: &Call) -> String {
        let mut text = match &self.result {
            // Checkers and patterns are written for a dict's notation.
            CallResult::Returned(value) if !case.compares_values() => {
                format!("{}\n", value.with_plain_dicts())
            }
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
pub fn present(case: &Case, call: &Call, outcome: Outcome) -> Outcome {
    let Some(Ok(answer)) = Answer::of(&outcome) else { return outcome };
    let Outcome { files, cpu, follows_a_kill, stderr: unjudged_stderr, .. } = outcome;
    let stdout = answer.text(case, call).into_bytes();
    Outcome { stdout, files, cpu, follows_a_kill, unjudged_stderr, ..Outcome::default() }
}

/// Leaves only what a snapshot holds, or says why a reference's run has nothing to record.
pub fn keep_for_snapshot(outcome: &mut Outcome) -> Result<(), String> {
    let answer = Answer::of(outcome)
        .ok_or("it must be Python, Java, C or C++, or speak the call protocol")?;
    if let CallResult::Missing(why) = answer.map_err(|error| error.to_string())?.result {
        return Err(why);
    }
    outcome.files.remove(ANSWER);
    Ok(())
}

/// The type of the first thing in a call's text that has no value to compare, if the case needs one.
pub fn opaque_result(case: &Case, outcome: &Outcome) -> Option<String> {
    let text = str::from_utf8(&outcome.stdout).ok().filter(|text| text.contains(" object>"))?;
    let changes = changed_arguments(text).into_iter().map(|(_, value)| value);
    let mut values = text.lines().take(1).chain(changes).flat_map(str::parse::<Value>);
    let found = values.find_map(|value| value.opaque().map(str::to_owned));
    found.filter(|_| case.compare.stdout.uses_snapshot())
}

/// Each line after the result, as `argument N` and the text of its new value.
pub fn changed_arguments(text: &str) -> Vec<(&str, &str)> {
    text.lines().skip(1).filter_map(|line| line.split_once(" is now ")).collect()
}

/// What the author of a case can write when its result has no value to compare.
pub fn instead_of_opaque(kind: &str) -> String {
    let problem = match kind {
        "too deeply nested" => "its result nests too deeply".into(),
        "too large" => "its result holds more than 200,000 objects".into(),
        "function" => "its result is a function; to ask only that one exists, use `defines`".into(),
        _ => format!("its result is or holds a `{kind}`, which has no value to compare"),
    };
    format!(
        "{problem}. Write a `repl` case that uses the result and shows plain values, such as \
         `>>> make(3)(4)` or `>>> make(3).size()`. If only what the call writes to files matters, \
         add `compare.stdout.ignore = true`"
    )
}

/// The outcome of a call that the harness itself knows cannot be made.
pub fn missing(sentence: &str) -> Outcome {
    let bytes = json!({ "missing": sentence }).to_string().into_bytes();
    let answer = (ANSWER.to_owned(), Written::Regular { bytes, executable: false });
    Outcome { files: [answer].into(), ..Outcome::default() }
}
