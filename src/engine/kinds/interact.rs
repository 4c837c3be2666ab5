//! Runs the program against an interactor, which has a sandbox of its own.

use std::time::Duration;

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge::ruling;
use crate::model::{Case, Collect, Counterpart, Job, Limits, Outcome, Program, Runnable};

/// An interactor may compute this many times as long as the submission, and at least `LEAST_TIME`.
const SLOWDOWN: u32 = 5;
const LEAST_TIME: Duration = Duration::from_secs(5);

impl Engine {
    pub(super) fn interact(
        &self,
        subject: &Subject,
        case: &Case,
        interactor: &Runnable,
    ) -> Result<Outcome> {
        // A job that is forked may have to be started again, and half a conversation cannot be.
        let unforked = |program: &Program| Program { forkable_python: false, ..program.clone() };
        let own = unforked(&subject.program);
        let mut other = unforked(&self.shared_tool(interactor, "interactor")?);
        other.env.push(("PYTHONUNBUFFERED".into(), "1".into()));

        let brief = self.brief(interactor, case, &[])?;
        let time = LEAST_TIME.max(case.limits.time * SLOWDOWN);
        let limits =
            Limits { time, wall: time + case.limits.wall, output: 64 << 20, ..Limits::TOOL };
        let job = Job {
            args: &brief.args,
            files: &brief.files,
            collect: Collect::Named(&brief.answers),
            ..Job::new(&other, limits)
        };
        let counterpart = Counterpart { job, accepts: ruling::statuses(interactor)[0] };
        let stdin = Job::new(&own, limits).stdin;
        self.runner.run(&Job { stdin, interactor: Some(&counterpart), ..case.job(&own) })
    }
}
