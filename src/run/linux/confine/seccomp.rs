//! The system calls that a job may not make: those that reach past the other walls, or that leave
//! something behind for a later job. They fail with an error, so a program can carry on.

use std::io;

use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::{NamedStep, landlock};
use crate::model::Isolation;

/// Refused if all the tests on the arguments hold. Each is a position, a comparison and a value.
type Refusal = (c_long, Vec<(u8, SeccompCmpOp, i32)>);

/// These calls are newer than libc's tables. They have one number on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;

/// Calls that seem not to exist, so that libraries fall back on older ones that can be inspected.
const ABSENT: [c_long; 6] = [
    libc::SYS_clone3,
    libc::SYS_openat2,
    libc::SYS_io_uring_setup,
    libc::SYS_memfd_create, // its memory would belong to no process
    libc::SYS_memfd_secret,
    libc::SYS_pidfd_getfd,
];

/// Things that outlive their process.
const LASTING: [c_long; 7] = [
    libc::SYS_shmget,
    libc::SYS_semget,
    libc::SYS_msgget,
    libc::SYS_mq_open,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
];

/// A mounted folder would carry these from job to job. Copying tools accept their absence.
const ATTRIBUTES: [c_long; 8] = [
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
];

/// Ways into other processes and their segments, or deep into the kernel.
const INTRUSIVE: [c_long; 13] = [
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_process_vm_writev,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_semctl,
    libc::SYS_msgctl,
    libc::SYS_msgrcv,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
    libc::SYS_ioprio_set,
];

