//! Copies tolerated differences into the expected text, so that none is shown as a fault.
//!
//! The matcher does that only up to the first real difference. If a case ignores letter case, and
//! "a B" is printed for "x b", the expected text becomes "x B" here.

use std::ops::Range;

use bstr::ByteSlice;

use super::sides::{LONGEST_LINE, Sides, Token, tokens};

/// How many lines are reconciled. It is more than a report ever shows.
pub const LINES: usize = 40;
const TOKENS: usize = 200;

/// How many bytes after the parting are reconciled, so that a large output is not copied.
const WINDOW: usize = 1 << 16;

/// The stretch of `sides.want` to replace, and its new text. `missing` and `extra` count the lines,
/// at the parting, that only one side has.
pub fn reconcile(sides: &Sides, (missing, extra): (usize, usize)) -> (Range<usize>, Vec<u8>) {
    let start = sides.line_start();
    let range = start..sides.want.len().min(sides.at + WINDOW);
    if sides.at - start > LONGEST_LINE {
        return (start..start, Vec::new());
    }
    let want = [sides.lead(), &respace(sides, &sides.want[sides.at..range.end])].concat();
    let nothing = std::iter::repeat_n(None, missing);
    let printed = sides.got[start..].lines_with_terminator().skip(extra).map(Some);
    let mut printed = nothing.chain(printed).take(LINES);
    let (mut text, mut lines) = (Vec::new(), want.lines_with_terminator().peekable());
    let mut settled = if missing + extra == 0 { sides.at - start } else { 0 };
    while let Some(line) = lines.next() {
        let is_whole = lines.peek().is_some() || range.end == sides.want.len();
        let is_short = |got: &&[u8]| got.len().max(line.len()) <= LONGEST_LINE;
        match printed.next().flatten().filter(|got| is_whole && is_short(got)) {
            Some(got) => text.extend(merge(sides, line, got, settled, lines.peek().is_none())),
            None => text.extend(line),
        }
        settled = 0;
    }
    // A rule that looks at its surroundings may seem to allow more in one line than it does.
    let is_same = text.iter().chain(&sides.want[range.end..]).eq(&sides.got[start..]);
    if is_same || !text.starts_with(sides.lead()) {
        (start..start, Vec::new())
    } else {
        (range, text)
    }
}

/// The wanted words from the parting on. Where any whitespace will do, they get the printed one.
fn respace(sides: &Sides, want: &[u8]) -> Vec<u8> {
    let runs =
        |text| <[u8]>::chunk_by(text, |a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let is_gap = |run: &&[u8]| run[0].is_ascii_whitespace();
    let got = &sides.got[sides.at..sides.got.len().min(sides.at + WINDOW)];
    let mut gaps = runs(got).skip(1).filter(|run| sides.leniency.tokens && is_gap(run));
    let rest = runs(want).enumerate().map(|(nth, run)| match nth > 0 && is_gap(&run) {
        true => gaps.next().unwrap_or(run),
        false => run,
    });
    rest.flatten().copied().collect()
}

/// `want`, with each tolerated token and ending of `got`. Its first `settled` bytes stay.
fn merge(sides: &Sides, want: &[u8], got: &[u8], settled: usize, is_last: bool) -> Vec<u8> {
    let keeps_its_newline = is_last || got.ends_with(b"\n");
    if settled == 0 && keeps_its_newline && sides.tolerates(want, got) {
        return got.to_vec();
    }
    let (body, ending) = want.split_at(want.trim_ascii_end().len().max(settled));
    let mut line = body.to_vec();
    // Blanks that belong to a board's row are not cut to fit a line of quite another kind.
    let last = |line: &[u8]| line.trim_ascii_end().last().copied();
    let is_alike = !ending.starts_with(b"  ") || last(want) == last(got);
    line.extend(match keeps_its_newline && is_alike {
        true => merge_ending(sides, body, ending, &got[got.trim_ascii_end().len().max(settled)..]),
        false => ending.to_vec(),
    });
    let (wanted, printed) = (tokens(want).collect::<Vec<_>>(), tokens(got).collect::<Vec<_>>());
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
