//! Snapshots: what the reference did on each case, kept as insta's `.snap` files.

mod body;
mod figures;
mod pending;

pub use body::encode;
pub use pending::{Change, Pending};

use crate::base::disk;
use crate::base::text::{clip, list};
use crate::model::{Action, Case, Outcome, Stdin, Step};

/// Relative to the suite.
pub fn path(exercise: &str, case: &str) -> String {
    format!("snapshots/{exercise}/{case}.snap")
}

/// The note of the toolchain that an exercise's snapshots were recorded with.
pub fn versions_path(exercise: &str) -> String {
    format!("snapshots/{exercise}/recorded-with.toml")
}

/// The input's stamp and the outcome that a `.snap` file holds, or what is wrong with the file.
pub fn parse(file: &[u8]) -> Result<(String, Outcome), String> {
    body::decode(after_header(&disk::decode(file)))
        .map(|(stamp, outcome)| (stamp.to_owned(), outcome))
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
    if let Action::ListTests(set) = &case.action {
        return format!("the tests that {} finds", set.framework);
    }
    if let Some(growth) = case.growth() {
        let sizes = list(growth.sizes.iter().map(|sized| sized.size.to_string()));
        return format!("n is {sizes} in turn");
    }
    if let Some(call) = case.call() {
        return call.to_string().chars().take(LONGEST).collect();
    }
    if let Some(repl) = case.repl() {
        return repl.text().trim_end().replace('\n', " ").chars().take(LONGEST).collect();
    }
    if !case.steps().is_empty() {
        return case.steps().iter().map(Step::to_string).collect::<Vec<_>>().join("; then ");
    }
    let stdin = case.input.stdin.bytes();
    let verb = if matches!(case.input.stdin, Stdin::Piped(_)) { "stdin" } else { "typed" };
    let more = if stdin.len() > LONGEST { " and more" } else { "" };
    let start = bstr::BStr::new(&stdin[..stdin.len().min(LONGEST)]);
    let text = match case.input.args.as_slice() {
        [] => format!("{verb} {start:?}{more}"),
        args => format!("args {args:?}, {verb} {start:?}{more}"),
    };
    let given =
        case.input.given.iter().map(|(name, value)| format!("{name} = {}, ", clip(value, LONGEST)));
    given.into_iter().collect::<String>() + &text.replace("\\'", "'")
}

/// The part of a `.snap` file that is reviewed.
fn body_of(text: &str) -> String {
    figures::without_pictures(after_header(text))
}

fn after_header(text: &str) -> &str {
    text.split_once("\n---\n").map_or(text, |(_, body)| body).trim_end()
}
