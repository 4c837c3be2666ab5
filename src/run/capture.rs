//! Gathers a job's output, in order and up to its limit.

use bstr::ByteSlice;

use super::environment::without_java_notice;
use crate::model::{Channel, End, Event, Limit, Outcome};

#[derive(Default)]
pub struct Capture {
    outcome: Outcome,
    room: usize,
    overflowed: bool,
}

impl Capture {
    pub fn new(limit: u64) -> Self {
        Self { room: usize::try_from(limit).unwrap_or(usize::MAX), ..Self::default() }
    }

    pub fn printed(&mut self, channel: Channel, bytes: &[u8]) {
        let cleaned = without_java_notice(bytes);
        let bytes = cleaned.as_deref().unwrap_or(bytes);
        self.overflowed |= bytes.len() > self.room;
        let kept = &bytes[..bytes.len().min(self.room)];
        self.room -= kept.len();
        match channel {
            Channel::Stderr => self.outcome.stderr.extend_from_slice(kept),
            _ => self.outcome.stdout.extend_from_slice(kept),
        }
        match self.outcome.events.last_mut() {
            Some(last) if last.channel == channel => last.len += kept.len(),
            _ if kept.is_empty() => {}
            _ => self.outcome.events.push(Event { channel, len: kept.len() }),
        }
    }

    /// Each line is an event of its own. Its length counts the newline.
    pub fn typed(&mut self, len: usize) {
        self.outcome.events.push(Event { channel: Channel::Typed, len });
    }

    #[cfg(target_os = "linux")]
    pub fn stdout(&self) -> &[u8] {
        &self.outcome.stdout
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    pub fn finish(self, end: End) -> Outcome {
        let limit = match end {
            _ if self.overflowed => Some(Limit::Output),
            End::Exit(1..) | End::Signal(_) => refused(&self.outcome.stderr),
            _ => None,
        };
        Outcome { end: limit.map_or(end, End::Exceeded), ..self.outcome }
    }
}

/// A runtime that is refused memory or a thread dies before any measurement shows it. Only its
/// error message tells that apart from a crash.
fn refused(stderr: &[u8]) -> Option<Limit> {
    const LAST_WORDS: [(&str, Limit); 10] = [
        ("unable to create native thread", Limit::Processes),
        ("RuntimeError: can't start new thread", Limit::Processes),
        ("\nMemoryError", Limit::Memory),
        ("instance of 'std::bad_alloc'", Limit::Memory),
        ("\" java.lang.OutOfMemoryError", Limit::Memory),
        ("JavaScript heap out of memory", Limit::Memory),
        ("RangeError: Array buffer allocation failed", Limit::Memory),
        ("memory allocation of ", Limit::Memory),
        ("AddressSanitizer: out-of-memory", Limit::Memory),
        ("AddressSanitizer: allocation-size-too-big", Limit::Memory),
    ];
    LAST_WORDS.iter().find(|(words, _)| stderr.contains_str(words)).map(|&(_, limit)| limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_of_exactly_the_limit_is_allowed() {
        for (stderr, end) in [("cd", End::Exit(0)), ("cde", End::Exceeded(Limit::Output))] {
            let mut capture = Capture::new(4);
            capture.printed(Channel::Stdout, b"ab");
            capture.printed(Channel::Stderr, stderr.as_bytes());
            let outcome = capture.finish(End::Exit(0));
            assert_eq!((outcome.end, &outcome.stderr[..]), (end, &b"cd"[..]));
        }
    }

    #[test]
    fn last_words_count_only_when_the_program_failed() {
        for (status, end) in [(0, End::Exit(0)), (1, End::Exceeded(Limit::Memory))] {
            let mut capture = Capture::new(100);
            capture.printed(Channel::Stderr, b"Traceback\nMemoryError\n");
            assert_eq!(capture.finish(End::Exit(status)).end, end);
        }
    }
}
