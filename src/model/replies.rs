//! What a driver reports of the lines of a `repl` case.
//!
//! The driver sends a [record](super::wire) once when the student's file is loaded, once after each
//! line, and once at the end.

use serde::{Deserialize, Deserializer};

use super::answer::CallContext;
use super::value::Value;
use super::wire::{self, MARKER, Record};

/// It comes from the student's process, so all of its text is untrusted.
#[derive(Debug, Default, PartialEq, Deserialize)]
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
    pub is_end: bool,
}

/// A line uses something that the submission lacks, or has in another form.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Misfit {
    /// The line, counted from 0.
    pub index: usize,
    /// The name that the submission does not have, if that is the fault.
    pub absent: Option<String>,
    /// The compiler's or the interpreter's own words.
    pub reason: String,
    #[serde(skip)]
    pub cause: MisfitCause,
}

/// What a compiler's error shows, beyond a name that is absent.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum MisfitCause {
    #[default]
    Unknown,
    ArgumentCount,
    /// The name is declared, and has no body.
    NeverDefined,
    /// The error is in the student's own code, as in a template.
    InsideIt,
    /// A value of one named type stands where the other is needed.
    Conversion {
        from: String,
        to: String,
    },
}

#[derive(Debug, Default, PartialEq)]
pub struct Replies {
    /// It has the misfit of a case that could not be compiled, and notes on loading the file.
    pub opening: Option<LineReply>,
    /// One for each line that finished.
    pub lines: Vec<LineReply>,
    /// What was printed after the last of them.
    pub unfinished: String,
    pub has_ended: bool,
    /// As [`CallContext::was_cut_short`].
    pub was_cut_short: bool,
}

fn even_if_null<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(json).map(Some)
}

impl Replies {
    pub fn read(stdout: &[u8]) -> Self {
        let records = wire::read::<LineReply>(stdout, MARKER);
        let with_printed =
            |Record { printed, content }| LineReply { printed: printed.into(), ..content };
        let mut all: Vec<_> = records.all.into_iter().map(with_printed).collect();
        let was_cut_short = all.iter().any(|reply| reply.context.was_cut_short);
        let has_ended = all.pop_if(|last| last.is_end).is_some();
        let (mut all, unfinished) = (all.into_iter(), records.rest.into());
        Self { opening: all.next(), lines: all.collect(), unfinished, has_ended, was_cut_short }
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
