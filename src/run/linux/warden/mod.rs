//! A warden: the process that builds one set of walls, and runs jobs inside them one at a time,
//! beside any that a case keeps in the background.
//!
//! It has one thread and no signal handlers, which is what makes its way of spawning sound.

mod backstage;
mod blocked;
mod cell;
mod console;
mod deadlock;
mod dialogue;
mod family;
mod meter;
mod relay;
mod scratch;
mod server;
mod warm;
mod watch;

use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};

use super::wire::{Reply, Request, WARDEN, Walls, Wire};
use crate::model::{Background, Job, Outcome, Program, Remarks, Stall};
use crate::run::{folder, hooks};
use backstage::Backstage;
use cell::Cell;
use console::Console;
use family::Family;
use relay::Relay;
use server::Resident;
use warm::Warm;
use watch::{First, Watch};

/// Whether a copy of this executable would act as a warden. A unit test's executable would not.
pub static CAN_SERVE: AtomicBool = AtomicBool::new(false);

/// If this process was started as a warden, acts as one and exits.
pub fn serve_if_asked() {
    if std::env::args_os().next().is_some_and(|name| name == WARDEN) {
        std::process::exit(serve().is_err().into());
    }
    CAN_SERVE.store(true, Ordering::Relaxed);
}

fn serve() -> io::Result<()> {
    close_inherited_files();
    let mut wire = Wire::new(io::stdin().as_fd().try_clone_to_owned()?.into());
    let walls: Walls = wire.receive()?;
    let mut warden = match Warden::new(&walls) {
        Ok(warden) => warden,
        Err(error) => return wire.send(&Reply::<()>::Err(error.to_string())),
    };
    wire.send(&Reply::Ok(()))?;

    let mut program = Program::default();
    loop {
        let mut request: Request = wire.receive()?;
        if let Some(next) = request.take_program() {
            program = next;
            warden.cell.scratch.forget_program()?;
        }
        let relay = match request.side {
            Some(side) => Some(Relay::new(side, wire.receive_line()?)),
            None => None,
        };
        let outcome = warden.take_turn(&request.job(&program), request.has_next, relay, &wire);
        let goes_on = request.has_next && outcome.as_ref().is_ok_and(Outcome::lets_next_run);
        wire.send(&outcome.map_err(|error| error.to_string()))?;
        // If this fails the warden retires, and the harness starts another.
        let scratch = &mut warden.cell.scratch;
        if goes_on { scratch.keep()? } else { scratch.wipe()? }
    }
}

/// Whatever the harness's caller left open would otherwise reach every job.
fn close_inherited_files() {
    let entries = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let numbers: Vec<i32> = entries.filter_map(|e| e.file_name().to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: the process has just started, so nothing in it owns this descriptor.
        unsafe { libc::close(number) };
    }
}

struct Warden {
    // Fields are dropped in this order, so processes end before their folders are removed.
    family: Family,
    backstage: Backstage,
    warm: Warm,
    resident: Resident,
    cell: Cell,
}

impl Warden {
    fn new(walls: &Walls) -> io::Result<Self> {
        let cell = Cell::build(walls)?;
        Ok(Self {
            family: Family::new(cell.own_user())?,
            backstage: Backstage::default(),
            warm: Warm::default(),
            resident: Resident::default(),
            cell,
        })
    }

    /// The last job of a folder ends those in the background, and brings their outcomes.
    fn take_turn(
        &mut self,
        job: &Job,
        has_next: bool,
        relay: Option<Relay>,
        harness: &Wire,
    ) -> io::Result<Outcome> {
        let (outcome, goes_on) = match job.background {
            Some(background) => self.launch(job, background, harness)?,
            None => (Some(self.run(job, relay, harness)?), true),
        };
        if has_next && goes_on && outcome.as_ref().is_none_or(Outcome::lets_next_run) {
            return Ok(outcome.unwrap_or_default());
        }
        let mut earlier = self.backstage.finish(&mut self.family)?;
        let last = outcome.or_else(|| earlier.pop()).unwrap_or_default();
        Ok(Outcome { earlier, ..last })
    }

    /// Starts a job in the background, and says whether it became ready. There is an outcome only
    /// if it could not be started.
    fn launch(
        &mut self,
        job: &Job,
        Background { port }: Background,
        harness: &Wire,
    ) -> io::Result<(Option<Outcome>, bool)> {
        self.cell.scratch.fill(job)?;
        // On a terminal each line comes out as it is printed, so a crash loses none.
        let console = Console::idle(job.stdin.bytes().is_empty())?;
        self.cell.hand_over(job, &console)?;
        match self.cell.start(job, &console)? {
            Ok(first) => self.backstage.add(job, first, console),
            Err(error) => {
                let mut outcome = crate::run::not_started(job.program, error)?;
                outcome.remarks.stall = Some(Stall::NotStarted);
                return Ok((Some(outcome), false));
            }
        }
        let is_ready = match port {
            Some(port) => self.backstage.await_port(port, &mut self.family, harness)?,
            None => true,
        };
        self.backstage.settle(&mut self.family, harness)?;
        Ok((None, is_ready))
    }

    fn run(&mut self, job: &Job, relay: Option<Relay>, harness: &Wire) -> io::Result<Outcome> {
        if let Some(outcome) = self.resident.run(job, &mut self.cell, &mut self.family)? {
            return Ok(Outcome { took_shortcut: true, ..outcome });
        }
        if relay.is_none() && self.warm.prepare(job, &self.cell, &mut self.family)? {
            if let Some(outcome) = self.attempt(job, None, harness, true)? {
                return Ok(Outcome { took_shortcut: true, ..outcome });
            }
            // The warm interpreter was killed, so the job is run again in an interpreter of its own.
            self.cell.scratch.wipe()?;
        }
        let outcome = self.attempt(job, relay, harness, false)?;
        outcome.ok_or_else(|| io::Error::other("the job's process was lost"))
    }

    fn attempt(
        &mut self,
        job: &Job,
        relay: Option<Relay>,
        harness: &Wire,
        warm: bool,
    ) -> io::Result<Option<Outcome>> {
        self.cell.scratch.fill(job)?;
        let mut console = if relay.is_some() { Console::idle(false) } else { Console::open(job) }?;
        self.cell.hand_over(job, &console)?;
        let first = match self.warm.interpreter().filter(|_| warm) {
            Some(interpreter) => First::Forked(interpreter.fork(job, &console)?),
            None => {
                if self.backstage.is_empty() {
                    self.family.end(None);
                }
                match self.cell.start(job, &console)? {
                    Ok(pid) => First::Child(pid),
                    Err(error) => return crate::run::not_started(job.program, error).map(Some),
                }
            }
        };
        if relay.is_some() {
            console.let_go_of_stdout()?;
        }
        let (family, backstage, scratch) =
            (&mut self.family, &mut self.backstage, &self.cell.scratch);
        let outcome =
            Watch::new(job, first, console, family, backstage, relay, scratch).run(harness)?;
        backstage.settle(family, harness)?;
        Ok(outcome.map(|outcome| {
            let mut outcome = outcome.with_files(folder::collect(&scratch.work, job));
            outcome.remarks =
                Remarks { stall: outcome.remarks.stall, ..hooks::remarks(&scratch.temporary) };
            outcome.remarks.refusal =
                super::refusals::at(self.cell.level, job, outcome.remarks.refusal);
            scratch.standardise_paths(&mut outcome, job);
            outcome
        }))
    }
}
