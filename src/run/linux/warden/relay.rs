//! Joins a job's stdin and stdout to those of a job in another warden.
//!
//! The two wardens pass on more than the text. So they know which program ended first, and when
//! each one is waiting for the other.

use std::collections::VecDeque;
use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::Errno;
use rustix::net::{self, RecvFlags, SendFlags};
use serde::{Deserialize, Serialize};

use super::blocked::{self, InputWait};
use super::console::Console;
use super::family::Task;
use crate::model::End;
use crate::run::capture::Capture;
use crate::run::linux::wire::Side;

const LONGEST_TEXT: usize = 16 << 10;
/// An interactor that is never seen to read is told of the end of its input after this long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
enum Message<'a> {
    Text(#[serde(with = "serde_bytes")] &'a [u8]),
    /// There will be no more text.
    Closed,
    /// The interactor has read this many bytes, and is blocked reading another.
    Waiting(u64),
    /// The interactor has ended without accepting.
    Stop,
}

pub struct Relay {
    side: Side,
    /// `None` once the other warden has hung up.
    line: Option<OwnedFd>,
    outbox: VecDeque<Vec<u8>>,
    /// Text that has not fitted into the job's stdin yet. The other job's limit on output bounds it.
    inbox: VecDeque<u8>,
    sent: u64,
    received: u64,
    has_closed: bool,
    /// When the other job's output ended.
    other_closed: Option<Instant>,
    other_waits_at: Option<u64>,
    was_stuck: bool,
    must_stop: bool,
    /// At the last look, each job was waiting for the other.
    pub is_stalled: bool,
    /// The job was told that its input has ended.
    pub read_past_end: bool,
}

impl Relay {
    pub fn new(side: Side, line: OwnedFd) -> Self {
        Self {
            side,
            line: Some(line),
            outbox: VecDeque::new(),
            inbox: VecDeque::new(),
            sent: 0,
            received: 0,
            has_closed: false,
            other_closed: None,
            other_waits_at: None,
            was_stuck: false,
            must_stop: false,
            is_stalled: false,
            read_past_end: false,
        }
    }

