//! The expected outcomes that a suite holds, and those that wait for review.

use super::Suite;
use crate::base::fault::{Fault, Result};
use crate::model::{Case, End, Expect, Outcome};
use crate::snapshot::{self, Pending};

impl Suite {
    /// What a right program does on a case. A missing or stale snapshot is the suite's fault.
    pub fn expected(&self, exercise: &str, case: &Case) -> Result<Outcome> {
        let end = End::Exit(case.status.unwrap_or_default());
        match &case.expect {
            Expect::Snapshot { .. } => self.recorded(exercise, case),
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

    /// Every pending snapshot of the suite, whoever wrote it.
    pub fn pending(&self) -> Result<Vec<Pending>> {
        let (root, mut all) = (self.folder()?, Vec::new());
        for exercise in self.list("snapshots") {
            let names = self.list(&format!("snapshots/{exercise}"));
            let cases = names.iter().filter_map(|name| name.strip_suffix(".snap.new"));
            all.extend(cases.map(|case| Pending::new(root, &exercise, case)));
        }
        Ok(all)
    }
}
