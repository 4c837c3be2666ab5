//! Differences in whole lines and long stretches: too little, too much, or the wrong order.

use bstr::ByteSlice;

use super::flaw::Flaw;
use super::naming::{self, extra, has_words, is_label, is_prompt, some};
use super::sides::{Sides, TokenKind, first_line, ink, is_blank, is_drawing, is_shuffled, tokens};
use super::wording::{contrast, unwanted_label};
use crate::base::text::{self, quote};

/// How far to look for the place where two texts agree again. It bounds the time taken.
const FARTHEST: usize = 100;
/// How many lines are compared to decide whether the texts agree again.
const WITNESSES: usize = 24;

/// One side has no text at all.
pub fn absent(sides: &Sides) -> Option<Flaw> {
    let opening = |text: &[u8]| quote(first_line(text.trim_ascii_start()));
    match (is_blank(sides.want), is_blank(sides.got)) {
        (false, true) => {
            let fault = match sides.got {
                [] => "is empty: nothing was printed".to_owned(),
                blanks => format!("is nothing but {}", naming::whitespace(blanks)),
            };
            let detail = format!(", where {} should come first", opening(sides.want));
            Some(Flaw::output(fault).detail(detail).of_form())
        }
        (true, false) => Some(
            Flaw::output(match sides.want {
                [] => "should be empty".to_owned(),
                blanks => format!("should be nothing but {}", naming::whitespace(blanks)),
            })
            .detail(format!(", but has {}", opening(sides.got)))
            .about_text(first_line(sides.got.trim_ascii_start())),
        ),
        _ => None,
    }
}

/// Whitespace aside, one side is the start or the end of the other.
pub fn length(sides: &Sides) -> Option<Flaw> {
    let (want, got) = sides.rest();
    let (wanted, printed) = (tokens(want).count(), tokens(got).count());
    if wanted == printed {
        return None;
    }
    let shared = tokens(want).zip(tokens(got)).take_while(|(a, b)| a == b).count();
    if shared == printed {
        let next = tokens(want).nth(shared)?;
        // A last full stop that is missing is better named as that.
        let is_punctuation = wanted == printed + 1 && next.kind == TokenKind::Mark;
        return (!is_punctuation || printed == 0).then(|| stops_early(sides, &want[next.start..]));
    }
    if is_repeated(sides) {
        return Some(Flaw::output("has the right text more than once; once is enough"));
    }
    let surplus = printed.checked_sub(wanted)?;
    if shared < wanted {
        let is_first = is_blank(&sides.got[..sides.line_start()]);
        if !is_first || !tokens(got).skip(surplus).eq(tokens(want)) {
            return None;
        }
        let before = got[..tokens(got).nth(surplus)?.start].trim_ascii();
        return Some(match is_label(first_line(before)) && !is_blank(first_line(got)) {
            true => unwanted_label(sides, first_line(before)),
            false => Flaw::output("has extra text before the right answer")
                .detail(format!(": {}", quote(before))),
        });
    }
    let after = got[tokens(got).nth(shared)?.start..].trim_ascii_end();
    let starts_a_line = got.trim_ascii_end().strip_suffix(after)?.trim_end_with(|c| c == ' ');
    let count = after.lines().count();
    (starts_a_line.is_empty() || starts_a_line.ends_with(b"\n")).then(|| {
        Flaw::output("goes on after it should end").detail(format!(
            ", with {}{}",
            extra(count, "line"),
            opening(count, after)
        ))
    })
}

fn is_repeated(sides: &Sides) -> bool {
    let (once, printed) = (ink(sides.want).count(), ink(sides.got).count());
    let is_multiple = once > 3 && printed > once && printed.is_multiple_of(once);
    is_multiple && ink(sides.got).eq(ink(sides.want).cycle().take(printed))
}

fn stops_early(sides: &Sides, missing: &[u8]) -> Flaw {
    let [wanted, printed] = [sides.want, sides.got].map(|t| t.trim_ascii_end().lines().count());
    let next = quote(first_line(missing.trim_ascii_end()));
    Flaw::output("stops early").detail(match printed < wanted {
        true => {
            format!(", after {} of {wanted}: {next} should come next", text::count(printed, "line"))
        }
        false => format!(": line {printed} should go on with {next}"),
    })
}

/// `: "text"`, or `, starting with "text"` for several lines.
fn opening(count: usize, text: &[u8]) -> String {
    let first = quote(first_line(text));
    if count == 1 { format!(": {first}") } else { format!(", starting with {first}") }
}

