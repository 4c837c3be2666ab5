//! Draws the lines that differ, so that no two different lines look the same.

use bstr::ByteSlice;

use super::sides::{Sides, parting};
use crate::base::text::{self, width};
use crate::model::{Difference, Row};

/// Columns for a line's text, so that with its label and any cuts it fits in 80.
const ROOM: usize = 62;
/// How many characters are kept before the first difference, when a line is too long to show.
const CONTEXT: usize = 16;
/// The most columns that writing one character as `\u{2019}` may add.
const SPELT_OUT: usize = 7;
const MOST_LATER_ROWS: usize = 7;

/// `missing` and `extra` count the lines, at the first difference, that only one side has.
pub fn draw(stream: String, sides: &Sides, (missing, extra): (usize, usize)) -> Difference {
    let (want, got) = sides.rest();

    let pairs = padded(want, extra).zip(padded(got, missing));
    let mut pairs: Vec<_> = pairs.take(super::reconcile::LINES).collect();
    let is_same = |nth: usize, (want, got): (&[u8], &[u8])| {
        nth > 0 && want.is_empty() == got.is_empty() && sides.tolerates(want, got)
    };
    let same: Vec<_> = pairs.iter().enumerate().map(|(nth, pair)| is_same(nth, *pair)).collect();
    let last = same[..=MOST_LATER_ROWS].iter().rposition(|same| !same).unwrap_or_default();
    pairs.truncate(last + 1);
    let blanks = pairs.iter().zip(&same).any(|(pair, same)| !same && parts_at_a_blank(*pair));
    let mut drawn =
        pairs.iter().zip(&same).map(|(pair, same)| DrawnPair::new(*pair, blanks, *same));
    let first = drawn.next().unwrap_or_default();
    Difference {
        stream,
        line: sides.line_number(),
        expected: first.row.expected,
        actual: first.row.actual,
        marker: first.marker,
        marked: first.marked,
        later: drawn.map(|pair| pair.row).collect(),
        goes_on: same[MOST_LATER_ROWS + 1..].contains(&false),
    }
}

/// Draws only the `together` extra lines at the parting, out of `count` in all.
pub fn draw_extra(stream: String, sides: &Sides, together: usize, count: usize) -> Difference {
    let mut found = draw(stream, sides, (0, together));
    found.later.truncate(together - 1);
    Difference { goes_on: count > found.later.len() + 1, ..found }
}

/// The lines of a text, after `gaps` empty stand-ins, and followed by any number more.
fn padded(text: &[u8], gaps: usize) -> impl Iterator<Item = &[u8]> {
    let nothing = std::iter::repeat(&b""[..]);
    nothing.clone().take(gaps).chain(text.lines_with_terminator()).chain(nothing)
}

fn parts_at_a_blank((want, got): (&[u8], &[u8])) -> bool {
    let at = parting(want, got);
    let is_blank = |line: &[u8]| line.get(at).is_none_or(u8::is_ascii_whitespace);
    let is_blank_line = |line: &[u8]| !line.is_empty() && line.trim_ascii().is_empty();
    match want.is_empty() || got.is_empty() {
        true => is_blank_line(want) || is_blank_line(got),
        false => is_blank(want) || is_blank(got),
    }
}

#[derive(Default)]
struct DrawnPair {
    row: Row,
    marker: usize,
    marked: usize,
}

impl DrawnPair {
    fn new((want, got): (&[u8], &[u8]), blanks: bool, is_same: bool) -> Self {
        // A tolerated difference is not shown as one.
        let want = if is_same { got } else { want };
        let at = if is_same { 0 } else { parting(want, got) };
        let mut lead = pen(&got[..at], blanks, ROOM + 1);
        let longest =
            [want, got].map(|line| columns(&pen(line, blanks, ROOM + 1))).into_iter().max();
        if longest > Some(ROOM - SPELT_OUT) && columns(&lead) > ROOM / 2 {
            lead = shortened_lead(&got[..at], blanks);
        }
        let (room, lead) = (ROOM - columns(&lead), lead.concat());
        let (wanted, printed) = (&want[at..], &got[at..]);
        let spell_out = !is_same && !want.is_empty() && !got.is_empty();
        let tail = |own, other| tail(own, spell_out.then_some(other), blanks, room);
        let (expected, actual) = (tail(wanted, printed), tail(printed, wanted));
        let shared = expected.chars().rev().zip(actual.chars().rev()).take_while(|(a, b)| a == b);
        let shared = shared.count();
        let own: String = actual.chars().rev().skip(shared).collect();
        Self {
            marker: width(&lead),
            marked: width(&own).max(1),
            row: Row { expected: lead.clone() + &expected, actual: lead + &actual, is_same },
        }
    }
}

/// The drawing of each of a text's first `most` characters.
fn pen(text: &[u8], blanks: bool, most: usize) -> Vec<String> {
    let cell = |(start, end, c)| match c {
        ' ' if blanks => "·".to_owned(),
        '\n' if blanks => "↵".to_owned(),
        '\n' => String::new(),
        '\t' => "→".to_owned(),
        '·' | '↵' | '→' => c.escape_unicode().to_string(),
        _ => text::visible(&text[start..end]),
    };
    text.char_indices().take(most).map(cell).collect()
}

/// A mark that combines with its neighbour counts too, so that a flood of them is still cut.
fn columns(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).map(|cell| width(cell).max(1)).sum()
}

fn shortened_lead(lead: &[u8], blanks: bool) -> Vec<String> {
    let starts = lead.char_indices().rev().map(|(start, ..)| start);
    let fits = |start: &usize| columns(&pen(&lead[*start..], blanks, ROOM)) <= CONTEXT;
    let start = starts.take_while(fits).last().unwrap_or(lead.len());
    let cut = format!("[{} before]", lead[..start].chars().count());
    [vec![cut], pen(&lead[start..], blanks, ROOM)].concat()
}

/// Draws a line from its first difference on. Its first character is written as a code if it could
/// be mistaken for the first of `other`.
fn tail(own: &[u8], other: Option<&[u8]>, blanks: bool, room: usize) -> String {
    let mut cells = pen(own, blanks, room + 2);
    if let (Some(first), Some(other)) = (cells.first_mut(), other) {
        match bstr::decode_utf8(own).0 {
            Some('\\')
                if other
                    .first()
                    .is_some_and(|byte| !matches!(byte, b'\t' | b'\n' | b' '..=b'~')) =>
            {
                first.push('\\')
            }
            Some(c) if !c.is_ascii() => *first = c.escape_unicode().to_string(),
            _ => {}
        }
    }
    if columns(&cells) <= room {
        return cells.concat();
    }
    let cut = |kept: usize| format!("[{} more]", own.chars().count() - kept);
    let room = room.saturating_sub(cut(0).len());
    let kept =
        (1..cells.len()).take_while(|kept| columns(&cells[..*kept]) <= room).last().unwrap_or(1);
    cells[..kept].concat() + &cut(kept)
}
