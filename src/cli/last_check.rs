//! Remembers which cases passed, so that the next check of the same work can say what changed.
//!
//! It is kept in the build cache, and never among the student's files.

use std::collections::BTreeMap;

use crate::base::digest::Digest;
use crate::base::text::{grouped, some_of};
use crate::build::Cache;
use crate::model::{ExerciseResult, File, Verdict};

/// Stores the verdicts, and gives a sentence on those that differ from the stored ones. Each
/// exercise comes with a name for the work that was checked, such as its file's full path.
pub fn changes<'a>(checked: impl Iterator<Item = (&'a ExerciseResult, String)>) -> Option<String> {
    let (cache, mut gained, mut lost) = (Cache::open(), 0, Vec::new());
    for (exercise, work) in checked {
        let key = Digest::default().parts(["last check", &exercise.id, &work]).finish();
        let stored =
            cache.get(&key).and_then(|files| serde_json::from_slice(&files.first()?.bytes).ok());
        let mut passes: BTreeMap<String, bool> = stored.unwrap_or_default();
        // Work that does not compile says nothing of its cases, so the last real check is kept.
        let verdicts = exercise.cases.iter().map(|case| (&case.name, case.judgement.verdict));
        let has_run =
            verdicts.clone().any(|(_, own)| !matches!(own, Verdict::NotBuilt | Verdict::Missing));
        for (name, verdict) in verdicts.filter(|(_, verdict)| verdict.is_graded()) {
            if !has_run && passes.contains_key(name) {
                continue;
            }
            match (passes.insert(name.clone(), verdict == Verdict::Pass), verdict) {
                (Some(false), Verdict::Pass) => gained += 1,
                (Some(true), verdict) if verdict.is_failure() => lost.push(name.clone()),
                _ => {}
            }
        }
        cache.put(&key, &[File::new("passes.json", serde_json::to_vec(&passes).ok()?)]);
    }
    let verb = |count: usize| if count == 1 { "passes" } else { "pass" };
    let gained = (gained > 0).then(|| format!("{} more {}", grouped(gained), verb(gained)));
    let lost = (!lost.is_empty()).then(|| {
        let (count, names) = (lost.len(), some_of(lost.into_iter(), 30));
        format!("{} no longer {} ({names})", grouped(count), verb(count))
    });
    let changes =
        gained.into_iter().chain(lost).reduce(|first, second| format!("{first}, and {second}"));
    Some(format!("Since the last check, {}.", changes?))
}
