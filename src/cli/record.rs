//! `fairmark record`: runs the reference twice, and writes the snapshots that differ.

use std::ffi::OsString;
use std::iter;

use serde_json::json;

use super::global::Global;
use super::output::{Status, print, print_json, remark};
use super::record_check;
use crate::base::fault::{Fault, Result};
use crate::base::text::{count, visible};
use crate::judge::never_written;
use crate::model::Exercise;
use crate::report::json::FORMAT;
use crate::snapshot::Pending;

#[derive(clap::Args)]
pub struct RecordArgs {
    /// An exercise or an assignment [default: all]
    target: Option<String>,
    /// Accept the new snapshots without review
    #[arg(long)]
    accept: bool,
    /// Write nothing, and fail if a snapshot would change
    #[arg(long, conflicts_with = "accept")]
    check: bool,
    /// A command to record from, in place of the reference
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(args: &RecordArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    let mut suite = global.suite()?;
    let folder = suite.folder()?.to_owned();
    suite.has_recorder = !args.command.is_empty();
    let mut exercises = global.pick_cases(suite.select(args.target.as_deref())?)?;
    for exercise in &exercises {
        suite.check_effects(&exercise.id)?;
    }
    let has_no_snapshots = |exercise: &mut Exercise| exercise.recorded_cases().next().is_none();
    let written_out: Vec<_> = exercises.extract_if(.., has_no_snapshots).collect();
    if let ([first, _, ..], true) = (&exercises[..], suite.has_recorder) {
        let ids: Vec<_> = exercises.iter().map(|exercise| visible(&exercise.id)).collect();
        return Err(Fault::new("it is not clear which exercise to record from this command").help(
            format!(
                "name one of {}, as in `fairmark record {} -- …`",
                ids.join(", "),
                visible(&first.id)
            ),
        ));
    }
    // Among others, an exercise with imported outputs and no reference has nothing to record.
    if exercises.iter().any(|exercise| exercise.reference.is_some()) {
        for imported in exercises.extract_if(.., |exercise| exercise.reference.is_none()) {
            remark(format_args!(
                "note: `{}` has no reference, so its snapshots stay as they are",
                visible(imported.id)
            ));
        }
    }
    let lacks_one = |exercise: &&Exercise| exercise.reference.is_none() && !suite.has_recorder;
    if let Some(id) = exercises.iter().find(lacks_one).map(|exercise| visible(&exercise.id)) {
        return Err(Fault::new(format!("`{id}` has no reference, and this needs one")).help(format!(
            "set `reference` in cases/{id}.toml, or name a command: `fairmark record {id} -- CMD`"
        )));
    }
    let engine = global.engine(suite, Vec::new())?.for_recording();
    for exercise in exercises.iter().chain(&written_out) {
        let Some(tests) = &exercise.student_tests else { continue };
        let id = visible(&exercise.id);
        if exercise.reference.is_none() {
            remark(format_args!(
                "warning: `{id}` has no reference, so nothing shows that its faults can be caught"
            ));
        } else if let faults @ 1.. = engine.check_faults(exercise, tests)? {
            remark(format_args!(
                "note: the reference of `{id}` catches its {}",
                count(faults, "fault")
            ));
        }
    }
    let (mut changed, mut would_change, mut unchanged) = (Vec::new(), Vec::new(), 0);
    let recordings =
        engine.record(&exercises, &args.command)?.into_iter().chain(iter::repeat_with(Vec::new));
    for (exercise, recorded) in exercises.iter().chain(&written_out).zip(recordings) {
        let changed_before = changed.len();
        let warning = never_written(recorded.iter().map(|(case, outcome)| (*case, outcome)));
        if let Some(warning) = warning.filter(|_| global.cases.is_empty()) {
            remark(format_args!("warning: {}: {warning}", visible(&exercise.id)));
        }
        for (case, outcome) in recorded {
            if args.check {
                let change = Pending::new(&folder, &exercise.id, &case.name).change(case, &outcome);
                unchanged += usize::from(change.is_none());
                would_change.extend(change);
                continue;
            }
            match engine.suite.propose(&exercise.id, case, &outcome)? {
                Some(pending) => changed.push(pending),
                None => unchanged += 1,
            }
        }
        if !args.check && args.command.is_empty() {
            // With `--case`, too, this note must hold for every case of a function.
            engine.note_array_bounds(&engine.suite.exercise(&exercise.id)?)?;
        }
        // The note speaks for all of an exercise's snapshots, and a command tells of no toolchain.
        if global.cases.is_empty() && !args.check && args.command.is_empty() {
            engine.note_versions(exercise, changed.len() > changed_before)?;
        }
    }
    if args.check {
        return record_check::report(&would_change, unchanged, as_json);
    }
    if args.accept {
        changed.iter().try_for_each(Pending::accept)?;
    }
    let names: Vec<_> = changed.iter().map(Pending::name).collect();
    if as_json {
        print_json(
            &json!({"format": FORMAT, "changed": names, "unchanged": unchanged, "accepted": args.accept}),
        )?;
    } else {
        let state = if args.accept { "accepted" } else { "pending" };
        let next = if args.accept || names.is_empty() {
            ""
        } else {
            " Run `fairmark review` to look at them."
        };
        let lines: String = names.iter().map(|name| format!("{state} {name}\n")).collect();
        print(format_args!(
            "{lines}{} {state}, {unchanged} unchanged.{next}\n",
            count(names.len(), "snapshot")
        ))?;
    }
    Ok(Status::Success)
}
