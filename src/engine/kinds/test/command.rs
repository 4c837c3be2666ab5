//! Runs a course's own test command, and reads the JUnit XML that it writes.

use std::collections::HashMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::driver::not_installed;
use super::{TestReports, xml};
use crate::base::fault::Result;
use crate::base::{disk, paths};
use crate::build::{Subject, overlay};
use crate::engine::Engine;
use crate::language::{self, ToolCommand};
use crate::model::{
    End, FailureKind, File, FoundTest, Job, Outcome, Program, TestFailure, TestReport, TestSet,
};
use crate::run::Tool;

/// How shells, `make`, compilers and interpreters say that something is not installed.
static ABSENCE: LazyLock<Regex> = LazyLock::new(|| {
    let signs = r"No module named '?([\w.]+)|Cannot find (?:module|package) '([^'./][^']*)'|cannot find -l(\S+)|([\w.+-]+): (?:command )?not found|(?:make|fatal error): ([\w./+-]+): No such file";
    Regex::new(signs).expect("the pattern is valid")
});

/// An option that names the report, such as `--junitxml=report.xml`.
static REPORT_OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:xml|out\w*|destination)[=:]([\w./-]+\.xml)").expect("the pattern is valid")
});

static COMPILER_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r":\d+: (?:fatal )?error: |undefined reference").expect("the pattern is valid")
});

pub struct CommandRun {
    pub tests: Vec<(FoundTest, TestReport)>,
    /// What is wrong with a report's XML.
    pub problem: Option<String>,
    pub end: End,
    /// The last lines that it printed.
    pub last_words: String,
}

impl CommandRun {
    fn by_id(&self) -> HashMap<&str, &TestReport> {
        // Where two reports disagree, the pass may be the submission's own work.
        let (failed, passed): (Vec<_>, Vec<_>) =
            self.tests.iter().partition(|(_, report)| report.failure.is_some());
        passed.into_iter().chain(failed).map(|(test, report)| (&*test.listed.id, report)).collect()
    }

    /// The failure of a test that the run did not report.
    fn silence(&self) -> TestFailure {
        let is_unbuilt = self.tests.is_empty() && COMPILER_ERROR.is_match(&self.last_words);
        let kind = if is_unbuilt { FailureKind::NotBuilt } else { FailureKind::Ended(self.end) };
        kind.with(&self.last_words)
    }
}

impl Engine {
    /// Runs the whole command at the start of a round, and `one_test` for what that left out.
    pub(super) fn run_command(
        &self,
        subject: &Subject,
        set: &TestSet,
        waiting: &[usize],
    ) -> Result<TestReports> {
        let (tests, mut reports, mut lost) =
            (&set.list.tests, TestReports::new(), waiting.to_vec());
        if waiting.len() == tests.len() {
            let run = self.command_run(subject, set, &set.command)?;
            let known = run.by_id();
            // No test of a program that does not compile will do better alone.
            let is_last_chance =
                set.one_test.is_empty() || run.silence().kind == FailureKind::NotBuilt;
            lost.retain(|&index| {
                let report = known.get(&*tests[index].id).copied().cloned();
                let report =
                    report.or_else(|| is_last_chance.then(|| TestReport::failed(run.silence())));
                report.map(|report| reports.push((index, Ok(report)))).is_none()
            });
        }
        reports.extend(
            lost.first().map(|&index| (index, self.run_alone(subject, set, &tests[index].id))),
        );
        Ok(reports)
    }

    pub(super) fn run_alone(
        &self,
        subject: &Subject,
        set: &TestSet,
        id: &str,
    ) -> Result<TestReport> {
        let (class, name) = id.split_once("::").unwrap_or_default();
        let fill = |word: &String| word.replace("{class}", class).replace("{name}", name);
        let run =
            self.command_run(subject, set, &set.one_test.iter().map(fill).collect::<Vec<_>>())?;
        Ok(run.by_id().get(id).map_or_else(|| TestReport::failed(run.silence()), |&it| it.clone()))
    }

