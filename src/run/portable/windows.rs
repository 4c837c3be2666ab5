//! On Windows each job is a job object, which holds every process that the job starts.
//!
//! The system ends those processes when the object's last handle closes, so none outlives its case,
//! even if the harness is killed.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::ptr::{null, null_mut};
use std::time::Duration;

use wait_timeout::ChildExt;
use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ,
};

use super::GroupUsage;
use crate::model::Job;

/// No more of a job's processes than this are measured.
const MOST_PROCESSES: usize = 256;

#[link(name = "ntdll")]
unsafe extern "system" {
    /// `ResumeThread` would need the first thread's handle, which `Child` does not give out.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Groups;

pub struct ProcessGroup(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the ids.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_PROCESSES],
}

impl Groups {
    pub fn new(_scratch: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    /// Puts a child that was started suspended into a new job object, and lets it run.
    pub fn add(&self, child: &Child, job: &Job) -> io::Result<ProcessGroup> {
        // SAFETY: null asks for the default attributes and no name.
        let group = owned(unsafe { CreateJobObjectW(null(), null()) }).map(ProcessGroup)?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_JOB_MEMORY;
        // The system counts memory that is promised, and the case's limit is on memory in use,
        // which `usage` measures. So this is only a ceiling, for growth between two measurements.
        limits.JobMemoryLimit =
            usize::try_from(job.limits.memory * 2 + (512 << 20)).unwrap_or(usize::MAX);
        let (handle, process) = (group.0.as_raw_handle(), child.as_raw_handle());
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: both handles are open, and `limits` has the type and the size of its class.
        let is_running = unsafe {
            SetInformationJobObject(handle, class, (&raw const limits).cast(), size) != 0
                && AssignProcessToJobObject(handle, process) != 0
                && NtResumeProcess(process) >= 0
        };
        if is_running { Ok(group) } else { Err(io::Error::last_os_error()) }
    }

    pub fn end(&self, child: &mut Child, group: ProcessGroup) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(group.0.as_raw_handle(), 1) };
        // This fails only if there is nothing left to wait for.
        let _ = child.wait();
    }
}

impl ProcessGroup {
    /// The first process's status and the group's CPU time, if it ends within this time.
    pub fn wait(
        &self,
        child: &mut Child,
        time: Duration,
    ) -> io::Result<Option<(ExitStatus, Duration)>> {
        Ok(child.wait_timeout(time)?.map(|status| (status, self.usage().cpu)))
    }

    pub fn usage(&self) -> GroupUsage {
        let mut times = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MOST_PROCESSES] };
        // SAFETY: each value has the type of its class.
        unsafe {
            self.query(JobObjectBasicAccountingInformation, &mut times);
            self.query(JobObjectBasicProcessIdList, &mut list);
        }
        let ticks = (times.TotalUserTime + times.TotalKernelTime).unsigned_abs();
        let ids = list.ids.iter().take(list.listed as usize);
        GroupUsage {
            cpu: Duration::from_nanos(ticks * 100),
            memory: ids.filter_map(|&id| resident_memory(id as u32)).sum(),
            processes: list.assigned,
        }
    }

    /// Leaves `into` as it is if the system cannot answer. `T` must be the type of `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, into: &mut T) {
        let (into, size) = ((into as *mut T).cast(), size_of::<T>() as u32);
        // SAFETY: the handle is open, and the system writes at most `size` bytes.
        unsafe { QueryInformationJobObject(self.0.as_raw_handle(), class, into, size, null_mut()) };
    }
}

/// The child starts suspended, so that it cannot start a process before it is in its job object.
pub fn prepare(command: &mut Command, _job: &Job) {
    command.creation_flags(CREATE_SUSPENDED);
}

fn resident_memory(id: u32) -> Option<u64> {
    // SAFETY: the call takes no pointers.
    let process =
        owned(unsafe { OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, 0, id) }).ok()?;
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has the size given.
    let is_known =
        unsafe { GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) != 0 };
    is_known.then_some(counters.WorkingSetSize as u64)
}

/// Takes over the handle that a call has just returned. Null stands for an error.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the handle is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
