//! An exercise as the rest of the harness sees it: defaults applied, files read, points shared.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::statistics::Statistics;
use super::{Call, Compare, Generator, Inspection};
use crate::digest::Digest;
use crate::run::{Collect, File, Job, Limits, Program, Stdin};

#[derive(Clone, Debug)]
pub struct Exercise {
    pub id: String,
    pub title: String,
    pub file: String,
    pub reference: Option<Runnable>,
    pub assignment: Option<String>,
    pub part: u32,
    /// A path in the suite.
    pub statement: Option<String>,
    pub starter: Option<File>,
    pub extra_files: Vec<String>,
    pub support: Vec<File>,
    pub exact_name: bool,
    pub flags: Vec<String>,
    pub build: Option<Vec<String>>,
    pub run: Option<Vec<String>>,
    pub calls: bool,
    pub hidden_feedback: HiddenFeedback,
    /// The points of hidden cases that are not among `cases`.
    pub hidden_points: f64,
    pub generator: Option<Generator>,
    pub samples: Vec<Sample>,
    /// A case with no keys of its own, from which generated cases start.
    pub blank_case: Case,
    pub cases: Vec<Case>,
}

impl Exercise {
    pub fn points(&self) -> f64 {
        self.hidden_points + self.cases.iter().map(|case| case.points).sum::<f64>()
    }

    /// Keeps the named cases, and those that they need.
    pub fn only(mut self, names: &[String]) -> Self {
        let mut wanted = names.to_vec();
        for case in self.cases.iter().rev() {
            if wanted.contains(&case.name) {
                wanted.extend(case.needs.clone());
            }
        }
        self.cases.retain(|case| wanted.contains(&case.name));
        Self { hidden_points: 0.0, ..self }
    }

    /// The student's view: hidden cases are gone, and only their points remain.
    pub fn public(mut self) -> Self {
        let hidden = self.cases.extract_if(.., |case| case.hidden);
        self.hidden_points += hidden.map(|case| case.points).sum::<f64>();
        self
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub title: Option<String>,
    pub hint: Option<String>,
    pub points: f64,
    pub hidden: bool,
    pub needs: Vec<String>,
    pub input: Input,
    pub limits: Limits,
    pub compare: Arc<Compare>,
    pub near_miss: f64,
    pub checker: Option<Runnable>,
    /// The stdout that a transcript shows. It stands in for a snapshot.
    pub transcript: Option<Vec<u8>>,
    /// With this, the source is read and the program is not run.
    pub inspection: Option<Inspection>,
    pub statistics: Option<Arc<Statistics>>,
}

impl Case {
    /// Whether its expected outcome is recorded from the reference.
    pub fn has_snapshot(&self) -> bool {
        self.transcript.is_none() && self.inspection.is_none() && self.statistics.is_none()
    }

    /// Whether it is judged on the same run as other such cases with its input.
    pub fn shares_run(&self) -> bool {
        self.statistics.is_some()
    }

    /// Names everything that decides what a program does on this case. Snapshots hold it.
    pub fn input_stamp(&self) -> String {
        let Input { stdin, args, files, writes, call } = &self.input;
        let digest = match stdin {
            Stdin::Piped(bytes) => Digest::default().part("piped").part(bytes),
            Stdin::Dialogue { lines, terminal: true } => {
                Digest::default().part("terminal").parts(lines)
            }
            Stdin::Dialogue { lines, .. } => Digest::default().part("dialogue").parts(lines),
        };
        let files = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        let digest = call.iter().map(Call::stamp).fold(digest, Digest::part);
        digest.parts(args).parts(files).parts(writes).finish()
    }

    pub fn job<'a>(&'a self, program: &'a Program) -> Job<'a> {
        let Input { stdin, args, files, writes, .. } = &self.input;
        Job {
            stdin,
            args,
            files,
            collect: Collect::Named(writes),
            ..Job::new(program, self.limits)
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub stdin: Stdin,
    pub args: Vec<String>,
    pub files: Vec<File>,
    /// The files that it is to write.
    pub writes: Vec<String>,
    pub call: Option<Call>,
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

/// What a student learns of a hidden case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HiddenFeedback {
    Nothing,
    #[default]
    Verdict,
    Output,
    Everything,
}

/// A solution whose mark is known.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    /// Its file or folder, relative to the suite.
    pub path: String,
    /// Cases that it must fail. With none, it must get full marks.
    #[serde(default)]
    pub fails: Vec<String>,
}
