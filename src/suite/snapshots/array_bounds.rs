//! The note of which arguments of a function the reference never reads or writes past.
//!
//! A `call` gives C an array with spare room behind it, as `strcat` needs. Only the reference can
//! say whether a function may use that room, and a copy of the suite may not have the reference.

use std::collections::BTreeMap;

use crate::base::diagnose::parse_toml;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::model::{Case, Exercise, File};
use crate::suite::Suite;

/// By function, the arguments that end where their items do. They are numbered from 1.
pub type ArrayBounds = BTreeMap<String, Vec<usize>>;

const HEADING: &str = "# `fairmark record` notes here, for each function, the arguments whose end \
    the reference\n# never passes. A memory check holds submissions to the same.\n";

fn path(exercise: &str) -> String {
    format!("snapshots/{exercise}/array-bounds.toml")
}

/// `None` if there is nothing to note.
fn note(exercise: &str, bounds: &ArrayBounds) -> Result<Option<File>> {
    let text = toml::to_string(bounds).context(|| "cannot write the bounds of arrays")?;
    Ok((!bounds.is_empty()).then(|| File::new(path(exercise), format!("{HEADING}{text}"))))
}

impl Suite {
    /// Only the functions that the exercise's cases call, so a public copy names no hidden one.
    pub fn array_bounds(&self, exercise: &Exercise) -> Result<ArrayBounds> {
        let path = path(&exercise.id);
        let Ok(bytes) = self.read(&path) else { return Ok(ArrayBounds::new()) };
        let cure = |fault: Fault| fault.help(format!("run `fairmark record {}`", exercise.id));
        let mut bounds: ArrayBounds = parse_toml(&path, &disk::decode(&bytes)).map_err(cure)?;
        let calls = || exercise.cases.iter().filter_map(Case::call);
        bounds.retain(|name, _| calls().any(|call| call.name == *name));
        Ok(bounds)
    }

    /// The note as a copy of the suite with just these cases needs it.
    pub fn array_bounds_file(&self, exercise: &Exercise) -> Result<Option<File>> {
        note(&exercise.id, &self.array_bounds(exercise)?)
    }

    pub fn note_array_bounds(&self, exercise: &str, bounds: &ArrayBounds) -> Result<()> {
        let path = self.folder()?.join(path(exercise));
        match note(exercise, bounds)? {
            Some(file) => disk::write(&path, file.bytes),
            None if path.exists() => {
                std::fs::remove_file(&path).context(|| format!("cannot remove {}", path.display()))
            }
            None => Ok(()),
        }
    }
}
