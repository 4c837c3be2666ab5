//! Runs a course's own tests.
//!
//! Starting pytest or a JVM takes far longer than a test does, so the first case that is asked for
//! runs its whole set, and the other cases find their reports waiting. A test that hangs or crashes
//! ends its process, and a new process goes on from the next test.

mod command;
mod cuts;
mod driver;
mod list_checks;
mod lookalikes;
mod survey;
mod xml;

use std::sync::{Arc, PoisonError};

pub use lookalikes::without_lookalikes;

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::model::{Framework, Outcome, TestProgress, TestReport, TestSet, UnitTest};

/// The reports of some tests, by their place in the set's list.
type TestReports = Vec<(usize, Result<TestReport>)>;

impl Engine {
    /// Each report is given out once, so asking for a test again runs it again.
    pub(super) fn run_test(&self, subject: &Subject, test: &UnitTest) -> Result<Outcome> {
        // Hidden tests have a process of their own, which no public test's message comes from.
        let is_secret = test.listed().is_secret();
        let mut all = subject.tests.lock().unwrap_or_else(PoisonError::into_inner);
        let progress = Arc::clone(all.entry((test.set.name.clone(), is_secret)).or_default());
        drop(all);
        let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let unread = progress.unread.get_mut(&test.index);
            match unread.and_then(|reports| reports.pop_front()) {
                Some(report) => return report.map(|report| report.to_outcome()),
                None => self.advance(subject, &test.set, is_secret, &mut progress),
            }
        }
    }

    /// Runs one process, which settles at least one of the waiting tests.
    fn advance(
        &self,
        subject: &Subject,
        set: &TestSet,
        is_secret: bool,
        progress: &mut TestProgress,
    ) {
        let tests = &set.list.tests;
        let is_own = |index: &usize| tests[*index].is_secret() == is_secret;
        if progress.waiting.is_empty() {
            // A hidden test may rely on what the public tests before it have left behind.
            let end = (0..tests.len()).rfind(is_own).map_or(0, |last| last + 1);
            progress.waiting = (0..end).filter(|index| is_secret || is_own(index)).collect();
        }
        let reports = match set.framework {
            Framework::Command => self.run_command(subject, set, &progress.waiting),
            _ => self.run_driver(subject, set, is_secret, progress),
        };
        let all_fail = |fault| {
            progress.waiting.iter().map(|&i| (i, Err(Clone::clone(&fault)))).collect::<Vec<_>>()
        };
        let mut is_settled = vec![false; tests.len()];
        for (index, report) in reports.unwrap_or_else(all_fail) {
            is_settled[index] = true;
            progress.unread.entry(index).or_default().extend(is_own(&index).then_some(report));
        }
        progress.waiting.retain(|index| !is_settled[*index] && is_own(index));
    }
}
