//! The part of `fairmark doctor` on test frameworks, and on the libraries that a suite's tests need.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::text::visible;
use crate::language::{Language, Python, ToolCommand, junit};
use crate::model::{Exercise, Framework, Job, Limits};
use crate::run::{Runner, Tool};

/// Prints those of its arguments that can be imported.
const FIND_MODULES: &str =
    "import sys, importlib.util as u; print(*filter(u.find_spec, sys.argv[1:]))";

#[derive(Serialize)]
pub struct FrameworkState {
    name: String,
    found: bool,
    /// The command that installs it.
    install: String,
}

impl FrameworkState {
    pub fn line(&self) -> String {
        let (name, install) = (visible(&self.name), visible(&self.install));
        let state = if self.found { "found".into() } else { format!("not found: {install}") };
        format!("  {name:<17} {state}\n")
    }
}

pub fn examine(runner: &Runner, exercises: &[Exercise]) -> Vec<FrameworkState> {
    let sets = || exercises.iter().flat_map(Exercise::test_sets);
    let needs = sets().flat_map(|set| &set.list.needs).map(|it| (&*it.module, &*it.package));
    let usual = [("pytest", "pytest"), ("gradescope_utils", "gradescope-utils")];
    let libraries: BTreeSet<_> = needs.chain(usual).collect();
    // The question is asked in the sandbox, which may not see all that the user's shell does.
    let importable = Python.tool().and_then(|python| {
        let modules = libraries.iter().map(|(module, _)| module);
        let ask = ToolCommand::new(Some(python), ["-c", FIND_MODULES]).args(modules);
        runner.run(&Job::new(&ask.program, Limits::TOOL))
    });
    let importable = importable.map(|outcome| outcome.stdout).unwrap_or_default();
    let python = libraries.iter().map(|(module, package)| FrameworkState {
        name: (*package).to_owned(),
        found: importable.split(u8::is_ascii_whitespace).any(|name| name == module.as_bytes()),
        install: format!("run `python3 -m pip install {package}`"),
    });
    let java = junit::VERSIONS.iter().map(|version| FrameworkState {
        name: version.name.to_owned(),
        found: version.installed().is_ok(),
        install: version.how_to_install(),
    });
    let commands = sets().filter(|set| set.framework == Framework::Command);
    let commands =
        commands.filter(|set| !set.command[0].starts_with("./")).map(|set| FrameworkState {
            name: set.command[0].clone(),
            found: Tool::find(&[&set.command[0]]).is_some(),
            install: set
                .install
                .as_ref()
                .map_or("install it".into(), |line| format!("run `{line}`")),
        });
    python.chain(java).chain(commands).collect()
}
