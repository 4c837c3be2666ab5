//! `fairmark new`: starts an exercise, and a suite if there is none.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::global::Global;
use super::output::{Status, print, print_json, remark};
use crate::author::scaffold;
use crate::author::test_files::TestFiles;
use crate::author::trial::DraftTrial;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::{count, points, visible};
use crate::model::{Case, RelativePath};
use crate::report::json::FORMAT;
use crate::snapshot::Pending;
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct NewArgs {
    /// A short name, such as `sum`
    #[arg(value_parser = plain_name)]
    exercise: String,
    /// Your solution: a source file or an executable. From outside the suite, it is copied in
    #[arg(long, value_name = "FILE", required_unless_present = "file")]
    reference: Option<PathBuf>,
    /// The name of the file that students hand in [default: the reference's]
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    file: Option<String>,
    /// Test files for pytest, unittest, doctest or JUnit, and their helpers. Each test becomes a case
    #[arg(long, alias = "test", value_name = "FILE", num_args = 1.., requires = "reference")]
    tests: Vec<PathBuf>,
}

pub fn run(args: &NewArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    let (id, reference) = (&args.exercise, args.reference.as_deref());
    let own_name = reference.map(name_of_reference).transpose()?;
    let file = args.file.clone().or(own_name).unwrap_or_default();
    file_name(&file).context(|| format!("pass --file, since students cannot hand in `{file}`"))?;
    let root = match &global.suite {
        Some(folder) => folder.clone(),
        None => nearest_suite()?,
    };
    let tests = (!args.tests.is_empty()).then(|| TestFiles::read(&args.tests)).transpose()?;
    let made = scaffold::create(&root, id, &file, reference, tests.as_ref())?;
    let next = if tests.is_some() {
        let unfinished = |fault: Fault| Fault {
            cause: format!(
                "cases/{id}.toml was made, but `fairmark record {id}` fails: {}",
                fault.cause
            ),
            ..fault
        };
        record_tests(global, &root, id).map_err(unfinished)?
    } else {
        let first_case = reference.map(|_| add_first_case(global, &root, id).inspect_err(warn));
        next_steps(id, reference.is_some(), matches!(first_case, Some(Ok(true))))
    };
    if as_json {
        print_json(&json!({"format": FORMAT, "suite": root.to_string_lossy(), "created": made}))?;
        return Ok(Status::Success);
    }
    for path in &made {
        let path = if root == Path::new(".") { path.into() } else { root.join(path) };
        print(format_args!("created {}\n", visible(&*path.to_string_lossy())))?;
    }
    print(next)?;
    Ok(Status::Success)
}

/// The working folder, unless a suite is above it.
pub fn nearest_suite() -> Result<PathBuf> {
    let here = std::env::current_dir().ok();
    let suite = Suite::locate(None)?;
    Ok(suite.root().filter(|root| Some(*root) != here.as_deref()).unwrap_or(Path::new(".")).into())
}

/// Returns what to tell the author.
fn record_tests(global: &Global, root: &Path, id: &str) -> Result<String> {
    let engine = global.engine(Suite::open(root)?, Vec::new())?.for_recording();
    let unlisted = [engine.suite.exercise(id)?];
    for (case, outcome) in engine.record(&unlisted, &[])?.into_iter().flatten() {
        engine.suite.propose(id, case, &outcome)?.iter().try_for_each(Pending::accept)?;
    }
    let exercise = engine.suite.exercise(id)?;
    engine.note_versions(&exercise, false)?;
    let (tests, worth) = (count(exercise.cases.len(), "test"), points(exercise.points()));
    Ok(format!(
        "\ncases/{id}.toml has {tests}, worth {worth} points. The reference passes them all. Next:\n  \
         fairmark list {id}        see each test's points\n  \
         fairmark check {id} FILE  try a solution\n"
    ))
}

fn add_first_case(global: &Global, root: &Path, id: &str) -> Result<bool> {
    let engine = global.engine(Suite::open(root)?, Vec::new())?.for_recording();
    let exercise = engine.suite.exercise(id)?;
    let blank = Case { name: "first-try".into(), ..exercise.blank_case.clone() };
    let trial = DraftTrial::new(&engine, &exercise, blank)?;
    let Some(draft) = trial.guess()? else { return Ok(false) };
    trial.repeat(&draft)?;
    engine.note_versions(&exercise, false)?;
    engine.suite.append(id, &draft.case.to_toml()?).map(|_| true)
}

/// The exercise is made all the same: its case file is where such a fault is mended.
fn warn(fault: &Fault) {
    let cause: Vec<_> = fault.cause.lines().map(visible).collect();
    let more_files = "if it has more files, put them beside the reference and set `extra_files`";
    let help = visible(fault.help.as_deref().unwrap_or(more_files));
    remark(format_args!("warning: {}\nhelp: {help}", cause.join("\n")));
}

fn next_steps(id: &str, has_reference: bool, has_case: bool) -> String {
    let steps = [
        (has_reference, format!("add {id}"), "make a case by typing at your solution"),
        (true, format!("add {id} --import DIR"), "import NAME.in and NAME.out files"),
        (has_reference, format!("record {id}"), "record the cases in the case file"),
    ];
    let steps = steps.into_iter().filter(|(applies, ..)| *applies);
    let width = id.len() + "add  --import DIR".len();
    let steps = steps.map(|(_, command, job)| format!("  fairmark {command:width$}  {job}\n"));
    let state =
        if has_case { "one case, with a guessed input: look at it" } else { "no cases yet" };
    format!("\ncases/{id}.toml has {state}. Next:\n{}", steps.collect::<String>())
}

fn name_of_reference(path: &Path) -> Result<String> {
    let about = path.metadata().context(|| format!("cannot open {}", path.display()))?;
    if !about.is_file() {
        return Err(Fault::new(format!("{} is not a file", path.display()))
            .help("name the solution's main file; `extra_files` in the case file adds the rest"));
    }
    Ok(path.file_name().unwrap_or_default().to_string_lossy().into_owned())
}

/// A name that becomes a file's and is typed in commands.
pub fn plain_name(name: &str) -> Result<String, &'static str> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.+".contains(c));
    let is_fit = is_plain && name.len() <= 100 && name.starts_with(char::is_alphanumeric);
    is_fit.then(|| name.to_owned()).ok_or("use up to 100 letters, digits, `-` and `_`")
}

pub fn file_name(name: &str) -> Result<String, &'static str> {
    RelativePath::try_from(name.to_owned()).map(|path| path.0)
}
