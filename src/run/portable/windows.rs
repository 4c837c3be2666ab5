//! On Windows a job shares the harness's console, so Ctrl-C reaches it, and `taskkill` ends its tree.

use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use crate::run::{End, Limits};

pub struct Groups;

impl Groups {
    pub fn new(_scratch: &Path) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn add(&self, _child: &Child) {}

    pub fn end(&self, child: &mut Child) {
        if !matches!(child.try_wait(), Ok(Some(_))) {
            // Each of these fails only if there is nothing left to end.
            let id = child.id().to_string();
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &id]).output();
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

pub fn prepare(_command: &mut Command, _limits: Limits) {}

/// A crash is an exit status here. It is given the number of the matching Unix signal.
pub fn end_of(status: ExitStatus) -> End {
    let code = status.code().unwrap_or(1);
    match code.cast_unsigned() {
        0xC000_0005 | 0xC000_00FD => End::Signal(11), // access violation, stack overflow
        0xC000_008E..=0xC000_0095 => End::Signal(8),  // arithmetic
        0xC000_001D => End::Signal(4),                // illegal instruction
        0xC000_0374 | 0xC000_0409 => End::Signal(6),  // damaged heap, abort
        _ => End::Exit(code),
    }
}

pub fn cpu_time(_child: &Child) -> Option<Duration> {
    None
}
