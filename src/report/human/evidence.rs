//! What stands under a failure's sentence: the transcript, the difference and the details.

use anstyle::Style;

use super::narrow::{Window, pointer};
use super::page::{BAD, DIM, GOOD, PLAIN, Page, TYPED, WARNING, paint};
use crate::base::text::{self, width};
use crate::model::{Channel, Difference, Evidence, Passage, Row};

/// The widest line that fits beside another.
const HALF: usize = 32;

pub fn show(page: &mut Page, evidence: &Evidence) {
    if !evidence.transcript.is_empty() {
        page.gap();
        transcript(page, &evidence.transcript);
    }
    if let Some(found) = &evidence.difference {
        if !evidence.expected.is_empty() {
            page.gap();
            page.prose("  ", DIM, &format!("All that was expected in {}:", found.stream));
            verbatim(page, &evidence.expected);
        }
        page.gap();
        difference(page, found);
    }
    if !evidence.details.is_empty() {
        page.gap();
        if evidence.location.is_some() && !evidence.transcript.is_empty() {
            page.prose("  ", DIM, "In your code:");
        }
        verbatim(page, &evidence.details);
    }
}

/// A line and the marks that point into it are cut alike, so that the marks stay in their place.
/// The labels that a compiler hangs under such marks would point at nothing, and are left out.
fn verbatim(page: &mut Page, lines: &[String]) {
    let mut is_under_a_cut = false;
    for (nth, line) in lines.iter().enumerate() {
        if is_under_a_cut && line.trim_start().starts_with('|') {
            continue;
        }
        is_under_a_cut =
            nth > 0 && pointer(line).is_some() && width(&lines[nth - 1]) > page.room(4);
        let line = text::visible(line);
        let below = lines.get(nth + 1).and_then(|next| pointer(next));
        let shown = match (below, pointer(&line)) {
            (Some(focus), _) => Window::onto(focus, width(&line), page.room(4)).show(&line, '…'),
            (_, Some(focus)) if nth > 0 => {
                Window::onto(focus, width(&lines[nth - 1]), page.room(4)).show(&line, ' ')
            }
            _ => line,
        };
        page.verbatim(&[(PLAIN, shown)]);
    }
}

fn transcript(page: &mut Page, passages: &[Passage]) {
    let mut typed = passages.iter().filter(|passage| passage.channel == Some(Channel::Typed));
    let has_input = typed.any(|passage| !is_code(&passage.text));
    page.prose("  ", DIM, if has_input { "The run, with «input» marked:" } else { "The run:" });
    let mut line = Line::default();
    for Passage { channel, text } in passages {
        let Some(channel) = channel else {
            line.finish(page);
            page.prose("  ┆ ", DIM, &format!("({text})"));
            continue;
        };
        for piece in text.split_inclusive('\n') {
            line.push(*channel, piece.trim_end_matches('\n'));
            if piece.ends_with('\n') {
                line.finish(page);
            }
        }
    }
    line.finish(page);
}

/// The lines of a `repl` case are set apart by their prompts, and need no other mark.
fn is_code(typed: &str) -> bool {
    typed.starts_with(">>> ") || typed.starts_with("... ")
}

#[derive(Default)]
struct Line(Vec<(Style, String)>);

impl Line {
    fn push(&mut self, channel: Channel, piece: &str) {
        self.0.push(match channel {
            Channel::Typed if is_code(piece) => (TYPED, piece.to_owned()),
            Channel::Typed => (TYPED, format!("«{piece}»")),
            Channel::Stdout => (PLAIN, piece.to_owned()),
            Channel::Stderr => (WARNING, piece.to_owned()),
        });
    }

    fn finish(&mut self, page: &mut Page) {
        let mut pieces = std::mem::take(&mut self.0);
        if pieces.iter().any(|(style, _)| *style == WARNING) {
            pieces.push((DIM, "  (stderr)".to_owned()));
        }
        if !pieces.is_empty() {
            page.verbatim(&pieces);
        }
    }
}

