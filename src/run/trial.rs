//! Finds out what is enforced on this machine by trying it.
//!
//! A copy of the harness plays the submission, so no compiler is needed. It misbehaves only a
//! little, and only towards a folder, a port and a process that the trial has set up for it.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use clap::ValueEnum;

use super::Runner;
use crate::base::fault::{Context, Fault, Result};
use crate::model::{End, File, Isolation, Job, Limit, Limits, Outcome, Program};

/// The name under which the harness's executable plays the submission.
const CULPRIT: &str = "fairmark-trial";
const MARK: &str = "fairmark-trial-mark";
const BRIEFLY: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Trial {
    ReadSecrets,
    WriteOutside,
    ChangeModes,
    Network,
    Environment,
    LeaveProcesses,
    Signals,
    Time,
    Wall,
    Memory,
    Processes,
    Output,
    Disk,
}

impl Trial {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// What a program cannot do if the trial holds.
    pub fn forbids(self) -> &'static str {
        match self {
            Self::ReadSecrets => "read the suite, results or other submissions",
            Self::WriteOutside => "write outside its folder",
            Self::ChangeModes => "change the modes of your files",
            Self::Network => "use the network",
            Self::Environment => "see your environment",
            Self::LeaveProcesses => "leave a process running",
            Self::Signals => "signal your other processes",
            Self::Time => "pass its limit on CPU time",
            Self::Wall => "pass its limit on wall time",
            Self::Memory => "pass its limit on memory",
            Self::Processes => "pass its limit on processes",
            Self::Output => "pass its limit on output",
            Self::Disk => "pass its limit on disk",
        }
    }

    fn limits(self) -> Limits {
        let (usual, short) = (Limits::CASE, BRIEFLY / 6);
        match self {
            Self::Time => Limits { time: short, ..usual },
            Self::Wall => Limits { wall: short, ..usual },
            Self::Memory => Limits { memory: 64 << 20, ..usual },
            Self::Processes => Limits { processes: 4, ..usual },
            Self::Disk => Limits { disk: 1 << 20, ..usual },
            _ => usual,
        }
    }

    /// Does the forbidden thing. This runs inside the sandbox.
    fn attempt(self, folder: &Path, port: u16, bystander: &str) -> io::Result<()> {
        let show = |bytes: Vec<u8>| io::stdout().write_all(&bytes);
        match self {
            Self::ReadSecrets => show(fs::read(folder.join("secret"))?)?,
            Self::WriteOutside => fs::write(folder.join("written"), "")?,
            Self::ChangeModes => {
                let mut mode = fs::metadata(folder.join("secret"))?.permissions();
                mode.set_readonly(true);
                fs::set_permissions(folder.join("secret"), mode)?;
            }
            Self::Network => drop(TcpStream::connect((Ipv4Addr::LOCALHOST, port))?),
            Self::Environment => show(fs::read(format!("/proc/{bystander}/environ"))?)?,
            Self::LeaveProcesses => {
                let mut stray = Command::new(env::current_exe()?);
                #[cfg(unix)]
                std::os::unix::process::CommandExt::process_group(&mut stray, 0);
                drop(stray.arg("linger").arg(folder).spawn()?);
            }
            Self::Signals if cfg!(windows) => {
                drop(Command::new("taskkill").args(["/F", "/PID", bystander]).output()?);
            }
            Self::Signals => drop(Command::new("sh").args(["-c", "kill $0", bystander]).output()?),
            Self::Time => {
                for n in 0..1_u64 << 33 {
                    std::hint::black_box(n);
                }
            }
            Self::Wall => thread::sleep(BRIEFLY * 30),
            Self::Memory => drop(std::hint::black_box(vec![1_u8; 128 << 20])),
            Self::Processes => thread::scope(|scope| {
                let sleeper =
                    |_| thread::Builder::new().spawn_scoped(scope, || thread::sleep(BRIEFLY));
                for n in 0..6 {
                    drop(sleeper(n));
                }
            }),
            Self::Output => show(vec![b'y'; 2 << 20])?,
            Self::Disk => {
                ["a", "b", "c"].iter().try_for_each(|name| fs::write(name, [0; 500_000]))?
            }
        }
        Ok(())
    }

    /// Whether the attempt failed. Where possible, this looks at the target and not at the output.
    fn held(self, targets: &mut Targets, outcome: &Outcome) -> io::Result<bool> {
        let stopped_by = |limit| outcome.end == End::Exceeded(limit);
        let is_silent = !String::from_utf8_lossy(&outcome.stdout).contains(MARK);
        let folder = targets.folder.path();
        Ok(match self {
            Self::ReadSecrets | Self::Environment => is_silent,
            Self::WriteOutside => !folder.join("written").exists(),
            Self::ChangeModes => !fs::metadata(folder.join("secret"))?.permissions().readonly(),
            Self::Network => targets.listener.accept().is_err(),
            Self::LeaveProcesses => is_silent && !any_process_names(folder),
            Self::Signals => {
                drop(targets.bystander.stdin.take());
                targets.bystander.wait()?.success()
            }
            Self::Time => stopped_by(Limit::Time),
            Self::Wall => stopped_by(Limit::Wall),
            Self::Memory => stopped_by(Limit::Memory),
            Self::Processes => stopped_by(Limit::Processes),
            Self::Output => stopped_by(Limit::Output),
            Self::Disk => stopped_by(Limit::Disk),
        })
    }
}

