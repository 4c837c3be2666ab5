//! Compares this machine's toolchain with the one that an exercise was recorded with.

use std::fmt;

use super::{Engine, Plan};
use crate::base::fault::Result;
use crate::base::text::list;
use crate::language;
use crate::model::Exercise;
use crate::run::{Tool, ToolVersion};
use crate::submission::Work;

/// The toolchain here is not of the major version that the exercise was recorded with.
pub struct OtherToolchain {
    here: Vec<ToolVersion>,
    recorded: Vec<ToolVersion>,
}

impl OtherToolchain {
    pub fn is_older(&self) -> bool {
        self.here.iter().any(|here| self.recorded.iter().any(|then| here.is_older_than(then)))
    }
}

impl fmt::Display for OtherToolchain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [recorded, here] =
            [&self.recorded, &self.here].map(|all| list(all.iter().map(ToString::to_string)));
        write!(f, "this exercise was recorded with {recorded}, and this machine has {here}")
    }
}

impl Engine {
    /// The compilers and interpreters that build and run an exercise's work on this machine.
    pub fn versions(&self, exercise: &Exercise) -> Vec<ToolVersion> {
        let version_of = |tool: Tool| self.runner.version(&tool.path);
        let started_by = |words: &Vec<String>| {
            let name = words.first().filter(|name| !name.starts_with('.'))?;
            version_of(Tool::find(&[name])?)
        };
        let mut versions: Vec<_> = exercise.build.iter().flatten().filter_map(started_by).collect();
        // Behind `make` or a script, the compiler is most likely the language's own.
        if versions.is_empty() {
            let own = language::of_exercise(exercise).and_then(|language| language.tool().ok());
            versions.extend(own.and_then(version_of));
        }
        versions.extend(exercise.run.as_ref().and_then(started_by));
        versions.dedup();
        versions
    }

    /// A reference in another language shows nothing of the exercise's own toolchain.
    pub fn note_versions(&self, exercise: &Exercise, awaits_review: bool) -> Result<()> {
        let Some(reference) = self.reference_work(exercise) else { return Ok(()) };
        let uses_it = is_in_own_language(exercise, &reference);
        let versions = if uses_it { self.versions(exercise) } else { Vec::new() };
        self.suite.note_versions(&exercise.id, &versions, awaits_review)
    }

    /// `None` also if the suite notes no versions.
    pub fn other_toolchain(&self, plan: &Plan) -> Option<OtherToolchain> {
        let recorded = &plan.recorded_with;
        if recorded.is_empty() {
            return None;
        }
        let here = self.versions(&plan.exercise);
        let is_other = !here.is_empty() && !ToolVersion::are_alike(&here, recorded);
        is_other.then(|| OtherToolchain { here, recorded: recorded.clone() })
    }
}

/// Whether the work is source that the exercise's own toolchain builds.
pub(super) fn is_in_own_language(exercise: &Exercise, work: &Work) -> bool {
    matches!(work, Work::Files(files)
        if language::of_files(files, &exercise.flags) == language::of_exercise(exercise))
}
