//! The steps of a case that run in the background, while later ones come and go.
//!
//! Each has its own limits. Its processes are those of its process group, and their descendants.

use std::collections::HashMap;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::console::Console;
use super::family::{self, Death, Family, Task};
use super::meter::Meter;
use crate::model::{End, Job, Limit, Limits, Outcome, Remarks, Stall};
use crate::run::capture::Capture;
use crate::run::linux::confine::network;
use crate::run::linux::wire::Wire;

const FIRST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// A step that never rests is given this part of its time limit to deal with what it was sent.
const SETTLING: u32 = 20;

#[derive(Default)]
pub struct Backstage(Vec<Background>);

struct Background {
    first: Pid,
    limits: Limits,
    console: Console<'static>,
    /// `None` once its input has ended, or if that stays open.
    unsent: Option<Vec<u8>>,
    capture: Capture,
    meter: Meter,
    is_busy: bool,
    end: Option<End>,
    stall: Option<Stall>,
}

impl Backstage {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of its threads could run at the last measurement.
    pub fn is_busy(&self) -> bool {
        self.0.iter().any(|step| step.is_busy)
    }

    pub fn outputs(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.0.iter().filter(|step| step.end.is_none()).flat_map(|step| step.console.outputs())
    }

    pub fn add(&mut self, job: &Job, first: Pid, console: Console<'static>) {
        self.0.push(Background {
            first,
            limits: job.limits,
            unsent: (!console.is_terminal()).then(|| job.stdin.bytes()),
            console,
            capture: Capture::new(job.limits.output),
            meter: Meter::start(),
            is_busy: true,
            end: None,
            stall: None,
        });
    }

    /// Waits until the newest step listens on the port. It is false if that will never happen.
    pub fn await_port(
        &mut self,
        port: u16,
        family: &mut Family,
        harness: &Wire,
    ) -> io::Result<bool> {
        let mut open = Vec::new();
        self.tend_until(family, harness, |steps| {
            open = network::open_ports();
            let is_over =
                |step: &Background| step.end.is_some() || step.meter.is_late(step.limits.wall);
            open.contains(&port) || steps.last().is_none_or(is_over)
        })?;
        let Some(step) = self.0.last_mut().filter(|_| !open.contains(&port)) else {
            return Ok(true);
        };
        step.end.get_or_insert(End::Exceeded(Limit::Wall));
        step.stall = Some(Stall::NotListening { port, open });
        Ok(false)
    }

    /// Waits until every step is at rest, so that no verdict depends on who was quicker.
    pub fn settle(&mut self, family: &mut Family, harness: &Wire) -> io::Result<()> {
        let used: Vec<_> = self.0.iter().map(|step| step.meter.peak.cpu).collect();
        let (started, mut quiet_looks) = (Instant::now(), 0);
        self.tend_until(family, harness, |steps| {
            let is_at_rest = |(step, &before): (&Background, &Duration)| {
                !step.is_busy
                    || step.meter.peak.cpu - before > step.limits.time / SETTLING
                    || started.elapsed() > step.limits.wall
            };
            // Threads are not all seen at one instant, so it takes two looks that agree.
            quiet_looks = if steps.iter().zip(&used).all(is_at_rest) { quiet_looks + 1 } else { 0 };
            quiet_looks == 2
        })
    }

    fn tend_until(
        &mut self,
        family: &mut Family,
        harness: &Wire,
        mut is_done: impl FnMut(&[Background]) -> bool,
    ) -> io::Result<()> {
        let mut pause = FIRST_PAUSE;
        while !self.is_empty() {
            self.measure(family.tasks(None));
            self.claim(&mut family.reap().unwrap_or_default());
            self.pump()?;
            if is_done(&self.0) {
                break;
            }
            let mut hang_up = [PollFd::from_borrowed_fd(harness.as_fd(), PollFlags::IN)];
            if poll(&mut hang_up, Timespec::try_from(pause).ok().as_ref())? > 0 {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            pause = (pause * 3 / 2).min(LONGEST_PAUSE);
        }
        Ok(())
    }

    /// Passes on input, and takes output.
    pub fn pump(&mut self) -> io::Result<()> {
        for step in &mut self.0 {
            if let Some(unsent) = step.unsent.take() {
                match step.console.send(&unsent)? {
                    [] => step.console.end_input()?,
                    rest => step.unsent = Some(rest.into()),
                }
            }
            step.console.drain(&mut step.capture)?;
            if step.capture.overflowed() {
                step.end.get_or_insert(End::Exceeded(Limit::Output));
            }
        }
        Ok(())
    }

    /// Takes out the deaths of its own steps.
    pub fn claim(&mut self, deaths: &mut Vec<Death>) {
        for step in &mut self.0 {
            if let Some(death) = deaths.extract_if(.., |death| death.pid == Some(step.first)).next()
            {
                step.end.get_or_insert(ExitStatus::from_raw(death.status).into());
                step.meter.count(&[death], None);
            }
        }
    }

    /// Holds each step to its limits, and returns the tasks that belong to none.
    pub fn measure(&mut self, tasks: Vec<Task>) -> Vec<Task> {
        let (own, others) = self.share_out(tasks);
        for (step, tasks) in self.0.iter_mut().zip(own) {
            let is_asleep = step.meter.measure(&tasks, None, step.limits.memory, false);
            step.is_busy = !is_asleep;
            step.end = step.end.or(step.meter.exceeded(&step.limits).map(End::Exceeded));
            if step.end.is_some() {
                family::kill(&tasks);
            }
        }
        others
    }

    /// The tasks of each step, and the others. A parent is listed before its children.
    pub fn share_out(&self, tasks: Vec<Task>) -> (Vec<Vec<Task>>, Vec<Task>) {
        if self.is_empty() {
            return (Vec::new(), tasks);
        }
        let mut owners: HashMap<_, _> =
            self.0.iter().map(|step| step.first.as_raw_pid()).zip(0_usize..).collect();
        let (mut own, mut others) = (vec![Vec::new(); self.0.len()], Vec::new());
        for task in tasks {
            let kin = [task.process].into_iter().chain(task.parent_and_group());
            match kin.into_iter().find_map(|id| owners.get(&id).copied()) {
                Some(owner) => {
                    owners.insert(task.process, owner);
                    own[owner].push(task);
                }
                None => others.push(task),
            }
        }
        (own, others)
    }

    /// Ends what a step in the foreground has left running, and returns what that used.
    pub fn end_others(&mut self, family: &mut Family) -> Vec<Death> {
        let mut all = Vec::new();
        loop {
            all.extend(family.reap().unwrap_or_default());
            self.claim(&mut all);
            let (_, strays) = self.share_out(family.tasks(None));
            if strays.is_empty() {
                return all;
            }
            family::kill(&strays);
            family.await_death();
        }
    }

    /// Ends every step. One that was still running counts as having exited with 0.
    pub fn finish(&mut self, family: &mut Family) -> io::Result<Vec<Outcome>> {
        if !self.is_empty() {
            family.end(None);
        }
        self.pump()?;
        let outcome = |step: Background| Outcome {
            cpu: step.meter.peak.cpu,
            remarks: Remarks {
                was_still_running: step.end.is_none(),
                stall: step.stall,
                ..Remarks::default()
            },
            was_busy: step.end == Some(End::Exceeded(Limit::Wall))
                && !step.meter.has_used(step.limits.wall),
            ..step.capture.finish(step.end.unwrap_or_default())
        };
        Ok(self.0.drain(..).map(outcome).collect())
    }
}
