//! Expectations that the suite gives outright, so that no reference is needed.

use std::sync::Arc;

use bstr::ByteSlice;

use super::Suite;
use super::tables::{CaseTable, ExerciseTable};
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::model::{Compare, MeantStatus};
use crate::snapshot;

/// The stdout that a case expects, unless that is left to a snapshot. `compare` is made to fit it.
pub fn stdout(
    suite: &Suite,
    (id, exercise): (&str, &ExerciseTable),
    case: &CaseTable,
    compare: &mut Arc<Compare>,
) -> Result<Option<Vec<u8>>> {
    let stdout = match (&case.expected_file, &case.expected_text) {
        (Some(path), _) => as_meant(suite.read(path)?, compare),
        (None, Some(text)) => text.clone().into_bytes(),
        (None, None) if needs_only_its_status(suite, (id, exercise), case, compare) => {
            if compare.stdout.uses_snapshot() {
                Arc::make_mut(compare).stdout.ignore = true;
            }
            Vec::new()
        }
        (None, None) => return Ok(None),
    };
    let has_checker = case.checker.is_some() || exercise.checker.is_some();
    if !stdout.is_empty() && !compare.stdout.uses_snapshot() && !has_checker {
        return Err(Fault::new("the expected output is given, and would never be compared")
            .help("give stdout no `ignore`, `contains` or `regex`; for stderr alone, use `compare.stderr`"));
    }
    // A program that fails will say why, and nothing here gives the words.
    let fails = case.status.is_some_and(|status| status.code() != 0);
    if fails && compare.stderr.uses_snapshot() {
        Arc::make_mut(compare).stderr.ignore = true;
    }
    Ok(Some(stdout))
}

/// A refusal has no snapshot if none of it would be compared, or if there is none and there is
/// nothing to record one from.
fn needs_only_its_status(
    suite: &Suite,
    (id, exercise): (&str, &ExerciseTable),
    case: &CaseTable,
    compare: &Compare,
) -> bool {
    // A step has no name of its own, and its outcome is a part of the whole case's snapshot.
    let is_judged_otherwise = case.is_step
        || !case.writes.is_empty()
        || case.transcript.is_some()
        || case.statistics.is_some()
        || case.checker.as_ref().or(exercise.checker.as_ref()).is_some();
    if case.status != Some(MeantStatus::Failure) || is_judged_otherwise {
        return false;
    }
    let can_be_recorded = exercise.reference.is_some() || suite.has_recorder;
    let is_compared = compare.stdout.uses_snapshot() || compare.stderr.uses_snapshot();
    !is_compared || (!can_be_recorded && suite.read(&snapshot::path(id, &case.name)).is_err())
}

/// An editor, a shell or Git on Windows adds a byte-order mark and CRLF to a file of text. No
/// program has to print those, unless the suite says that line ends count.
fn as_meant(bytes: Vec<u8>, compare: &mut Arc<Compare>) -> Vec<u8> {
    if compare.counts_line_endings {
        return bytes;
    }
    let has_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
    let line_ends = || bytes.find_iter("\n");
    let is_crlf = line_ends().next().is_some()
        && line_ends().all(|end| bytes[..end].ends_with(b"\r"))
        && bytes.is_utf8();
    if !has_mark && !is_crlf {
        return bytes;
    }
    Arc::make_mut(compare).stdout.ignore_line_endings = true;
    disk::decode(&bytes).into_bytes()
}
