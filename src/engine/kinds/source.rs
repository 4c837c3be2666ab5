//! Checks a case's source rules. Only the preprocessor of C and C++ runs as a process.

use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::model::{DriverResult, Outcome, SourceRules};
use crate::rules::{self, Work};

impl Engine {
    /// The outcome's stdout is the public API, so that a snapshot can hold it.
    pub(super) fn check_source(&self, subject: &Subject, rules: &SourceRules) -> Result<Outcome> {
        let sources = &subject.sources;
        let language = subject.source_language().ok_or_else(|| {
            Fault::new("source rules need source code, and this program has none")
        })?;
        let readings = self.builder().readings(subject, language)?;
        let work = Work { language, readings: &readings, sources, built: &subject.program.files };
        let report = rules::check(rules, &work);
        tracing::debug!(offences = report.offences.len(), unread = ?report.unread, "checked source rules");
        let stdout = report.api.iter().flat_map(|item| format!("{item}\n").into_bytes()).collect();
        Ok(Outcome { stdout, ..DriverResult::Source(report.into()).into() })
    }
}
