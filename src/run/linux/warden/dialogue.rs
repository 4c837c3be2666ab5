//! Types each line of a dialogue at the moment when the program is blocked reading it.

use std::io;
use std::time::{Duration, Instant};

use super::blocked::{self, InputWait};
use super::console::Console;
use super::family::Task;
use crate::model::End;
use crate::run::capture::Capture;

/// The warden looks at the job often just after a line, and less often while it computes.
const FIRST_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_PAUSE: Duration = Duration::from_millis(2);
/// How long a reader is kept waiting if another thread is busy, or if it may not be reading at all.
const PATIENCE: Duration = Duration::from_millis(100);

pub struct Dialogue<'a> {
    lines: std::slice::Iter<'a, String>,
    may_read_past_end: bool,
    pub read_past_end: bool,
    /// The rest of a line that did not fit.
    unsent: Vec<u8>,
    reading_since: Option<Instant>,
    was_stuck: bool,
    pause: Duration,
}

impl<'a> Dialogue<'a> {
    pub fn new(lines: &'a [String], may_read_past_end: bool) -> Self {
        Self {
            lines: lines.iter(),
            may_read_past_end,
            read_past_end: false,
            unsent: Vec::new(),
            reading_since: None,
            was_stuck: false,
            pause: FIRST_PAUSE,
        }
    }

    /// How long to wait before the next [`step`](Self::step).
    pub fn pause(&self) -> Duration {
        self.pause
    }

    /// Looks at the job once, and answers it if it is reading.
    pub fn step(
        &mut self,
        tasks: impl FnOnce() -> Vec<Task>,
        console: &mut Console,
        capture: &mut Capture,
    ) -> io::Result<Option<End>> {
        self.pause = (self.pause * 5 / 4).min(LONGEST_PAUSE);
        // This comes first, so that a reader seen below has had all that was sent.
        if console.has_unread_input()? {
            return Ok(None);
        }
        let look = blocked::look(&tasks(), &rustix::fs::fstat(console.job_ends()[0])?);
        let is_stuck = look.reading >= InputWait::Listening && !look.is_busy;
        let was_stuck = std::mem::replace(&mut self.was_stuck, is_stuck);
        let has_more = !self.unsent.is_empty() || self.lines.len() > 0;
        // Node goes on listening to a pipe after the program has finished with it.
        let asks = look.reading == InputWait::Yes || console.is_terminal();
        match look.reading {
            InputWait::No => {}
            // Threads are not all seen at one instant, so a verdict takes two looks that agree.
            InputWait::Yes | InputWait::Listening
                if asks && !has_more && !self.may_read_past_end =>
            {
                return Ok((is_stuck && was_stuck).then_some(End::WaitingForInput));
            }
            _ if is_stuck
                || self.reading_since.get_or_insert_with(Instant::now).elapsed() > PATIENCE =>
            {
                self.answer(console, capture)?;
            }
            _ => {}
        }
        Ok(None)
    }

    fn answer(&mut self, console: &mut Console, capture: &mut Capture) -> io::Result<()> {
        (self.reading_since, self.was_stuck, self.pause) = (None, false, FIRST_PAUSE);
        console.drain(capture)?;
        if self.unsent.is_empty() {
            let Some(line) = self.lines.next() else {
                self.read_past_end = true;
                return console.end_input();
            };
            console.expect_echo(line, capture)?;
            self.unsent = [line, "\n"].concat().into();
            capture.typed(self.unsent.len());
        }
        self.unsent = console.send(&self.unsent)?.into();
        Ok(())
    }
}
