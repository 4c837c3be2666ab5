//! The call protocol: a request in one file, and an answer in another. See docs/reference/functions.md.
//!
//! Files, and not streams, so that nothing that a student prints or reads can disturb a call.

use serde_json::json;

use super::answer::{Answer, CallContext, CallResult};
use super::call::Call;
use super::case::{Action, Case};
use super::driver_result::DriverResult;
use super::end::End;
use super::file::File;
use super::job::Program;
use super::outcome::{Outcome, Written};
use super::value::Value;
use super::wire;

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

/// What a program is told of a case. That never includes what is expected.
pub struct Request<'a> {
    pub case: &'a Case,
    pub main: Option<&'a File>,
    /// A driver is to stop no slow work by itself.
    pub is_patient: bool,
}

impl Request<'_> {
    pub fn json(&self) -> serde_json::Value {
        let Self { case, main, is_patient } = self;
        let mut request = match &case.action {
            Action::Call(Call { name, arguments, after_main, defines, .. }) => {
                json!({ "name": name, "arguments": arguments, "after_main": after_main, "defines": defines })
            }
            Action::Repl(repl) => {
                json!({ "lines": repl.lines, "is_recorded": case.has_snapshot() })
            }
            _ => json!({}),
        };
        request["file"] = json!(main.map(|main| &main.path));
        request["time_limit"] = json!(case.limits.time.as_secs_f64());
        request["is_patient"] = json!(is_patient);
        request["writes_files"] = json!(!case.input.writes.is_empty());
        request
    }
}

impl Answer {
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

/// Takes the answer's file out of a run, and puts the answer's text in place of what was printed.
/// Snapshots, leniency, checkers and statistics then treat a call as they do any program.
pub fn present(case: &Case, call: &Call, mut outcome: Outcome) -> Outcome {
    let Some(Written::Regular { bytes, .. }) = outcome.files.remove(ANSWER) else { return outcome };
    if bytes == LOADING {
        return outcome.with_result(DriverResult::StillLoading);
    }
    if bytes.is_empty() || !matches!(outcome.end, End::Exit(_)) {
        return outcome;
    }
    let answer: Answer = match wire::decode(&bytes) {
        Ok(answer) => answer,
        Err(error) => return outcome.with_result(DriverResult::BrokenAnswer(error.to_string())),
    };
    let Outcome { files, cpu, follows_a_kill, remarks, stderr: unjudged_stderr, .. } = outcome;
    let stdout = answer.text(case, call).into_bytes();
    let answered = DriverResult::Call(Box::new(answer)).into();
    Outcome { stdout, files, cpu, follows_a_kill, remarks, unjudged_stderr, ..answered }
}

/// Leaves only what a snapshot holds, or says why a reference's run has nothing to record.
pub fn keep_for_snapshot(outcome: &mut Outcome) -> Result<(), String> {
    match outcome.result.take().as_deref() {
        Some(DriverResult::Call(answer)) => match &answer.result {
            CallResult::Missing(why) => Err(why.clone()),
            _ => Ok(()),
        },
        Some(DriverResult::BrokenAnswer(why)) => Err(why.clone()),
        _ => Err("it must be source code with that function, or speak the call protocol".into()),
    }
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
pub fn missing(sentence: String) -> Outcome {
    let result = CallResult::Missing(sentence);
    let answer = Answer { result, arguments: None, context: CallContext::default() };
    DriverResult::Call(Box::new(answer)).into()
}
