//! Starts a job's first process.
//!
//! `std::process` must copy the caller's address space to run anything before `exec`, and that
//! costs as much again as a small program does. This child borrows the warden's instead, as with
//! `vfork`, and so may only make system calls.

use std::convert::Infallible;
use std::ffi::{CString, OsString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;

use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::stdio;
use seccompiler::BpfProgram;

use super::{Identity, NamedStep, checked};
use crate::run::environment::Environment;
use crate::run::inherited::{Persona, leave_session};

pub struct Spawn<'a> {
    pub command: Vec<OsString>,
    /// It takes the place of the first word in `argv`.
    pub alias: Option<OsString>,
    pub environment: &'a Environment,
    pub stdio: [BorrowedFd<'a>; 3],
    /// Its standard input becomes its controlling terminal.
    pub on_terminal: bool,
    pub limits: Vec<(Resource, u64)>,
    pub persona: Persona,
    pub identity: Identity,
    pub landlock: Option<BorrowedFd<'a>>,
    pub filters: Vec<&'a BpfProgram>,
}

/// What the child needs, all allocated beforehand, and where it leaves its error.
struct Child<'a> {
    spawn: &'a Spawn<'a>,
    path: *const c_char,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    confined: bool,
    failure: Option<io::Error>,
}

impl Spawn<'_> {
    /// The inner error is that of `exec`, which may be the program's fault.
    pub fn start(&self) -> io::Result<io::Result<Pid>> {
        let variable = |(name, value): (&String, &OsString)| {
            [name.as_ref(), value.as_os_str()].join("=".as_ref())
        };
        let argv = c_strings(self.command.iter().cloned())?;
        let envp = c_strings(self.environment.iter().map(variable))?;
        let alias = c_strings(self.alias.iter().cloned())?;
        let (mut argv, envp) = (pointers(&argv), pointers(&envp));
        let path = argv[0];
        argv[0] = alias.first().map_or(path, |alias| alias.as_ptr());
        let mut child = Child { spawn: self, path, argv, envp, confined: false, failure: None };

        let pid = clone_and_run(&mut child).step("start a process")?;
        let Some(failure) = child.failure else { return Ok(Ok(pid)) };
        process::waitpid(Some(pid), process::WaitOptions::empty())?;
        if child.confined { Ok(Err(failure)) } else { Err(failure).step("confine a process") }
    }

    fn confine(&self) -> io::Result<()> {
        stdio::dup2_stdin(self.stdio[0])?;
        stdio::dup2_stdout(self.stdio[1])?;
        stdio::dup2_stderr(self.stdio[2])?;
        if self.on_terminal {
            leave_session()?;
            process::ioctl_tiocsctty(self.stdio[0])?;
        } else {
            process::setpgid(None, None)?;
        }
        for &(resource, limit) in &self.limits {
            // This fails where the caller's own limit is lower, which then stands.
            let _ =
                process::setrlimit(resource, Rlimit { current: Some(limit), maximum: Some(limit) });
        }
        self.persona.assume();
        self.identity.assume()?;
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if let Some(rules) = self.landlock {
            // SAFETY: the call takes a descriptor and flags, and no pointer.
            checked(unsafe {
                libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0)
            })?;
        }
        for filter in &self.filters {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())?;
        }
        Ok(())
    }
}

impl Child<'_> {
    fn exec(&mut self) -> io::Result<Infallible> {
        self.spawn.confine()?;
        self.confined = true;
        // SAFETY: a zeroed set of signals is the empty one. Both arrays end in a null pointer, and
        // their strings live until `start` returns.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
            libc::execve(self.path, self.argv.as_ptr(), self.envp.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

fn clone_and_run(child: &mut Child) -> io::Result<Pid> {
    extern "C" fn run(child: *mut c_void) -> c_int {
        // SAFETY: this is the pointer passed below, and its owner sleeps until we exec or return.
        let child = unsafe { &mut *child.cast::<Child>() };
        child.failure = child.exec().err();
        1
    }
    // `u128` gives the alignment that a stack needs.
    let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    let (top, child) = (stack.as_mut_ptr_range().end.cast(), std::ptr::from_mut(child).cast());
    // SAFETY: the warden has one thread and no signal handlers, and CLONE_VFORK suspends it for as
    // long as the child uses its memory. The child has its own stack, and allocates nothing.
    let pid = checked(unsafe { libc::clone(run, top, flags, child) })?;
    Pid::from_raw(pid).ok_or_else(|| io::ErrorKind::InvalidData.into())
}

fn c_strings(words: impl Iterator<Item = OsString>) -> io::Result<Vec<CString>> {
    words
        .map(|word| CString::new(word.into_vec()))
        .collect::<Result<_, _>>()
        .step("pass an argument")
}

fn pointers(words: &[CString]) -> Vec<*const c_char> {
    words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect()
}
