//! Differences in whitespace: blanks, tabs, line breaks, blank lines and line endings.

use bstr::ByteSlice;

use super::flaw::Flaw;
use super::naming::{self, extra, some};
use super::sides::{Sides, first_line, ink, is_blank};
use super::wording;
use crate::base::text::quote_end;

/// How many characters must agree to show that a line was only broken in two.
const SAME_WORDS: usize = 24;

/// Names the whitespace at the parting, if the text that follows it is right.
pub fn alone(sides: &Sides) -> Option<Flaw> {
    let (want, got) = (&sides.want[sides.at..], &sides.got[sides.at..]);
    let ends_line = |rest: &[u8]| is_blank(first_line(rest));
    let leads = |own: &[u8], other| {
        let mut other = ink(other);
        ink(first_line(own.trim_ascii_start())).all(|byte| other.next() == Some(byte))
    };
    let goes_on_right = match is_blank(want) {
        true => is_blank(got),
        false => leads(want, got) && (!ends_line(got) || leads(got, want)),
    };
    let has_lines = |text: &[u8]| text.trim_ascii_end().lines().count();
    // The rows of a board are so alike that the next one may fit by chance. Lines that were really
    // joined or split also change in number.
    let is_by_chance = ends_line(want) != ends_line(got)
        && has_lines(want) == has_lines(got)
        && !ink(want).eq(ink(got));
    let is_extra_blank = is_blank(sides.lines().1) && has_lines(got) > has_lines(want);
    let is_trailing = ends_line(want) && ends_line(got) && first_line(want) != first_line(got);
    // Prompts share one long line, and what is wrong far along it does not undo this fault.
    let is_split = ends_line(got)
        && naming::has_words(first_line(want))
        && ink(want).take(SAME_WORDS).eq(ink(got).take(SAME_WORDS));
    let is_spacing = (goes_on_right && !is_by_chance) || is_trailing || is_extra_blank || is_split;
    is_spacing.then(|| at_parting(sides))?.map(|flaw| match graver(sides) {
        Some((line, later)) => flaw.and(line, later),
        None => flaw,
    })
}

/// The first later line that is wrong in more than its whitespace, with its number.
fn graver(sides: &Sides) -> Option<(usize, Flaw)> {
    let (want, got) = sides.rest();
    let want = want.lines().filter(|line| !is_blank(line));
    let got = (sides.line_number()..).zip(got.lines()).filter(|(_, line)| !is_blank(line));
    // Lines that were joined or split no longer pair up.
    if want.clone().count() != got.clone().count() {
        return None;
    }
    let mut pairs = want.zip(got).take(super::reconcile::LINES);
    let (want, (line, got)) = pairs.find(|(want, (_, got))| !ink(want).eq(ink(got)))?;
    let pair = Sides::new(want.trim_ascii(), got.trim_ascii(), sides.leniency);
    let flaw = (!sides.tolerates(pair.want, pair.got)).then(|| wording::first_change(&pair))??;
    (line > sides.line_number()).then_some((line, flaw))
}

/// Names the whitespace at the parting, if there is any.
pub fn at_parting(sides: &Sides) -> Option<Flaw> {
    let (want, got) = (run_at(&sides.want[sides.at..]), run_at(&sides.got[sides.at..]));
    let newlines = |run: &[u8]| run.find_iter("\n").count();
    let is_last = is_blank(&sides.want[sides.at..]) && is_blank(&sides.got[sides.at..]);
    let flaw = match (newlines(want), newlines(got)) {
        _ if want == got => return None,
        (wanted, printed) if wanted != printed && is_blank(sides.lead()) => {
            blank_lines(sides, wanted, printed, is_last)
        }
        (1.., 0) if is_last && got.is_empty() => no_final_newline(sides),
        (0, 1) if is_last && want.is_empty() && got.len() == 1 => {
            Flaw::output("has an extra newline at the end, where none belongs")
        }
        (1.., 0) | (0, 1..) => blanks(want, got, is_last, sides.lead()),
        (1.., _) if got.starts_with(b"\r\n") && want.starts_with(b"\n") => {
            Flaw::line("ends in a carriage return and a newline (CRLF), not a newline alone")
        }
        (wanted, _) => {
            blanks(first_line(want), first_line(got), wanted > 0 || is_last, sides.lead())
        }
    };
    let flaw = flaw.of_form();
    Some(match flaw.advice.is_none() && ink(sides.want).eq(ink(sides.got)) {
        true => flaw.advice("In this output only the spacing is wrong, but this case checks it."),
        false => flaw,
    })
}

fn run_at(text: &[u8]) -> &[u8] {
    &text[..text.len() - text.trim_ascii_start().len()]
}

fn blank_lines(sides: &Sides, wanted: usize, printed: usize, is_last: bool) -> Flaw {
    let count = wanted.abs_diff(printed);
    let fault = match printed > wanted {
        true => format!("has {}", extra(count, "blank line")),
        false => format!("is missing {}", some(count, "blank line")),
    };
    match sides.line_number() {
        _ if is_last => Flaw::output(fault + " at the end"),
        _ if sides.line_start() == 0 => Flaw::output(fault + " at the start"),
        _ if !sides.got[..sides.line_start()].ends_with(b"\n") => Flaw::output(fault).after_input(),
        line => Flaw::output(fault).detail(format!(" after line {}", line - 1)),
    }
}

fn no_final_newline(sides: &Sides) -> Flaw {
    let lead = sides.lead();
    if naming::is_prompt(lead) {
        return Flaw::output("is missing the final newline, after the last prompt")
            .detail(format!(" {}", quote_end(lead)))
            .advice("When the input ends at a prompt, print a newline before you exit.");
    }
    Flaw::output("is missing the newline at the end of its last line")
}

/// `want` and `got` start at the parting, and `lead` is the line so far.
fn blanks(want: &[u8], got: &[u8], is_at_end: bool, lead: &[u8]) -> Flaw {
    // A carriage return that both have is no part of the difference.
    let (want, got) = want.strip_suffix(b"\r").zip(got.strip_suffix(b"\r")).unwrap_or((want, got));
    let shared = &lead[lead.trim_ascii_end().len()..];
    let whole = |rest: &[u8]| naming::whitespace(&[shared, rest].concat());
    let place = match is_at_end {
        true => " at the end",
        false if is_blank(lead) => " at the start",
        false => "",
    };
    let after = match place {
        "" => format!(" after {}", quote_end(lead.trim_ascii())),
        _ => String::new(),
    };
    let fault = match (naming::run_of(got), want, got) {
        (Some((count, name)), [], _) => format!("has {}", extra(count, name)),
        (_, [], _) => format!("has extra whitespace ({})", naming::whitespace(got)),
        (_, _, []) => format!("is missing {}", naming::whitespace(want)),
        _ if whole(want) == whole(got) => "has its whitespace in the wrong order".to_owned(),
        _ => format!("has {} instead of {}", whole(got), whole(want)),
    };
    Flaw::line(fault + place).detail(after)
}
