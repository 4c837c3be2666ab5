//! A run as a terminal would have shown it, cut down to the lines around what went wrong.

use std::collections::BTreeSet;
use std::ops::Range;

use bstr::ByteSlice;

use super::repetition::Repetition;
use super::sides::first_line;
use super::traceback;
use crate::judge::{Passage, Run};
use crate::run::{Channel, End, Event};
use crate::text::{self, quote};

const COLUMNS: usize = 72;
/// A transcript of no more lines than this is shown whole.
const BRIEF: usize = 10;
const WHOLE: usize = 1000;

/// Everything typed and printed, in order.
pub struct Transcript {
    text: Vec<u8>,
    /// Each stretch of `text`, with where it starts in its own channel.
    stretches: Vec<Stretch>,
    opening: Vec<String>,
    closing: Vec<String>,
}

struct Stretch {
    channel: Channel,
    offset: usize,
    place: Range<usize>,
}

impl Transcript {
    pub fn new(run: &Run) -> Self {
        let Run { case, actual, .. } = run;
        let mut typed = case.input.stdin.bytes();
        let is_placed = actual.events.iter().any(|event| event.channel == Channel::Typed);
        let is_piped = matches!(case.input.stdin, crate::run::Stdin::Piped(_));
        if !typed.is_empty() && !typed.ends_with(b"\n") {
            typed.push(b'\n');
        }
        let mut closing = Vec::new();
        let stderr = &actual.stderr[..traceback::start(run).unwrap_or(actual.stderr.len())];
        let [stdout, stderr] = [&actual.stdout[..], stderr].map(|text| {
            let is_endless = matches!(actual.end, End::Exceeded(_));
            let Some(found) = Repetition::find(text).filter(|_| is_endless) else { return text };
            let unit = quote(found.unit(text).trim_ascii_start());
            closing.push(format!("then {unit} {} more times", text::grouped(found.times - 1)));
            &text[..found.start + found.len]
        });
        let all = |channel| Event { channel, len: usize::MAX };
        let ahead = (is_piped && !is_placed).then(|| all(Channel::Typed));
        let events = ahead.into_iter().chain(actual.events.iter().copied());
        let mut transcript =
            Self { text: Vec::new(), stretches: Vec::new(), opening: opening(run), closing };
        let mut channels = [&typed[..], stdout, stderr].map(|text| (text, 0_usize));
        for Event { channel, len } in events.chain([all(Channel::Stdout), all(Channel::Stderr)]) {
            let (text, offset) = &mut channels[channel as usize];
            let piece = &text[*offset..offset.saturating_add(len).min(text.len())];
            if !piece.is_empty() {
                let place = transcript.text.len()..transcript.text.len() + piece.len();
                transcript.stretches.push(Stretch { channel, offset: *offset, place });
                transcript.text.extend(piece);
                *offset += piece.len();
            }
        }
        transcript
    }

    pub fn end(&self) -> usize {
        self.text.len()
    }

    /// Where a byte of a channel is in the transcript. One that was never printed is at the end.
    pub fn place(&self, channel: Channel, at: usize) -> usize {
        let own = self.stretches.iter().filter(|stretch| stretch.channel == channel);
        let mut places = own.map(|s| (s.place.start + at.saturating_sub(s.offset), s.place.end));
        places.find(|(place, end)| place < end).map_or(self.end(), |(place, _)| place)
    }

    fn typed(&self) -> impl DoubleEndedIterator<Item = &Range<usize>> {
        let typed = self.stretches.iter().filter(|stretch| stretch.channel == Channel::Typed);
        typed.map(|stretch| &stretch.place)
    }

    /// The last line typed before a place, if the program took turns with its user.
    pub fn typed_before(&self, place: usize) -> Option<&[u8]> {
        let first_output = self.stretches.iter().find(|s| s.channel != Channel::Typed)?;
        let takes_turns = self.typed().any(|typed| typed.start > first_output.place.start);
        let last = self.typed().rfind(|typed| typed.end <= place).filter(|_| takes_turns)?;
        self.text[last.clone()].lines().next_back()
    }

    /// What was on the line when the last input was typed, that input, and what came after.
    pub fn last_turn(&self) -> Option<[&[u8]; 3]> {
        let last = self.typed().next_back()?;
        let line = self.text[..last.start].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let typed = first_line(&self.text[last.clone()]);
        Some([&self.text[line..last.start], typed, &self.text[last.end..]])
    }

    pub fn whole(&self) -> Option<Vec<Passage>> {
        let lines = self.lines();
        (lines.len() <= WHOLE).then(|| self.passages(&lines, (0..lines.len()).collect(), 1000))
    }

    /// The lines around a place, with the input that led to it.
    pub fn around(&self, place: usize) -> Vec<Passage> {
        let lines = self.lines();
        let line_at = |place| lines.partition_point(|line| line.end <= place);
        let last = (line_at(place) + 3).min(lines.len());
        let mut kept: BTreeSet<_> = (last.saturating_sub(5)..last).collect();
        if let Some(typed) = self.typed().rfind(|typed| typed.start <= place) {
            kept.extend((line_at(typed.start)..=line_at(typed.end - 1)).take(3));
        }
        if lines.len() <= BRIEF {
            kept.extend(0..lines.len());
        }
        self.passages(&lines, kept, COLUMNS)
    }

    fn lines(&self) -> Vec<Range<usize>> {
        let mut start = 0;
        let range = |line: &[u8]| {
            start += line.len();
            start - line.len()..start
        };
        self.text.lines_with_terminator().map(range).collect()
    }

    fn passages(&self, lines: &[Range<usize>], kept: BTreeSet<usize>, room: usize) -> Vec<Passage> {
        let mut passages: Vec<_> = self.opening.iter().cloned().map(remark).collect();
        let mut next = 0;
        for nth in kept.into_iter().chain([lines.len()]) {
            match &lines[next..nth] {
                [] => {}
                [only] => self.draw(only, room, &mut passages),
                [first, .., last] => passages.push(self.gap(nth - next, first.start..last.end)),
            }
            if let Some(line) = lines.get(nth) {
                self.draw(line, room, &mut passages);
            }
            next = nth + 1;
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
        let typed = self.within(range).filter(|(channel, _)| *channel == Channel::Typed);
        let typed: Vec<_> = typed.flat_map(|(_, text)| text.lines()).collect();
        let input = match typed.is_empty() {
            true => String::new(),
            false => {
                format!(", with the input {}", text::some_of(typed.into_iter().map(quote), 100))
            }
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

fn remark(text: String) -> Passage {
    Passage { channel: None, text }
}

/// The parts of a case's input that are not typed.
fn opening(run: &Run) -> Vec<String> {
    let input = &run.case.input;
    let args = input.args.iter().map(quote);
    let args =
        (args.len() > 0).then(|| format!("run with the arguments {}", text::some_of(args, 200)));
    let files = input.files.iter().take(3).map(|file| {
        format!("given the file {}: {}", text::visible(file.path.as_bytes()), quote(&file.bytes))
    });
    args.into_iter().chain(files).collect()
}
