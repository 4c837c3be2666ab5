//! `contains`, `not_contains` and `regex`: demands on a stream that need no recording.

use bstr::ByteSlice;

use super::Stream;
use super::matcher::fold;
use crate::base::text::visible;
use crate::model::{Channel, Leniency, Outcome};

/// A sentence on the first demand that `text` does not meet.
pub fn unmet(
    outcome: &Outcome,
    stream: &Stream,
    text: &[u8],
    leniency: &Leniency,
) -> Option<String> {
    if leniency.contains.is_empty() && leniency.not_contains.is_empty() && leniency.regex.is_none()
    {
        return None;
    }
    let text = &text[printed_before(outcome, stream, leniency.after_input).min(text.len())..];
    let what = match (stream, leniency.after_input) {
        (Stream::File(name), _) => format!("The file {}", visible(name)),
        (Stream::Stdout, 0) => "The output".to_owned(),
        (Stream::Stderr, 0) => "The error output (stderr)".to_owned(),
        (_, line) => format!("The {stream} after input line {line}"),
    };
    let folded = fold(text, leniency);
    // A blank at the end of a wanted text may stand in the middle of a line.
    let inner =
        Leniency { ignore_trailing_blanks: false, ignore_final_newline: false, ..leniency.clone() };
    let holds = |part: &&String| {
        text.contains_str(part) || folded.contains_str(fold(part.as_bytes(), &inner))
    };
    if let Some(banned) = leniency.not_contains.iter().find(holds) {
        return Some(format!("{what} contains \"{}\", which it must not.", visible(banned)));
    }
    if leniency.ignore {
        return None;
    }
    if let Some(absent) = leniency.contains.iter().find(|part| !holds(part)) {
        let state = if text.is_empty() { "is empty; it should" } else { "does not" };
        return Some(format!("{what} {state} contain \"{}\".", visible(absent)));
    }
    let pattern = leniency.regex.as_ref()?;
    let regex = if leniency.ignore_case { &pattern.caseless } else { &pattern.exact };
    let matches = regex.is_match(text) || regex.is_match(&folded);
    (!matches).then(|| format!("{what} does not match the pattern {}.", visible(&pattern.source)))
}

/// How much of a stream came before that many lines had been typed.
fn printed_before(outcome: &Outcome, stream: &Stream, lines: usize) -> usize {
    let channel = match stream {
        Stream::Stdout => Channel::Stdout,
        Stream::Stderr => Channel::Stderr,
        Stream::File(_) => return 0,
    };
    let mut typed = 0;
    let early = outcome.events.iter().take_while(|event| {
        typed += usize::from(event.channel == Channel::Typed);
        typed < lines
    });
    early.filter(|event| event.channel == channel).map(|event| event.len).sum()
}
