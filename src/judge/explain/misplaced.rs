//! The right text on the wrong stream.

use bstr::ByteSlice;

use super::flaw::Flaw;
use super::naming::has_words;
use super::sides::{Sides, first_line, ink, is_blank};
use crate::base::text::quote;
use crate::judge::{Run, Stream, matcher};
use crate::model::Blame;

/// Whether the line that is wrong on `stream` is right on the other one.
pub fn find(run: &Run, stream: &Stream, sides: &Sides) -> Option<Flaw> {
    let line = sides.lines();
    // If this stream lacks no text, a copy on the other one is only a debugging print.
    let lacks_text = ink(sides.got).count() < ink(sides.want).count();
    let other = match stream {
        Stream::Stdout => Stream::Stderr,
        Stream::Stderr => Stream::Stdout,
        Stream::File(_) => return None,
    };
    let (text, from, to) = (belongs_on(run, &other, line.1).map(|text| (text, stream, &other)))
        .or_else(|| {
            went_to(run, &other, line.0).filter(|_| lacks_text).map(|text| (text, &other, stream))
        })?;
    let (from, to) = (from.name(), to.name());
    let advice = match to.as_str() {
        "stderr" => {
            "Print to stderr with fprintf(stderr, …), print(…, file=sys.stderr) or the like."
        }
        _ => "Print it in the ordinary way, without naming stderr.",
    };
    let fault = format!("printed the right text on the wrong stream, {from} instead of {to}");
    Some(
        Flaw::program(fault)
            .detail(format!(": {}", quote(text)))
            .advice(advice)
            .blaming(Blame::Known),
    )
}

/// The end of a printed line, if it is the first line that `home` lacks.
fn belongs_on<'a>(run: &Run, home: &Stream, line: &'a [u8]) -> Option<&'a [u8]> {
    let (wanted, there) = (home.text(run.expected), home.text(run.actual));
    let accepts = |want: &[u8], got: &[u8]| matcher::accepts(want, got, home.leniency(run.case));
    if !home.leniency(run.case).uses_snapshot() || accepts(wanted, there) {
        return None;
    }
    let lacking = wanted.lines().take(1000).find(|line| !there.contains_str(line))?;
    // It may follow a prompt, which has no newline.
    let mut ends = (0..line.len().min(200)).map(|start| &line[start..]);
    ends.find(|end| !is_blank(end) && end.len() <= lacking.len() + 4 && accepts(lacking, end))
}

/// A wanted line, or the prompt that it starts with, if it is on `away` and should not be.
fn went_to<'a>(run: &Run<'a>, away: &Stream, line: &'a [u8]) -> Option<&'a [u8]> {
    let (wanted, there) = (away.text(run.expected), away.text(run.actual));
    if is_blank(line) || wanted.contains_str(line) {
        return None;
    }
    let shared = line.iter().zip(first_line(there)).take_while(|(a, b)| a == b).count();
    let start = &line[..shared];
    let is_prompt = super::naming::is_prompt(start) && has_words(start);
    let is_there = there.lines().any(|other| ink(other).eq(ink(line)))
        || (has_words(line) && there.contains_str(line));
    is_there.then_some(line).or(is_prompt.then_some(start))
}
