//! Adds up what a job has used, in a way that does not depend on the machine's load.
//!
//! On a quiet machine a job is either computing or asleep. Its wall time is therefore counted as
//! the sum of the two, which leaves out the time that it spends queueing for a processor.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::family::{self, Death, Task, Usage};
use crate::model::{Limit, Limits};

/// A job is stopped once the clock shows this many times its wall limit, whatever the reason.
const MOST_DELAY: u32 = 30;

pub struct Meter {
    pub started: Instant,
    /// The most that any one measurement showed.
    pub peak: Usage,
    /// The warden has passed input or output since the last measurement.
    pub has_exchanged: bool,
    measured: Instant,
    /// The CPU time of the processes that have ended.
    spent: Duration,
    /// Each process's own CPU time when it was last seen. This is the only record of a child
    /// whose parent ignores its end.
    seen: HashMap<i32, Duration>,
    /// For how long none of the job's threads was ready to run.
    asleep: Duration,
    /// How long the warden had queued for a processor, at the last measurement.
    warden_queued: Duration,
}

impl Meter {
    pub fn start() -> Self {
        let now = Instant::now();
        let (peak, has_exchanged, spent, seen, asleep, warden_queued) = Default::default();
        Self {
            started: now,
            measured: now,
            peak,
            has_exchanged,
            spent,
            seen,
            asleep,
            warden_queued,
        }
    }

    /// The warm interpreter's figures cover every case that it has forked, so they are left out.
    pub fn count(&mut self, deaths: &[Death], interpreter: Option<Pid>) {
        for death in deaths.iter().filter(|death| death.pid.is_none() || death.pid != interpreter) {
            self.spent += death.usage.cpu;
            self.note(Usage { cpu: self.spent, tasks: deaths.len() as u32, ..death.usage });
        }
    }

    /// Returns whether the job is asleep. Sleep that `is_excused` is for another job's work, and is
    /// not counted.
    pub fn measure(
        &mut self,
        tasks: &[Task],
        interpreter: Option<Pid>,
        memory_limit: u64,
        is_excused: bool,
    ) -> bool {
        let mut cpu = self.spent;
        for task in tasks.iter().filter(|task| task.process == task.thread) {
            let Some([own, of_children]) = family::cpu_times(task.process) else { continue };
            self.seen.insert(task.process, own);
            cpu += own + of_children;
        }
        let cpu = cpu.max(self.seen.values().sum());
        let memory = family::memory(tasks, memory_limit);
        self.note(Usage { cpu, memory, tasks: tasks.len() as u32 });

        let interval = std::mem::replace(&mut self.measured, Instant::now()).elapsed();
        let held_up = self.time_held_up();
        let is_asleep =
            !tasks.iter().copied().chain(interpreter.map(Task::first_of)).any(Task::is_runnable);
        if is_asleep && !is_excused {
            self.asleep += interval.saturating_sub(held_up);
        }
        is_asleep
    }

    /// The first limit on processes, memory or computing that the job has passed.
    pub fn exceeded(&self, limits: &Limits) -> Option<Limit> {
        let tests = [
            (self.peak.tasks > limits.processes, Limit::Processes),
            (self.peak.memory > limits.memory, Limit::Memory),
            (self.peak.cpu > limits.time, Limit::Time),
        ];
        tests.into_iter().find_map(|(is_over, limit)| is_over.then_some(limit))
    }

    pub fn is_late(&self, wall: Duration) -> bool {
        self.has_used(wall) || self.started.elapsed() / MOST_DELAY > wall
    }

    /// Whether the job has had this long, not counting the time for which it queued.
    pub fn has_used(&self, wall: Duration) -> bool {
        self.started.elapsed().min(self.asleep + self.peak.cpu) > wall
    }

    /// How long the job may have slept only because the warden was queueing to serve its pipes.
    fn time_held_up(&mut self) -> Duration {
        let queued = family::time_warden_queued();
        let before = std::mem::replace(&mut self.warden_queued, queued);
        if std::mem::take(&mut self.has_exchanged) {
            queued.saturating_sub(before)
        } else {
            Duration::ZERO
        }
    }

    fn note(&mut self, now: Usage) {
        self.peak.cpu = self.peak.cpu.max(now.cpu);
        self.peak.memory = self.peak.memory.max(now.memory);
        self.peak.tasks = self.peak.tasks.max(now.tasks);
    }
}
