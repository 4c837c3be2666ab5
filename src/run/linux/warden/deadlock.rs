//! Sees whether every thread of a job waits for a lock, or for another of them.

use std::io;
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use rustix::process::{self, Pid, Signal};

use super::blocked;
use super::console::Console;
use super::family::{Task, stat_fields};
use crate::model::Stall;
use crate::run::capture::Capture;

/// Threads are not all seen at one instant, so this many measurements in a row must agree.
const LOOKS: u32 = 25;
/// How long Java is given to list its threads.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct DeadlockWatch {
    threads: u32,
    looks: u32,
}

impl DeadlockWatch {
    pub fn look(&mut self, tasks: &[Task], is_asleep: bool) {
        let threads = is_asleep.then(|| locked_threads(tasks)).flatten().unwrap_or_default();
        self.looks = if threads > 0 && threads == self.threads { self.looks + 1 } else { 0 };
        self.threads = threads;
    }

    pub fn found(&self) -> Option<Stall> {
        (self.looks >= LOOKS).then_some(Stall::Deadlock { threads: self.threads })
    }
}

/// `None` if some thread waits for anything else, such as input or a time.
fn locked_threads(tasks: &[Task]) -> Option<u32> {
    let mut threads = 0;
    for task in tasks {
        if stat_fields(&task.read("stat").ok()?).next() == Some("Z") {
            continue;
        }
        match blocked::parse(&task.read("syscall").ok()?)? {
            // The fourth argument is the timeout.
            (libc::SYS_futex, [_, _, _, 0, ..]) => threads += 1,
            (libc::SYS_wait4 | libc::SYS_waitid, _) => {}
            _ => return None,
        }
    }
    Some(threads)
}

/// Whether a timer's signal could yet wake one of these threads.
pub fn may_be_woken(tasks: &[Task]) -> bool {
    let has_no_timer = |task: &Task| {
        let status = task.read("status").ok()?;
        let caught = status.split_once("\nSigCgt:")?.1.split_whitespace().next()?;
        let catches_alarm = u64::from_str_radix(caught, 16).ok()? & (1 << (libc::SIGALRM - 1)) != 0;
        let timers = std::fs::read(format!("/proc/{}/timers", task.process)).ok()?;
        Some(!catches_alarm && timers.is_empty())
    };
    tasks.iter().any(|task| has_no_timer(task) != Some(true))
}

/// Java's own threads wake by the clock, so it is asked for the state of the program's. It answers
/// on stdout, so this is only for a job that is being stopped.
pub fn ask_java(tasks: &[Task], console: &mut Console) -> io::Result<Option<Stall>> {
    let is_java = |task: &&Task| task.read("comm").is_ok_and(|name| name == "VM Thread\n");
    let Some(java) = tasks.iter().find(is_java).and_then(|task| Pid::from_raw(task.process)) else {
        return Ok(None);
    };
    let (mut answer, asked) = (Capture::new(1 << 20), Instant::now());
    // This fails only if it has just ended, and there is then no answer.
    let _ = process::kill_process(java, Signal::QUIT);
    while !answer.stdout().contains_str("\nJNI global ref") {
        if asked.elapsed() > PATIENCE {
            return Ok(None);
        }
        std::thread::sleep(Duration::from_millis(5));
        console.drain(&mut answer)?;
    }
    let mut threads = 0;
    for thread in answer.stdout().to_str_lossy().split("\n\n") {
        let is_own = thread.contains("\n\tat ") && !is_housekeeping(thread);
        match thread.split_once("Thread.State: ").filter(|_| is_own) {
            Some((_, state)) if state.starts_with("BLOCKED") || state.starts_with("WAITING") => {
                threads += 1
            }
            Some(_) => return Ok(None),
            None => {}
        }
    }
    Ok((threads > 0).then_some(Stall::Deadlock { threads }))
}

fn is_housekeeping(thread: &str) -> bool {
    let names = ["\"Reference Handler\"", "\"Finalizer\"", "\"Common-Cleaner\""];
    names.iter().any(|name| thread.trim_start().starts_with(name))
}
