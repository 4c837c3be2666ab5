//! A page of styled text. Nothing on it depends on the styles.

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use crate::base::text::{visible, width};

/// The width of a page, unless the terminal is narrower.
pub const USUAL_COLUMNS: usize = 79;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default();
pub const TYPED: Style = AnsiColor::Cyan.on_default().bold();

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub struct Page {
    lines: Vec<String>,
    columns: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self::new(USUAL_COLUMNS)
    }
}

impl Page {
    pub fn new(columns: usize) -> Self {
        Self { lines: Vec::new(), columns }
    }

    /// The columns that are left after a margin. A page of the usual width sets no such limit on
    /// evidence, which was cut to fit it when it was gathered.
    pub fn room(&self, margin: usize) -> usize {
        if self.columns < USUAL_COLUMNS { self.columns - margin } else { u16::MAX.into() }
    }

    /// One line of a program's text, in pieces that are already safe to show. What does not fit
    /// goes on below, behind another sign, so that it is not taken for a new line.
    pub fn verbatim(&mut self, pieces: &[(Style, String)]) {
        let (mut line, mut column) = (format!("  {} ", paint(DIM, "│")), 0);
        for (style, text) in pieces {
            let mut rest = text.as_str();
            while !rest.is_empty() {
                // A remark at the end of a line is not split.
                let is_remark = *style == DIM && column + width(rest) > self.room(4) && column > 0;
                let len = if is_remark { 0 } else { fitting_len(rest, self.room(4) - column) };
                let (part, after) = rest.split_at(len);
                line += &paint(*style, part);
                (column, rest) = (column + width(part), after);
                if !rest.is_empty() {
                    self.line(std::mem::replace(&mut line, format!("  {} ", paint(DIM, "┊"))));
                    column = 0;
                }
            }
        }
        self.line(line);
    }

    pub fn height(&self) -> usize {
        self.lines.len()
    }

    /// A line that is already safe to show, and that must not be broken.
    pub fn line(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    /// One blank line, unless there is one already.
    pub fn gap(&mut self) {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.line("");
        }
    }

    /// Any text, wrapped. Words in `margin` stand before its first line only.
    pub fn prose(&mut self, margin: &str, style: Style, text: &str) {
        let room = self.columns.saturating_sub(width(margin)).max(10);
        let (mut margin, is_narrow) = (margin.to_owned(), self.columns < USUAL_COLUMNS);
        for line in text.trim_end().lines().flat_map(|line| wrap(&visible(line), room, is_narrow)) {
            let words = margin.trim_start();
            let indent = &margin[..margin.len() - words.len()];
            self.line(format!("{indent}{}", paint(style, &format!("{words}{line}"))));
            margin = margin.replace(|c: char| c.is_ascii_graphic(), " ");
        }
    }

    pub fn finish(self) -> String {
        // In a CI log, GitHub obeys this sequence wherever it stands in a line.
        self.lines.iter().map(|line| line.replace("##[", "##\\x5b") + "\n").collect()
    }
}

/// How many bytes at the start of a text fit in some columns.
fn fitting_len(text: &str, room: usize) -> usize {
    let mut columns = 0;
    let too_far = text.char_indices().find(|(_, c)| {
        columns += c.width().unwrap_or(0);
        columns > room
    });
    too_far.map_or(text.len(), |(at, _)| at)
}

/// Breaks only at a lone space, so that a quoted run of spaces stays whole. No line starts with
/// `::`, which a CI log would take for a command. On a narrow page, a word that is too long is cut.
fn wrap(mut text: &str, room: usize, is_narrow: bool) -> Vec<String> {
    let mut lines = Vec::new();
    while width(text) > room {
        let may_break = |at: &usize| {
            let (before, after) = (&text[..*at], &text[at + 1..]);
            !before.is_empty() && !before.ends_with(' ') && !after.starts_with([' ', ':'])
        };
        let breaks: Vec<_> = text.match_indices(' ').map(|(at, _)| at).filter(may_break).collect();
        let fitting = || breaks.iter().rev().filter(|at| width(&text[..**at]) <= room);
        let is_unquoted =
            |at: &&usize| text[..**at].matches('"').count().is_multiple_of(2) && **at > room / 3;
        let cut = text[..fitting_len(text, room)].trim_end_matches(':').len().saturating_sub(1);
        let cut = text.floor_char_boundary(cut);
        if is_narrow && fitting().next().is_none() && cut > 0 {
            lines.push(text[..cut].to_owned());
            text = &text[cut..];
            continue;
        }
        let Some(&at) = fitting().find(is_unquoted).or(fitting().next()).or(breaks.first()) else {
            break;
        };
        lines.push(text[..at].to_owned());
        text = &text[at + 1..];
    }
    lines.push(text.to_owned());
    lines
}
