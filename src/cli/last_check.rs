//! Remembers how each case went, so that the next check of the same work can say what changed.
//!
//! It is kept in the build cache, and never among the student's files.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::base::text::{grouped, list, points, some_of, visible};
use crate::build::Cache;
use crate::model::{ExerciseResult, File, Verdict};

#[derive(Clone, Copy, Serialize, Deserialize)]
struct LastResult {
    /// Work that does not compile says nothing of its cases, so this is from the last real check.
    passed: bool,
    score: f64,
}

#[derive(Default)]
struct Changes {
    gained: usize,
    lost: Vec<String>,
    /// Cases that failed before too, and have lost some of their part marks.
    worse: Vec<String>,
    /// Exercises that earned something, and now cannot be run.
    broken: Vec<String>,
    /// The score of the cases that both checks had.
    before: f64,
    after: f64,
}

/// Stores the results, and gives a sentence on those that differ from the stored ones. Each
/// exercise comes with a name for the work that was checked, such as its file's full path.
pub fn changes<'a>(checked: impl Iterator<Item = (&'a ExerciseResult, String)>) -> Option<String> {
    let (cache, mut changes) = (Cache::open(), Changes::default());
    for (exercise, work) in checked {
        let key = Digest::default().parts(["last results", &exercise.id, &work]).finish();
        let stored =
            cache.get(&key).and_then(|files| serde_json::from_slice(&files.first()?.bytes).ok());
        let mut last = stored.unwrap_or_default();
        changes.add(exercise, &mut last);
        cache.put(&key, &[File::new("results.json", serde_json::to_vec(&last).ok()?)]);
    }
    changes.sentence()
}

impl Changes {
    fn add(&mut self, exercise: &ExerciseResult, last: &mut BTreeMap<String, LastResult>) {
        let mut verdicts = exercise.cases.iter().map(|case| case.judgement.verdict);
        let has_run = verdicts.any(|own| !matches!(own, Verdict::NotBuilt | Verdict::Missing));
        let earlier_score = self.before;
        for case in exercise.cases.iter().filter(|case| case.judgement.verdict.is_graded()) {
            let (name, before) = (case.name.clone(), last.get(&case.name).copied());
            let passed = match before {
                Some(before) if !has_run => before.passed,
                _ => case.judgement.verdict == Verdict::Pass,
            };
            last.insert(name.clone(), LastResult { passed, score: case.score() });
            let Some(before) = before else { continue };
            (self.before, self.after) = (self.before + before.score, self.after + case.score());
            match (before.passed, passed) {
                (false, true) => self.gained += 1,
                (true, false) => self.lost.push(name),
                _ if has_run && case.score() < before.score - 1e-6 => self.worse.push(name),
                _ => {}
            }
        }
        if !has_run && self.before > earlier_score {
            self.broken.push(format!("{} no longer runs", visible(&exercise.id)));
        }
    }

    fn sentence(self) -> Option<String> {
        let ending = |count: usize, ending: &'static str| if count == 1 { ending } else { "" };
        let named = |cases: Vec<String>, words: String| {
            let count = grouped(cases.len());
            (!cases.is_empty())
                .then(|| format!("{count} {words} ({})", some_of(cases.into_iter(), 30)))
        };
        let Self { gained, lost, worse, broken, before, after } = self;
        let (passes, earns) = (ending(lost.len(), "es"), ending(worse.len(), "s"));
        let parts = [
            (gained > 0).then(|| format!("{} more pass{}", grouped(gained), ending(gained, "es"))),
            named(lost, format!("no longer pass{passes}")),
            named(worse, format!("earn{earns} less")),
        ];
        let mut parts: Vec<_> = parts.into_iter().flatten().chain(broken).collect();
        if points(before) != points(after) {
            let way = if after < before { "fell" } else { "rose" };
            parts.push(format!("the points {way} from {} to {}", points(before), points(after)));
        }
        (!parts.is_empty()).then(|| format!("Since the last check, {}.", list(parts)))
    }
}
