//! Starts the program that answers a `call` or a `repl` case.

use std::sync::PoisonError;

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::model::{Case, Collect, DriverResult, End, File, Job, Outcome, Program, protocol};

impl Engine {
    /// `present` gives a run its [`DriverResult`].
    ///
    /// A driver stops slow work that looks like leftover code or an endless iterator. It may have
    /// been a table that right work needs, so the case is then run again, with all its time.
    pub(super) fn drive_case(
        &self,
        subject: &Subject,
        case: &Case,
        program: &Program,
        present: impl Fn(Outcome) -> Outcome,
    ) -> Result<Outcome> {
        let run = |is_patient| {
            let request = File::new(protocol::REQUEST, subject.request(case, is_patient));
            let files = [&case.input.files[..], &[request]].concat();
            let answer = case.call().map(|_| protocol::ANSWER.to_owned());
            let wanted: Vec<_> = case.input.writes.iter().cloned().chain(answer).collect();
            let mut job = Job { files: &files, ..case.job(program) };
            // For a pattern, every new file is collected, and the answer is one of them.
            if let Collect::Named(names) = &mut job.collect {
                *names = &wanted;
            }
            self.runner.run(&job).map(&present)
        };
        let first = run(false)?;
        let too_short = || subject.too_short_to_load.lock().unwrap_or_else(PoisonError::into_inner);
        if !first.result().is_some_and(DriverResult::was_cut_short)
            || case.limits.time <= *too_short()
        {
            return Ok(first);
        }
        tracing::info!(case = case.name, "slow work was stopped, so the case is run again");
        let patient = run(true)?;
        if matches!(patient.end, End::Exit(_)) {
            return Ok(patient);
        }
        if patient.result().is_some_and(DriverResult::is_still_loading) {
            *too_short() = case.limits.time;
        }
        Ok(first)
    }
}
