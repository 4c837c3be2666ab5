//! The machine is tried before the student is: its shortcuts, its toolchains and its load.
#![cfg(target_os = "linux")]

mod load;
mod probes;
mod recording;
mod references;
mod versions;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use assert_cmd::Command;

use crate::support::Project;

/// A toolchain of the test's own, outside its suite, with a cache of its own.
struct Toolchain(Project);

impl Toolchain {
    fn new() -> Self {
        let home = Project::new();
        home.write("tools/lib/empty", "");
        Self(home)
    }

    /// Puts a script in front of a program. `$real` is the system's own, since a job that
    /// starts the script can see no other installation.
    fn wrap(&self, name: &str, script: &str) -> &Self {
        let path = format!("tools/bin/{name}");
        self.0.write(&path, format!("#!/bin/sh\nreal=/usr/bin/{name}\n{script}\n"));
        fs::set_permissions(self.0.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// `fairmark` in a project, with this toolchain first on PATH.
    fn fairmark(&self, project: &Project, args: &str) -> Command {
        let path =
            format!("{}:{}", self.0.path("tools/bin").display(), std::env::var("PATH").unwrap());
        let mut command = project.fairmark(args);
        command.env("PATH", path).env("FAIRMARK_CACHE", self.0.path("cache"));
        command
    }

    fn screen(&self, project: &Project, args: &str) -> String {
        project.screen_of(args, &mut self.fairmark(project, args))
    }
}

/// Each student's total, in the order of their ids.
fn totals(project: &Project, out: &str) -> Vec<String> {
    let mut grades = csv::Reader::from_path(project.path(&format!("{out}/grades.csv"))).unwrap();
    let total = grades.headers().unwrap().iter().position(|heading| heading == "total").unwrap();
    grades.records().map(|row| row.unwrap()[total].to_owned()).collect()
}
