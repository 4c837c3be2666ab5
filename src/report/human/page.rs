//! A page of styled text, 80 columns wide. Nothing on it depends on the styles.

use anstyle::{AnsiColor, Style};

use crate::base::text::{visible, width};

const COLUMNS: usize = 79;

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

#[derive(Default)]
pub struct Page(Vec<String>);

impl Page {
    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// A line that is already safe to show, and that must not be broken.
    pub fn line(&mut self, line: impl Into<String>) {
        self.0.push(line.into());
    }

    /// One blank line, unless there is one already.
    pub fn gap(&mut self) {
        if self.0.last().is_some_and(|last| !last.is_empty()) {
            self.line("");
        }
    }

    /// Any text, wrapped. Words in `margin` stand before its first line only.
    pub fn prose(&mut self, margin: &str, style: Style, text: &str) {
        let room = COLUMNS - width(margin);
        let mut margin = margin.to_owned();
        for line in text.trim_end().lines().flat_map(|line| wrap(&visible(line), room)) {
            let words = margin.trim_start();
            let indent = &margin[..margin.len() - words.len()];
            self.line(format!("{indent}{}", paint(style, &format!("{words}{line}"))));
            margin = margin.replace(|c: char| c.is_ascii_graphic(), " ");
        }
    }

    pub fn finish(self) -> String {
        // In a CI log, GitHub obeys this sequence wherever it stands in a line.
        self.0.iter().map(|line| line.replace("##[", "##\\x5b") + "\n").collect()
    }
}

/// Breaks only at a lone space, so that a quoted run of spaces stays whole. No line starts with
/// `::`, which a CI log would take for a command.
fn wrap(mut text: &str, room: usize) -> Vec<String> {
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
        let Some(&at) = fitting().find(is_unquoted).or(fitting().next()).or(breaks.first()) else {
            break;
        };
        lines.push(text[..at].to_owned());
        text = &text[at + 1..];
    }
    lines.push(text.to_owned());
    lines
}
