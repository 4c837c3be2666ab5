//! What stands under a failure's sentence: the transcript, the difference and the details.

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

fn verbatim(page: &mut Page, lines: &[String]) {
    for line in lines {
        page.line(format!("  {} {}", paint(DIM, "│"), text::visible(line)));
    }
}

fn transcript(page: &mut Page, passages: &[Passage]) {
    let has_input = passages.iter().any(|passage| passage.channel == Some(Channel::Typed));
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

#[derive(Default)]
struct Line {
    text: Option<String>,
    has_stderr: bool,
}

impl Line {
    fn push(&mut self, channel: Channel, piece: &str) {
        self.has_stderr |= channel == Channel::Stderr;
        *self.text.get_or_insert_default() += &match channel {
            Channel::Typed => paint(TYPED, &format!("«{piece}»")),
            Channel::Stdout => piece.to_owned(),
            Channel::Stderr => paint(WARNING, piece),
        };
    }

    fn finish(&mut self, page: &mut Page) {
        let Self { text: Some(text), has_stderr } = std::mem::take(self) else { return };
        let note = if has_stderr { paint(DIM, "  (stderr)") } else { String::new() };
        page.line(format!("  {} {text}{note}", paint(DIM, "│")));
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
    let legend = Vec::from_iter(used.map(|(_, meaning)| *meaning)).join(", ");
    let legend = if legend.is_empty() { legend } else { format!(" ({legend})") };
    let from = if rows.len() > 1 { "from line" } else { "line" };
    page.prose(
        "  ",
        DIM,
        &format!("The difference in {}, {from} {}{legend}:", found.stream, found.line),
    );
    if rows.len() > 1 && texts().all(|text| width(text) <= HALF) {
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
    " ".repeat(found.marker) + &paint(BAD.bold(), &sign.repeat(found.marked.max(1)))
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
        page.line(format!("    {bar} {} {bar}   {bar} {}", pad(""), marker(found, "v")));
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
    page.line(side("expected", GOOD, or_nothing(&found.expected)));
    page.line(side("printed", BAD, or_nothing(&found.actual)));
    if !found.expected.is_empty() && !found.actual.is_empty() {
        page.line(format!("{:15}{}", "", marker(found, "^")));
    }
    let later = Vec::from_iter(found.later.iter().filter(|row| !row.is_same));
    let is_ragged = later.iter().any(|row| row.expected.is_empty() || row.actual.is_empty());
    for block in later.chunks(if is_ragged { later.len() } else { 1 }) {
        let expected = block.iter().map(|row| ("expected", GOOD, &row.expected));
        let actual = block.iter().map(|row| ("printed", BAD, &row.actual));
        for (label, style, text) in expected.chain(actual).filter(|(.., text)| !text.is_empty()) {
            page.line(side(label, style, text));
        }
    }
}
