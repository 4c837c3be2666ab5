//! Differences in single characters, above all those that are hard to see.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;
use unicode_width::UnicodeWidthChar;

use super::flaw::Flaw;
use super::naming::{self, exact, is_unprintable, piece};
use super::sides::{Sides, first_char, first_line, is_blank, is_drawing};
use super::source::pattern;
use crate::base::text::quote;

const RETYPE: &str = "Text pasted from a handout or a web page often brings such characters. \
    Delete it and type it again.";

/// Control codes, bytes that are not text, and escapes that were printed as they were typed.
pub fn stray(sides: &Sides) -> Option<Flaw> {
    let (want, got) = (&sides.want[sides.at..], &sides.got[sides.at..]);
    for typo in ["/n", "\\n", "/t", "\\t"] {
        let meant = if typo.ends_with('n') { b"\n" } else { b"\t" };
        if got.trim_start_with(|c| c == ' ').starts_with_str(typo) && want.starts_with(meant) {
            let meant = piece(meant);
            return Some(
                Flaw::line(format!("has the two characters {typo} where {meant} belongs"))
                    .advice("In your source, write \\n or \\t with exactly one backslash."),
            );
        }
    }
    let got = first_line(got).trim_ascii_start();
    let c = first_char(got);
    if !is_unprintable(c) || is_unprintable(first_line(want)) || c.chars().all(char::is_whitespace)
    {
        return None;
    }
    if got.starts_with(b"\x1b[") {
        return Some(
            Flaw::line("has a terminal escape code (\\x1b[), as for colour or clearing")
                .advice("Print plain text: such codes count as part of your output."),
        );
    }
    let count = got.chunks(c.len()).take_while(|other| *other == c).count();
    let times = if count > 1 { format!(", {count} times") } else { String::new() };
    let flaw = Flaw::line(format!("has {}", exact(c))).detail(format!("{times}, {}", place(sides)));
    Some(match c {
        b"\xff" => flaw.advice("EOF looks like this when it is printed as a character."),
        b"\x08" | b"\x7f" => flaw.advice("Printing it does not take back earlier output."),
        b"\0" => flaw.advice("It marks the end of a C string: stop printing just before it."),
        _ => flaw,
    })
}

/// A format's `%d` or `{name}` that was printed as it was written.
pub fn placeholder(sides: &Sides) -> Option<Flaw> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\A(?:\$?\{[a-z_]*(?::[.\w]+)?\}|%[.\d]*l?[dsfc]\b)"));
    let found = PLACEHOLDER
        .find(&sides.got[sides.at..])
        .filter(|_| sides.lines().0.find_byteset("{%").is_none())?;
    Some(
        Flaw::line(format!("has the placeholder {} instead of a value", quote(found.as_bytes())))
            .advice("It was never filled in. In Python, the string may lack its f."),
    )
}

fn place(sides: &Sides) -> String {
    match first_line(&sides.want[sides.at..]) {
        rest if is_blank(rest) => "where the line should end".to_owned(),
        rest => format!("where {} belongs", quote(rest)),
    }
}

/// One character for another that may look like it.
pub fn lookalike(sides: &Sides) -> Option<Flaw> {
    let (want, got) = (first_line(&sides.want[sides.at..]), first_line(&sides.got[sides.at..]));
    let (wanted, printed) = (first_char(want), first_char(got));
    if wanted.is_empty() || printed.is_empty() {
        return None;
    }
    let next = |rest: &[u8], c: &[u8]| first_char(&rest[c.len()..]).to_vec();
    let is_alone = next(want, wanted) == next(got, printed);
    if wanted.is_ascii() && printed.is_ascii() {
        let is_pair =
            |a: &[u8], b: &[u8]| matches!((a, b), (b"0", b"O" | b"o") | (b"1", b"l" | b"I"));
        let name = |c: &[u8]| {
            format!(
                "the {} {}",
                if c[0].is_ascii_digit() { "digit" } else { "letter" },
                c[0] as char
            )
        };
        return (is_alone && (is_pair(wanted, printed) || is_pair(printed, wanted)))
            .then(|| Flaw::line(format!("has {} where {} belongs", name(printed), name(wanted))));
    }
    let is_case = wanted.to_lowercase() == printed.to_lowercase();
    if is_case
        || !(is_alone
            || may_look_alike(want, got)
            || is_typographic(printed)
            || is_typographic(wanted))
    {
        return None;
    }
    let flaw = Flaw::line(format!("has {} where {} belongs", exact(printed), exact(wanted)));
    Some(if is_typographic(printed) { flaw.advice(RETYPE) } else { flaw })
}

/// Whether two texts differ only outside ASCII, or in accents that combine with their letter.
fn may_look_alike(want: &[u8], got: &[u8]) -> bool {
    let seen = |text| <[u8]>::chars(text).filter(|c| c.width() != Some(0));
    let may_pass = |(a, b): (char, char)| a == b || !a.is_ascii() || !b.is_ascii();
    seen(want).count() == seen(got).count() && seen(want).zip(seen(got)).all(may_pass)
}

fn is_typographic(c: &[u8]) -> bool {
    !c.is_ascii() && naming::run_of(c).is_some()
}

/// A wrong cell in a board or a figure.
pub fn cell(sides: &Sides) -> Option<Flaw> {
    let (want, got) = sides.lines();
    if !is_drawing(want) || !is_drawing(got) {
        return None;
    }
    let column = sides.lead().chars().count() + 1;
    let (want, got) = (&want[sides.lead().len()..], &got[sides.lead().len()..]);
    Some(match (is_blank(want), is_blank(got)) {
        (true, true) => return None,
        (false, true) if got.is_empty() => Flaw::line("is too short")
            .detail(format!(": {} is missing from column {column} on", quote(want))),
        (true, false) if want.is_empty() => Flaw::line("is too long")
            .detail(format!(": {} is extra from column {column} on", quote(got))),
        _ => Flaw::line("has a wrong character").detail(format!(
            ": {} in column {column}, where {} belongs",
            piece(first_char(got)),
            piece(first_char(want)),
        )),
    })
}
