//! Puts together the walls of each level, and starts processes inside them.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{fchown, lchown};
use std::path::Path;

use rustix::fs::Mode;
use rustix::process::{self, DumpableBehavior, Pid, Resource};
use seccompiler::BpfProgram;

use super::console::Console;
use super::scratch::Scratch;
use crate::model::{Isolation, Job, Purpose};
use crate::run::environment::{self, Environment};
use crate::run::linux::confine::{
    Identity, NamedStep, Spawn, landlock, mounts, namespaces, network, seccomp,
};
use crate::run::linux::wire::Walls;
use crate::run::{folder, hooks, inherited};

pub struct Cell {
    pub level: Isolation,
    pub scratch: Scratch,
    identity: Identity,
    landlock: Option<(landlock::PathRights, OwnedFd)>,
    /// Set where a job has the caller's user id and the caller's real files in sight.
    against_metadata: Option<BpfProgram>,
    /// The kernel counts the job's processes apart from everyone else's.
    counted_apart: bool,
    /// The job's user id, where the warden cannot make files and pipes under it, as on gVisor.
    unlent_id: Option<u32>,
}

impl Cell {
    pub fn build(walls: &Walls) -> io::Result<Self> {
        let level = walls.level;
        let identity = Identity::choose(walls.view.ignores_modes);
        inherited::leave_session()?;
        inherited::lift_limits();
        process::umask(Mode::from_raw_mode(0o022));
        // If the machine runs out of memory, let the kernel pick a job.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");

        let scratch = match level {
            Isolation::Namespaces => {
                namespaces::enter(&identity)?;
                network::set_up(walls.has_own_network)?;
                Scratch::mounted(mounts::build(&walls.view)?, identity.own)?
            }
            Isolation::User if identity.own.is_none() => {
                return Err("only root can").step("run programs as another user");
            }
            _ => Scratch::plain(walls.temp_dir.as_ref(), identity.own).step("make a folder")?,
        };
        let mut cell = Self {
            level,
            scratch,
            identity,
            landlock: None,
            against_metadata: None,
            unlent_id: None,
            counted_apart: identity.own.is_some()
                || level == Isolation::Namespaces && is_linux_5_14(),
        };
        if level == Isolation::Landlock {
            let Scratch { store, work, temporary, .. } = &cell.scratch;
            let rules = landlock::PathRights::new(&walls.view, store, [work, temporary]);
            let compiled = rules.compile(None)?;
            cell.landlock = Some((rules, compiled));
            cell.against_metadata =
                identity.own.is_none().then(seccomp::against_metadata).transpose()?;
        }
        if !identity.lend_to_warden()? {
            cell.unlent_id = identity.own;
        }
        // This closes the warden's memory and executable, which holds the built-in suite.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        seccomp::install(level)?;
        Ok(cell)
    }

    pub fn own_user(&self) -> Option<u32> {
        self.identity.own
    }

    /// Makes the files and pipes that the job was given its own, if they are not so already.
    pub fn hand_over(&self, job: &Job, console: &Console) -> io::Result<()> {
        let Some(id) = self.unlent_id else { return Ok(()) };
        for end in console.job_ends() {
            // Only a program that opens /dev/stdin by name would notice a refusal.
            let _ = fchown(end, Some(id), Some(id));
        }
        let mut paths = folder::given(job).flat_map(|file| Path::new(&file.path).ancestors());
        paths.try_for_each(|path| lchown(self.scratch.work.join(path), Some(id), Some(id)))
    }

    pub fn environment(&self, job: &Job) -> Environment {
        let Scratch { store, temporary, .. } = &self.scratch;
        let mut environment = environment::of(job.program, &job.limits, temporary);
        hooks::install(&mut environment, job, store, temporary);
        environment
    }

    /// The inner error is that of `exec`.
    pub fn start(&self, job: &Job, console: &Console) -> io::Result<io::Result<Pid>> {
        let environment = self.environment(job);
        let stdio = console.job_ends();
        let own_rules = match &self.landlock {
            Some((rules, _)) if console.is_terminal() => Some(rules.compile(Some(stdio[0]))?),
            _ => None,
        };
        let muzzle = (!job.may_kill).then(seccomp::against_killing).transpose()?;
        let mut spawn = self.spawn(job, &environment, stdio);
        spawn.filters.extend(&muzzle);
        spawn.command.extend(job.args.iter().map(OsString::from));
        spawn.on_terminal = console.is_terminal();
        spawn.landlock = own_rules.as_ref().map(AsFd::as_fd).or(spawn.landlock);
        spawn.start()
    }

    /// The job's program without its arguments, in this cell and under the job's limits.
    pub fn spawn<'a>(
        &'a self,
        job: &Job,
        environment: &'a Environment,
        stdio: [BorrowedFd<'a>; 3],
    ) -> Spawn<'a> {
        // The kernel's limits are a little above the job's, so that passing those can be seen.
        let others = if self.counted_apart { 4 } else { tasks_on_machine() + 1024 };
        // It counts the processes of steps in the background too.
        let steps = if job.limits.network { 4 } else { 1 };
        let mut limits = vec![
            (Resource::Nproc, u64::from(job.limits.processes) * steps + others),
            (Resource::Fsize, folder::allowance(job) + 1),
            (Resource::Nofile, 1024),
            // Unlike 0, this also stops a dump from being piped to the system's crash reporter.
            (Resource::Core, 1),
        ];
        limits.extend(job.limits.stack.map(|size| (Resource::Stack, size)));
        let mut command = environment::command(job.program);
        // Java runs `main` on a thread of its own making, whose stack can have at most 1 GB.
        if let Some(size) = job.limits.stack.filter(|_| job.program.name().ends_with("java")) {
            command.insert(1, format!("-Xss{}k", (size >> 10).clamp(1 << 10, 1 << 20)).into());
        }
        Spawn {
            command,
            alias: job.program.alias.clone(),
            environment,
            stdio,
            on_terminal: false,
            limits,
            persona: inherited::Persona::of(job.program),
            identity: self.identity,
            landlock: self.landlock.as_ref().map(|(_, compiled)| compiled.as_fd()),
            filters: self
                .against_metadata
                .iter()
                .filter(|_| job.purpose != Purpose::Build)
                .collect(),
        }
    }
}

/// From this version on, a user's processes are counted in each namespace by itself.
fn is_linux_5_14() -> bool {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    release.split(['.', '-']).map_while(|number| number.parse::<u32>().ok()).ge([5, 14])
}

fn tasks_on_machine() -> u64 {
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split([' ', '/']).nth(4).and_then(|tasks| tasks.parse().ok()).unwrap_or(1 << 15)
}
