//! Runs a course's own test command, and reads the JUnit XML that it writes.

use std::collections::HashMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::driver::not_installed;
use super::{Reports, xml};
use crate::base::fault::Result;
use crate::base::{disk, paths};
use crate::build::{Subject, overlay};
use crate::engine::Engine;
use crate::language::{self, ToolCommand};
use crate::model::{End, FailureKind, File, FoundTest, Job, Outcome, Program, TestReport, TestSet};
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

pub struct CommandRun {
    pub tests: Vec<(FoundTest, TestReport)>,
    /// What is wrong with a report's XML.
    pub problem: Option<String>,
    pub end: End,
    /// The last lines that it printed.
    pub last_words: String,
}

impl Engine {
    /// Runs the whole command at the start of a round, and `one_test` for what that left out.
    pub(super) fn run_command(
        &self,
        subject: &Subject,
        set: &TestSet,
        waiting: &[usize],
    ) -> Result<Reports> {
        let tests = &set.list.tests;
        let is_whole = waiting.len() == tests.len() && waiting.len() > 1 || set.one_test.is_empty();
        let (class, name) = tests[waiting[0]].id.split_once("::").unwrap_or_default();
        let one =
            set.one_test.iter().map(|word| word.replace("{class}", class).replace("{name}", name));
        let words = if is_whole { set.command.clone() } else { one.collect() };
        let run = self.command_run(subject, set, &words)?;

        let mut known = HashMap::new();
        for (test, report) in &run.tests {
            // Where two reports disagree, one may be the submission's own work.
            let kept = known.entry(&test.listed.id).or_insert(report);
            *kept = if kept.failure.is_some() { kept } else { report };
        }
        let kind = match run.end {
            End::Exit(_) => FailureKind::Unreported,
            end => FailureKind::Ended(end),
        };
        let unreported = TestReport::failed(kind.with(run.last_words.clone()));
        let report = |&index: &usize| Some((index, Ok((*known.get(&tests[index].id)?).clone())));
        let settled = if is_whole { waiting } else { &waiting[..1] };
        let mut reports: Reports = settled.iter().filter_map(report).collect();
        let lost = settled.iter().filter(|&&index| !known.contains_key(&tests[index].id));
        for &index in lost {
            if is_whole && !set.one_test.is_empty() {
                // One test is settled now, so that the next call knows the round has begun.
                reports.extend(self.run_command(subject, set, &[index])?);
                break;
            }
            reports.push((index, Ok(unreported.clone())));
        }
        Ok(reports)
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
        let words = Vec::from_iter(words.iter().map(rename));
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
    let lines = Vec::from_iter(said.lines().filter(|line| !line.trim().is_empty()));
    let error = lines.iter().position(|line| line.contains("error:") || line.contains("undefined"));
    let shown = lines.iter().skip(error.unwrap_or(lines.len().saturating_sub(LINES))).take(LINES);
    Vec::from_iter(shown.map(|line| &line[..line.floor_char_boundary(200)])).join("\n")
}
