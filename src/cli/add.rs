//! `fairmark add`: adds a case by typing at the reference, or many from files.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde_json::json;

use super::global::Global;
use super::output::{Status, print, print_json, remark};
use crate::author::trial::DraftTrial;
use crate::author::{self, Draft, pairs};
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::{count, list, on_terminal, some_of, visible};
use crate::model::{Case, End, Exercise, Outcome};
use crate::report::json::FORMAT;
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct AddArgs {
    /// The exercise to add to
    exercise: String,
    /// The new case's name [default: case-N]
    #[arg(value_parser = super::new::plain_name)]
    name: Option<String>,
    /// Import each NAME.in and NAME.out in this folder. It needs no reference
    #[arg(long, value_name = "DIR", conflicts_with_all = ["name", "args"])]
    import: Option<PathBuf>,
    /// Propose faulty solutions for the students' own tests to catch, from the mutants of a right one
    #[arg(long, conflicts_with_all = ["name", "args", "import"])]
    faults: bool,
    /// Keep the new cases from students
    #[arg(long)]
    hidden: bool,
    /// Command-line arguments for the program
    #[arg(last = true)]
    args: Vec<String>,
}

pub fn run(args: &AddArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    let suite = global.suite()?;
    suite.folder()?;
    let exercise = suite.exercise(&args.exercise)?;
    if args.faults {
        return super::add_faults::run(&exercise, args.hidden, global);
    }
    let mut blank = Case { hidden: args.hidden, ..exercise.blank_case.clone() };
    let drafts = if let Some(folder) = &args.import {
        imported(folder, &blank, &suite, &exercise)?
    } else {
        (blank.name, blank.input.args) = (free_name(args, &exercise)?, args.args.clone());
        let engine = global.engine(global.suite()?, Vec::new())?.for_recording();
        let draft = typed(&DraftTrial::new(&engine, &exercise, blank)?)?;
        // Earlier snapshots may be from another toolchain, and only `record` would show that.
        if exercise.recorded_cases().next().is_none() {
            engine.note_versions(&exercise, false)?;
        }
        vec![draft]
    };
    let longer =
        if drafts.is_empty() { exercise } else { author::add(&suite, &exercise, &drafts)? };
    let names: Vec<_> = drafts.into_iter().map(|draft| draft.case.name).collect();
    if as_json {
        print_json(&json!({"format": FORMAT, "added": names}))?;
    } else if names.is_empty() {
        print("Every pair is already there.\n")?;
    } else {
        let (names, total) = (some_of(names.into_iter(), 30), count(longer.cases.len(), "case"));
        print(format_args!("Added {names}. cases/{}.toml has {total}.\n", visible(&longer.id)))?;
        if longer.cases.last().is_some_and(|case| case.points == 0.0) {
            remark("note: the other cases take all the points, so new ones are worth none");
        }
    }
    Ok(Status::Success)
}

/// The pairs that an earlier import has not brought in.
fn imported(folder: &Path, blank: &Case, suite: &Suite, exercise: &Exercise) -> Result<Vec<Draft>> {
    let mut new = Vec::new();
    for draft in pairs::read(folder, blank)? {
        let Some(old) = named(exercise, &draft.case.name) else {
            new.push(draft);
            continue;
        };
        let recorded = suite.expected(&exercise.id, old).map(|known| known.stdout);
        if old.input_stamp() != draft.case.input_stamp() || recorded != Ok(draft.outcome.stdout) {
            return Err(taken(exercise, old));
        }
    }
    for warning in pairs::warnings(&new).iter() {
        remark(format_args!("warning: {warning}"));
    }
    Ok(new)
}

fn free_name(args: &AddArgs, exercise: &Exercise) -> Result<String> {
    let mut numbered = (exercise.cases.len() + 1..).map(|number| format!("case-{number}"));
    let name = args.name.clone().or_else(|| numbered.find(|name| named(exercise, name).is_none()));
    let name = name.unwrap_or_default();
    named(exercise, &name).map_or(Ok(name), |old| Err(taken(exercise, old)))
}

fn named<'a>(exercise: &'a Exercise, name: &str) -> Option<&'a Case> {
    exercise.cases.iter().find(|case| case.name.eq_ignore_ascii_case(name))
}

fn taken(exercise: &Exercise, old: &Case) -> Fault {
    Fault::new(format!("`{}` already has another case named `{}`", exercise.id, old.name))
        .help(format!("use another name, or delete that case from cases/{}.toml", exercise.id))
}

fn typed(trial: &DraftTrial) -> Result<Draft> {
    let (mut stdin, mut seen) = (Vec::new(), Outcome::default());
    if io::stdin().is_terminal() {
        stdin = converse(trial, &mut seen)?.into();
    } else {
        io::stdin().read_to_end(&mut stdin).context(|| "cannot read the input")?;
    }
    let draft = trial.record(stdin)?;
    let Draft { case, outcome } = &draft;
    show_after(&seen, outcome);
    if outcome.stdout.last().is_some_and(|&byte| byte != b'\n') {
        remark("");
    }
    trial.repeat(&draft)?;
    if outcome.end != End::Exit(0) {
        remark(format_args!("warning: the reference {}, so submissions must too", outcome.end));
    }
    if !case.input.writes.is_empty() {
        let files = list(case.input.writes.iter().map(visible));
        remark(format_args!("note: the reference wrote {files}, so submissions must too"));
    }
    Ok(draft)
}

/// The reference runs again from its start after each line, and only its new output is shown. So
/// it seems to wait, yet it runs in the sandbox and under the limits, as it will when recorded.
fn converse(trial: &DraftTrial, seen: &mut Outcome) -> Result<String> {
    let end_key = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
    remark(format_args!("Type at your solution. {end_key} ends the input, and Ctrl-C cancels."));
    let mut text = String::new();
    loop {
        let outcome = trial.type_in(&text)?;
        let is_waiting = outcome.end == End::WaitingForInput;
        // A runner that cannot see a program wait gives it the end of input instead. What it
        // prints then is no answer to what is still to be typed.
        if is_waiting || !outcome.read_past_end {
            if !show_after(seen, &outcome) {
                return Err(trial.unsteady("It started in another way."));
            }
            *seen = outcome;
            if !is_waiting {
                return Ok(text);
            }
        }
        let Some(line) = io::stdin().lines().next() else { return Ok(text) };
        text += &(line.context(|| "cannot read the input")? + "\n");
    }
}

/// Shows on stderr what a run printed beyond an earlier one. False if it did not start the same.
fn show_after(seen: &Outcome, outcome: &Outcome) -> bool {
    let Some(stdout) = outcome.stdout.strip_prefix(&*seen.stdout) else { return false };
    let stderr = outcome.stderr.strip_prefix(&*seen.stderr).unwrap_or_default();
    let both = [stderr, stdout].concat();
    let lines = both.split_str("\n").map(|line| on_terminal(line, &mut 0, usize::MAX));
    anstream::eprint!("{}", lines.collect::<Vec<_>>().join("\n"));
    true
}
