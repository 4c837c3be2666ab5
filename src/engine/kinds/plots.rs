//! Runs a case while Python's start-up hook watches the figures that it draws.

use bstr::ByteSlice;

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::model::figure::{self, Figure};
use crate::model::{Case, Outcome, Written, wire};

impl Engine {
    pub(super) fn run_for_figures(
        &self,
        subject: &Subject,
        case: &Case,
        expected: Option<&Outcome>,
    ) -> Result<Outcome> {
        let mut watched = Case { plots: false, ..case.clone() };
        watched.input.env.push((figure::VARIABLE.into(), figure::REPORT.into()));
        watched.input.writes.push(figure::REPORT.into());
        let mut outcome = self.run(subject, &watched, expected)?;
        if let Some(Written::Regular { bytes, .. }) = outcome.files.remove(figure::REPORT) {
            let unread = |error| Figure { error: Some(format!("{error}")), ..Figure::default() };
            let figures = bytes.lines().map(|line| wire::decode(line).unwrap_or_else(unread));
            outcome.figures = figures.collect();
        }
        Ok(outcome)
    }
}
