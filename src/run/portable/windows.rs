//! On Windows a job shares the harness's console, so Ctrl-C reaches it, and `taskkill` ends its tree.

use std::io;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use crate::model::Job;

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

pub fn prepare(_command: &mut Command, _job: &Job) {}

pub fn cpu_time(_child: &Child) -> Option<Duration> {
    None
}
