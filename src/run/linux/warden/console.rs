//! A job's standard streams: three pipes, or a terminal and a pipe for stderr.
//!
//! The terminal is there to be noticed by `getpass` and by C's buffering, and for nothing else: it
//! does not echo, edit lines or turn LF into CRLF, so the output is what pipes would have carried.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, OutputModes, Winsize};

use crate::model::{Channel, Job, Stdin};
use crate::run::capture::Capture;
use crate::run::linux::confine::NamedStep;

/// A terminal drops input beyond 4,095 bytes.
const TERMINAL_ROOM: usize = 4000;
const END_OF_INPUT: u8 = 4;

pub struct Console<'a> {
    /// The job's stdin, stdout and stderr. The warden keeps them open too, so they never hang up.
    job_ends: [OwnedFd; 3],
    input: Option<OwnedFd>,
    /// Piped input that has not fitted yet.
    piped: &'a [u8],
    outputs: [OwnedFd; 2],
    is_terminal: bool,
    has_stdout_ended: bool,
    /// What the program is about to print in place of the terminal's echo, and how much it has.
    echo: Vec<u8>,
    echoed: usize,
}

impl<'a> Console<'a> {
    pub fn open(job: &Job<'a>) -> io::Result<Self> {
        let mut console = Self::idle(matches!(job.stdin, Stdin::Dialogue { terminal: true, .. }))?;
        if let Stdin::Piped(bytes) = job.stdin {
            console.piped = bytes;
            console.feed()?;
        }
        Ok(console)
    }

    /// Its input stays open, and holds nothing yet.
    pub fn idle(is_terminal: bool) -> io::Result<Self> {
        let pipe = || pipe_with(PipeFlags::CLOEXEC).step("make a pipe");
        let ((stdin, input), (output, stdout)) = if is_terminal {
            let (ours, theirs) = terminal().step("open a terminal")?;
            ((theirs.try_clone()?, ours.try_clone()?), (ours, theirs))
        } else {
            (pipe()?, pipe()?)
        };
        let (errors, stderr) = pipe()?;
        for ours in [&input, &output, &errors] {
            rustix::io::ioctl_fionbio(ours, true)?;
        }
        let (job_ends, outputs) = ([stdin, stdout, stderr], [output, errors]);
        let (input, piped, echo, echoed) = (Some(input), &[][..], Vec::new(), 0);
        Ok(Self {
            job_ends,
            input,
            piped,
            outputs,
            is_terminal,
            has_stdout_ended: false,
            echo,
            echoed,
        })
    }

    /// Leaves the job as the only writer of its stdout, so that the end of that can be seen.
    pub fn let_go_of_stdout(&mut self) -> io::Result<()> {
        self.job_ends[2].try_clone().map(|stand_in| self.job_ends[1] = stand_in)
    }

    pub fn has_stdout_ended(&self) -> bool {
        self.has_stdout_ended
    }

    pub fn input(&self) -> Option<BorrowedFd<'_>> {
        self.input.as_ref().map(AsFd::as_fd)
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub fn job_ends(&self) -> [BorrowedFd<'_>; 3] {
        self.job_ends.each_ref().map(AsFd::as_fd)
    }

    pub fn outputs(&self) -> [BorrowedFd<'_>; 2] {
        self.outputs.each_ref().map(AsFd::as_fd)
    }

