//! A case: one action on a submission, and one expectation of what comes of it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::call::Call;
use super::compare::Compare;
use super::file::File;
use super::inspection::Inspection;
use super::job::{Collect, Job, Limits, Program, Stdin};
use super::statistics::Statistics;
use crate::base::digest::Digest;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub title: Option<String>,
    pub hint: Option<String>,
    pub points: f64,
    pub hidden: bool,
    pub needs: Vec<String>,
    pub action: Action,
    pub input: Input,
    pub limits: Limits,
    pub expect: Expect,
    pub compare: Arc<Compare>,
    /// The share of the points for output that is wrong only in whitespace or letter case.
    pub near_miss: f64,
}

/// What a case does with a submission. Each action has a file in `engine/kinds/`.
#[derive(Clone, Debug)]
pub enum Action {
    /// Runs the whole program.
    Run,
    /// Calls one function, or reads one constant.
    Call(Call),
    /// Reads the source, and never runs it.
    Inspect(Inspection),
}

/// What makes an outcome right. A checker, if there is one, judges stdout and written files.
#[derive(Clone, Debug)]
pub enum Expect {
    /// It is what the reference did, as the case's snapshot records.
    Snapshot { checker: Option<Runnable> },
    /// Its stdout is the text that the case file itself gives, as in a `transcript`.
    Inline { stdout: Vec<u8>, checker: Option<Runnable> },
    /// Its values pass a statistical test.
    Statistics(Arc<Statistics>),
    /// The tool that examines the submission reports nothing wrong.
    NoFindings,
}

impl Case {
    pub fn has_snapshot(&self) -> bool {
        matches!(self.expect, Expect::Snapshot { .. })
    }

    pub fn checker(&self) -> Option<&Runnable> {
        match &self.expect {
            Expect::Snapshot { checker } | Expect::Inline { checker, .. } => checker.as_ref(),
            Expect::Statistics(_) | Expect::NoFindings => None,
        }
    }

    pub fn statistics(&self) -> Option<&Statistics> {
        if let Expect::Statistics(statistics) = &self.expect { Some(statistics) } else { None }
    }

    pub fn call(&self) -> Option<&Call> {
        if let Action::Call(call) = &self.action { Some(call) } else { None }
    }

    /// A digest of everything that decides what a program does on this case. Snapshots hold it,
    /// so it must never change for a case that can already be written.
    pub fn input_stamp(&self) -> String {
        let Input { stdin, args, files, writes } = &self.input;
        let digest = match stdin {
            Stdin::Piped(bytes) => Digest::default().part("piped").part(bytes),
            Stdin::Dialogue { lines, terminal: true } => {
                Digest::default().part("terminal").parts(lines)
            }
            Stdin::Dialogue { lines, .. } => Digest::default().part("dialogue").parts(lines),
        };
        let files = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        let digest = self.call().iter().map(|call| call.stamp()).fold(digest, Digest::part);
        digest.parts(args).parts(files).parts(writes).finish()
    }

    pub fn job<'a>(&'a self, program: &'a Program) -> Job<'a> {
        let Input { stdin, args, files, writes } = &self.input;
        Job {
            stdin,
            args,
            files,
            collect: Collect::Named(writes),
            ..Job::new(program, self.limits)
        }
    }
}

/// What an action's process is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub stdin: Stdin,
    pub args: Vec<String>,
    pub files: Vec<File>,
    /// The files that it is to write.
    pub writes: Vec<String>,
}

/// A program that a suite names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "expected a path, or { command = [\"program\", \"argument\"] }")]
pub enum Runnable {
    /// A source file or an executable, relative to the suite.
    Path(String),
    Command {
        /// A program, looked for beside the harness and then on PATH, and its arguments.
        command: Vec<String>,
    },
}

impl Runnable {
    /// Its path, or its command: every word that may name a file of the suite.
    pub fn words(&self) -> &[String] {
        match self {
            Self::Path(path) => std::slice::from_ref(path),
            Self::Command { command } => command,
        }
    }
}
