//! Runs each test in a process of its own, so that nothing one test does can cost another.
//!
//! The tests are built with the submission, less those that do not compile with it. The framework
//! then lists what is there, and is asked for one test at a time.

mod fitting;
mod misfit;
mod process;

use std::collections::{HashMap, HashSet};

pub use fitting::{Lost, fit};
use process::Launcher;
pub use process::TestRun;

use super::parts::{self, Part};
use super::{Context, Reports, Survey, is_excluded};
use crate::base::fault::Result;
use crate::base::{parallel, paths};
use crate::model::{
    FailureKind, File, FoundTest, Outcome, Program, TestEvent, TestFailure, TestProgram, TestReport,
};

/// What differs between such frameworks.
pub trait Apart: Sync {
    fn parts(&self, file: &File) -> Vec<Part>;

    fn build(&self, context: &Context, parts: &[Part]) -> Result<Built>;

    /// The tests of a listing that gives no records. As in a record, a test's id is its name alone,
    /// and its `function` is what picks it out.
    fn listed(&self, _: &Outcome, _: &Listing, _: &[Part]) -> Option<Vec<FoundTest>> {
        None
    }

    /// The command that runs these tests of one file, in order.
    fn command(&self, program: &Program, tests: &[&FoundTest]) -> Vec<String>;

    /// Adds what only the framework's own output shows, and puts its words more plainly.
    fn review(&self, _run: &mut TestRun, _outcome: &Outcome) {}
}

/// The tests, built with one submission.
#[derive(Default)]
pub struct Built {
    /// It has all the files that the commands need.
    pub program: Program,
    pub listings: Vec<Listing>,
    pub lost: Vec<Lost>,
}

/// A command that lists tests.
pub struct Listing {
    /// The file whose tests it lists, or nothing for all files.
    pub file: String,
    pub command: Vec<String>,
}

/// The tests that can run, and why the others cannot.
struct Roll {
    program: Program,
    found: Vec<FoundTest>,
    lost: Vec<Lost>,
}

impl Roll {
    fn call(framework: &dyn Apart, context: &Context, parts: &[Part]) -> Result<Self> {
        let Built { program, listings, mut lost } = framework.build(context, parts)?;
        let (launcher, mut found) = (Launcher::new(framework, context), Vec::new());
        for listing in &listings {
            let (present, absent) = launcher.list(&program, listing, parts)?;
            found.extend(present);
            lost.extend(absent);
        }
        let mut seen = HashMap::<String, usize>::new();
        for test in &mut found {
            test.file = paths::join("", &test.file.replace('\\', "/"));
            let id = format!("{}::{}", test.file, test.listed.id);
            let times = seen.entry(id.clone()).and_modify(|times| *times += 1).or_insert(1);
            test.listed.id = if *times > 1 { format!("{id} #{times}") } else { id };
        }
        tracing::debug!("{} tests are listed, and {} parts are lost", found.len(), lost.len());
        Ok(Self { program, found, lost })
    }

    /// Why a recorded test is not among those that were found.
    fn reason(&self, id: &str, parts: &[Part]) -> TestFailure {
        let rank = |lost: &&Lost| match lost.part.map(|index| &parts[index]) {
            Some(part) if part.is_test() && part.likeness(id) > 0 => (3, part.likeness(id)),
            Some(_) => (usize::from(id.starts_with(&lost.file)), 0),
            None => (2 * usize::from(id.starts_with(&lost.file)), 0),
        };
        let lost = self.lost.iter().rev().max_by_key(rank);
        lost.map_or(FailureKind::Unreported.with(""), |lost| lost.failure.clone())
    }
}

fn all_parts(framework: &dyn Apart, files: &[File]) -> Vec<Part> {
    files.iter().flat_map(|file| framework.parts(file)).collect()
}

