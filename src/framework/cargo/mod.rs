//! Rust's `#[test]`. The submission is the library, and each test file is a crate, as under Cargo.
//!
//! Stable Rust has no report for programs to read. So two tests of ours run around the one that is
//! wanted, and `sentinels.rs` has them write the records.

mod build;
mod manifest;
mod outline;

use std::sync::LazyLock;

use bstr::ByteSlice;
use manifest::Manifest;
use regex::Regex;

use super::apart::{self, Apart, Built, Listing, TestRun};
use super::parts::Part;
use super::wording::expected;
use super::{Context, Example, Framework, Profile, Reports, Requirement, Survey};
use crate::base::fault::Result;
use crate::base::paths;
use crate::base::patterns::pattern;
use crate::language;
use crate::model::{
    End, FailureKind, File, FoundTest, Outcome, Program, TestFailure, TestProgram, TestSet,
};
use crate::run::Runner;

/// Tests run in the order of their names.
const SENTINELS: [&str; 2] = ["A0_fairmark", "\u{d7a3}_fairmark"];

static COMPARISON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^assertion `left (==|!=) right` failed(?:: ((?s).*))?\n  left: (.*)\n right: (.*)$")
});

pub struct Cargo;

impl Framework for Cargo {
    fn profile(&self) -> Profile {
        Profile {
            name: "cargo",
            languages: &["Rust"],
            collects: "Rust collects functions marked #[test]",
            finds: &[manifest::NAME],
            runs_tests_apart: true,
            ..Profile::USUAL
        }
    }

    fn recognises(&self, files: &[File]) -> bool {
        files.iter().any(|file| self.may_hold_tests(file))
    }

    fn survey(&self, context: &Context) -> Result<Survey> {
        let survey = apart::survey(self, context)?;
        Manifest::of(context.set)?.explain(&survey)?;
        Ok(survey)
    }

    fn prepare(&self, context: &Context) -> Result<TestProgram> {
        apart::prepare(self, context)
    }

    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports> {
        apart::run(self, context, program, waiting)
    }

    /// `rustc` is all that it needs, and that is the language's own.
    fn requirements(&self, _runner: &Runner, _sets: &[&TestSet]) -> Vec<Requirement> {
        Vec::new()
    }

    fn installer(&self, _set: &TestSet) -> Option<String> {
        None
    }

    /// It has the tests' edition, which an old `rustc` may not know.
    fn example(&self, set: &TestSet) -> Option<Example> {
        let edition = Manifest::of(set).ok()?.edition.unwrap_or("2021".into());
        let test =
            format!("// Rust {edition}\n#[test]\nfn is_one() {{ assert_eq!(one::one(), 1) }}\n");
        let manifest = format!("[package]\nname = 'one'\nedition = '{edition}'\n");
        Some(Example {
            solution: File::new("lib.rs", "pub fn one() -> u8 { 1 }\n"),
            tests: vec![File::new("one.rs", test), File::new(manifest::NAME, manifest)],
        })
    }

    fn flags(&self, set: &TestSet, own: &[String]) -> Result<Vec<String>> {
        Ok(Manifest::of(set)?.flags(own))
    }

    fn may_hold_tests(&self, file: &File) -> bool {
        is_rust(file) && file.bytes.contains_str("#[test]")
    }
}

impl Apart for Cargo {
    fn parts(&self, file: &File) -> Vec<Part> {
        if is_rust(file) { outline::parts(file) } else { Vec::new() }
    }

    fn build(&self, context: &Context, parts: &[Part]) -> Result<Built> {
        build::build(context, parts)
    }

    fn listed(
        &self,
        outcome: &Outcome,
        listing: &Listing,
        parts: &[Part],
    ) -> Option<Vec<FoundTest>> {
        let listed = outcome.stdout.to_str_lossy();
        let paths = listed.lines().filter_map(|line| line.strip_suffix(": test"));
        let found = |path: &str| {
            let name = path.strip_prefix(build::INNER_MODULE).map_or(path, |it| &it["::".len()..]);
            let part = outline::source_of(name, &listing.file, parts);
            let mut test = FoundTest {
                file: part.map_or(&listing.file, |part| &part.file).clone(),
                line: part.map_or(0, |part| part.lines[0]),
                function: format!("{} {path}", listing.command[0]),
                ..FoundTest::default()
            };
            test.listed.id = name.to_owned();
            test
        };
        let tests = paths.filter(|path| !SENTINELS.contains(path)).map(found);
        (outcome.end == End::Exit(0)).then(|| tests.collect())
    }

    /// Cargo runs tests side by side, so none can rely on another, and only the last is run.
    fn command(&self, _program: &Program, tests: &[&FoundTest]) -> Vec<String> {
        let picked = tests.last().into_iter().flat_map(|test| test.function.split(' '));
        let options = ["--exact", "--include-ignored", "--nocapture", "--test-threads=1"];
        picked.chain(SENTINELS).chain(options).map(String::from).collect()
    }

    fn review(&self, run: &mut TestRun, outcome: &Outcome) {
        run.printed = own_output(&run.printed).to_owned();
        if run.has_passed.is_some() {
            run.has_passed = Some(run.epilogue.contains("\ntest result: ok. 3 passed"));
        }
        let stderr = outcome.stderr.to_str_lossy();
        let note = run.epilogue.lines().find_map(|line| line.strip_prefix("note: "));
        let returned = stderr.lines().rfind(|line| line.starts_with("Error: "));
        match (&mut run.failure, note) {
            (None, Some(_)) => {
                run.failure =
                    Some(FailureKind::Asserted.with("expected a panic, but there was none"));
            }
            (Some(failure), Some(_)) => {
                let wanted = run
                    .epilogue
                    .lines()
                    .find_map(|it| it.trim().strip_prefix("expected substring: "));
                failure.text = format!(
                    "{:?}, where the test wants a message with {}",
                    failure.text,
                    wanted.unwrap_or("other words")
                );
            }
            (Some(failure), None) => failure.text = reworded(&failure.text),
            (None, None) if stderr.contains("has overflowed its stack") => {
                let text = "look for a recursion that never ends";
                let name = "a stack overflow".to_owned();
                run.failure = Some(TestFailure { name, ..FailureKind::Raised.with(text) });
            }
            (None, None) if run.has_passed == Some(false) => {
                run.failure = returned
                    .map(|error| FailureKind::Asserted.with(format!("it returned {error}")));
            }
            (None, None) => {}
        }
    }
}

/// What the test printed, without the words that the harness puts around each test's name.
fn own_output(printed: &str) -> &str {
    let rest = printed.split_once(" ... ").map_or("", |(_, rest)| rest);
    let Some((own, _)) = rest.rsplit_once(&format!("test {}", SENTINELS[1])) else { return rest };
    own.strip_suffix("FAILED\n").or(own.strip_suffix("ok\n")).unwrap_or(own)
}

fn reworded(message: &str) -> String {
    let Some(found) = COMPARISON.captures(message) else {
        return message
            .strip_prefix("assertion failed: ")
            .map_or(message.into(), |it| format!("expected {it} to be true"));
    };
    let (sign, note) = (&found[1], found.get(2).map_or("", |note| note.as_str()));
    let between = if found[3].len() + found[4].len() > 120 { "\n" } else { " " };
    let values = format!("{}{between}{sign} {}", &found[3], &found[4]);
    format!("{}\n{note}", expected(&format!("left {sign} right"), &values))
}

fn is_rust(file: &File) -> bool {
    language::named("Rust").owns(&file.path)
}

fn stem(file: &File) -> &str {
    paths::split(paths::name(&file.path)).0
}