pub fn order(sides: &Sides) -> Option<Flaw> {
    let (want, got) = sides.rest();
    let [want, got] = [want, got].map(|text| text.trim_ascii().lines().map(<[u8]>::trim_ascii));
    let (wanted, printed) = (want.clone().next()?, got.clone().next()?);
    // A mark in the wrong row of a board also shuffles lines, and so can two wrong yes-or-no answers.
    let is_once = |line| want.clone().filter(|other| *other == line).count() == 1;
    let is_order = wanted != printed
        && (!is_drawing(wanted) || want.clone().rev().eq(got.clone()))
        && is_once(wanted)
        && is_once(printed);
    (is_order && is_shuffled(want, got)).then(|| {
        Flaw::output("has the right lines in the wrong order").detail(format!(
            ": line {} has {}",
            sides.line_number(),
            contrast(wanted, printed)
        ))
    })
}

/// How many lines to skip on each side, from the first difference, until the two agree again.
pub fn shift(sides: &Sides) -> (usize, usize) {
    let (want, got) = sides.rest();
    let surplus = got.trim_ascii_end().lines().count().cmp(&want.trim_ascii_end().lines().count());
    let [want, got] = [want, got].map(|text| {
        let lines = text.lines().take(FARTHEST + WITNESSES);
        lines.map(|line| ink(line).take(1000).collect::<Vec<_>>()).collect::<Vec<_>>()
    });
    let agreement = |(wanted, printed): (usize, usize)| {
        let pairs = want.iter().skip(wanted).zip(got.iter().skip(printed)).take(WITNESSES);
        pairs.filter(|(a, b)| a == b).count()
    };
    let (line, printed) = sides.lines();
    let is_wrong_cell = is_drawing(line) && is_drawing(printed) && agreement((0, 0)) > 0;
    if surplus.is_eq() || is_wrong_cell || want.first() == got.first() {
        return (0, 0);
    }
    let shifts = (1..=FARTHEST).map(|by| if surplus.is_gt() { (0, by) } else { (by, 0) });
    let meets = |&(a, b): &(usize, usize)| {
        want.get(a).is_some_and(|line| got.get(b) == Some(line) && !line.is_empty())
    };
    // The nearest shift wins unless a farther one is much better, since boards repeat their lines.
    let best = shifts.clone().filter(meets).map(agreement).max().unwrap_or_default();
    let mut good = shifts.filter(meets).filter(|shift| 2 * agreement(*shift) > best);
    let found = good.find(|shift| agreement(*shift) > agreement((0, 0)));
    found.filter(|(missing, _)| !has_only_moved(sides, *missing > 0)).unwrap_or_default()
}

/// A line that stands elsewhere on the other side is neither missing nor extra.
fn has_only_moved(sides: &Sides, is_missing: bool) -> bool {
    let (want, got) = sides.rest();
    let (own, other) = if is_missing { (want, got) } else { (got, want) };
    let line = first_line(own);
    let copies = |text: &[u8]| text.lines().filter(|other| ink(other).eq(ink(line))).count();
    !is_blank(line) && copies(own) <= copies(other)
}

/// Lines added or left out in the middle.
pub fn shifted(sides: &Sides) -> Option<Flaw> {
    let ((want, got), line) = (sides.rest(), sides.line_number());
    let is_question = |line| is_prompt(line) && has_words(line) && !want.contains_str(line);
    let flaw = match shift(sides) {
        (0, 0) => return None,
        (0, _) if is_question(first_line(got)) => unwanted_label(sides, first_line(got)),
        (0, count) => Flaw::output(format!("has {}", extra(count, "line")))
            .detail(format!(" at line {line}{}", opening(count, got))),
        (count, _) if sides.line_start() == 0 => {
            Flaw::output(format!("is missing {}", some(count, "line")))
                .detail(format!(" at the start{}", opening(count, want)))
        }
        (count, _) => Flaw::output(format!("is missing {}", some(count, "line")))
            .detail(format!(" at line {line}{}", opening(count, want))),
    };
    Some(flaw.after_input())
}

/// A line of words that stands before the line that should come first, even if that is wrong too.
pub fn preamble(sides: &Sides) -> Option<Flaw> {
    let ((want, got), (line, printed)) = (sides.rest(), sides.lines());
    let first = |line| {
        tokens(line).next().filter(|token| token.kind == TokenKind::Word).map(|token| token.text)
    };
    let word = first(line).filter(|word| first(printed) != Some(word) && is_label(printed))?;
    let surplus =
        got.trim_ascii_end().lines().count().checked_sub(want.trim_ascii_end().lines().count())?;
    let mut later = got.lines().skip(1).take(surplus.min(FARTHEST));
    (sides.line_start() == 0 && later.any(|line| first(line) == Some(word)))
        .then(|| unwanted_label(sides, printed))
}
