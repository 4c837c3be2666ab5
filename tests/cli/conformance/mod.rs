//! Suites of files, as the maintainer of a tool or the setter of a contest uses them.

mod folders;
mod groups;
mod json;
mod known_failures;
mod recording;

use serde_json::Value;

use crate::support::{Project, cases};

/// A suite with one exercise, `ex`, that has no reference. Its program is `ex.sh`.
fn suite(keys: &str, program: &str) -> Project {
    let project = Project::new();
    project.write("cases/ex.toml", format!("file = 'ex.sh'\n{keys}"));
    project.write("ex.sh", format!("#!/bin/sh\n{program}\n"));
    project
}

/// Each case as "name verdict".
fn outcomes(project: &Project, args: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let line = |case: &Value| format!("{} {}", text(&case["name"]), text(&case["verdict"]));
    cases(&project.json(args).1).iter().map(line).collect()
}

/// A screen in which the command to paste does not depend on where the binary is.
fn screens<'a>(project: &Project, commands: impl IntoIterator<Item = &'a str>) -> String {
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_fairmark"));
    let mut path = std::ffi::OsString::from(binary.parent().unwrap());
    path.extend([":".into(), std::env::var_os("PATH").unwrap()]);
    let screen = |args| {
        let mut command = project.fairmark(args);
        project.screen_of(
            args,
            command.env("PATH", &path).env("FAIRMARK_CACHE", project.path(".cache")),
        )
    };
    commands.into_iter().map(screen).collect::<Vec<_>>().join("\n")
}
