//! The commit that a suite is at, so that a mark can be traced to the cases that gave it.

use std::process::{Command, Stdio};

use super::Suite;
use crate::run::Tool;

impl Suite {
    /// It ends in `-dirty` if the suite's files differ from it. There is none for a suite that Git
    /// does not track, even if that lies inside some repository.
    pub fn commit(&self) -> Option<String> {
        let root =
            self.root().filter(|root| root.ancestors().any(|it| it.join(".git").exists()))?;
        let git = Tool::find(&["git"])?.path;
        let ask = |words: &[&str]| {
            let mut command = Command::new(&git);
            command.arg("--no-optional-locks").args(words).current_dir(root).stdin(Stdio::null());
            let output = command.output().ok().filter(|output| output.status.success())?;
            Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
                .filter(|it| !it.is_empty())
        };
        ask(&["ls-files", "--", "cases"])?;
        // Downloads and results often lie in the same folder, so only some new files count.
        let changed =
            ask(&["status", "--porcelain", "--untracked-files=no", "--", "."]).or_else(|| {
                ask(&["ls-files", "--others", "--exclude-standard", "--", "cases", "snapshots"])
            });
        Some(ask(&["rev-parse", "HEAD"])? + changed.map_or("", |_| "-dirty"))
    }
}
