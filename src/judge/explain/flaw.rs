//! One thing that is wrong with an output, before it is made into a sentence.

use super::naming::sentence;
use crate::judge::Stream;

pub struct Flaw {
    subject: FlawSubject,
    /// What is wrong, in words that hold for every case with the same fault.
    fault: String,
    /// What follows in the sentence, and is true of this case alone.
    detail: String,
    pub advice: Option<&'static str>,
    /// Whether the input that came just before helps to find it.
    names_input: bool,
}

enum FlawSubject {
    /// The first line that differs.
    Line,
    Output,
    Program,
}

impl Flaw {
    /// "Line 3 …"
    pub fn line(fault: impl Into<String>) -> Self {
        Self {
            subject: FlawSubject::Line,
            fault: fault.into(),
            detail: String::new(),
            advice: None,
            names_input: true,
        }
    }

    /// "The output …"
    pub fn output(fault: impl Into<String>) -> Self {
        Self { subject: FlawSubject::Output, names_input: false, ..Self::line(fault) }
    }

    /// "Your program …"
    pub fn program(fault: impl Into<String>) -> Self {
        Self { subject: FlawSubject::Program, ..Self::output(fault) }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn after_input(self) -> Self {
        Self { names_input: true, ..self }
    }

    pub fn advice(self, advice: &'static str) -> Self {
        Self { advice: Some(advice), ..self }
    }

    /// Adds a graver fault on a later line, so that mending the first does not disappoint.
    pub fn and(self, line: usize, Self { fault, detail, .. }: Self) -> Self {
        let detail = format!("{}, and line {line} {fault}{detail}", self.detail);
        Self { detail, names_input: false, ..self }
    }

    pub fn cause(&self, stream: &Stream) -> String {
        format!("{} {}", stream.name(), self.fault)
    }

    /// `typed` is the input that came just before the line, already quoted.
    pub fn sentence(&self, stream: &Stream, line: usize, typed: Option<String>) -> String {
        let name = stream.name();
        let subject = match (&self.subject, stream) {
            (FlawSubject::Program, _) => "Your program".to_owned(),
            (FlawSubject::Line, Stream::Stdout) => format!("Line {line}"),
            (FlawSubject::Line, _) => format!("Line {line} of {name}"),
            (FlawSubject::Output, Stream::Stdout) => "The output".to_owned(),
            (FlawSubject::Output, Stream::Stderr) => "The output on stderr".to_owned(),
            (FlawSubject::Output, Stream::File(_)) => format!("The file {name}"),
        };
        let typed = typed.filter(|_| self.names_input);
        let typed = typed.map_or_else(String::new, |typed| format!(", after the input {typed}"));
        sentence(&format!("{subject} {}{}{typed}", self.fault, self.detail))
    }
}
