//! A run as a terminal would have shown it: all that was typed and printed, in order.

use std::ops::Range;

use bstr::ByteSlice;

use super::naming::is_prompt;
use super::repetition::Repetition;
use super::traceback;
use crate::base::text::{self, quote};
use crate::judge::Run;
use crate::model::{Channel, End, Event, Outcome, Stdin};

/// It holds only the first round of an endless loop, and leaves out a language's traceback.
#[derive(Default)]
pub struct Transcript {
    pub text: Vec<u8>,
    pub stretches: Vec<Stretch>,
    /// Remarks that go before and after the text.
    pub opening: Vec<String>,
    pub closing: Vec<String>,
    /// Whether the order of input and output can be trusted. It cannot if the input was piped, was
    /// all read first, or was answered from a buffer.
    takes_turns: bool,
}

pub struct Stretch {
    pub channel: Channel,
    /// Where it starts in its own channel.
    offset: usize,
    /// Where it is in the transcript.
    pub place: Range<usize>,
}

/// One typed line.
pub struct DialogueTurn<'a> {
    pub prompt: &'a [u8],
    pub typed: &'a [u8],
    /// Where the channel that was asked about goes on afterwards.
    pub resumes_at: usize,
    /// Whether the program ended without reading another.
    pub is_last: bool,
}

impl Transcript {
    pub fn new(run: &Run) -> Self {
        let Run { case, actual, .. } = run;
        let mut transcript = Self { opening: opening(run), ..Self::default() };
        let mut typed = case.input.stdin.bytes();
        typed.extend(typed.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
        let stderr = &actual.stderr[..traceback::start(run).unwrap_or(actual.stderr.len())];
        let [stdout, stderr] = [&actual.stdout[..], stderr].map(|text| match actual.end {
            End::Exceeded(_) => transcript.fold(text),
            _ => text,
        });
        let lines = actual.events.iter().filter(|event| event.channel == Channel::Typed).count();
        let all = |channel| Event { channel, len: usize::MAX };
        let is_ahead = lines == 0 && matches!(case.input.stdin, Stdin::Piped(_));
        let ahead = is_ahead.then(|| all(Channel::Typed));
        let events = ahead.into_iter().chain(in_order(actual));
        let mut channels = [&typed[..], stdout, stderr].map(|text| (text, 0_usize));
        for Event { channel, len } in events.chain([all(Channel::Stdout), all(Channel::Stderr)]) {
            let (text, offset) = &mut channels[channel as usize];
            let piece = &text[*offset..offset.saturating_add(len).min(text.len())];
            transcript.push(channel, *offset, piece);
            *offset += piece.len();
        }
        let first_output = transcript.stretches.iter().position(|s| s.channel != Channel::Typed);
        let later = &transcript.stretches[first_output.unwrap_or(transcript.stretches.len())..];
        let answers = later.iter().filter(|stretch| stretch.channel == Channel::Typed).count();
        transcript.takes_turns = answers > 0 && 3 * answers >= lines;
        if transcript.takes_turns && actual.read_past_end && is_prompt(&transcript.text) {
            transcript.closing.push("nothing more was typed: the input ends here".to_owned());
        }
        transcript
    }

    /// A text without all but the first round of the loop that it ends in.
    fn fold<'a>(&mut self, text: &'a [u8]) -> &'a [u8] {
        let Some(found) = Repetition::find(text) else { return text };
        let times = text::grouped(found.times - 1);
        self.closing.push(format!("then {} {times} more times", found.quoted(text)));
        &text[..found.start + found.len]
    }

    fn push(&mut self, channel: Channel, offset: usize, piece: &[u8]) {
        let place = self.text.len()..self.text.len() + piece.len();
        self.text.extend(piece);
        match self.stretches.last_mut() {
            _ if piece.is_empty() => {}
            Some(last) if last.channel == channel => last.place.end = place.end,
            _ => self.stretches.push(Stretch { channel, offset, place }),
        }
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

    pub fn typed(&self) -> impl DoubleEndedIterator<Item = &Range<usize>> {
        let typed = self.stretches.iter().filter(|stretch| stretch.channel == Channel::Typed);
        typed.map(|stretch| &stretch.place)
    }

    /// The last line typed before a byte of a channel.
    pub fn turn_before(&self, channel: Channel, at: usize) -> Option<DialogueTurn<'_>> {
        let place = self.place(channel, at);
        let typed = self.typed().rfind(|typed| typed.end <= place).filter(|_| self.takes_turns)?;
        let line = self.text[..typed.start].rfind_byte(b'\n').map_or(0, |newline| newline + 1);
        let earlier =
            self.stretches.iter().rfind(|s| s.channel == channel && s.place.end <= typed.start);
        Some(DialogueTurn {
            prompt: &self.text[line..typed.start],
            typed: self.text[typed.clone()].lines().next_back()?,
            resumes_at: earlier.map_or(0, |stretch| stretch.offset + stretch.place.len()),
            is_last: self.typed().next_back() == Some(typed),
        })
    }
}

/// stdout and stderr reach the runner separately, so an error message can seem to follow the prompt
/// that the program printed after it.
fn in_order(actual: &Outcome) -> Vec<Event> {
    let (mut events, mut printed) = (actual.events.clone(), 0);
    for (nth, event) in
        actual.events.iter().enumerate().filter(|(_, e)| e.channel == Channel::Stdout)
    {
        printed += event.len;
        let next = actual.events[nth + 1..].iter().take(2).map(|event| event.channel);
        let is_at_prompt = actual.stdout.get(..printed).is_some_and(|text| !text.ends_with(b"\n"));
        if is_at_prompt && next.eq([Channel::Stderr, Channel::Typed]) {
            events.swap(nth, nth + 1);
        }
    }
    events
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
