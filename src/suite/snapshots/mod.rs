//! The expected outcomes that a suite holds, those that wait for review, and the note of the
//! toolchain that they were recorded with.

mod array_bounds;

use serde::Deserialize;

use super::Suite;
use crate::base::diagnose::parse_toml;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::model::{Case, End, Expect, MeantStatus, Outcome};
use crate::run::ToolVersion;
use crate::snapshot::{self, Pending};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VersionsNote {
    versions: Vec<ToolVersion>,
}

impl Suite {
    /// What a right program does on a case. A missing or stale snapshot is the suite's fault.
    pub fn expected(&self, exercise: &str, case: &Case) -> Result<Outcome> {
        let end = End::Exit(case.status.map_or(0, MeantStatus::code));
        match &case.expect {
            Expect::Snapshot { .. } => self.recorded(exercise, case),
            Expect::Inline { .. } if case.growth().is_some() => {
                let runs = case.parts().into_iter().map(|sized| self.expected(exercise, sized));
                runs.collect::<Result<_>>().map(Outcome::of_runs)
            }
            Expect::Inline { stdout, ends_input, .. } => Ok(Outcome {
                end,
                stdout: stdout.clone(),
                read_past_end: *ends_input,
                ..Outcome::default()
            }),
            _ => Ok(Outcome { end, ..Outcome::default() }),
        }
    }

    fn recorded(&self, exercise: &str, case: &Case) -> Result<Outcome> {
        let path = snapshot::path(exercise, &case.name);
        let fault = |problem: &str| {
            let cure = match self.read(&format!("{path}.new")) {
                Ok(_) => format!(
                    "one is pending: run `fairmark review`, or `fairmark record {exercise} --accept`"
                ),
                Err(_) => format!("run `fairmark record {exercise}`, then `fairmark review`"),
            };
            Fault::new(format!("the snapshot {path} {problem}; this is a fault of the suite"))
                .help(cure)
        };
        match snapshot::parse(&self.read(&path).map_err(|_| fault("is missing"))?) {
            Ok((stamp, outcome)) if stamp == case.input_stamp() => {
                let how = case.runs(&outcome).find_map(|(case, run)| case.contradiction(run));
                let unfit = |how| fault(&format!("does not fit its case: the reference {how}"));
                how.map(unfit).map_or(Ok(outcome), Err)
            }
            Ok(_) => Err(fault("was recorded for another input")),
            Err(reason) => Err(fault(&format!("is damaged ({reason})"))),
        }
    }

    /// Writes an outcome for review, unless the accepted snapshot already says the same.
    pub fn propose(
        &self,
        exercise: &str,
        case: &Case,
        outcome: &Outcome,
    ) -> Result<Option<Pending>> {
        Pending::new(self.folder()?, exercise, &case.name).propose(case, outcome)
    }

    /// The snapshots in an exercise's folder, accepted or pending, as paths from that folder.
    pub fn snapshot_files(&self, exercise: &str) -> Vec<String> {
        let folder = format!("snapshots/{exercise}/");
        let paths = self.walk(&folder).unwrap_or_default().into_iter();
        let snapshots = paths.filter(|path| path.ends_with(".snap") || path.ends_with(".snap.new"));
        snapshots.map(|path| path[folder.len()..].to_owned()).collect()
    }

    /// Every pending snapshot of the suite, whoever wrote it.
    pub fn pending(&self) -> Result<Vec<Pending>> {
        let (root, mut all) = (self.folder()?, Vec::new());
        for exercise in self.list("snapshots") {
            let names = self.snapshot_files(&exercise);
            let cases = names.iter().filter_map(|name| name.strip_suffix(".snap.new"));
            all.extend(cases.map(|case| Pending::new(root, &exercise, case)));
        }
        Ok(all)
    }

    /// There are none if the suite has no note.
    pub fn recorded_with(&self, exercise: &str) -> Result<Vec<ToolVersion>> {
        let path = snapshot::versions_path(exercise);
        let Ok(bytes) = self.read(&path) else { return Ok(Vec::new()) };
        let cure =
            |fault: Fault| fault.help(format!("mend it, or run `fairmark record {exercise}`"));
        let note: VersionsNote = parse_toml(&path, &disk::decode(&bytes)).map_err(cure)?;
        Ok(note.versions)
    }

    /// While snapshots await review, so does the note: it takes effect when one is accepted.
    pub fn note_versions(
        &self,
        exercise: &str,
        versions: &[ToolVersion],
        awaits_review: bool,
    ) -> Result<()> {
        let path = self.folder()?.join(snapshot::versions_path(exercise));
        let draft = path.with_added_extension("new");
        let _ = std::fs::remove_file(&draft);
        // Authors whose patch releases differ would otherwise rewrite each other's note.
        let noted = self.recorded_with(exercise).ok();
        if noted.is_some_and(|noted| ToolVersion::are_alike(&noted, versions)) {
            return Ok(());
        }
        let names: Vec<_> = versions.iter().map(ToString::to_string).collect();
        let text = format!(
            "# `fairmark record` notes here the toolchain that it was run with.\nversions = {}\n",
            toml::Value::from(names)
        );
        disk::write(if awaits_review { &draft } else { &path }, text)
    }
}
