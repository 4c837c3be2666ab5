//! One file for each subcommand, and what they share.

pub mod add;
pub mod check;
pub mod doctor;
pub mod export;
pub mod fuzz;
pub mod grade;
pub mod list;
pub mod manual;
pub mod merge;
pub mod new;
pub mod record;
pub mod reports;
pub mod review;
pub mod schema;
pub mod show;
pub mod source;
pub mod verify;
mod watch;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::Global;
use crate::engine::Engine;
use crate::fault::{Context, Fault, Result};
use crate::report::Format;
use crate::suite::{Exercise, Suite, suggestion};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Failed = 1,
    CouldNotGrade = 2,
}

impl Global {
    pub fn suite(&self) -> Result<Suite> {
        Suite::locate(self.suite.as_deref())
    }

    /// No program that it runs can read the suite or `secrets`.
    pub fn engine(&self, suite: Suite, secrets: Vec<PathBuf>) -> Result<Engine> {
        let mut engine = Engine::new(suite, self.isolation, secrets)?;
        engine.jobs = self.jobs.map_or(engine.jobs, usize::from);
        engine.calls = self.calls;
        for path in &self.allow_read {
            let cannot = || format!("cannot allow reading {}", path.display());
            path.metadata().context(cannot)?;
            engine.grants.push(std::path::absolute(path).context(cannot)?);
        }
        Ok(engine)
    }

    /// Applies `--case`, and drops the exercises that it leaves empty.
    pub fn pick_cases(&self, exercises: Vec<Exercise>) -> Result<Vec<Exercise>> {
        if self.cases.is_empty() {
            return Ok(exercises);
        }
        let names = exercises.iter().flat_map(|e| &e.cases).map(|case| case.name.as_str());
        if let Some(unknown) =
            self.cases.iter().find(|wanted| !names.clone().any(|name| name == *wanted))
        {
            return Err(Fault::new(format!("there is no case `{unknown}`")).help(format!(
                "{}`fairmark list EXERCISE` shows the cases",
                suggestion(unknown, names)
            )));
        }
        let picked = exercises.into_iter().map(|exercise| exercise.only(&self.cases));
        Ok(picked.filter(|exercise| !exercise.cases.is_empty()).collect())
    }

    /// For a command that has no format but `human` and `json`.
    pub fn wants_json(&self) -> Result<bool> {
        if ![Format::Human, Format::Json].contains(&self.format) {
            return Err(Fault::new("this command prints only the formats `human` and `json`"));
        }
        Ok(self.format == Format::Json)
    }
}

/// Writes results to stdout, with colour only where it is wanted. A reader that has gone, as
/// `head` does, is no fault.
pub fn print(text: impl Display) -> Result<()> {
    let text = text.to_string();
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context(|| "cannot write the results"),
    }
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format_args!("{value:#}\n"))
}

/// Writes a line of progress, or a warning, to stderr.
pub fn remark(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// It draws only on a terminal, and is gone once it is dropped.
pub fn progress_bar(total: usize, things: &str) -> ProgressBar {
    let template = format!("{{bar:40}} {{pos}} of {{len}} {things}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar =
        ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}
