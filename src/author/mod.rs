//! Writes case files for an author: a new exercise, and cases at the end of one that exists.

pub mod faults;
pub mod pairs;
pub mod scaffold;
pub mod test_files;
pub mod trial;

use std::path::Path;

use toml_edit::{DocumentMut, value};

use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::model::{Case, Exercise, Outcome, Stdin};
use crate::snapshot::Pending;
use crate::suite::Suite;

/// A longer input would bury the other cases, so it gets a file of its own.
const LONGEST_INLINE: usize = 2048;

/// A case that is not in its file yet, and what a right program does on it.
pub struct Draft {
    pub case: Case,
    pub outcome: Outcome,
}

/// Appends the cases to the exercise's file, and writes their snapshots.
pub fn add(suite: &Suite, exercise: &Exercise, drafts: &[Draft]) -> Result<Exercise> {
    let tables = drafts.iter().map(|draft| table(suite, exercise, draft));
    let longer = suite.append(&exercise.id, &tables.collect::<Result<Vec<_>>>()?.join("\n"))?;
    for Draft { case, outcome } in drafts {
        suite.propose(&exercise.id, case, outcome)?.iter().try_for_each(Pending::accept)?;
    }
    Ok(longer)
}

/// The `[[case]]` table. Input that is long or is not text goes in a file under inputs/.
fn table(suite: &Suite, exercise: &Exercise, draft: &Draft) -> Result<String> {
    let (mut case, mut more) = (draft.case.clone(), DocumentMut::new());
    if let Stdin::Piped(bytes) = &mut case.input.stdin {
        if bytes.len() > LONGEST_INLINE || str::from_utf8(bytes).is_err() {
            let path = format!("inputs/{}/{}.in", exercise.id, case.name);
            write_new(&suite.folder()?.join(&path), &std::mem::take(bytes))?;
            more["stdin_file"] = value(path);
        }
        let is_typed = matches!(exercise.blank_case.input.stdin, Stdin::Dialogue { .. });
        more.extend(is_typed.then_some(("terminal", false)));
    }
    let room = 2 * draft.outcome.stdout.len() as u64;
    if room > case.limits.output {
        more["limits"]["output"] = value(format!("{}MB", room.div_ceil(1 << 20)));
        if let Some(keys) = more["limits"].as_inline_table_mut() {
            keys.set_dotted(true);
        }
    }
    more.extend(case.hidden.then_some(("hidden", true)));
    Ok(format!("{}{more}", case.to_toml()?))
}

/// Writes a file, unless that would replace other contents.
fn write_new(path: &Path, bytes: &[u8]) -> Result<()> {
    if !path.exists() {
        return disk::write(path, bytes);
    }
    if disk::read(path)? != bytes {
        return Err(Fault::new(format!("{} is already there, and differs", path.display()))
            .help("nothing is overwritten; move it away, or choose another name"));
    }
    Ok(())
}
