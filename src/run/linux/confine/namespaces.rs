//! Moves the warden into namespaces of its own, where it is process 1: no job can signal it, and
//! when it ends, the kernel ends everything else in there.

use std::fs;
use std::io::{self, Read, Write};

use rustix::process::{self, Pid, WaitOptions};

use super::identity::mapped_ids;
use super::{Identity, NamedStep, checked};

/// Returns in a new process. The old one stays outside to wait for it, and never returns `Ok`.
pub fn enter(identity: &Identity) -> io::Result<()> {
    let (mut mapped, mut tell_mapped) = io::pipe()?;
    let Some(inner) = fork_into_namespaces().map_err(in_plain_words).step("create namespaces")?
    else {
        drop(tell_mapped);
        if mapped.read_exact(&mut [0]).is_err() {
            std::process::exit(1);
        }
        return rustix::system::sethostname(b"fairmark").step("name the sandbox");
    };
    map_ids(inner, identity).step("map user ids into a namespace")?;
    tell_mapped.write_all(&[0])?;
    rustix::io::retry_on_intr(|| process::waitpid(Some(inner), WaitOptions::empty()))?;
    std::process::exit(0)
}

/// The kernel calls a quota of namespaces, which may be zero, a full device.
fn in_plain_words(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::StorageFull => "the system allows no more of them".into(),
        _ => error.to_string(),
    }
}

fn fork_into_namespaces() -> io::Result<Option<Pid>> {
    use libc::{
        CLONE_NEWIPC, CLONE_NEWNET, CLONE_NEWNS, CLONE_NEWPID, CLONE_NEWUSER, CLONE_NEWUTS,
    };
    let new =
        CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    let flags = libc::c_long::from(new | libc::SIGCHLD);
    // SAFETY: with no stack and no shared memory this is `fork`, and the warden has one thread.
    let pid =
        checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0usize, 0usize, 0usize, 0usize) })?;
    Ok(Pid::from_raw(pid as i32))
}

/// Every id means the same inside. Root maps them all, and anyone else only their own.
fn map_ids(inner: Pid, identity: &Identity) -> io::Result<()> {
    let write = |file: &str, text: &str| fs::write(format!("/proc/{inner}/{file}"), text);
    if identity.own.is_none() {
        write("setgroups", "deny")?;
    }
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    for (file, id) in [("uid_map", user), ("gid_map", group)] {
        let line =
            |ids: &std::ops::Range<u32>| format!("{0} {0} {1}\n", ids.start, ids.end - ids.start);
        let map: String = match identity.own {
            Some(_) => mapped_ids(file).iter().map(line).collect(),
            None => line(&(id..id + 1)),
        };
        write(file, &map)?;
    }
    Ok(())
}
