//! A warden: the process that builds one set of walls, and runs jobs inside them one at a time.
//!
//! It has one thread and no signal handlers, which is what makes its way of spawning sound.

mod blocked;
mod cell;
mod console;
mod dialogue;
mod family;
mod meter;
mod scratch;
mod server;
mod warm;
mod watch;

use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering};

use super::wire::{Reply, Request, WARDEN, Walls, Wire};
use crate::model::{End, Job, Outcome, Program};
use crate::run::{folder, hooks};
use cell::Cell;
use console::Console;
use family::Family;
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
        let outcome = warden.run(&request.job(&program), &wire);
        let has_exited = outcome.as_ref().is_ok_and(|outcome| matches!(outcome.end, End::Exit(_)));
        wire.send(&outcome.map_err(|error| error.to_string()))?;
        // If this fails the warden retires, and the harness starts another.
        let scratch = &mut warden.cell.scratch;
        if request.has_next && has_exited { scratch.keep()? } else { scratch.wipe()? }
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
    warm: Warm,
    resident: Resident,
    cell: Cell,
}

impl Warden {
    fn new(walls: &Walls) -> io::Result<Self> {
        let cell = Cell::build(walls)?;
        Ok(Self {
            family: Family::new(cell.own_user())?,
            warm: Warm::default(),
            resident: Resident::default(),
            cell,
        })
    }

    fn run(&mut self, job: &Job, harness: &Wire) -> io::Result<Outcome> {
        if let Some(outcome) = self.resident.run(job, &mut self.cell, &mut self.family)? {
            return Ok(Outcome { took_shortcut: true, ..outcome });
        }
        if self.warm.prepare(job, &self.cell, &mut self.family)? {
            if let Some(outcome) = self.attempt(job, harness, true)? {
                return Ok(Outcome { took_shortcut: true, ..outcome });
            }
            // The warm interpreter was killed, so the job is run again in an interpreter of its own.
            self.cell.scratch.wipe()?;
        }
        let outcome = self.attempt(job, harness, false)?;
        outcome.ok_or_else(|| io::Error::other("the job's process was lost"))
    }

    fn attempt(&mut self, job: &Job, harness: &Wire, warm: bool) -> io::Result<Option<Outcome>> {
        self.cell.scratch.fill(job)?;
        let console = Console::open(job)?;
        self.cell.hand_over(job, &console)?;
        let first = match self.warm.interpreter().filter(|_| warm) {
            Some(interpreter) => First::Forked(interpreter.fork(job, &console)?),
            None => {
                self.family.end(None);
                match self.cell.start(job, &console)? {
                    Ok(pid) => First::Child(pid),
                    Err(error) => return crate::run::not_started(job.program, error).map(Some),
                }
            }
        };
        let scratch = &self.cell.scratch;
        let outcome = Watch::new(job, first, console, &mut self.family, scratch).run(harness)?;
        Ok(outcome.map(|outcome| {
            let mut outcome = outcome.with_files(folder::collect(&scratch.work, job));
            outcome.remarks = hooks::remarks(&scratch.temporary);
            outcome.remarks.refusal =
                super::refusals::at(self.cell.level, job, outcome.remarks.refusal);
            scratch.standardise_paths(&mut outcome, job);
            outcome
        }))
    }
}
