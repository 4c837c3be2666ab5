//! Brings a results folder from an earlier release up to date, once, when it is opened. No other
//! code knows that there were earlier formats.
//!
//! Format 1 had no code, no options and nothing from which a mark could be worked out again.
//! The last run is rewritten last, so a migration that is killed is simply made again.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::folder::{FORMAT, LAST_RUN, RECORDS, ResultStore};
use super::options::{Options, Setting};
use super::sources::Sources;
use crate::base::disk;
use crate::base::fault::Result;
use crate::base::text::rounded;
use crate::class::policy::{Adjustment, Circumstances, Cost, Decision, FlagKind, Mark, Timing};

pub fn is_needed(store: &ResultStore) -> bool {
    store.format_of(LAST_RUN).is_some_and(|format| format < FORMAT)
}

/// The caller holds the store's lock.
pub fn migrate(store: &ResultStore) -> Result<()> {
    if !is_needed(store) {
        return Ok(());
    }
    let Some(run) = store.load::<Value>(LAST_RUN)? else { return Ok(()) };
    tracing::info!("migrating {} to format {FORMAT}", store.path("").display());
    for file in fs::read_dir(store.path(RECORDS)).into_iter().flatten().flatten() {
        let name = format!("{RECORDS}/{}", file.file_name().to_string_lossy());
        if let Some(mut record) = store.load::<Value>(&name)?.filter(Value::is_object) {
            complete_record(&mut record);
            store.save_as(&name, &record)?;
        }
    }
    if store.options()?.is_none() {
        // The gradebook's column is not known, so the next change of a mark removes the filled one.
        store.archive()?;
        store.remember(&options_shown_by(&run, store))?;
    }
    store.save_as(LAST_RUN, &run)
}

fn complete_record(record: &mut Value) {
    if !record["grounds"].is_null() {
        return;
    }
    let Ok(mark) = Mark::deserialize(&record["mark"]) else { return };
    let exercises = record["results"]["exercises"].as_array().into_iter().flatten();
    let files: Vec<_> = exercises.map(|it| it["file"].as_str().unwrap_or_default()).collect();
    let sources: Vec<_> = files.iter().map(|_| Sources::not_stored()).collect();
    record["grounds"] = json!(circumstances_of(&mark, &files));
    record["sources"] = json!(sources);
}

/// Format 1 kept the reasons for a mark only as the notes that a student reads.
fn circumstances_of(mark: &Mark, files: &[&str]) -> Circumstances {
    let mut found = Circumstances {
        misnamed: vec![None; files.len()],
        timing: Timing {
            submitted: mark.submitted.clone(),
            late: mark.late.clone(),
            cost: if mark.penalty > 0.0 { Cost::Points(mark.penalty) } else { Cost::Nothing },
            ..Timing::default()
        },
        ..Circumstances::default()
    };
    for flag in &mark.flags {
        match flag.kind {
            // These follow from the results.
            FlagKind::GraderError | FlagKind::Skipped | FlagKind::Missing | FlagKind::NotBuilt => {}
            FlagKind::CheckTime => found.timing.doubts.push(flag.message.clone()),
            FlagKind::LatenessUnknown => {
                found.timing.cost = Cost::Unknown;
                found.timing.doubts.push(flag.message.clone());
            }
            _ => found.flags.push(flag.clone()),
        }
    }
    for note in &mark.notes {
        if let Some(adjustment) = adjustment_in(note) {
            found.adjustments.push(adjustment);
        } else if let Some((name, wanted)) =
            note.split_once(" earns no points: it must be named exactly ")
        {
            let is_meant = |(file, taken): &(&&str, &mut Option<String>)| {
                taken.is_none() && wanted.strip_suffix('.') == Some(**file)
            };
            if let Some((_, place)) = files.iter().zip(&mut found.misnamed).find(is_meant) {
                *place = Some(name.to_owned());
            }
        } else if note.starts_with("The earlier mark of ") {
            found.earlier = mark.total.map(|total| rounded(total - mark.adjustment));
            found.keep_higher = true;
        } else {
            found.timing.notes.push(note.clone());
        }
    }
    found
}

fn adjustment_in(note: &str) -> Option<Adjustment> {
    let (what, reason) = note.strip_prefix("Staff ")?.split_once(": ")?;
    let action = if let Some(amount) = what.strip_prefix("adjusted the mark by ") {
        Decision::Add(amount.parse().ok()?)
    } else if let Some(total) = what.strip_prefix("set the total to ") {
        Decision::SetTotal(total.parse().ok()?)
    } else {
        Decision::Choose { exercise: String::new(), path: what.strip_prefix("chose ")?.to_owned() }
    };
    Some(Adjustment { action, reason: reason.to_owned() })
}

/// Format 1 remembered the file of adjustments alone, but its marks show that some other options
/// were given. Those have no value here, and serve only to warn a run that leaves them out.
fn options_shown_by(run: &Value, store: &ResultStore) -> Options {
    let mut options = Options::partial();
    let marks = || run["standings"].as_object().into_iter().flat_map(|all| all.values());
    for (setting, effect) in
        [(Setting::Penalty, "late penalty"), (Setting::KeepHigher, "earlier mark")]
    {
        let was_given = marks().any(|mark| !mark["effects"][effect].is_null());
        options.set(setting, was_given.then_some(""));
    }
    let adjustments = run["class"]["adjustments"].as_str().map(Path::new);
    options.set(Setting::Adjustments, adjustments.map(|old| moved_file(old, store)));
    options
}

/// Where a file is now, if the folder was moved or copied since it was at `old`.
fn moved_file(old: &Path, store: &ResultStore) -> PathBuf {
    // A file in another results folder is in the folder that this one is a copy of.
    if old.exists() && !ResultStore::is_in(disk::folder_of(old)) {
        return old.into();
    }
    let name = old.file_name().unwrap_or_default().to_string_lossy();
    let places = [store.path(&name), store.path(&format!("../{name}"))];
    places.into_iter().find(|path| path.exists()).unwrap_or_else(|| old.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_note_of_format_1_becomes_its_cause() {
        let notes = [
            "B.c earns no points: it must be named exactly b.c.",
            "Canvas marked this work as late.",
            "The earlier mark of 7 stands, as the higher of the two.",
            "Staff adjusted the mark by -1.5: Said: no",
            "Staff chose old/a.c: Asked",
        ];
        let mark = Mark {
            total: Some(5.5),
            penalty: 2.0,
            adjustment: -1.5,
            notes: notes.map(String::from).to_vec(),
            ..Mark::default()
        };
        let found = circumstances_of(&mark, &["a.c", "b.c"]);
        assert_eq!(found.misnamed, [None, Some("B.c".into())]);
        assert_eq!((found.timing.cost, found.earlier), (Cost::Points(2.0), Some(7.0)));
        assert_eq!(found.timing.notes, [notes[1]]);
        let added = Adjustment { action: Decision::Add(-1.5), reason: "Said: no".into() };
        assert_eq!((&found.adjustments[0], found.adjustments.len()), (&added, 2));
    }
}
