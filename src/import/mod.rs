//! Adds a problem in the Kattis package format to a suite.
//!
//! The exercise is put together in a temporary suite, so a refusal leaves the real one untouched.

mod case_file;
mod data;
mod package;
mod problem;
mod scoring;
mod settings;
mod submissions;

use std::fs;
use std::path::Path;
use std::time::Duration;

use case_file::{CaseFile, Parts};
use data::Node;
use package::Package;
use problem::Problem;
use scoring::Scoring;

use crate::base::fault::{Context, Fault, Result};
use crate::base::{disk, parallel, paths};
use crate::engine::Engine;
use crate::language;
use crate::model::{End, Exercise};
use crate::suite::Suite;

/// The limit under which the accepted submissions are timed.
const SECONDS_FOR_TIMING: f64 = 60.0;
/// Folders that only help to write or to present a problem.
const SPARE_FOLDERS: [&str; 7] = [
    "input_validators",
    "input_format_validators",
    "attachments",
    "generators",
    "data/invalid_input",
    "data/invalid_output",
    "data/valid_output",
];

pub struct Imported {
    pub exercise: Exercise,
    /// The time of the slowest accepted submission, if the limit comes from that.
    pub slowest: Option<Duration>,
    /// What changes no verdict, and was not carried over.
    pub left_out: Vec<String>,
}

pub struct Import<'a> {
    pub package: &'a Path,
    /// The suite's folder.
    pub root: &'a Path,
    /// The file that students hand in, if the author has chosen it.
    pub file: Option<&'a str>,
    pub check_id: fn(&str) -> Result<String, &'static str>,
    pub engine: &'a dyn Fn(Suite) -> Result<Engine>,
}

impl Import<'_> {
    pub fn run(&self) -> Result<Imported> {
        let problem = Problem::read(Package::open(self.package)?)?;
        let name = &problem.package.name;
        let id = (self.check_id)(name).context(|| format!("rename the package `{name}`"))?;
        let (home, case_file) = (format!("problems/{id}"), format!("cases/{id}.toml"));
        if let Some(taken) = [&case_file, &home].iter().find(|path| self.root.join(path).exists()) {
            return Err(Fault::new(format!("{taken} is already in the suite"))
                .help(format!("to import it again, first delete {case_file} and {home}")));
        }
        let mut left_out = spare_parts(&problem);
        let data = Node::root(&problem)?;
        let scoring = Scoring::of(&problem, &data)?;
        let examples = submissions::read(&problem, &mut left_out)?;
        let accepted = examples.iter().filter(|example| example.is_accepted());
        // Contests are mostly written in C++, whose optimiser the limits count on.
        let wanted = language::of(self.file.unwrap_or("any.cpp"));
        let reference = accepted.min_by_key(|example| language::of(&example.main) != wanted);
        let reference = reference.ok_or_else(|| {
            Fault::new("the package has no accepted submission in a language that Fairmark builds")
        })?;
        let extension = language::of(&reference.main).map(|own| own.profile().extensions[0]);
        let own_file = format!("{id}{}", extension.unwrap_or(paths::split(&reference.main).1));
        let file = self.file.unwrap_or(&own_file);
        let parts = Parts { data: &data, scoring: &scoring, examples: &examples, reference, file };

        let stated = stated_time(&problem)?;
        let mut written =
            CaseFile::new(&problem, &home, &parts, stated.unwrap_or(SECONDS_FOR_TIMING))?;
        let cannot = || format!("cannot write in {}", self.root.display());
        fs::create_dir_all(self.root).context(cannot)?;
        let draft =
            tempfile::Builder::new().prefix(".import-").tempdir_in(self.root).context(cannot)?;
        for path in &written.files {
            disk::write(&draft.path().join(&home).join(path), problem.file(path)?)?;
        }
        disk::write(&draft.path().join(&case_file), &written.text)?;
        let engine = (self.engine)(Suite::open(draft.path())?)?;
        let mut exercise = engine.plan(engine.suite.exercise(&id)?)?.exercise;
        let slowest = stated.is_none().then(|| slowest_accepted(&engine, &exercise)).transpose()?;
        if let Some(slowest) = slowest {
            written = CaseFile::new(&problem, &home, &parts, time_limit(&problem, slowest)?)?;
            exercise = engine.suite.parse(&id, &written.text)?;
        }
        fs::create_dir_all(self.root.join("problems")).context(cannot)?;
        fs::rename(draft.path().join(&home), self.root.join(&home)).context(cannot)?;
        disk::write(&self.root.join(&case_file), &written.text)?;
        Ok(Imported { exercise, slowest, left_out })
    }
}

fn spare_parts(Problem { package, settings, limits, .. }: &Problem) -> Vec<String> {
    let folders = SPARE_FOLDERS.into_iter().filter(|folder| !package.files(folder).is_empty());
    let mut parts: Vec<_> = folders.map(|folder| format!("{folder}/")).collect();
    let shown = package.files("data").into_iter().filter(|path| path.ends_with(".interaction"));
    parts.extend(shown.map(String::from));
    let is_for_tools =
        |key: &&String| ["co", "validation_"].iter().any(|start| key.starts_with(start));
    parts.extend(limits.keys.keys().filter(is_for_tools).map(|key| format!("the limit `{key}`")));
    parts.extend(settings.has("languages").then(|| "`languages`, in problem.yaml".into()));
    parts
}

/// DOMjudge and Kattis's own tools keep the limit of a legacy problem in a file of its own.
fn stated_time(problem: &Problem) -> Result<Option<f64>> {
    let in_file = problem.package.read(".timelimit").ok();
    let in_file = in_file.map(|bytes| disk::decode(&bytes).trim().parse::<f64>());
    let in_file = in_file.transpose().context(|| ".timelimit holds no number of seconds")?;
    Ok(problem.limits.number("time_limit")?.or(in_file))
}

fn time_limit(Problem { limits, is_legacy, .. }: &Problem, slowest: Duration) -> Result<f64> {
    let stated = limits.part("time_multipliers").number("ac_to_time_limit")?;
    let times =
        stated.or(limits.number("time_multiplier")?).unwrap_or(if *is_legacy { 5.0 } else { 2.0 });
    let step = limits.number("time_resolution")?.filter(|step| *step > 0.0).unwrap_or(1.0);
    Ok((slowest.as_secs_f64() * times / step).ceil().max(1.0) * step)
}

/// A submission that cannot be built or does not end well here is left for `verify` to report.
fn slowest_accepted(engine: &Engine, exercise: &Exercise) -> Result<Duration> {
    let mut times = Vec::new();
    for sample in exercise.samples.iter().filter(|sample| sample.is_right()) {
        let work = engine.stored(exercise, &sample.path)?.work;
        let Ok(Ok(subject)) = engine.build(exercise, &work) else { continue };
        for run in
            parallel::map(&exercise.cases, engine.jobs, |case| engine.run(&subject, case, None))
        {
            let run = run?;
            times.extend((run.end == End::Exit(0)).then_some(run.cpu));
        }
    }
    times.into_iter().max().ok_or_else(|| {
        Fault::new("no accepted submission runs here, so the time limit cannot be worked out")
            .help("install their languages, or put the limit in seconds in a file named .timelimit")
    })
}
