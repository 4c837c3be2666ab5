//! Cuts lines that belong together, such as a line and the marks under it, to fit a narrow page.

use unicode_width::UnicodeWidthChar;

use crate::base::text::width;

/// A view of `room` columns onto some lines, placed so that one column is in sight.
#[derive(Clone, Copy)]
pub struct Window {
    start: usize,
    room: usize,
}

impl Window {
    /// `widest` is the width of the longest of the lines.
    pub fn onto(focus: usize, widest: usize, room: usize) -> Self {
        // The longest sign, such as `\u{2019}`, must still fit after the focus.
        let is_in_sight = widest <= room || focus + 10 <= room;
        let start = if is_in_sight { 0 } else { focus.saturating_sub(room / 3).min(widest - room) };
        Self { start, room }
    }

    /// Moves it on, if it would start inside the first `columns` of a line.
    pub fn not_inside(self, columns: usize) -> Self {
        let start = if self.start == 0 { 0 } else { self.start.max(columns.saturating_sub(1)) };
        Self { start, ..self }
    }

    /// A line's part in the window. `cut` takes the place of each end that is cut off.
    pub fn show(self, line: &str, cut: char) -> String {
        let end = self.start + self.room;
        let (is_cut_before, is_cut_after) = (self.start > 0 && !line.is_empty(), width(line) > end);
        let kept = self.start + usize::from(is_cut_before)..=end - usize::from(is_cut_after);
        let mut column = 0;
        let inside = line.chars().filter(|c| {
            let start = column;
            column += c.width().unwrap_or(0);
            kept.contains(&start) && kept.contains(&column)
        });
        let [before, after] = [is_cut_before, is_cut_after].map(|is_cut| is_cut.then_some(cut));
        before.into_iter().chain(inside).chain(after).collect()
    }
}

/// The column of the `^` in a line with which a compiler points at the line above.
pub fn pointer(line: &str) -> Option<usize> {
    line.find('^').filter(|_| line.chars().all(|c| " |^~".contains(c)))
}
