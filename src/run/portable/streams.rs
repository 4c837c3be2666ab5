//! One thread for each of a child's pipes, since not every system can poll them.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::line::Line;
use crate::model::{Channel, Job, Stdin};
use crate::run::capture::Capture;

/// Here we cannot see a program block. It is taken to be waiting when its output pauses…
const PAUSE: Duration = Duration::from_millis(10);
/// …or when it has printed nothing for this long since it started, or since the last line.
const FIRST_SILENCE: Duration = Duration::from_millis(300);
const SILENCE: Duration = Duration::from_millis(40);
/// A process that left the group may hold the pipes open for ever.
const LAST_OUTPUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Streams(Arc<(Mutex<State>, Condvar)>);

struct State {
    capture: Capture,
    reads: u64,
    open_pipes: u8,
    /// The output of the job that it is joined to has ended.
    has_input_ended: bool,
}

impl Streams {
    pub fn attach(child: &mut Child, job: &Job, line: Option<Line>) -> io::Result<Self> {
        let state = State {
            capture: Capture::new(job.limits.output),
            reads: 0,
            open_pipes: 2,
            has_input_ended: false,
        };
        let streams = Self(Arc::new((Mutex::new(state), Condvar::new())));
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(ErrorKind::BrokenPipe.into());
        };
        let input = job.stdin.clone();
        let (outgoing, incoming) = line.map(|line| (line.outgoing, line.incoming)).unzip();
        streams.start(move |streams| streams.read(stdout, Channel::Stdout, outgoing))?;
        streams.start(move |streams| streams.read(stderr, Channel::Stderr, None))?;
        // A program is free to leave its input unread.
        streams.start(move |streams| match incoming {
            Some(incoming) => drop(streams.pass_on(stdin, incoming)),
            None => drop(streams.write(stdin, input)),
        })?;
        Ok(streams)
    }

    pub fn overflowed(&self) -> bool {
        self.state().capture.overflowed()
    }

    pub fn has_input_ended(&self) -> bool {
        self.state().has_input_ended
    }

    pub fn finish(self) -> Capture {
        std::mem::take(&mut self.wait_while(LAST_OUTPUT, |state| state.open_pipes > 0).capture)
    }

    fn start(&self, work: impl FnOnce(Self) + Send + 'static) -> io::Result<()> {
        let streams = self.clone();
        thread::Builder::new().spawn(move || work(streams)).map(drop)
    }

    fn read(&self, mut pipe: impl Read, channel: Channel, copy_to: Option<Sender<Vec<u8>>>) {
        let mut buffer = vec![0; 1 << 16];
        while !self.overflowed() {
            match pipe.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => break,
                Ok(len) => self.change(|state| {
                    state.capture.printed(channel, &buffer[..len]);
                    state.reads += 1;
                    if let Some(other) = &copy_to {
                        // This fails only if the other job has ended.
                        let _ = other.send(buffer[..len].to_vec());
                    }
                }),
            }
        }
        self.change(|state| state.open_pipes -= 1);
    }

    fn pass_on(&self, mut pipe: ChildStdin, incoming: Receiver<Vec<u8>>) -> io::Result<()> {
        for text in incoming {
            self.state().capture.typed(text.len());
            pipe.write_all(&text)?;
        }
        self.state().has_input_ended = true;
        Ok(())
    }

    fn write(&self, mut pipe: ChildStdin, input: Stdin) -> io::Result<()> {
        let lines = match input {
            Stdin::Piped(bytes) => return pipe.write_all(&bytes),
            Stdin::Dialogue { lines, .. } => lines,
        };
        let (mut silence, mut seen) = (FIRST_SILENCE, 0);
        for line in lines {
            let mut state = self.wait_while(silence, |state| state.reads == seen);
            while state.reads != seen {
                seen = state.reads;
                drop(state);
                state = self.wait_while(PAUSE, |state| state.reads == seen);
            }
            if state.open_pipes == 0 {
                break;
            }
            state.capture.typed(line.len() + 1);
            drop(state);
            pipe.write_all((line + "\n").as_bytes())?;
            silence = SILENCE;
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.0.1.notify_all();
    }

    fn wait_while(
        &self,
        at_most: Duration,
        holds: impl FnMut(&mut State) -> bool,
    ) -> MutexGuard<'_, State> {
        let waited = self.0.1.wait_timeout_while(self.state(), at_most, holds);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}