pub fn survey(framework: &dyn Apart, context: &Context) -> Result<Survey> {
    let (set, parts) = (context.set, all_parts(framework, context.files));
    let Roll { program, mut found, lost } = Roll::call(framework, context, &parts)?;
    found.retain(|test| context.files.iter().any(|file| file.path == test.file));
    let launcher = Launcher::new(framework, context);
    let is_wanted = |test: &FoundTest| !is_excluded(set, &test.listed.id);
    let tried = parallel::map(&found, context.jobs, |test| {
        let mut test = test.clone();
        if !is_wanted(&test) {
            return Ok((test, TestReport::default()));
        }
        let mut report = launcher.run(&program, &[&test])?;
        let in_order = with_earlier(&found, &test, is_wanted);
        if report.failure.is_some() && in_order.len() > 1 {
            let again = launcher.run(&program, &in_order)?;
            if again.failure.is_none() {
                tracing::info!("{} passes only after the tests above it", test.listed.id);
                (test.listed.follows_others, report) = (true, again);
            }
        }
        Ok((test, report))
    });
    let mut tests = tried.into_iter().collect::<Result<Vec<_>>>()?;
    for Lost { file, part, failure } in lost {
        let part = part.map(|index| &parts[index]);
        if part.is_none_or(Part::is_test) {
            let file = if file.is_empty() { context.files[0].path.clone() } else { file };
            let mut test =
                FoundTest { line: part.map_or(0, |it| it.lines[0]), ..Default::default() };
            test.listed.id =
                part.map_or(file.clone(), |it| format!("{file}::{}", it.names.join(".")));
            tests.push((FoundTest { file, ..test }, TestReport::failed(failure)));
        }
    }
    let mut survey = Survey { tests, ..Survey::default() };
    parts::describe(&mut survey, &parts);
    Ok(survey)
}

/// The program's events are the tests that it has, and the failures of those that it lacks.
pub fn prepare(framework: &dyn Apart, context: &Context) -> Result<TestProgram> {
    let parts = all_parts(framework, context.files);
    let roll = Roll::call(framework, context, &parts)?;
    let present: HashSet<_> = roll.found.iter().map(|test| &test.listed.id).collect();
    let absent = context.set.list.tests.iter().filter(|test| !present.contains(&test.id));
    let broken =
        |id: &str| TestEvent::Broken { scope: id.into(), failure: roll.reason(id, &parts) };
    let mut events: Vec<_> = absent.map(|test| broken(&test.id)).collect();
    events.extend(roll.found.into_iter().map(TestEvent::Start));
    Ok(TestProgram { program: roll.program, events, ..TestProgram::default() })
}

pub fn run(
    framework: &dyn Apart,
    context: &Context,
    TestProgram { program, events, .. }: &TestProgram,
    waiting: &[usize],
) -> Result<Reports> {
    let (set, launcher) = (context.set, Launcher::new(framework, context));
    let found = events.iter().filter_map(|event| match event {
        TestEvent::Start(test) => Some(test),
        _ => None,
    });
    let report = |index: usize| {
        let listed = &set.list.tests[index];
        let Some(test) = found.clone().find(|test| test.listed.id == listed.id) else {
            let reason = events.iter().find_map(|event| match event {
                TestEvent::Broken { scope, failure } if *scope == listed.id => {
                    Some(failure.clone())
                }
                _ => None,
            });
            return Ok(TestReport::failed(reason.unwrap_or(FailureKind::Unreported.with(""))));
        };
        let is_wanted = |test: &FoundTest| !is_excluded(set, &test.listed.id);
        match listed.follows_others {
            true => launcher.run(program, &with_earlier(found.clone(), test, is_wanted)),
            false => launcher.run(program, &[test]),
        }
    };
    Ok(waiting.iter().map(|&index| (index, report(index))).collect())
}

/// The wanted tests of its file that come before a test, and then the test.
fn with_earlier<'a>(
    all: impl IntoIterator<Item = &'a FoundTest>,
    test: &'a FoundTest,
    is_wanted: impl Fn(&FoundTest) -> bool,
) -> Vec<&'a FoundTest> {
    let earlier = all.into_iter().take_while(|other| other.listed.id != test.listed.id);
    earlier.filter(|other| other.file == test.file && is_wanted(other)).chain([test]).collect()
}