    pub(super) fn command_run(
        &self,
        subject: &Subject,
        set: &TestSet,
        words: &[String],
    ) -> Result<CommandRun> {
        // With a name that is new each time, a submission cannot simply write the report itself.
        let fresh = format!("report-{:016x}.xml", rand::random::<u64>());
        let line = words.join(" ");
        let by_option = REPORT_OPTION.captures(&line).map(|found| found[1].to_owned());
        let given = ["{report}".to_owned()].into_iter().chain(set.report.clone()).chain(by_option);
        let given = given.into_iter().find(|name| line.contains(name) && !name.contains('*'));
        let rename = |word: &String| {
            given.iter().fold(word.clone(), |word, name| word.replace(name, &fresh))
        };
        let pattern = given.as_ref().map(|_| fresh.clone()).or(set.report.clone());

        let main = File::new(&set.required[0], []);
        let find = |name: &str| Tool::find(&[name]).ok_or_else(|| not_installed(set, name));
        let words: Vec<_> = words.iter().map(rename).collect();
        let mut program = ToolCommand::declared(&words, &main, find)?.program;
        // The command may go on to start the language's own tools, as `make` and `sh` do.
        let languages = set.files.iter().chain([&main]).filter_map(|file| language::of(&file.path));
        program
            .readable
            .extend(languages.flat_map(|language| language.tool()).flat_map(|tool| tool.readable));
        program.readable.extend(subject.program.readable.iter().cloned());
        let is_named = pattern.as_ref().map(|pattern| paths::matcher([pattern]));
        let is_report =
            |path: &str| is_named.as_ref().map_or(path.ends_with(".xml"), |is| is(path));
        let own = subject.program.files.iter().filter(|f| pattern.is_none() || !is_report(&f.path));
        let program =
            Program { files: overlay(own.cloned().collect(), set.files.clone()).into(), ..program };
        let outcome = self.runner.run(&Job { limits: set.limits, ..Job::build(&program) })?;

        let said = [&outcome.stdout[..], &outcome.stderr].concat().to_str_lossy().into_owned();
        let mut run = CommandRun {
            tests: Vec::new(),
            problem: None,
            end: outcome.end,
            last_words: last_words(&said),
        };
        for (name, text) in reports(outcome, is_report) {
            let (tests, problem) = xml::read(&text);
            run.tests.extend(tests);
            run.problem =
                run.problem.or(problem.map(|problem| format!("{name} is broken XML: {problem}")));
        }
        let failures = run.tests.iter().filter_map(|(_, report)| report.failure.as_ref());
        let mut complaints =
            failures.map(|failure| &failure.text).chain(run.tests.is_empty().then_some(&said));
        match complaints.find_map(|text| absent_library(text, subject, set)) {
            Some(library) => Err(not_installed(set, &library)),
            None => Ok(run),
        }
    }
}

/// The files that are reports, or else the report that was printed.
fn reports(outcome: Outcome, is_report: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let start = outcome.stdout.find("<testsuite");
    let printed = start.map(|start| File::new("its output", &outcome.stdout[start..]));
    let mut files = outcome.into_files();
    files.retain(|file| is_report(&file.path));
    files.extend(printed.filter(|_| files.is_empty()));
    files.into_iter().map(|file| (file.path, disk::decode(&file.bytes))).collect()
}

/// Something that the submission itself names is its own affair: it may be a file that it forgot.
fn absent_library(said: &str, subject: &Subject, set: &TestSet) -> Option<String> {
    let names =
        ABSENCE.captures_iter(said).filter_map(|found| found.iter().skip(1).flatten().next());
    let is_own = |name: &str| {
        set.required.iter().any(|required| required.starts_with(name))
            || subject.sources.iter().any(|file| file.bytes.contains_str(name))
    };
    let is_built = |name: &str| said.contains(&format!("./{name}"));
    names.map(|name| name.as_str()).find(|name| !is_own(name) && !is_built(name)).map(str::to_owned)
}

/// From the compiler's first error if there is one, and otherwise the end.
fn last_words(said: &str) -> String {
    const LINES: usize = 8;
    let lines: Vec<_> = said.lines().filter(|line| !line.trim().is_empty()).collect();
    let error = lines.iter().position(|line| COMPILER_ERROR.is_match(line));
    let shown = lines.iter().skip(error.unwrap_or(lines.len().saturating_sub(LINES))).take(LINES);
    shown.map(|line| &line[..line.floor_char_boundary(200)]).collect::<Vec<_>>().join("\n")
}
