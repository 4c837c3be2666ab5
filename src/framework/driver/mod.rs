//! Runs tests through a driver: code of ours inside the framework's process, which reports each
//! test as it ends. `model/test_events.rs` describes what the two sides say.

mod process;

use std::collections::{BTreeSet, HashMap, HashSet};

use process::{DriverRun, drive};

use super::names::{family, holder, is_within};
use super::{Context, Reports, Survey};
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::model::{
    End, FailureKind, FoundTest, MOST_STALLS, Milestone, Stage, TestEvent, TestFailure,
    TestProgram, TestReport,
};

pub struct Driver<'a> {
    pub context: &'a Context<'a>,
    pub program: &'a TestProgram,
    /// How to install a library that the driver finds absent.
    pub how_to_install: fn(&str) -> String,
}

impl Driver<'_> {
    /// Runs one process, which settles at least one of the waiting tests.
    pub fn run(&self, waiting: &[usize]) -> Result<Reports> {
        let tests = &self.context.set.list.tests;
        let ids: Vec<_> = waiting.iter().map(|&index| tests[index].id.as_str()).collect();
        let mut run = self.drive(self.request(&ids))?;
        self.charge_interrupted_clean_up(&mut run, &ids)?;
        // Earlier tests may have used up the memory or the time of the process, so a test is
        // blamed for passing one of the sandbox's limits only if it was the first.
        if run.reports.is_empty() || !matches!(run.end, End::Exceeded(_)) {
            let interruption = TestReport::failed(run.interruption());
            run.reports.extend(run.unfinished.take().zip(Some(interruption)));
        }
        charge_clean_ups(&mut run, &ids);
        self.charge_unlisted(&mut run);
        self.charge_always_equal(&mut run);

        let mut known = HashMap::new();
        for (test, report) in &run.reports {
            known.entry(test.listed.id.as_str()).or_insert(report);
        }
        let mut reports = Vec::new();
        for (&index, id) in waiting.iter().zip(ids) {
            let report = known.get(id).copied().cloned();
            let report = report.or_else(|| run.unstarted(id).map(TestReport::failed));
            reports.extend(report.map(|report| (index, report)));
        }
        if reports.is_empty() {
            // It ended before its first test, in the set-up that the test shares with others.
            reports.push((waiting[0], TestReport::failed(run.interruption())));
        }
        for (_, report) in &mut reports {
            let is_late = report.failure.as_ref().is_some_and(TestFailure::is_by_the_clock);
            report.was_busy = run.was_busy && is_late;
            // Warnings are left out, since they may be about the course's own tests.
            report.refusal = run.remarks.refusal;
        }
        let loses_points = |index: usize, report: &TestReport| {
            let credit = report.score.zip(tests[index].weight);
            report.failure.is_some() || credit.is_some_and(|(score, weight)| score < weight)
        };
        let excused = |(index, report): (usize, TestReport)| match &run.absent {
            Some(library) if loses_points(index, &report) => {
                (index, Err(self.not_installed(library)))
            }
            _ => (index, Ok(report)),
        };
        Ok(reports.into_iter().map(excused).collect())
    }

    /// Starts new processes until every test has reported, or one makes no progress.
    pub fn survey(&self) -> Result<Survey> {
        let mut request = vec!["survey".to_owned()];
        let (mut survey, mut seen) = (Survey::default(), HashSet::new());
        loop {
            let mut run = self.drive(request.clone())?;
            let interruption = run.interruption();
            let stopped = TestReport::failed(interruption.clone());
            run.reports.extend(run.unfinished.take().zip(Some(stopped)));
            check_distinct(&run.reports)?;
            let is_finished = run.reached == Some(Milestone::Finished);
            let is_stuck = run.reports.is_empty() && !is_finished;
            // A class that equals anything in the reference too is meant to.
            for (test, _) in &mut run.reports {
                test.listed.has_wildcard =
                    run.always_equal.iter().any(|(id, _)| *id == test.listed.id);
            }
            charge_clean_ups(&mut run, &[]);
            let stuck = is_stuck.then(|| (self.context.files[0].path.clone(), interruption));
            let shared = run.shared.into_iter().map(|shared| (shared.scope, shared.failure));
            for (id, failure) in shared.chain(stuck) {
                let mut scope = FoundTest::default();
                scope.listed.id = id;
                run.reports.push((scope, TestReport::failed(failure)));
            }
            request.extend(run.reports.iter().map(|(test, _)| format!("skip {}", test.listed.id)));
            let known = survey.tests.len();
            run.reports.retain(|(test, _)| seen.insert(test.listed.id.clone()));
            survey.tests.extend(run.reports);
            let stalls = survey.tests.iter().filter(|(_, report)| report.has_stalled()).count();
            if is_finished || is_stuck || survey.tests.len() == known || stalls >= MOST_STALLS {
                return Ok(with_findings(survey, run.findings));
            }
        }
    }

    fn request(&self, wanted: &[&str]) -> Vec<String> {
        let Context { set, is_secret, .. } = *self.context;
        let mut request: Vec<_> = set.list.uses.iter().map(|name| format!("uses {name}")).collect();
        let built = DriverRun::of_build(self.program);
        let runnable = wanted.iter().filter(|id| built.shared_failure(id).is_none());
        request.extend(runnable.map(|id| format!("want {id}")));
        for test in set.list.tests.iter().filter(|test| is_secret || !test.is_secret()) {
            let position = test.position.map_or("-".to_owned(), |position| position.to_string());
            request.push(format!("listed {position} {}", test.id));
        }
        // Only where nothing is excluded is a case that the list lacks known to be a new one.
        request.extend(set.exclude.is_empty().then(|| "unlisted".to_owned()));
        request
    }

    fn drive(&self, mut request: Vec<String>) -> Result<DriverRun> {
        let needs = self.context.set.list.needs.iter();
        request.extend(needs.map(|library| format!("needs {}", library.module)));
        drive(self.context, self.program, request, |library| self.not_installed(library))
    }

    fn not_installed(&self, module: &str) -> Fault {
        let set = self.context.set;
        let known = set.list.needs.iter().find(|library| library.module == module);
        let package = known.map_or(module, |library| &library.package);
        super::not_installed(set, module, &(self.how_to_install)(package))
    }

    /// A process that ends between two tests was in the clean-up of one or the set-up of the
    /// other. Running only those that have reported tells which.
    fn charge_interrupted_clean_up(&self, run: &mut DriverRun, wanted: &[&str]) -> Result<()> {
        if !run.ended_between_tests() {
            return Ok(());
        }
        let reported: Vec<_> = run.reports.iter().map(|(test, _)| &*test.listed.id).collect();
        if reported.len() < wanted.len()
            && !self.drive(self.request(&reported))?.ended_between_tests()
        {
            return Ok(());
        }
        let last = holder(reported[reported.len() - 1]).to_owned();
        let failure = run.interruption().during(Stage::CleanUp);
        charge(&mut run.reports, &failure, |id| holder(id) == last);
        Ok(())
    }

    /// A case that only this submission gives rise to fails the other cases of its function.
    fn charge_unlisted(&self, run: &mut DriverRun) {
        let listed: HashSet<_> = self.context.set.list.tests.iter().map(|test| &test.id).collect();
        let unlisted = run.reports.iter().filter(|(test, _)| !listed.contains(&test.listed.id));
        let failed: Vec<_> = unlisted
            .filter_map(|(test, report)| Some((test.listed.id.clone(), report.failure.clone()?)))
            .collect();
        for (id, failure) in failed {
            let name = id.split_once("::").map_or(&*id, |(_, name)| name);
            let failure = failure.during(Stage::Unlisted(name.to_owned()));
            charge(&mut run.reports, &failure, |other| family(other) == family(&id));
        }
    }

    fn charge_always_equal(&self, run: &mut DriverRun) {
        let tests = &self.context.set.list.tests;
        for (id, class) in &run.always_equal {
            if !tests.iter().any(|test| test.has_wildcard && test.id == *id) {
                let failure =
                    TestFailure { name: class.clone(), ..FailureKind::AlwaysEqual.with("") };
                charge(&mut run.reports, &failure, |other| other == id);
            }
        }
    }
}

