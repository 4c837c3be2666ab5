//! What the references do now, for a test to assert against the snapshots through insta.

use std::path::Path;

use crate::engine::Engine;
use crate::run::Isolation;
use crate::snapshot;
use crate::suite::{Runnable, Suite};

/// One run of a reference, in the form of its snapshot.
pub struct Recording {
    pub exercise: String,
    pub case: String,
    /// The input, for the snapshot's header.
    pub description: String,
    pub body: String,
}

/// Records every case of the suite in `folder`. `reference` stands in for the program of each
/// reference that is a command.
pub fn recordings(
    folder: &Path,
    reference: &str,
) -> Result<Vec<Recording>, Box<dyn std::error::Error>> {
    // The stronger levels start a second copy of `fairmark`, which a test binary is not.
    let engine = Engine::new(Suite::open(folder)?, Some(Isolation::Portable), Vec::new())?;
    let mut recordings = Vec::new();
    for mut exercise in engine.suite.exercises()? {
        if let Some(Runnable::Command { command }) = &mut exercise.reference {
            command.splice(..command.len().min(1), [reference.to_owned()]);
        }
        for (case, outcome) in engine.record(&exercise, &engine.reference(&exercise)?)? {
            recordings.push(Recording {
                exercise: exercise.id.clone(),
                case: case.name.clone(),
                description: snapshot::description(case),
                body: snapshot::encode(&case.input_stamp(), &outcome),
            });
        }
    }
    Ok(recordings)
}
