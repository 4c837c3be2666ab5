//! Snapshots: what the reference did on each case, kept as insta's `.snap` files.

mod body;
mod pending;

pub use body::encode;
pub use pending::Pending;

use crate::disk;
use crate::fault::{Fault, Result};
use crate::run::{Outcome, Stdin};
use crate::suite::{Case, Suite};

/// Relative to the suite.
pub fn path(exercise: &str, case: &str) -> String {
    format!("snapshots/{exercise}/{case}.snap")
}

/// What a right program does on a case. A snapshot that is missing or stale is the suite's fault.
pub fn expected(suite: &Suite, exercise: &str, case: &Case) -> Result<Outcome> {
    if !case.has_snapshot() {
        return Ok(Outcome {
            stdout: case.transcript.clone().unwrap_or_default(),
            ..Outcome::default()
        });
    }
    let path = path(exercise, &case.name);
    let fault = |problem: &str| {
        let cure = match suite.read(&format!("{path}.new")) {
            Ok(_) => format!(
                "one is pending: run `fairmark review`, or `fairmark record {exercise} --accept`"
            ),
            Err(_) => format!("run `fairmark record {exercise}`, then `fairmark review`"),
        };
        Fault::new(format!("the snapshot {path} {problem}; this is a fault of the suite"))
            .help(cure)
    };
    let text = disk::decode(&suite.read(&path).map_err(|_| fault("is missing"))?);
    match body::decode(body_of(&text)) {
        Ok((stamp, outcome)) if stamp == case.input_stamp() => Ok(outcome),
        Ok(_) => Err(fault("was recorded for another input")),
        Err(reason) => Err(fault(&format!("is damaged ({reason})"))),
    }
}

/// The text of a `.snap` file, with the header that insta reads.
pub fn file_text(exercise: &str, case: &Case, outcome: &Outcome) -> String {
    let quote = serde_json::Value::from;
    let (source, about) = (quote(format!("cases/{exercise}.toml")), quote(description(case)));
    format!(
        "---\nsource: {source}\ndescription: {about}\n---\n{}",
        encode(&case.input_stamp(), outcome)
    )
}

/// The start of a case's input, for whoever reviews its snapshot.
pub fn description(case: &Case) -> String {
    const LONGEST: usize = 200;
    if let Some(call) = &case.input.call {
        return call.to_string().chars().take(LONGEST).collect();
    }
    let stdin = case.input.stdin.bytes();
    let verb = if matches!(case.input.stdin, Stdin::Piped(_)) { "stdin" } else { "typed" };
    let more = if stdin.len() > LONGEST { " and more" } else { "" };
    let start = bstr::BStr::new(&stdin[..stdin.len().min(LONGEST)]);
    let text = match case.input.args.as_slice() {
        [] => format!("{verb} {start:?}{more}"),
        args => format!("args {args:?}, {verb} {start:?}{more}"),
    };
    text.replace("\\'", "'")
}

/// What follows insta's header.
fn body_of(text: &str) -> &str {
    text.split_once("\n---\n").map_or(text, |(_, body)| body).trim_end()
}
