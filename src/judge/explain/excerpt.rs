//! Cuts a transcript down to the lines around what went wrong, and makes them safe to show.

use std::collections::BTreeSet;
use std::ops::Range;

use bstr::ByteSlice;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::sides::first_line;
use super::transcript::{Stretch, Transcript};
use crate::base::text::{self, quote};
use crate::model::{Channel, Passage};

const COLUMNS: usize = 72;
/// A transcript of no more lines than this is shown whole.
const BRIEF: usize = 10;
/// The lines and columns of a case that is shown in full.
const WHOLE: usize = 1000;
const WIDEST: usize = 1000;
/// Of such a case, this many lines stay on each side of a wrong one.
const CONTEXT: usize = 2;
/// One early mistake can make every later line wrong, so only the first so many are shown.
const MOST_WRONG: usize = 20;
const SHORTEST_FOLD: usize = 4;
const NEVER_FOLDED: usize = 30;

impl Transcript {
    /// All of it, but for long runs of lines that are far from these places and from its end.
    pub fn whole(&self, wrong: impl Iterator<Item = usize>) -> Option<Vec<Passage>> {
        let ends: Vec<_> = self.lines().map(|line| line.end).take(WHOLE + 1).collect();
        let wrong: BTreeSet<_> =
            wrong.map(|place| ends.partition_point(|end| *end <= place)).collect();
        let wrong = wrong.into_iter().take(MOST_WRONG);
        (ends.len() <= WHOLE)
            .then(|| self.passages(&unfolded(ends.len(), wrong.chain([ends.len()])), WIDEST))
    }

    /// The lines around a place, with the input that led to it.
    pub fn around(&self, place: usize) -> Vec<Passage> {
        let count = self.lines().count();
        let line_at = |place| self.lines().take_while(|line| line.end <= place).count();
        let last = (line_at(place) + 3).min(count);
        let mut kept: BTreeSet<_> = (last.saturating_sub(5)..last).collect();
        if let Some(typed) = self.typed().rfind(|typed| typed.start <= place) {
            kept.extend((line_at(typed.start)..=line_at(typed.end - 1)).take(3));
        }
        if count <= BRIEF {
            kept.extend(0..count);
        }
        self.passages(&kept, COLUMNS)
    }

    fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        self.text.lines_with_terminator().scan(0, |start, line| {
            *start += line.len();
            Some(*start - line.len()..*start)
        })
    }

    fn passages(&self, kept: &BTreeSet<usize>, room: usize) -> Vec<Passage> {
        let mut passages: Vec<_> = self.opening.iter().cloned().map(remark).collect();
        let (mut next, mut drawn_to) = (0, 0);
        let end = (self.lines().count(), self.end()..self.end());
        let lines = self.lines().enumerate().filter(|(nth, _)| kept.contains(nth));
        for (nth, line) in lines.chain([end]) {
            match nth - next {
                0 => {}
                1 => self.draw(&(drawn_to..line.start), room, &mut passages),
                count => passages.push(self.gap(count, drawn_to..line.start)),
            }
            self.draw(&line, room, &mut passages);
            (next, drawn_to) = (nth + 1, line.end);
        }
        passages.extend(self.closing.iter().cloned().map(remark));
        passages
    }

    /// The stretches that lie in a range, cut to it.
    fn within(&self, range: Range<usize>) -> impl Iterator<Item = (Channel, &[u8])> {
        let first = self.stretches.partition_point(|stretch| stretch.place.end <= range.start);
        let stretches =
            self.stretches[first..].iter().take_while(move |s| s.place.start < range.end);
        stretches.map(move |Stretch { channel, place, .. }| {
            (*channel, &self.text[place.start.max(range.start)..place.end.min(range.end)])
        })
    }

    fn gap(&self, count: usize, range: Range<usize>) -> Passage {
        let typed = || {
            let own = self.within(range.clone()).filter(|(channel, _)| *channel == Channel::Typed);
            own.flat_map(|(_, text)| text.lines())
        };
        let mut quoted = typed().map(quote);
        let typed = (0..typed().count()).map(|_| quoted.next().unwrap_or_default());
        let input = match typed.len() {
            0 => String::new(),
            _ => format!(", with the input {}", text::some_of(typed, 100)),
        };
        remark(format!("{} left out{input}", text::count(count, "line")))
    }

    fn draw(&self, line: &Range<usize>, room: usize, passages: &mut Vec<Passage>) {
        let mut column = 0;
        for (channel, piece) in self.within(line.clone()) {
            let mut drawn = text::on_terminal(first_line(piece), &mut column, room);
            drawn.extend(piece.ends_with(b"\n").then_some('\n'));
            match passages.last_mut() {
                Some(last) if last.channel == Some(channel) => last.text += &drawn,
                _ => passages.push(Passage { channel: Some(channel), text: drawn }),
            }
        }
    }
}

/// Where two texts differ, as the numbers of lines from 0. A line that one side lacks is counted
/// where it belongs. Of a very long text only the start is compared.
#[derive(Default)]
pub struct WrongLines {
    pub expected: Vec<usize>,
    pub actual: Vec<usize>,
}

impl WrongLines {
    pub fn between(expected: &[u8], actual: &[u8]) -> Self {
        let [expected, actual] = [expected, actual]
            .map(|text| text.lines_with_terminator().take(WHOLE + 1).collect::<Vec<_>>());
        let mut wrong = Self::default();
        let at_least_one = |lines: Range<usize>| lines.start..lines.end.max(lines.start + 1);
        for change in capture_diff_slices(Algorithm::Myers, &expected, &actual) {
            if change.tag() != DiffTag::Equal {
                wrong.expected.extend(at_least_one(change.old_range()));
                wrong.actual.extend(at_least_one(change.new_range()));
            }
        }
        wrong
    }
}

/// The lines to show of so many: all of a short text, and otherwise those near the `wrong` ones.
fn unfolded(count: usize, wrong: impl Iterator<Item = usize>) -> BTreeSet<usize> {
    let near = |line: usize| line.saturating_sub(CONTEXT)..(line + CONTEXT + 1).min(count);
    let mut kept: BTreeSet<_> = wrong.flat_map(near).collect();
    let edges: Vec<_> = kept.iter().copied().chain([count]).collect();
    let mut start = 0;
    for end in edges {
        if count <= NEVER_FOLDED || end - start < SHORTEST_FOLD {
            kept.extend(start..end);
        }
        start = end + 1;
    }
    kept
}

/// The text, with long runs of right lines folded. Gives no lines for a text of one line, which
/// the difference shows, or one too long to read.
pub fn all_lines(text: &[u8], wrong: &[usize]) -> Vec<String> {
    let count = text.lines().count();
    if !(2..=WHOLE).contains(&count) {
        return Vec::new();
    }
    let kept = unfolded(count, wrong.iter().copied().take(MOST_WRONG));
    let lines: Vec<_> = text.lines().enumerate().collect();
    let mut shown = Vec::new();
    for run in lines.chunk_by(|a, b| kept.contains(&a.0) == kept.contains(&b.0)) {
        let (first, how_many) = (run[0].0, text::count(run.len(), "line"));
        if kept.contains(&first) {
            shown.extend(run.iter().map(|(_, line)| text::on_terminal(line, &mut 0, WIDEST)));
        } else if wrong.iter().any(|line| (first..first + run.len()).contains(line)) {
            shown.push(format!("({how_many} left out, some of which differ too)"));
        } else {
            shown.push(format!("({how_many} that you have right)"));
        }
    }
    shown
}

fn remark(text: String) -> Passage {
    Passage { channel: None, text }
}