    /// The pipe, while there is more to [`feed`](Self::feed) it.
    pub fn hungry_input(&self) -> Option<BorrowedFd<'_>> {
        self.input().filter(|_| !self.piped.is_empty())
    }

    pub fn feed(&mut self) -> io::Result<()> {
        self.piped = self.send(self.piped)?;
        if self.piped.is_empty() { self.end_input() } else { Ok(()) }
    }

    /// Sends as much as fits, and returns the rest.
    pub fn send<'b>(&self, bytes: &'b [u8]) -> io::Result<&'b [u8]> {
        let Some(input) = self.input.as_ref().filter(|_| !bytes.is_empty()) else { return Ok(&[]) };
        let room = if self.is_terminal { TERMINAL_ROOM } else { usize::MAX };
        match rustix::io::write(input, &bytes[..bytes.len().min(room)]) {
            Err(Errno::AGAIN) => Ok(bytes),
            sent => Ok(&bytes[sent?..]),
        }
    }

    pub fn has_unread_input(&self) -> io::Result<bool> {
        // Unlike asking for a count, polling waits for input that is still on its way.
        let mut stdin = [PollFd::new(&self.job_ends[0], PollFlags::IN)];
        Ok(poll(&mut stdin, Some(&Timespec::default()))? > 0)
    }

    /// A pipe's input ends for good. A terminal's ends for one read, so this is called again.
    pub fn end_input(&mut self) -> io::Result<()> {
        if !self.is_terminal {
            self.input = None;
            return Ok(());
        }
        let mut modes = termios::tcgetattr(&self.job_ends[0])?;
        let mut times = 1;
        if modes.local_modes.contains(LocalModes::ICANON) {
            // With line editing on, many ends can be queued, for a program that ignores them.
            modes.local_modes.remove(LocalModes::EXTPROC);
            termios::tcsetattr(&self.job_ends[0], OptionalActions::Now, &modes)?;
            times = 1000;
        }
        self.send(&vec![END_OF_INPUT; times]).map(drop)
    }

    /// A program that has turned the terminal's echo off stands in for it: a line editor prints the
    /// line, and a password prompt only the newline. Neither is output.
    pub fn expect_echo(&mut self, line: &str, capture: &mut Capture) -> io::Result<()> {
        if self.is_terminal {
            self.give_up_echo(capture);
            let modes = termios::tcgetattr(&self.job_ends[0])?.local_modes;
            self.echo = match (modes.contains(LocalModes::ECHO), modes.contains(LocalModes::ICANON))
            {
                (true, _) => Vec::new(),
                (false, true) => b"\n".into(),
                (false, false) => [line, "\r\n"].concat().into(),
            };
        }
        Ok(())
    }

    pub fn give_up_echo(&mut self, capture: &mut Capture) {
        let (echo, held) = (std::mem::take(&mut self.echo), std::mem::take(&mut self.echoed));
        capture.printed(Channel::Stdout, &echo[..held]);
    }

    /// Takes what one stream holds now, and returns how many bytes that was.
    pub fn receive(&mut self, channel: Channel, capture: &mut Capture) -> io::Result<usize> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1 << 16];
        let stream = &self.outputs[usize::from(channel == Channel::Stderr)];
        let bytes: &[u8] = match rustix::io::read(stream, &mut buffer) {
            Err(Errno::AGAIN) => return Ok(0),
            read => read?.0,
        };
        self.has_stdout_ended |= bytes.is_empty() && channel == Channel::Stdout;
        let output =
            if channel == Channel::Stdout { self.past_echo(bytes, capture) } else { bytes };
        capture.printed(channel, output);
        Ok(bytes.len())
    }

    pub fn drain(&mut self, capture: &mut Capture) -> io::Result<()> {
        for channel in [Channel::Stdout, Channel::Stderr] {
            while !capture.overflowed() && self.receive(channel, capture)? > 0 {}
        }
        Ok(())
    }

    fn past_echo<'b>(&mut self, bytes: &'b [u8], capture: &mut Capture) -> &'b [u8] {
        let awaited = &self.echo[self.echoed..];
        if let Some(rest) = bytes.strip_prefix(awaited) {
            (self.echo, self.echoed) = (Vec::new(), 0);
            rest
        } else if awaited.starts_with(bytes) {
            self.echoed += bytes.len();
            &[]
        } else {
            self.give_up_echo(capture);
            bytes
        }
    }
}

/// Opens a terminal, and returns the warden's end and then the job's.
fn terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
    let mut modes = termios::tcgetattr(&theirs)?;
    // EXTPROC says that echo and editing are done elsewhere. The ECHO flag then only records what
    // the program has asked for.
    modes.local_modes.insert(LocalModes::EXTPROC);
    modes.local_modes.remove(LocalModes::ISIG);
    modes.input_modes = InputModes::empty();
    modes.output_modes = OutputModes::empty();
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&theirs, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((ours, theirs))
}
