//! Watches one job to its end: feeds it, takes its output, and holds it to its limits.

use std::io;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::console::Console;
use super::dialogue::Dialogue;
use super::family::{self, Death, Family, Usage};
use super::scratch::Scratch;
use super::warm::Interpreter;
use crate::model::{Channel, End, Job, Limit, Outcome, Stdin};
use crate::run::capture::Capture;
use crate::run::linux::wire::Wire;

/// How often a running job is measured. Most end before the first time.
const TICK: Duration = Duration::from_millis(10);

/// The process whose end is the job's.
#[derive(Clone, Copy)]
pub enum First<'a> {
    Child(Pid),
    Forked(&'a Interpreter),
}

enum Stop {
    Ended(End),
    /// The warm interpreter died, and with it all news of the job.
    Lost,
}

pub struct Watch<'a> {
    job: &'a Job<'a>,
    first: First<'a>,
    console: Console<'a>,
    family: &'a mut Family,
    scratch: &'a Scratch,
    capture: Capture,
    dialogue: Option<Dialogue<'a>>,
    started: Instant,
    /// The CPU time of the processes that have ended.
    spent: Duration,
    /// The most that any one measurement showed.
    peak: Usage,
    /// Since the last measurement.
    small_reads: u32,
}

impl<'a> Watch<'a> {
    pub fn new(
        job: &'a Job<'a>,
        first: First<'a>,
        console: Console<'a>,
        family: &'a mut Family,
        scratch: &'a Scratch,
    ) -> Self {
        let dialogue = match job.stdin {
            Stdin::Piped(_) => None,
            Stdin::Dialogue { lines, .. } => Some(Dialogue::new(lines, job.may_read_past_end)),
        };
        let (capture, started) = (Capture::new(job.limits.output), Instant::now());
        let (spent, peak, small_reads) = Default::default();
        Self {
            job,
            first,
            console,
            family,
            scratch,
            capture,
            dialogue,
            started,
            spent,
            peak,
            small_reads,
        }
    }

    /// `None` if the job was lost, and must be run again.
    pub fn run(mut self, harness: &Wire) -> io::Result<Option<Outcome>> {
        let stop = self.until_stopped(harness);
        let has_exited = matches!(stop, Ok(Stop::Ended(End::Exit(_) | End::Signal(_))));
        let strays = self.family.end(self.interpreter().filter(|_| has_exited));
        self.count(&strays);
        let Stop::Ended(end) = stop? else { return Ok(None) };

        self.console.drain(&mut self.capture)?;
        self.console.give_up_echo(&mut self.capture);
        // A short job can pass a limit between two measurements, and must not gain by it.
        let end = match end {
            End::Exceeded(_) => end,
            _ => self.exceeded()?.map_or(end, End::Exceeded),
        };
        let read_past_end = self.dialogue.is_some_and(|dialogue| dialogue.read_past_end);
        Ok(Some(Outcome { cpu: self.peak.cpu, read_past_end, ..self.capture.finish(end) }))
    }

    fn until_stopped(&mut self, harness: &Wire) -> io::Result<Stop> {
        let (mut next_tick, mut next_look) = (self.started + TICK, self.started);
        loop {
            if self.console.hungry_input().is_some() {
                self.console.feed()?;
            }
            let until = if self.dialogue.is_some() { next_tick.min(next_look) } else { next_tick };
            if let Some(stop) = self.wait(harness, until)? {
                return Ok(stop);
            }
            let (now, spared) = (Instant::now(), self.interpreter());
            if let Some(dialogue) = self.dialogue.as_mut().filter(|_| now >= next_look) {
                let tasks = || self.family.tasks(spared);
                if let Some(end) = dialogue.step(tasks, &mut self.console, &mut self.capture)? {
                    return Ok(Stop::Ended(end));
                }
                next_look = Instant::now() + dialogue.pause();
            }
            if now >= next_tick {
                if let Some(limit) = self.measure()? {
                    return Ok(Stop::Ended(End::Exceeded(limit)));
                }
                next_tick = Instant::now() + TICK;
            }
        }
    }