fn difference(page: &mut Page, found: &Difference) {
    let first =
        Row { expected: found.expected.clone(), actual: found.actual.clone(), is_same: false };
    let rows: Vec<_> = [&first].into_iter().chain(&found.later).collect();
    let texts = || rows.iter().flat_map(|row| [&row.expected, &row.actual]);
    let signs = [
        ("·", "· space"),
        ("→", "→ tab"),
        ("↵", "↵ newline"),
        ("\\u{", "\\u{…} one character"),
        ("\\x", "\\x… one byte"),
    ];
    let used = signs.iter().filter(|(sign, _)| texts().any(|text| text.contains(sign)));
    let legend = used.map(|(_, meaning)| *meaning).collect::<Vec<_>>().join(", ");
    let legend = if legend.is_empty() { legend } else { format!(" ({legend})") };
    let from = if rows.len() > 1 { "from line" } else { "line" };
    page.prose(
        "  ",
        DIM,
        &format!("The difference in {}, {from} {}{legend}:", found.stream, found.line),
    );
    let widest = texts().map(|text| width(or_nothing(text))).fold("expected".len(), usize::max);
    if rows.len() > 1 && widest <= HALF.min(page.room(13) / 2) {
        side_by_side(page, found, &rows);
    } else {
        in_pairs(page, found);
    }
    if found.goes_on {
        page.prose("    ", DIM, "(later lines differ too)");
    }
}

fn or_nothing(text: &str) -> &str {
    if text.is_empty() { "(no line)" } else { text }
}

fn marker(found: &Difference, sign: &str) -> String {
    " ".repeat(found.marker) + &sign.repeat(found.marked.max(1))
}

fn side_by_side(page: &mut Page, found: &Difference, rows: &[&Row]) {
    let left =
        rows.iter().map(|row| width(or_nothing(&row.expected))).fold("expected".len(), usize::max);
    let pad = |text: &str| format!("{text}{}", " ".repeat(left - width(text)));
    let bar = paint(DIM, "│");
    page.line(format!(
        "    {bar} {} {bar}   {bar} {}",
        paint(GOOD, &pad("expected")),
        paint(BAD, "printed")
    ));
    if !found.expected.is_empty() && !found.actual.is_empty() {
        page.line(format!(
            "    {bar} {} {bar}   {bar} {}",
            pad(""),
            paint(BAD.bold(), &marker(found, "v"))
        ));
    }
    for row in rows {
        let sign = if row.is_same { paint(PLAIN, " ") } else { paint(BAD, "≠") };
        let (expected, actual) = (pad(or_nothing(&row.expected)), or_nothing(&row.actual));
        page.line(format!("    {bar} {expected} {bar} {sign} {bar} {actual}"));
    }
}

/// Later lines are paired too, unless one side has more of them: then each side is a block.
fn in_pairs(page: &mut Page, found: &Difference) {
    let side = |label: &str, style, text: &str| {
        format!("    {} {} {text}", paint(style, &format!("{label:>8}")), paint(DIM, "│"))
    };
    let room = page.room(15);
    let window = |expected: &str, actual: &str| {
        let same = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b);
        let focus = width(&same.map(|(c, _)| c).collect::<String>());
        // Half of a sign such as `[12 before]` would read as the program's own text.
        let sign = expected.find(" before]").filter(|_| expected.starts_with('['));
        let sign = sign.map_or(0, |at| (at + " before]".len()).min(focus));
        Window::onto(focus, width(expected).max(width(actual)), room).not_inside(sign)
    };
    let first = window(&found.expected, &found.actual);
    page.line(side("expected", GOOD, or_nothing(&first.show(&found.expected, '…'))));
    page.line(side("printed", BAD, or_nothing(&first.show(&found.actual, '…'))));
    if !found.expected.is_empty() && !found.actual.is_empty() {
        let marks = first.show(&marker(found, "^"), ' ');
        page.line(format!("{:15}{}", "", paint(BAD.bold(), marks.trim_end())));
    }
    let later: Vec<_> = found.later.iter().filter(|row| !row.is_same).collect();
    let is_ragged = later.iter().any(|row| row.expected.is_empty() || row.actual.is_empty());
    for block in later.chunks(if is_ragged { later.len() } else { 1 }) {
        let expected = block.iter().map(|row| ("expected", GOOD, row, &row.expected));
        let actual = block.iter().map(|row| ("printed", BAD, row, &row.actual));
        for (label, style, row, text) in
            expected.chain(actual).filter(|(.., text)| !text.is_empty())
        {
            page.line(side(label, style, &window(&row.expected, &row.actual).show(text, '…')));
        }
    }
}