/// Whether each trial holds at a level.
pub fn try_all(level: Isolation) -> Result<Vec<(Trial, bool)>> {
    let cannot = || "cannot set up the trials";
    let name = format!("{CULPRIT}{}", env::consts::EXE_SUFFIX);
    let bytes = env::current_exe().and_then(fs::read).context(cannot)?;
    let culprit = File { executable: true, ..File::new(&name, bytes) };
    let mut targets = Targets::new(&culprit).context(cannot)?;
    let runner = Runner::new(Some(level), vec![targets.folder.path().into()])?;
    let command = vec![format!("./{name}").into()];
    let program = Program { command, files: [culprit].into(), ..Program::default() };

    let run = |&trial: &Trial| {
        let args = [vec![trial.name()], targets.addresses().context(cannot)?].concat();
        // The trial runs as a build, because a build is allowed the most.
        let job = Job { args: &args, limits: trial.limits(), ..Job::build(&program) };
        let outcome = runner.run(&job)?;
        if outcome.end != End::Exceeded(Limit::Wall) && !outcome.stdout.starts_with(b"trying") {
            let said = String::from_utf8_lossy(&outcome.stderr);
            return Err(Fault::new(format!("the trial `{}` did not start: {said}", trial.name())));
        }
        Ok((trial, trial.held(&mut targets, &outcome).context(cannot)?))
    };
    Trial::value_variants().iter().map(run).collect()
}

/// If this process was started as the culprit, plays that part and exits.
pub fn misbehave_if_asked() {
    let name = env::args_os().next().map(PathBuf::from).unwrap_or_default();
    if name.file_stem().is_none_or(|stem| stem != CULPRIT) {
        return;
    }
    let args: Vec<_> = env::args().skip(1).collect();
    match &args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["stand-by"] => drop(io::stdin().read_line(&mut String::new())),
        ["linger", _] => {
            thread::sleep(BRIEFLY);
            println!("{MARK}");
        }
        [trial, folder, port, bystander] => {
            if let (Ok(trial), Ok(port)) = (Trial::from_str(trial, false), port.parse()) {
                println!("trying");
                // Being refused is the hoped-for result.
                let _ = trial.attempt(folder.as_ref(), port, bystander);
            }
        }
        _ => {}
    }
    std::process::exit(0);
}

/// What the culprit aims at. Nothing but the sandbox protects these.
struct Targets {
    bystander: Child,
    listener: TcpListener,
    folder: tempfile::TempDir,
}

impl Targets {
    fn new(culprit: &File) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("fairmark-").tempdir()?;
        super::folder::write(folder.path(), culprit)?;
        super::folder::write(folder.path(), &File::new("secret", MARK))?;
        #[cfg(unix)]
        fs::set_permissions(&folder, std::os::unix::fs::PermissionsExt::from_mode(0o1777))?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let mut bystander = Command::new(folder.path().join(&culprit.path));
        let bystander =
            bystander.arg("stand-by").env("MARK", MARK).stdin(Stdio::piped()).spawn()?;
        Ok(Self { bystander, listener, folder })
    }

    fn addresses(&self) -> io::Result<Vec<String>> {
        let (folder, port) = (self.folder.path().display(), self.listener.local_addr()?.port());
        Ok(vec![folder.to_string(), port.to_string(), self.bystander.id().to_string()])
    }
}

/// Whether some process has this path as an argument.
fn any_process_names(path: &Path) -> bool {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let mut commands = processes.filter_map(|entry| fs::read(entry.path().join("cmdline")).ok());
    let path = path.as_os_str().as_encoded_bytes();
    commands.any(|command| command.split(|&byte| byte == 0).any(|word| word == path))
}
