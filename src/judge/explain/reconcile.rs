//! Copies tolerated differences into the expected text, so that none is shown as a fault.
//!
//! The matcher does that only up to the first real difference. If a case ignores letter case, and
//! "a B" is printed for "x b", the expected text becomes "x B" here.

use bstr::ByteSlice;

use super::sides::{Sides, Token, tokens};

/// How many lines are reconciled. It is more than a report ever shows.
pub const LINES: usize = 40;
const TOKENS: usize = 200;

pub fn reconcile(sides: &Sides) -> Vec<u8> {
    let respaced = sides.leniency.tokens.then(|| respace(sides));
    let start = sides.line_start();
    let (done, want) = respaced.as_deref().unwrap_or(sides.want).split_at(start);
    let mut text = done.to_vec();
    let mut printed = sides.got[start..].lines_with_terminator().take(LINES);
    let mut lines = want.lines_with_terminator().peekable();
    let mut settled = sides.at - start;
    while let Some(line) = lines.next() {
        match printed.next() {
            Some(got) => text.extend(merge(sides, line, got, settled, lines.peek().is_none())),
            None => text.extend(line),
        }
        settled = 0;
    }
    // A rule that looks at its surroundings may seem to allow more in one line than it does.
    if text == sides.got { sides.want.to_vec() } else { text }
}

/// The wanted words, with the printed whitespace between them.
fn respace(sides: &Sides) -> Vec<u8> {
    let runs =
        |text| <[u8]>::chunk_by(text, |a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let is_gap = |run: &&[u8]| run[0].is_ascii_whitespace();
    let (want, got) = (&sides.want[sides.at..], &sides.got[sides.at..]);
    let mut gaps = runs(got).skip(1).filter(is_gap);
    let rest = runs(want).enumerate().map(|(nth, run)| match nth > 0 && is_gap(&run) {
        true => gaps.next().unwrap_or(run),
        false => run,
    });
    [&sides.want[..sides.at]].into_iter().chain(rest).flatten().copied().collect()
}

/// `want`, with each tolerated token and ending of `got`. Its first `settled` bytes stay.
fn merge(sides: &Sides, want: &[u8], got: &[u8], settled: usize, is_last: bool) -> Vec<u8> {
    let keeps_its_newline = is_last || got.ends_with(b"\n");
    if settled == 0 && keeps_its_newline && sides.tolerates(want, got) {
        return got.to_vec();
    }
    let (body, ending) = want.split_at(want.trim_ascii_end().len().max(settled));
    let mut line = body.to_vec();
    line.extend(match keeps_its_newline {
        true => merge_ending(sides, body, ending, &got[got.trim_ascii_end().len().max(settled)..]),
        false => ending.to_vec(),
    });
    let (wanted, printed) = (tokens(want), tokens(got));
    let is_tolerated = |(a, b): &(&Token, &Token)| sides.tolerates(a.text, b.text);
    let from_the_end = wanted.iter().rev().zip(printed.iter().rev()).take(TOKENS);
    let pairs = from_the_end.take_while(|pair| wanted.len() == printed.len() || is_tolerated(pair));
    let is_open = |(a, b): &(&Token, &Token)| a.start >= settled && a.start.max(b.start) > settled;
    for (own, other) in pairs.filter(|pair| is_open(pair) && is_tolerated(pair)) {
        line.splice(own.start..own.start + own.text.len(), other.text.iter().copied());
    }
    line
}

/// An ending is blanks and then a line break. Either part of the printed one may be tolerated.
fn merge_ending(sides: &Sides, body: &[u8], want: &[u8], got: &[u8]) -> Vec<u8> {
    let blanks = |ending: &[u8]| ending.find_byteset("\r\n").unwrap_or(ending.len());
    let (own, other) = (want.split_at(blanks(want)), got.split_at(blanks(got)));
    let endings = [[other.0, other.1], [own.0, other.1], [other.0, own.1]].map(|e| e.concat());
    let is_tolerated =
        |ending: &Vec<u8>| sides.tolerates(&[body, want].concat(), &[body, &ending[..]].concat());
    endings.into_iter().find(is_tolerated).unwrap_or_else(|| want.to_vec())
}
