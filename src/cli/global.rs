//! The options that every command takes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::base::fault::{Context, Fault, Result};
use crate::base::paths;
use crate::base::text::suggestion;
use crate::engine::Engine;
use crate::model::{Exercise, Isolation};
use crate::report::Format;
use crate::suite::Suite;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// The folder that holds cases/ [default: the nearest at or above here, else the built-in suite]
    #[arg(long, global = true, value_name = "DIR")]
    pub suite: Option<PathBuf>,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// How many programs run at once [default: the processors available]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Only this case, shown in full, or those of this folder or pattern; may be repeated
    #[arg(long = "case", global = true, value_name = "NAME")]
    pub cases: Vec<String>,
    /// Confine programs in this way [default: the strongest that works here]
    #[arg(long, global = true, env = "FAIRMARK_ISOLATION", value_name = "LEVEL")]
    pub isolation: Option<Isolation>,
    /// Let programs read and run what is at this path too; may be repeated
    #[arg(long, global = true, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// Keep programs from reading this path, even inside a folder that they can see; may be repeated
    #[arg(long, global = true, value_name = "PATH")]
    pub hide: Vec<PathBuf>,
    /// The submitted program answers function cases itself, by the call protocol
    #[arg(long, global = true)]
    pub calls: bool,
}

impl Global {
    pub fn suite(&self) -> Result<Suite> {
        Suite::locate(self.suite.as_deref())
    }

    /// No program that it runs can read the suite or `secrets`.
    pub fn engine(&self, suite: Suite, mut secrets: Vec<PathBuf>) -> Result<Engine> {
        secrets.extend_from_slice(&self.hide);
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
        let names: Vec<_> =
            exercises.iter().flat_map(|e| &e.cases).map(|case| &*case.name).collect();
        let mut wanted = Vec::new();
        for word in &self.cases {
            let picked = paths::pick(word, &names);
            if picked.is_empty() {
                return Err(Fault::new(format!("there is no case `{word}`")).help(format!(
                    "{}`fairmark list EXERCISE` shows the cases",
                    suggestion(word, names)
                )));
            }
            wanted.extend(picked.into_iter().map(|index| names[index].to_owned()));
        }
        let picked = exercises.into_iter().map(|exercise| exercise.only(&wanted));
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
