//! Systems labs and contest problems.
#![cfg(target_os = "linux")]

mod interactors;
mod servers;
mod threads;

use crate::support::{Project, has, judgements};

/// Whether this machine has the `namespaces` level, with the same rule as [`has`].
fn has_namespaces() -> bool {
    let project = Project::new();
    project.write("cases/ex.toml", "file = 'ex.sh'\n[[case]]\nname = 'a'\ntranscript = ''");
    let mut check =
        project.write("ex.sh", "true").fairmark("check ex ex.sh --isolation namespaces");
    check.output().unwrap().status.success() || has("user namespaces")
}

/// The judgements of the exercise `ex` on one file.
fn judged(project: &Project, file: &str, source: &str) -> Vec<String> {
    judgements(&project.write(file, source).json(&format!("check ex {file}")).1)
}