/// A shared failure costs the tests that it kept from starting. If there are none, it came in the
/// clean-up, and costs those that had passed.
fn charge_clean_ups(run: &mut DriverRun, wanted: &[&str]) {
    let reported: HashSet<_> = run.reports.iter().map(|(test, _)| &*test.listed.id).collect();
    let unstarted: Vec<_> = wanted.iter().filter(|id| !reported.contains(**id)).collect();
    run.shared.retain(|shared| {
        let holds = |id: &str| is_within(id, &shared.scope);
        let earlier = &mut run.reports[..shared.after];
        let is_clean_up = earlier.iter().any(|(test, _)| holds(&test.listed.id))
            && !unstarted.iter().any(|id| holds(id));
        if is_clean_up {
            charge(earlier, &shared.failure.clone().during(Stage::CleanUp), holds);
        }
        !is_clean_up
    });
}

fn charge(
    reports: &mut [(FoundTest, TestReport)],
    failure: &TestFailure,
    is_meant: impl Fn(&str) -> bool,
) {
    for (_, report) in reports.iter_mut().filter(|(test, _)| is_meant(&test.listed.id)) {
        report.overrule(failure);
    }
}

fn check_distinct(reports: &[(FoundTest, TestReport)]) -> Result<()> {
    let mut seen = HashSet::new();
    match reports.iter().find(|(test, _)| !seen.insert(&test.listed.id)) {
        Some((test, _)) => Err(Fault::new(format!("two tests are {}", visible(&test.listed.id)))
            .help("give each test a name of its own")),
        None => Ok(()),
    }
}

fn with_findings(mut survey: Survey, findings: Vec<TestEvent>) -> Survey {
    let (mut uses, mut needs) = (BTreeSet::new(), BTreeSet::new());
    for finding in findings {
        match finding {
            TestEvent::Uses(name) => _ = uses.insert(name),
            TestEvent::Needs(library) => _ = needs.insert(library),
            TestEvent::Member(definition) => survey.definitions.push(definition),
            TestEvent::Cut(cut) => survey.list.cuts.push(cut),
            _ => {}
        }
    }
    survey.list.uses = uses.into_iter().collect();
    survey.list.needs = needs.into_iter().collect();
    survey
}