    /// What [`pump`](Self::pump) is waiting for, beside the job's output.
    pub fn interests<'a>(&'a self, console: &'a Console) -> impl Iterator<Item = PollFd<'a>> {
        let more = if self.outbox.is_empty() { PollFlags::empty() } else { PollFlags::OUT };
        let line = self.line.as_ref().map(|line| PollFd::new(line, PollFlags::IN | more));
        let input = console.input().filter(|_| !self.inbox.is_empty());
        line.into_iter().chain(input.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::OUT)))
    }

    /// Moves all that can be moved, in both directions. It gives an end if the job is to be stopped.
    pub fn pump(
        &mut self,
        console: &mut Console,
        capture: &mut Capture,
    ) -> io::Result<Option<End>> {
        for text in capture.stdout()[self.sent as usize..].chunks(LONGEST_TEXT) {
            self.post(&Message::Text(text));
        }
        self.sent = capture.stdout().len() as u64;
        if console.has_stdout_ended() && !std::mem::replace(&mut self.has_closed, true) {
            self.post(&Message::Closed);
        }
        self.exchange()?;
        let text = self.inbox.as_slices().0;
        let taken = text.len() - console.send(text)?.len();
        if taken > 0 {
            capture.typed(taken);
            self.inbox.drain(..taken);
        }
        if self.side == Side::Submission && self.owes_end() {
            self.end_input(console)?;
        }
        // One that has closed its output may be crashing, and that is then the better explanation.
        Ok((self.must_stop && !self.has_closed).then_some(End::Exit(0)))
    }

    /// Whether the other job's output has ended, and this one is yet to be told.
    pub fn owes_end(&self) -> bool {
        self.other_closed.is_some() && self.inbox.is_empty() && !self.read_past_end
    }

    /// Looks at the job once. It gives whether that is waiting for the other one.
    pub fn look(
        &mut self,
        tasks: &[Task],
        console: &mut Console,
        capture: &mut Capture,
    ) -> io::Result<bool> {
        // This comes first, so that a reader seen below has had all that was sent.
        let has_read_all = self.inbox.is_empty() && !console.has_unread_input()?;
        let look = blocked::look(tasks, &rustix::fs::fstat(console.job_ends()[0])?);
        let is_waiting = has_read_all && look.reading >= InputWait::Listening && !look.is_busy;
        console.drain(capture)?;
        // An interactor that gives its verdict without asking for more has not been swayed by the
        // submission's end. Holding that end back makes this so however the two are scheduled.
        let is_overdue = self.other_closed.is_some_and(|since| since.elapsed() > PATIENCE);
        if self.owes_end() && (has_read_all && look.reading != InputWait::No || is_overdue) {
            self.end_input(console)?;
        }
        // Threads are not all seen at one instant, so it takes two looks that agree.
        let is_stuck = is_waiting && self.sent == capture.stdout().len() as u64;
        if is_stuck && self.was_stuck && self.side != Side::Submission {
            self.post(&Message::Waiting(self.received));
        }
        self.is_stalled = is_stuck && self.was_stuck && self.other_waits_at == Some(self.sent);
        self.was_stuck = is_stuck;
        Ok(is_waiting)
    }

    /// Passes on the last of the output, and hangs up.
    pub fn finish(mut self, end: End, capture: &Capture) -> io::Result<()> {
        for text in capture.stdout()[self.sent as usize..].chunks(LONGEST_TEXT) {
            self.post(&Message::Text(text));
        }
        if matches!(self.side, Side::Interactor { accepts } if end != End::Exit(accepts)) {
            self.post(&Message::Stop);
        }
        self.exchange()?;
        while let Some(line) = self.line.as_ref().filter(|_| !self.outbox.is_empty()) {
            let mut line = [PollFd::new(line, PollFlags::IN | PollFlags::OUT)];
            rustix::io::retry_on_intr(|| rustix::event::poll(&mut line, None))?;
            self.exchange()?;
        }
        Ok(())
    }

    fn end_input(&mut self, console: &mut Console) -> io::Result<()> {
        self.read_past_end = true;
        console.end_input()
    }

    fn post(&mut self, message: &Message) {
        self.outbox.extend(postcard::to_stdvec(message));
    }

    /// Never blocks, since the other warden may be sending too.
    fn exchange(&mut self) -> io::Result<()> {
        let Some(line) = self.line.take() else {
            self.outbox.clear();
            return Ok(());
        };
        while let Some(message) = self.outbox.front() {
            match net::send(&line, message, SendFlags::DONTWAIT | SendFlags::NOSIGNAL) {
                Err(Errno::AGAIN) => break,
                Ok(_) | Err(Errno::PIPE | Errno::CONNRESET) => drop(self.outbox.pop_front()),
                Err(error) => return Err(error.into()),
            }
        }
        let mut buffer = [std::mem::MaybeUninit::uninit(); LONGEST_TEXT + 16];
        loop {
            match net::recv(&line, &mut buffer, RecvFlags::DONTWAIT) {
                Ok((([], _), _)) => break self.receive(Message::Closed),
                Ok(((bytes, _), _)) => {
                    self.receive(postcard::from_bytes(bytes).map_err(io::Error::other)?)
                }
                // The other warden left some of ours unread. Its own are still to come.
                Err(Errno::CONNRESET) => {}
                Err(Errno::AGAIN) => break self.line = Some(line),
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::Text(text) => {
                self.inbox.extend(text);
                self.received += text.len() as u64;
                (self.other_waits_at, self.was_stuck) = (None, false);
            }
            Message::Closed => _ = self.other_closed.get_or_insert_with(Instant::now),
            Message::Waiting(read) => self.other_waits_at = Some(read),
            Message::Stop => self.must_stop = true,
        }
    }
}