    /// Sleeps until something happens, and deals with it.
    fn wait(&mut self, harness: &Wire, until: Instant) -> io::Result<Option<Stop>> {
        let [stdout, stderr] = self.console.outputs();
        let readable = [harness.as_fd(), stdout, stderr, self.family.as_fd()];
        let mut fds = Vec::from(readable.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN)));
        if let First::Forked(interpreter) = self.first {
            fds.push(PollFd::new(interpreter, PollFlags::IN));
        }
        let input = self.console.hungry_input();
        fds.extend(input.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::OUT)));
        let timeout = Timespec::try_from(until.saturating_duration_since(Instant::now())).ok();
        rustix::io::retry_on_intr(|| poll(&mut fds, timeout.as_ref()))?;
        let [harness_gone, stdout, stderr, death, report] =
            std::array::from_fn(|n| fds.get(n).is_some_and(|fd| !fd.revents().is_empty()));

        if harness_gone {
            return Err(io::ErrorKind::ConnectionAborted.into());
        }
        for (channel, is_ready) in [(Channel::Stdout, stdout), (Channel::Stderr, stderr)] {
            if is_ready {
                self.receive(channel)?;
            }
        }
        if self.capture.overflowed() {
            return Ok(Some(Stop::Ended(End::Exceeded(Limit::Output))));
        }
        let mut deaths = death.then(|| self.family.reap()).flatten().unwrap_or_default();
        let first = match self.first {
            First::Child(pid) => pid.as_raw_pid(),
            First::Forked(interpreter) => {
                match report.then(|| interpreter.report()) {
                    Some(None) => return Ok(Some(Stop::Lost)),
                    report => deaths.extend(report.flatten()),
                }
                0
            }
        };
        self.count(&deaths);
        Ok(deaths.iter().find(|death| death.pid == first).map(|death| Stop::Ended(end_of(death))))
    }

    /// Waking us for each of a flood of small writes would cost the job more than the writes do.
    fn receive(&mut self, channel: Channel) -> io::Result<()> {
        if self.console.receive(channel, &mut self.capture)? < 1024 {
            self.small_reads += 1;
            if self.small_reads > 32 {
                std::thread::sleep(TICK / 10);
            }
        }
        Ok(())
    }

    fn interpreter(&self) -> Option<Pid> {
        match self.first {
            First::Child(_) => None,
            First::Forked(interpreter) => Some(interpreter.pid),
        }
    }

    /// The interpreter's own figures cover every case that it has forked, so they are left out.
    fn count(&mut self, deaths: &[Death]) {
        let interpreter = self.interpreter().map(Pid::as_raw_pid);
        for death in deaths.iter().filter(|death| Some(death.pid) != interpreter) {
            self.spent += death.usage.cpu;
            self.note(Usage { cpu: Duration::ZERO, tasks: deaths.len() as u32, ..death.usage });
        }
    }

    fn note(&mut self, now: Usage) {
        self.peak = Usage {
            cpu: self.peak.cpu.max(self.spent + now.cpu),
            memory: self.peak.memory.max(now.memory),
            tasks: self.peak.tasks.max(now.tasks),
        };
    }

    fn measure(&mut self) -> io::Result<Option<Limit>> {
        self.small_reads = 0;
        let tasks = self.family.tasks(self.interpreter());
        self.note(family::measure(&tasks, self.job.limits.memory));
        // Time spent queueing for a processor is the machine's, not the job's.
        let overtime = self.started.elapsed().checked_sub(self.job.limits.wall);
        let is_late = overtime.is_some_and(|over| over > family::time_kept_waiting(&tasks));
        Ok(self.exceeded()?.or(is_late.then_some(Limit::Wall)))
    }

    fn exceeded(&self) -> io::Result<Option<Limit>> {
        let limits = self.job.limits;
        let tests = [
            (self.peak.tasks > limits.processes, Limit::Processes),
            (self.peak.memory > limits.memory, Limit::Memory),
            (self.scratch.is_overfull(self.job)?, Limit::Disk),
            (self.peak.cpu > limits.time, Limit::Time),
        ];
        Ok(tests.into_iter().find_map(|(is_over, limit)| is_over.then_some(limit)))
    }
}

fn end_of(death: &Death) -> End {
    use std::os::unix::process::ExitStatusExt;
    std::process::ExitStatus::from_raw(death.status).into()
}
