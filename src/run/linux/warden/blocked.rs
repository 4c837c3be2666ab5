//! Sees whether a job is blocked reading its input, from the system call that each thread is in.

use std::fs;
use std::os::unix::fs::{FileExt, MetadataExt};

use libc::c_long;
use rustix::fs::Stat;

use super::family::{Task, stat_fields};

/// A wait with a longer timeout than this is for input, and not for the timer.
const LONG_WAIT_MS: i64 = 5000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum InputWait {
    #[default]
    No,
    /// It waits for input or a timer, whichever comes first, or the system does not let us see.
    Perhaps,
    /// Its event loop would take input.
    Listening,
    Yes,
}

#[derive(Clone, Copy, Default)]
pub struct Look {
    pub reading: InputWait,
    /// Some thread is running, or soon will be by itself.
    pub is_busy: bool,
}

pub fn look(tasks: &[Task], stdin: &Stat) -> Look {
    let looks = tasks.iter().map(|&task| Thread { task, stdin }.look());
    looks.fold(Look::default(), |all, one| Look {
        reading: all.reading.max(one.reading),
        is_busy: all.is_busy || one.is_busy,
    })
}

struct Thread<'a> {
    task: Task,
    stdin: &'a Stat,
}

impl Thread<'_> {
    fn look(&self) -> Look {
        const BUSY: Look = Look { reading: InputWait::No, is_busy: true };
        let asleep = |reading| Look { reading, is_busy: false };
        let call = self.task.read("syscall");
        if call.as_ref().is_ok_and(|call| call.starts_with("running")) {
            return BUSY;
        }
        match (stat_fields(&self.task.read("stat").unwrap_or_default()).next(), call) {
            (Some("Z"), _) => asleep(InputWait::No),
            (Some("S"), Ok(call)) => match parse(&call) {
                None | Some((libc::SYS_nanosleep | libc::SYS_clock_nanosleep, _)) => BUSY,
                Some((number, arguments)) => asleep(self.reading(number, arguments)),
            },
            (Some("S"), Err(_)) => asleep(InputWait::Perhaps),
            _ => BUSY,
        }
    }

    fn reading(&self, call: c_long, [a, b, c, d, e, _]: [u64; 6]) -> InputWait {
        let milliseconds = |argument: u64| i64::from(argument as i32);
        let (wants_input, timeout) = match newer_form(call) {
            libc::SYS_read | libc::SYS_readv | libc::SYS_splice => (self.is_stdin(a), -1),
            libc::SYS_epoll_pwait => (self.epoll_has_stdin(a), milliseconds(d)),
            libc::SYS_pselect6 => (self.set_has_stdin(a, b), self.timeout_at(e)),
            libc::SYS_ppoll if call == libc::SYS_ppoll => {
                (self.list_has_stdin(a, b), self.timeout_at(c))
            }
            libc::SYS_ppoll => (self.list_has_stdin(a, b), milliseconds(c)),
            _ => (false, 0),
        };
        match timeout {
            _ if !wants_input => InputWait::No,
            0..LONG_WAIT_MS => InputWait::Perhaps,
            _ if newer_form(call) == libc::SYS_epoll_pwait => InputWait::Listening,
            _ => InputWait::Yes,
        }
    }

    /// It may have been duplicated or opened again, and `getpass` opens it as /dev/tty.
    fn is_stdin(&self, fd: u64) -> bool {
        fs::metadata(self.task.path(&format!("fd/{}", fd as i32))).is_ok_and(|file| {
            (file.dev(), file.ino()) == (self.stdin.st_dev as _, self.stdin.st_ino as _)
                || file.rdev() == rustix::fs::makedev(5, 0)
        })
    }

    /// Each watched descriptor has a line such as `tfd: 0 events: 19 data: …`.
    fn epoll_has_stdin(&self, epoll: u64) -> bool {
        let watched = |line: &str| {
            let mut words = line.strip_prefix("tfd:")?.split_whitespace();
            let (fd, events) = (words.next()?.parse().ok()?, words.nth(1)?);
            (i64::from_str_radix(events, 16).ok()? & i64::from(libc::EPOLLIN) != 0).then_some(fd)
        };
        let list = self.task.read(&format!("fdinfo/{}", epoll as i32)).unwrap_or_default();
        list.lines().filter_map(watched).any(|fd| self.is_stdin(fd))
    }

    /// The arguments of `select`: a count, and the address of one bit for each descriptor.
    fn set_has_stdin(&self, count: u64, address: u64) -> bool {
        let bits = self.memory(address, (count as u32).div_ceil(8).into());
        let is_set = |fd: &usize| bits[fd / 8] & (1 << (fd % 8)) != 0;
        (0..bits.len() * 8).filter(is_set).any(|fd| self.is_stdin(fd as u64))
    }

    /// The arguments of `poll`: the address of `struct pollfd`s, and their number.
    fn list_has_stdin(&self, address: u64, count: u64) -> bool {
        let list = self.memory(address, count.saturating_mul(8));
        list.as_chunks().0.iter().any(|&[a, b, c, d, e, f, _, _]| {
            i16::from_ne_bytes([e, f]) & libc::POLLIN != 0
                && self.is_stdin(u32::from_ne_bytes([a, b, c, d]).into())
        })
    }

    /// The whole seconds of a `timespec` or a `timeval`, in milliseconds. A null pointer is -1.
    fn timeout_at(&self, address: u64) -> i64 {
        let seconds = self.memory(address, 8).try_into().map(i64::from_ne_bytes);
        seconds.map_or(-1, |seconds| seconds.saturating_mul(1000))
    }

    /// Empty if it cannot be read.
    fn memory(&self, address: u64, len: u64) -> Vec<u8> {
        let mut bytes = vec![0; len.min(8192) as usize];
        let file = fs::File::open(self.task.path("mem"));
        file.and_then(|file| file.read_exact_at(&mut bytes, address)).map_or(Vec::new(), |()| bytes)
    }
}

/// The call's number, and then its arguments in hexadecimal.
pub fn parse(call: &str) -> Option<(c_long, [u64; 6])> {
    let mut words = call.split_whitespace();
    let number = words.next()?.parse().ok()?;
    let hex = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
    Some((number, words.take(6).map(hex).collect::<Option<Vec<_>>>()?.try_into().ok()?))
}

/// Only x86-64 still has the forms without a signal mask.
fn newer_form(call: c_long) -> c_long {
    match call {
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => libc::SYS_ppoll,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => libc::SYS_pselect6,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => libc::SYS_epoll_pwait,
        other => other,
    }
}
