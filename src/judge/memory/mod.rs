//! Reads what the compiler, the sanitizers and Valgrind say about a C or C++ program, and puts it
//! into plain words.

mod defect;
pub mod leftovers;
pub mod races;
pub mod sanitizer;
pub mod valgrind;
pub mod warnings;

pub use defect::{Defect, DefectKind};

use crate::model::Judgement;

/// More notes than this would bury the results.
const MOST_NOTES: usize = 6;

/// The best words for a defect that a run has shown. The compiler names the variable or the
/// mistake, where a run shows only what came of it.
pub fn in_best_words(found: Defect, warnings: &[Defect]) -> Defect {
    let fits = |warning: &&Defect| {
        let is_cause = warning.kind == DefectKind::Slip
            || (warning.kind == DefectKind::Hunch && found.is_unset_value());
        is_cause && found.kind == DefectKind::Misuse && warning.place == found.place
    };
    warnings
        .iter()
        .find(fits)
        .map_or(found.clone(), |best| Defect { kind: found.kind, ..best.clone() })
}

/// The notes of all the cases, once for each place.
pub fn notes<'a>(judgements: impl Iterator<Item = &'a Judgement>) -> Vec<String> {
    let mut notes: Vec<_> = judgements.flat_map(|one| &one.evidence.memory_notes).collect();
    notes.sort_by_key(|note| note.place.as_ref().map(|place| (&place.file, place.line)));
    notes.dedup_by_key(|note| &note.place);
    let more = notes.len().saturating_sub(MOST_NOTES);
    let rest = (more > 0).then(|| format!("Mend these, and check again to see {more} more."));
    notes.iter().take(MOST_NOTES).map(|note| note.sentence.clone()).chain(rest).collect()
}
