//! On Unix each job is a process group, in a session that has no terminal.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, setrlimit};

use super::GroupUsage;
use crate::model::Job;
use crate::run::folder::PAGE;
use crate::run::inherited;

/// Reads lists of the running groups. Its input ends when the harness does, however that happens,
/// and it then clears up. No signal handler could do that after SIGKILL.
const JANITOR: &str = r#"
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
[ ! -e "$0" ] || { chmod -R u+rwx "$0"; rm -rf "$0"; }"#;

pub struct Groups(Mutex<(BTreeSet<u32>, Child)>);

/// A group has the id of its first process.
pub struct ProcessGroup(u32);

impl Groups {
    pub fn new(scratch: &Path) -> io::Result<Self> {
        let mut janitor = Command::new("/bin/sh");
        janitor.args(["-c", JANITOR]).arg(scratch).process_group(0);
        janitor.env_clear().env("PATH", crate::run::environment::SYSTEM_PATH);
        janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self(Mutex::new((BTreeSet::new(), janitor.spawn()?))))
    }

    pub fn add(&self, child: &Child, _job: &Job) -> io::Result<ProcessGroup> {
        self.tell_janitor(|groups| groups.insert(child.id()));
        Ok(ProcessGroup(child.id()))
    }

    pub fn end(&self, child: &mut Child, ProcessGroup(id): ProcessGroup) {
        // Each of these fails only if there is nothing left to end.
        let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
        let _ = child.wait();
        self.tell_janitor(|groups| groups.remove(&id));
    }

    fn tell_janitor(&self, change: impl FnOnce(&mut BTreeSet<u32>) -> bool) {
        let (groups, janitor) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        change(groups);
        let line: String = groups.iter().map(|group| format!("{group} ")).collect();
        if let Some(pipe) = &mut janitor.stdin {
            let _ = pipe.write_all((line + "\n").as_bytes());
        }
    }
}

impl Drop for Groups {
    fn drop(&mut self) {
        let _ = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).1.wait();
    }
}

pub fn prepare(command: &mut Command, job: &Job) {
    let limits = job.limits;
    #[cfg(target_os = "linux")]
    let persona = inherited::Persona::of(job.program);
    let seconds = limits.time.as_secs_f64().ceil() as u64;
    // A little above the job's limit, so that passing that can be seen.
    let file_size = limits.disk.next_multiple_of(PAGE) + 1;
    let confine = move || {
        inherited::leave_session()?;
        inherited::lift_limits();
        #[cfg(target_os = "linux")]
        persona.assume();
        for (resource, soft, hard) in [
            (Resource::Cpu, seconds, seconds + 1),
            (Resource::Fsize, file_size, file_size),
            (Resource::Core, 0, 0),
        ] {
            // This fails where the caller's own limit is lower, which then stands.
            let _ = setrlimit(resource, Rlimit { current: Some(soft), maximum: Some(hard) });
        }
        Ok(())
    };
    // SAFETY: between fork and exec the closure only makes system calls. It takes no lock.
    unsafe { command.pre_exec(confine) };
}

impl ProcessGroup {
    /// Only CPU time is measured. Where there is no /proc, the limit that [`prepare`] sets counts
    /// whole seconds instead.
    pub fn usage(&self) -> GroupUsage {
        let figures =
            std::fs::read_to_string(format!("/proc/{}/schedstat", self.0)).unwrap_or_default();
        let nanoseconds = figures.split(' ').next().and_then(|first| first.parse().ok());
        GroupUsage { cpu: Duration::from_nanos(nanoseconds.unwrap_or(0)), ..GroupUsage::default() }
    }
}

/// Whether the folder is on a file system that is mounted `noexec`.
pub fn forbids_programs(folder: &Path) -> bool {
    let may_run = |file: tempfile::NamedTempFile| {
        let mode = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        file.as_file().set_permissions(mode).ok()?;
        Some(rustix::fs::access(file.path(), rustix::fs::Access::EXEC_OK).is_ok())
    };
    tempfile::NamedTempFile::new_in(folder).ok().and_then(may_run) == Some(false)
}
