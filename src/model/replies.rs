//! What a driver reports of the lines of a `repl` case.
//!
//! The driver writes to stdout a marker and one line of JSON: once when the student's file is
//! loaded, once after each line, and once at the end. So what the student's code printed falls
//! between the replies, and a crash or a timeout is placed by how many there are.

use bstr::ByteSlice;
use serde::{Deserialize, Deserializer, Serialize};

use super::outcome::{Outcome, Written};
use super::protocol::{ANSWER, CallContext};
use super::repl::{Exchange, PRINTED, Repl};
use super::value::Value;

const MARKER: &str = "\x1efairmark\x1e";

/// It comes from the student's process, so all of its text is untrusted.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LineReply {
    /// What the line printed.
    #[serde(skip)]
    pub printed: String,
    #[serde(deserialize_with = "even_if_null")]
    pub returned: Option<Value>,
    /// The language's own text for the value, such as Python's `repr`.
    pub text: Option<String>,
    pub raised: Option<String>,
    pub misfit: Option<Misfit>,
    #[serde(flatten)]
    pub context: CallContext,
    is_end: bool,
}

/// A line uses something that the submission lacks, or has in another form.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Misfit {
    /// The line, counted from 0.
    pub index: usize,
    /// The name that the submission does not have, if that is the fault.
    pub absent: Option<String>,
    /// The compiler's or the interpreter's own words.
    pub reason: String,
}

pub struct Replies {
    /// It has the misfit of a case that could not be compiled, and notes on loading the file.
    pub opening: Option<LineReply>,
    /// One for each line that finished.
    pub lines: Vec<LineReply>,
    /// What was printed after the last of them.
    pub unfinished: String,
    pub has_ended: bool,
}

fn even_if_null<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(json).map(Some)
}

impl Replies {
    /// Reads an outcome that [`present`] made.
    pub fn of(outcome: &Outcome) -> Self {
        match outcome.files.get(ANSWER) {
            Some(Written::Regular { bytes, .. }) => Self::read(bytes),
            _ => Self::read(b""),
        }
    }

    fn read(stdout: &[u8]) -> Self {
        let mut pieces = stdout.split_str(MARKER).map(|piece| piece.to_str_lossy());
        let (mut all, mut printed) = (Vec::new(), pieces.next().unwrap_or_default().into_owned());
        for piece in pieces {
            let Some((json, rest)) = piece.split_once('\n') else { break };
            let Ok(reply) = serde_json::from_str(json) else { break };
            all.push(LineReply { printed: std::mem::replace(&mut printed, rest.into()), ..reply });
        }
        let has_ended = all.pop_if(|last| last.is_end).is_some();
        let mut all = all.into_iter();
        Self { opening: all.next(), lines: all.collect(), unfinished: printed, has_ended }
    }
}

impl LineReply {
    pub fn printed_lines(&self) -> impl Iterator<Item = &str> {
        self.printed.split_terminator('\n')
    }

    /// The value or the exception, as a snapshot holds it.
    pub fn result(&self) -> Option<String> {
        let raised = self.raised.as_ref().map(|name| format!("raised {}", name.escape_debug()));
        raised.or_else(|| self.returned.as_ref().map(Value::to_string))
    }
}

/// Puts the lines and what each showed in place of the driver's output. `spell` turns a value from
/// Python's notation into the language's. The driver's output is kept as a call's answer is.
pub fn present(repl: &Repl, mut outcome: Outcome, spell: impl Fn(&str) -> String) -> Outcome {
    let exchange = |(code, reply): (&String, &LineReply)| {
        let printed = reply.printed_lines().map(|line| format!("{PRINTED}{line}"));
        let shown = printed.chain(reply.result().map(|result| spell(&result))).collect();
        Exchange { code: code.clone(), shown }.text()
    };
    let replies = Replies::read(&outcome.stdout);
    let text: String = repl.lines.iter().zip(&replies.lines).map(exchange).collect();
    let bytes = std::mem::replace(&mut outcome.stdout, text.into_bytes());
    outcome.files.insert(ANSWER.to_owned(), Written::Regular { bytes, executable: false });
    outcome
}

/// Leaves only what a snapshot holds. Nothing compares stderr, so it is not kept.
pub fn keep_for_snapshot(outcome: &mut Outcome) {
    outcome.files.remove(ANSWER);
    outcome.stderr.clear();
}

/// The driver's output for a case whose lines cannot be compiled with the submission.
pub fn refusal(misfit: &Misfit) -> Outcome {
    let stdout = format!("{MARKER}{}\n", serde_json::json!({ "misfit": misfit })).into_bytes();
    Outcome { stdout, ..Outcome::default() }
}
