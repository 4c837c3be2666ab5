//! Runs a course's own tests, through their framework.
//!
//! Starting pytest or a JVM takes far longer than a test does, so the first case that is asked for
//! runs its whole set, and the other cases find their reports waiting. A test that hangs or crashes
//! ends its process, and a new process goes on from the next test.

mod cuts;
mod list_checks;
mod lookalikes;
mod mentions;
mod survey;

use std::sync::{Arc, PoisonError};

pub use lookalikes::without_lookalikes;

use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::framework::{self, Context};
use crate::judge::memory::{sanitizer, valgrind};
use crate::language::Host;
use crate::model::{Case, Outcome, TestProgram, TestProgress, TestReport, TestSet, UnitTest};

impl Engine {
    pub(super) fn run_test(
        &self,
        subject: &Subject,
        case: &Case,
        test: &UnitTest,
    ) -> Result<Outcome> {
        Ok(self.report_of(subject, case, test)?.into_outcome())
    }

    /// Each report is given out once, so asking for a test again runs it again.
    fn report_of(&self, subject: &Subject, case: &Case, test: &UnitTest) -> Result<TestReport> {
        // Hidden tests have a process of their own, which no public test's message comes from.
        let (set, is_secret) = (&*test.set, test.listed().is_secret());
        let mut all = subject.tests.lock().unwrap_or_else(PoisonError::into_inner);
        let progress =
            Arc::clone(all.entry((set.name.clone(), is_secret, case.limits.time)).or_default());
        drop(all);
        let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(report) = progress.take(test.index) {
            return report;
        }
        self.with_context(subject, case, set, is_secret, |context| {
            let framework = framework::of(set);
            let program =
                progress.program.get_or_insert_with(|| framework.prepare(context).map(Arc::new));
            let program = program.clone()?;
            if framework.profile().runs_tests_apart {
                drop(progress);
                let report = framework.run(context, &program, &[test.index])?.pop();
                return report.ok_or_else(|| Fault::new("a test was not run"))?.1;
            }
            loop {
                advance(context, &program, &mut progress);
                if let Some(report) = progress.take(test.index) {
                    return report;
                }
            }
        })
    }

    pub(super) fn with_context<T>(
        &self,
        subject: &Subject,
        case: &Case,
        set: &TestSet,
        is_secret: bool,
        work: impl FnOnce(&Context) -> T,
    ) -> T {
        let builder = self.builder();
        let compile = &|command, files: &[_]| builder.compile(command, files);
        let Subject { program, sources, .. } = subject;
        let (flags, runner) = (&subject.calls.flags, &self.runner);
        let is_under_valgrind = !program.launcher.is_empty();
        let shows_defect = &|stderr: &[u8]| {
            let read = if is_under_valgrind { valgrind::read } else { sanitizer::read };
            read(stderr, sources).iter().any(|defect| !defect.act.is_empty())
        };
        work(&Context {
            set,
            files: &set.files_for(is_secret),
            is_secret,
            host: Host { program, sources, wanted_name: &set.required[0], flags, compile, runner },
            jobs: self.jobs,
            limits: case.limits,
            env: &case.input.env,
            compilers: &subject.compilers,
            shows_defect,
        })
    }
}

/// Has the framework settle at least one of the waiting tests.
fn advance(context: &Context, program: &TestProgram, progress: &mut TestProgress) {
    let Context { set, is_secret, .. } = *context;
    let tests = &set.list.tests;
    let is_own = |index: &usize| tests[*index].is_secret() == is_secret;
    if progress.waiting.is_empty() {
        // A hidden test, or the clean-up after it, may rely on what the public tests have done.
        progress.waiting = (0..tests.len()).filter(|index| is_secret || is_own(index)).collect();
    }
    let reports = framework::of(set).run(context, program, &progress.waiting);
    let all_fail = |fault: Fault| {
        progress.waiting.iter().map(|&index| (index, Err(fault.clone()))).collect::<Vec<_>>()
    };
    let mut is_settled = vec![false; tests.len()];
    for (index, report) in reports.unwrap_or_else(all_fail) {
        is_settled[index] = true;
        progress.unread.entry(index).or_default().extend(is_own(&index).then_some(report));
    }
    progress.waiting.retain(|index| !is_settled[*index] && is_own(index));
}
