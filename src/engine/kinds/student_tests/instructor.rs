//! Tries the instructor's own tests, which are the reference of a `[student_tests]` exercise.

use super::bench::TestBench;
use super::handed_in;
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::base::text::some_of;
use crate::engine::Engine;
use crate::judge::student_tests::Discretion;
use crate::model::{Action, Exercise, File, HuntEnd, Screening, StudentTests};

impl Engine {
    /// Runs `work` with the instructor's own tests, which must all pass every right solution.
    pub fn with_own_tests<T>(
        &self,
        exercise: &Exercise,
        tests: &StudentTests,
        work: impl FnOnce(&TestBench, &Screening) -> Result<T>,
    ) -> Result<T> {
        let id = &exercise.id;
        if tests.right.is_empty() {
            return Err(
                Fault::new(format!("`{id}` has no right solution")).help("name one under `right`")
            );
        }
        let reference = self.reference(exercise)?;
        let (files, exercise) = (&reference.sources, &handed_in(&reference)?.exercise);
        // Nothing needs to be kept from the author.
        let tests = &StudentTests { share: true, ..tests.clone() };
        let bench = TestBench { engine: self, tests, exercise, files };
        let screening = bench.screen()?;
        let discretion = Discretion { tests, files };
        let mut lines: Vec<_> =
            screening.set_aside.iter().take(5).map(|test| discretion.on(test) + ".").collect();
        if let Some(refusal) = screening.unusable.as_ref().map(|why| discretion.on_unusable(why)) {
            lines.extend([&refusal.message].into_iter().chain(&refusal.evidence.details).cloned());
        }
        if !lines.is_empty() {
            let cause = format!(
                "the reference of `{id}` must pass every right solution\n  {}",
                lines.join("\n  ")
            );
            return Err(Fault::new(cause)
                .help("its `reference` is your own tests; mend them or the solution"));
        }
        work(&bench, &screening)
    }

    /// Refuses a fault that the instructor's own tests do not catch, since perhaps no test can.
    /// It gives the number of faults.
    pub fn check_faults(&self, exercise: &Exercise, tests: &StudentTests) -> Result<usize> {
        let faults = exercise.cases.iter().filter_map(|case| match &case.action {
            Action::Catch(faulty) => Some((&case.name, &faulty.file)),
            _ => None,
        });
        let faults: Vec<_> = faults.collect();
        let ends = self.with_own_tests(exercise, tests, |bench, screening| {
            let hunt = |(_, file): &(_, &File)| bench.hunt(screening, file).map(|(end, _)| end);
            parallel::map(&faults, self.jobs, hunt).into_iter().collect::<Result<Vec<_>>>()
        })?;
        let uncaught = faults.iter().zip(ends).filter_map(|((name, _), end)| match end {
            HuntEnd::Caught => None,
            HuntEnd::Stalled(_) => {
                Some(format!("`{name}` (a test does not finish, which is no catch)"))
            }
            HuntEnd::Unsteady(_) => Some(format!("`{name}` (a test fails only some of the time)")),
            HuntEnd::NotBuilt => Some(format!("`{name}` (the tests do not compile with it)")),
            _ => Some(format!("`{name}`")),
        });
        let uncaught: Vec<_> = uncaught.collect();
        if uncaught.is_empty() {
            return Ok(faults.len());
        }
        let names = some_of(uncaught.into_iter(), 400);
        Err(Fault::new(format!("the reference of `{}` does not catch {names}", exercise.id))
            .help("add a test that fails on each, or remove a fault that no test can show"))
    }
}