/// Each takes a process id first, where 0 is the caller.
const STEERING: [c_long; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

/// Only x86-64 still has these ways to change a file's mode, owner or times.
#[cfg(target_arch = "x86_64")]
const OLD_METADATA: [c_long; 6] = {
    use libc::{SYS_chmod, SYS_chown, SYS_futimesat, SYS_lchown, SYS_utime, SYS_utimes};
    [SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat]
};
#[cfg(not(target_arch = "x86_64"))]
const OLD_METADATA: [c_long; 0] = [];

/// Filters the warden, and so every job that it starts.
pub fn install(level: Isolation) -> io::Result<()> {
    let mut refused = always(LASTING.into_iter().chain(INTRUSIVE));
    refused.extend(STEERING.map(|call| (call, vec![(0, Ne, 0)])));
    refused.extend([
        (libc::SYS_setpriority, vec![(0, Ne, libc::PRIO_PROCESS as i32)]),
        (libc::SYS_setpriority, vec![(1, Ne, 0)]),
        (libc::SYS_clone, vec![(0, MaskedEq(libc::CLONE_NEWUSER as u64), libc::CLONE_NEWUSER)]),
    ]);
    refused.extend(sockets(level));
    if level == Isolation::Landlock && !landlock::confines_truncation() {
        refused.extend(truncation());
    }
    let absent = always(ABSENT.into_iter().chain(ATTRIBUTES));
    for filter in [compile(refused, libc::EPERM)?, compile(absent, libc::ENOSYS)?] {
        seccompiler::apply_filter(&filter).step("install a seccomp filter")?;
    }
    Ok(())
}

/// Landlock does not guard modes, owners and times. Linkers need these calls, so builds keep them.
pub fn against_metadata() -> io::Result<BpfProgram> {
    use libc::{SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat};
    let calls = [SYS_fchmod, SYS_fchmodat, FCHMODAT2, SYS_fchown, SYS_fchownat, SYS_utimensat];
    compile(always(calls.into_iter().chain(OLD_METADATA)), libc::EPERM)
}

/// Guards a warm interpreter from its children. Other jobs may trace themselves, as the leak
/// checker of AddressSanitizer does.
pub fn against_tracing() -> io::Result<BpfProgram> {
    compile(always([libc::SYS_ptrace]), libc::EPERM)
}

/// Takes away every means by which a job could bring SIGKILL or SIGTERM on itself. It must be the
/// last filter, because it also forbids new ones.
pub fn against_killing() -> io::Result<BpfProgram> {
    const F_SETSIG: i32 = 10;
    let mut refused = always([
        libc::SYS_kill,
        libc::SYS_tkill,
        libc::SYS_tgkill,
        libc::SYS_rt_sigqueueinfo,
        libc::SYS_rt_tgsigqueueinfo,
        libc::SYS_pidfd_send_signal,
        libc::SYS_timer_create,
        libc::SYS_ptrace,
        libc::SYS_seccomp,
        libc::SYS_prctl,
        libc::SYS_setrlimit,
    ]);
    refused.push((libc::SYS_fcntl, vec![(1, Eq, F_SETSIG)]));
    for clock in [libc::RLIMIT_CPU, libc::RLIMIT_RTTIME] {
        refused.push((libc::SYS_prlimit64, vec![(1, Eq, clock as i32)]));
    }
    // A child can be made to send its parent any signal when it ends.
    for signal in [libc::SIGKILL, libc::SIGTERM] {
        refused.push((libc::SYS_clone, vec![(0, MaskedEq(0xff), signal)]));
    }
    compile(refused, libc::EPERM)
}

fn sockets(level: Isolation) -> Vec<Refusal> {
    if level == Isolation::Namespaces {
        // The network namespace holds these three families, and reaches only its own loopback.
        let families = [libc::AF_UNIX, libc::AF_INET, libc::AF_INET6];
        return vec![(libc::SYS_socket, families.map(|family| (0, Ne, family)).into())];
    }
    // Unlike the other kinds of pair, datagram sockets can send to any address.
    let pair_of = |kind| (libc::SYS_socketpair, vec![(1, MaskedEq(0xf), kind)]);
    let other_pair = (libc::SYS_socketpair, vec![(0, Ne, libc::AF_UNIX)]);
    vec![(libc::SYS_socket, vec![]), pair_of(libc::SOCK_DGRAM), pair_of(libc::SOCK_RAW), other_pair]
}

/// The ways to empty a file without opening it for writing.
fn truncation() -> Vec<Refusal> {
    let mask = MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64);
    let mut refused = always([libc::SYS_truncate]);
    for mode in [libc::O_RDONLY, libc::O_ACCMODE] {
        refused.push((libc::SYS_openat, vec![(2, mask.clone(), mode | libc::O_TRUNC)]));
        #[cfg(target_arch = "x86_64")]
        refused.push((libc::SYS_open, vec![(1, mask.clone(), mode | libc::O_TRUNC)]));
    }
    refused
}

fn always(calls: impl IntoIterator<Item = c_long>) -> Vec<Refusal> {
    calls.into_iter().map(|call| (call, Vec::new())).collect()
}

fn compile(refusals: Vec<Refusal>, error: i32) -> io::Result<BpfProgram> {
    let build = || -> Result<BpfProgram, seccompiler::BackendError> {
        let mut calls = std::collections::BTreeMap::<i64, Vec<_>>::new();
        for (call, tests) in refusals {
            let condition = |(position, test, value)| {
                SeccompCondition::new(position, SeccompCmpArgLen::Dword, test, value as u64)
            };
            let conditions: Vec<_> = tests.into_iter().map(condition).collect::<Result<_, _>>()?;
            let rules = calls.entry(call as _).or_default();
            if !conditions.is_empty() {
                rules.push(SeccompRule::new(conditions)?);
            }
        }
        let (refuse, arch) = (SeccompAction::Errno(error as u32), std::env::consts::ARCH);
        SeccompFilter::new(calls, SeccompAction::Allow, refuse, arch.try_into()?)?.try_into()
    };
    Ok([no_x32(), build().step("compile a seccomp filter")?].concat())
}

/// x86-64 has a second number for every call, with bit 30 set, which would pass the lists above.
fn no_x32() -> BpfProgram {
    use libc::{BPF_ABS, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
    let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JGE, 1, 1 << 30),
        step(BPF_RET, 0, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32),
    ]
}
