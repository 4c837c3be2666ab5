//! Remembers which files each mark was given to, so that work handed in again can be flagged.
//!
//! This is kept in the store, so that a row typed in a spreadsheet needs no such column. A mark is
//! known by what it says. Editing it makes it a new mark, which is taken to be about the present files.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::base::digest::Digest;
use crate::base::disk;
use crate::base::fault::{Context, Result};
use crate::class::policy::HandMark;

const FILE: &str = "store/marked.json";

/// The digest of the files, by the [`key`] of the mark.
pub type Attribution = BTreeMap<String, String>;

pub fn key(student: &str, mark: &HandMark) -> String {
    let HandMark { exercise, criterion, level, points, comment, .. } = mark;
    let points = points.map(|points| points.to_string()).unwrap_or_default();
    Digest::default().parts([student, exercise, criterion, level, &points, comment]).finish()
}

pub fn load(folder: &Path) -> Attribution {
    serde_json::from_slice(&fs::read(folder.join(FILE)).unwrap_or_default()).unwrap_or_default()
}

pub fn save(folder: &Path, known: &Attribution) -> Result<()> {
    if *known == load(folder) {
        return Ok(());
    }
    let json = serde_json::to_vec(known).context(|| "cannot store the marks")?;
    disk::write_durably(&folder.join(FILE), json)
}
