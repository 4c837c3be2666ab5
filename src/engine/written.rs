//! Settles which of the files under `writes` a run is judged by.

use super::evaluate::{Candidate, Evaluation};
use super::{Engine, Plan};
use crate::base::fault::Result;
use crate::language;
use crate::model::{Case, File, Outcome, Verdict, Written};
use crate::submission::Work;

impl Engine {
    /// `None` unless the case compares a file that was handed in, as last night's output often is.
    ///
    /// Its contents cannot tell whether this run wrote it. So the case is run without it, and with
    /// it only if the program is one that changes the file that it finds.
    pub(super) fn without_handed_in_output(
        &self,
        candidate: &Candidate,
        case: &Case,
        expected: &Outcome,
    ) -> Result<Option<Evaluation>> {
        let Candidate { plan, subject, .. } = candidate;
        let is_output = |file: &&File| {
            let is_compared = |(run, recorded): (&Case, &Outcome)| {
                run.input.names(&file.path) || recorded.files.contains_key(&file.path)
            };
            // A file that the case gives replaces the student's.
            case.runs(expected).any(is_compared)
                && language::of_any(&file.path).is_none()
                && !case.input.files.iter().any(|given| given.path == file.path)
        };
        let outputs: Vec<_> = subject.sources.iter().skip(1).filter(is_output).collect();
        if outputs.is_empty() {
            return Ok(None);
        }
        tracing::info!(
            case = case.name,
            file = outputs[0].path,
            "running without handed-in output"
        );
        let rest = subject.sources.iter().filter(|file| !outputs.contains(file)).cloned().collect();
        let Ok(clean) = self.build(&plan.exercise, &Work::Files(rest))? else { return Ok(None) };
        let without = self.run_and_assess(&self.candidate(plan, &clean), case, expected)?;
        if without.judgement.verdict == Verdict::Pass {
            return Ok(Some(without));
        }
        let with = self.run_and_assess(candidate, case, expected)?;
        let was_changed = |file: &&File| {
            let mut copies =
                case.runs(&with.actual).filter_map(|(_, run)| run.files.get(&file.path));
            copies
                .any(|copy| matches!(copy, Written::Regular { bytes, .. } if *bytes != file.bytes))
        };
        Ok(Some(if outputs.iter().all(was_changed) { with } else { without }))
    }
}

impl Plan {
    /// A folder that no snapshot of the exercise holds has nothing to be compared with. `record`
    /// and `verify` warn of it.
    pub(super) fn drop_unrecorded_folders(&self, expected: &Outcome, actual: &mut Outcome) {
        let is_recorded = |folder: &String| {
            let snapshots = [expected].into_iter().chain(&self.expected);
            let mut runs = snapshots.flat_map(|all| all.earlier.iter().chain([all]));
            runs.any(|run| run.files.contains_key(folder))
        };
        for files in actual.earlier.iter_mut().map(|run| &mut run.files).chain([&mut actual.files])
        {
            // The outermost folder of each tree comes first.
            let mut tops: Vec<_> =
                files.keys().filter(|name| name.ends_with('/')).cloned().collect();
            tops.dedup_by(|inner, outer| inner.starts_with(outer.as_str()));
            for top in tops.iter().filter(|top| !is_recorded(top)) {
                files.retain(|name, _| !name.starts_with(top) || expected.files.contains_key(name));
            }
        }
    }
}
