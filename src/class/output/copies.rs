//! `sources/`, which tools that compare programs can read, and the students whose files are equal.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::published::StudentRow;
use crate::class::store::{Class, LastRun, MarkSummary, Record, ResultStore, file_name};

/// Students who handed in the same files for one exercise.
pub struct Identical<'a> {
    pub exercise: &'a str,
    pub digest: &'a str,
    /// Places in the list of students.
    pub rows: Vec<usize>,
}

/// Returns a note on each file that could not be written. A name that this system refuses is one
/// student's doing, and must not stop the class.
pub fn write(store: &ResultStore, record: &Record, earlier: Option<&MarkSummary>) -> Vec<String> {
    let (id, wanted) = (&record.person.id, record.source_paths());
    let written = earlier.iter().flat_map(|earlier| &earlier.sources);
    for path in written.filter(|path| !wanted.contains_key(*path)) {
        remove(store, id, path);
    }
    let failed =
        wanted.iter().filter(|(path, file)| store.write(&place(id, path), file.bytes()).is_err());
    failed.map(|(path, _)| format!("{path} could not be copied to sources/.")).collect()
}

/// Removes the files of students who are no longer in the download.
pub fn remove_departed(store: &ResultStore, earlier: &LastRun, rows: &[StudentRow]) {
    let present: BTreeSet<_> = rows.iter().map(|row| &row.person.id).collect();
    for (id, summary) in earlier.summaries.iter().filter(|(id, _)| !present.contains(id)) {
        for path in summary.sources.iter() {
            remove(store, id, path);
        }
    }
}

/// Removes one file that an earlier run wrote, and the folders that this leaves empty. Whatever
/// staff put there stays.
fn remove(store: &ResultStore, id: &str, path: &str) {
    let path = place(id, path);
    fs::remove_file(store.path(&path)).ok();
    for (end, _) in path.rmatch_indices('/') {
        fs::remove_dir(store.path(&path[..end])).ok();
    }
}

fn place(id: &str, path: &str) -> String {
    format!("sources/{}/{path}", file_name(id))
}

/// The largest group first. The untouched starter does not count, nor does one team's shared work.
pub fn identical<'a>(class: &'a Class, rows: &'a [StudentRow]) -> Vec<Identical<'a>> {
    let mut by_digest: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, row) in rows.iter().enumerate() {
        for (exercise, digest) in class.exercises.iter().zip(&row.own_work) {
            for digest in digest.iter() {
                by_digest.entry((exercise, digest)).or_default().push(index);
            }
        }
    }
    let author = |index: &usize| match &rows[*index] {
        row if row.team.is_empty() => (false, &row.person.id),
        row => (true, &row.team),
    };
    by_digest.retain(|_, rows| rows.iter().map(author).collect::<BTreeSet<_>>().len() > 1);
    let found = by_digest.into_iter().map(|((exercise, digest), rows)| Identical {
        exercise,
        digest,
        rows,
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|same| (std::cmp::Reverse(same.rows.len()), same.rows[0]));
    found
}
