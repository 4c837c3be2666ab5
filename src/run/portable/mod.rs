//! The runner that works everywhere: a fresh folder, a fixed environment, and limits on time and
//! output. It keeps accidents from hurting the harness, and keeps no secrets.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod group;
mod line;
mod streams;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use super::own_paths::{self, TEMPORARY, WORK};
use super::{environment, folder, hooks};
use crate::model::{End, Job, Limit, Outcome, Stdin};
use group::{Groups, ProcessGroup};
use line::Line;
use streams::Streams;

/// What Windows and macOS need in order to start a program or find their compilers.
const INHERITED: [&str; 7] =
    ["SYSTEMROOT", "COMSPEC", "PATHEXT", "INCLUDE", "LIB", "SDKROOT", "DEVELOPER_DIR"];

const TICK: Duration = Duration::from_millis(5);

/// What a job's processes are using. A figure that the system does not give is zero.
#[derive(Default)]
pub struct GroupUsage {
    cpu: Duration,
    memory: u64,
    processes: u32,
}

pub struct Portable {
    groups: Groups,
    scratch: tempfile::TempDir,
}

impl Portable {
    pub fn new() -> io::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("fairmark-").tempdir()?;
        hooks::write_into(scratch.path())?;
        Ok(Self { groups: Groups::new(scratch.path())?, scratch })
    }

    pub fn run(&self, job: &Job) -> io::Result<Outcome> {
        self.run_on(job, None, &|| false)
    }

    /// A job that `must_stop` counts as having exited with 0.
    fn run_on(
        &self,
        job: &Job,
        mut line: Option<Line>,
        must_stop: &dyn Fn() -> bool,
    ) -> io::Result<Outcome> {
        let home = tempfile::tempdir_in(&self.scratch)?;
        let (work, temporary) = (home.path().join("job"), home.path().join("tmp"));
        fs::create_dir(&work)?;
        fs::create_dir(&temporary)?;
        job.in_turn(|job, _| self.run_in(job, [&work, &temporary], line.take(), must_stop))
    }

    fn run_in(
        &self,
        job: &Job,
        [work, temporary]: [&Path; 2],
        line: Option<Line>,
        must_stop: &dyn Fn() -> bool,
    ) -> io::Result<Outcome> {
        folder::given(job).try_for_each(|file| folder::write(work, file))?;

        let size = || folder::size(&[work, temporary]);
        let room = size() + folder::allowance(job);
        let is_overfull = || size() > room;

        let mut command = command(job, self.scratch.path(), work, temporary)?;
        let mut child = match spawn(&mut command, job) {
            Ok(child) => child,
            #[cfg(unix)]
            Err(_) if job.program.name().is_relative() && group::forbids_programs(work) => {
                return Err(io::Error::other(format!(
                    "{} is mounted `noexec`, so no program can start in it; set TMPDIR to another folder",
                    env::temp_dir().display()
                )));
            }
            Err(error) => return super::not_started(job.program, error),
        };
        let group = self.groups.add(&child, job).inspect_err(|_| drop(child.kill()))?;
        let streams = Streams::attach(&mut child, job, line);
        let end = streams
            .as_ref()
            .ok()
            .map(|streams| wait(&mut child, &group, job, streams, is_overfull, must_stop));
        let was_cut_off = streams.as_ref().is_ok_and(Streams::has_input_ended);
        self.groups.end(&mut child, group);
        let capture = streams?.finish();
        let (end, cpu) = end.transpose()?.unwrap_or_default();

        let read_past_end = was_cut_off || matches!(job.stdin, Stdin::Dialogue { .. });
        let outcome = Outcome { cpu, read_past_end, ..capture.finish(end) };
        let mut outcome = outcome.with_files(folder::collect(work, job));
        outcome.remarks = hooks::remarks(temporary);
        // Behind a link, as on macOS, a program learns the real path of its folder.
        let real = work.canonicalize().unwrap_or_else(|_| work.into());
        let folders = [(&*real, WORK), (work, WORK), (temporary, TEMPORARY)];
        own_paths::standardise(&mut outcome, job, &folders);
        Ok(outcome)
    }
}

/// While another thread is between fork and exec, its child holds open the executable that we
/// have just written, and ours cannot start.
fn spawn(command: &mut Command, job: &Job) -> io::Result<Child> {
    group::prepare(command, job);
    let deadline = Instant::now() + job.limits.wall;
    loop {
        match command.spawn() {
            Err(e) if e.kind() == ErrorKind::ExecutableFileBusy && Instant::now() < deadline => {
                thread::sleep(Duration::from_millis(1));
            }
            started => return started,
        }
    }
}

fn command(job: &Job, store: &Path, work: &Path, temporary: &Path) -> io::Result<Command> {
    let words = environment::command(job.program);
    let (program, words) = words.split_first().ok_or(ErrorKind::InvalidInput)?;
    let mut environment = environment::of(job.program, &job.limits, temporary);
    hooks::install(&mut environment, job, store, temporary);
    let paths = [environment.remove("PATH"), env::var_os("PATH")];
    let path = env::join_paths(paths.iter().flatten().flat_map(env::split_paths));

    // Windows would look for a relative path in the harness's folder.
    let mut command = Command::new(if cfg!(windows) { work.join(program) } else { program.into() });
    #[cfg(unix)]
    if let Some(alias) = &job.program.alias {
        std::os::unix::process::CommandExt::arg0(&mut command, alias);
    }
    command.args(words).args(job.args).current_dir(work).env_clear().envs(environment);
    command.env("PATH", path.map_err(io::Error::other)?);
    command.envs(INHERITED.iter().filter_map(|name| Some((name, env::var_os(name)?))));
    if cfg!(windows) {
        command.envs(["TEMP", "TMP", "USERPROFILE"].map(|name| (name, temporary)));
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Ok(command)
}

fn wait(
    child: &mut Child,
    group: &ProcessGroup,
    job: &Job,
    streams: &Streams,
    is_overfull: impl Fn() -> bool,
    must_stop: &dyn Fn() -> bool,
) -> io::Result<(End, Duration)> {
    let (started, mut cpu) = (Instant::now(), Duration::ZERO);
    loop {
        if let Some((status, used)) = group.wait(child, TICK)? {
            let end = if is_overfull() { End::Exceeded(Limit::Disk) } else { status.into() };
            return Ok((end, cpu.max(used)));
        }
        if must_stop() {
            return Ok((End::Exit(0), cpu));
        }
        let usage = group.usage();
        cpu = cpu.max(usage.cpu);
        let exceeded = [
            (streams.overflowed(), Limit::Output),
            (is_overfull(), Limit::Disk),
            (usage.memory > job.limits.memory, Limit::Memory),
            (usage.processes > job.limits.processes, Limit::Processes),
            (cpu > job.limits.time, Limit::Time),
            (started.elapsed() > job.limits.wall, Limit::Wall),
        ];
        if let Some((_, limit)) = exceeded.into_iter().find(|&(is_over, _)| is_over) {
            return Ok((End::Exceeded(limit), cpu));
        }
    }
}
