//! Keeps the machine's load out of a failure by the clock. Such a job is tried again with no other
//! job beside it. If it fails again while other programs take the processors, its outcome says so.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crate::base::digest::Digest;
use crate::base::fault::Result;
use crate::model::{End, Limit, Outcome, Program, Stall};

pub struct Timekeeper {
    /// Whether the wall limit leaves out the time that a job queues for a processor.
    has_fair_clock: bool,
    /// Each job holds this for reading. A job that is tried again alone holds it for writing.
    machine: RwLock<()>,
    /// Programs that ran out of time even alone, by a fair clock.
    sleepers: Mutex<HashSet<String>>,
}

impl Timekeeper {
    pub fn new(has_fair_clock: bool) -> Self {
        Self { has_fair_clock, machine: RwLock::default(), sleepers: Mutex::default() }
    }

    /// `is_overdue` tells whether a run failed by a clock of its own, as a test's timeout is.
    pub fn run(
        &self,
        program: &Program,
        is_overdue: &dyn Fn(&Outcome) -> bool,
        attempt: impl Fn() -> Result<Outcome>,
    ) -> Result<Outcome> {
        let is_late = |run: &Outcome| {
            // No load brings about a deadlock, and a second run might get past it by luck.
            let is_deadlock = matches!(run.remarks.stall, Some(Stall::Deadlock { .. }));
            run.end == End::Exceeded(Limit::Wall) && !is_deadlock || is_overdue(run)
        };
        let is_fair = |run: &Outcome| self.has_fair_clock && !run.was_busy && !is_overdue(run);
        let shared = self.machine.read().unwrap_or_else(PoisonError::into_inner);
        let first = attempt()?;
        drop(shared);
        if !is_late(&first) {
            return Ok(first);
        }
        // Every other job waits while one runs alone, so where the clock is fair a program gets
        // only one such turn.
        let (name, was_fair) = (fingerprint(program), is_fair(&first));
        let sleepers = || self.sleepers.lock().unwrap_or_else(PoisonError::into_inner);
        let is_known = || was_fair && sleepers().contains(&name);
        if is_known() {
            return Ok(first);
        }
        let _alone = self.machine.write().unwrap_or_else(PoisonError::into_inner);
        if is_known() {
            return Ok(first);
        }
        tracing::info!(program = %program.name().display(), "failed by the clock, so it runs alone");
        let began_busy = !was_fair && is_busy();
        let mut second = attempt()?;
        if is_late(&second) && is_fair(&second) {
            sleepers().insert(name);
        } else if is_late(&second) {
            second.was_busy |= began_busy || is_busy();
            tracing::info!(second.was_busy, "failed by the clock again");
        }
        Ok(second)
    }
}

/// Whether a program that only computes loses more than a quarter of its time just now.
///
/// It is measured while no job runs, so a submission cannot bring it about. Unlike a load average,
/// it is of this moment, and it sees a container's quota and a virtual machine's neighbours.
fn is_busy() -> bool {
    const SAMPLE: Duration = Duration::from_millis(120);
    /// Two readings of the clock are further apart than this only if the thread was set aside.
    const PAUSE: Duration = Duration::from_micros(200);
    let start = Instant::now();
    let (mut last, mut lost) = (start, Duration::ZERO);
    while last - start < SAMPLE {
        let now = Instant::now();
        if now - last > PAUSE {
            lost += now - last;
        }
        last = now;
    }
    lost * 4 > last - start
}

fn fingerprint(program: &Program) -> String {
    let words = program.command.iter().map(|word| word.as_encoded_bytes());
    Digest::default().parts(words).parts(program.files.iter().map(|file| &file.bytes)).finish()
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// How often each of two jobs of one program is run, if every run ends in this way.
    fn runs(has_fair_clock: bool, end: End, is_overdue: bool) -> [u32; 2] {
        let keeper = Timekeeper::new(has_fair_clock);
        [0; 2].map(|_| {
            let count = Cell::new(0);
            let attempt = || {
                count.set(count.get() + 1);
                Ok(Outcome { end, ..Outcome::default() })
            };
            keeper.run(&Program::default(), &|_| is_overdue, attempt).unwrap();
            count.get()
        })
    }

    #[test]
    fn only_a_fair_clock_is_believed_without_a_turn_alone() {
        let wall = End::Exceeded(Limit::Wall);
        assert_eq!(runs(true, End::Exceeded(Limit::Time), false), [1, 1]);
        assert_eq!(runs(true, wall, false), [2, 1]);
        assert_eq!(runs(false, wall, false), [2, 2]);
        assert_eq!(runs(true, End::Exit(0), true), [2, 2]);
    }
}
