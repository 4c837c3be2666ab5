//! The frameworks that run a course's own tests. Each has a file or a folder, and a line in [`ALL`].
//!
//! A framework reports what happened as a typed [`TestReport`], and `judge` words it.

mod apart;
mod cargo;
mod command;
mod cpp;
mod doctest;
mod driver;
mod javascript;
mod junit;
mod names;
mod parts;
mod pytest;
mod python;
mod unittest;
mod wording;

use std::path::PathBuf;

pub use names::{case_name, is_excluded, plain_name};
pub use python::top_module;

use crate::base::fault::{Fault, Result};
use crate::language::{self, Host};
use crate::model::{
    Definition, File, FoundTest, Limits, TestList, TestProgram, TestReport, TestSet,
};
use crate::run::Runner;

/// `new --tests` takes the first that recognises the files.
pub static ALL: &[&dyn Framework] = &[
    &junit::JUnit,
    &cpp::googletest::GOOGLETEST,
    &cpp::catch2::CATCH2,
    &cpp::doctest::DOCTEST,
    &cargo::Cargo,
    &javascript::node::NodeTest,
    &javascript::jest::Jest,
    &unittest::Unittest,
    &pytest::Pytest,
    &doctest::Doctest,
    &command::Command,
];

/// The framework that a case file means by this word.
pub fn named(word: &str) -> Option<&'static dyn Framework> {
    ALL.iter().copied().find(|framework| {
        let Profile { name, aliases, .. } = framework.profile();
        name == word || aliases.contains(&word)
    })
}

pub fn of(set: &TestSet) -> &'static dyn Framework {
    named(set.framework).expect("a set is made from a registered framework")
}

pub struct Profile {
    /// As a case file spells it.
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The languages whose source it can test. With none, it takes any submission.
    pub languages: &'static [&'static str],
    /// What counts as a test, for an author whose file has none.
    pub collects: &'static str,
    /// Files that it finds by itself, in each folder from the suite's down to a test's.
    pub finds: &'static [&'static str],
    /// The limits where the suite states none.
    pub limits: Limits,
    /// Each test has a process of its own, so tests may run side by side.
    pub runs_tests_apart: bool,
    /// The table says how to run the tests, and Fairmark does not look inside its files.
    pub takes_command: bool,
}

impl Profile {
    pub const USUAL: Self = Self {
        name: "",
        aliases: &[],
        languages: &[],
        collects: "",
        finds: &[],
        limits: Limits::CASE,
        runs_tests_apart: false,
        takes_command: false,
    };
}

/// All that Fairmark knows of one test framework.
pub trait Framework: Sync {
    fn profile(&self) -> Profile;

    /// Whether these files hold tests that are written for it.
    fn recognises(&self, files: &[File]) -> bool;

    /// Runs every test, and describes it. A test that fails is no error here.
    fn survey(&self, context: &Context) -> Result<Survey>;

    /// Builds the tests with one submission. It is called once, however many runs follow. A test
    /// that does not build is no error, but an event of the program.
    fn prepare(&self, context: &Context) -> Result<TestProgram>;

    /// Runs the waiting tests, given by their places in the set's list, and settles at least one.
    /// It is called again for those that are left.
    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports>;

    /// What must be installed, for `doctor`. `sets` are the suite's tables for this framework.
    fn requirements(&self, runner: &Runner, sets: &[&TestSet]) -> Vec<Requirement>;

    /// The shell command that installs what these tests need, for exports.
    fn installer(&self, set: &TestSet) -> Option<String>;

    /// The files on this machine that a bundle can carry in place of running the installer.
    fn libraries(&self, _set: &TestSet) -> Vec<PathBuf> {
        Vec::new()
    }

    /// One small test that needs the same installation as these tests do.
    fn example(&self, _set: &TestSet) -> Option<Example> {
        None
    }

    /// What the tests' own settings add to the exercise's `flags`, which are given.
    fn flags(&self, _set: &TestSet, _own: &[String]) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// Whether one of the tests' files looks as if it has tests, so that finding none is a mistake.
    fn may_hold_tests(&self, file: &File) -> bool {
        language::of(&file.path).is_some()
    }

    /// The name of a test's case, before it is made fit to be a file's name.
    fn case_name(&self, id: &str) -> String {
        id.split_once("::").map_or(id, |(_, test)| test).replace("::", ".")
    }

    /// Whether one of the tests' files is source, which is read however it was saved. Data is not.
    fn is_source(&self, file: &File) -> bool {
        language::of(&file.path).is_some()
    }

    /// Whether a submitted file, one of `all`, could change how the tests run.
    fn keeps_out(&self, _file: &File, _all: &[File], _set: &TestSet) -> bool {
        false
    }

    /// Where one of the tests' files goes in a student's copy of an exercise.
    fn exported_path(&self, file: &File, _set: &TestSet, _exercise: &str) -> String {
        file.path.clone()
    }
}

/// One set of tests and one submission.
pub struct Context<'a> {
    pub set: &'a TestSet,
    /// The set's files, with or without its hidden tests.
    pub files: &'a [File],
    /// Whether the hidden tests are among them.
    pub is_secret: bool,
    /// In a checking build, its flags and its program's launcher are the checking tool's.
    pub host: Host<'a>,
    pub jobs: usize,
    /// The case's limits and variables, which a memory check changes.
    pub limits: Limits,
    pub env: &'a [(String, String)],
    /// In a checking build, scripts in one folder that add its flags to the compilers of their names.
    pub compilers: &'a [File],
    /// Whether a process's stderr holds a checking tool's report of a memory fault.
    pub shows_defect: &'a (dyn Fn(&[u8]) -> bool + Sync),
}

/// The reports of some tests, by their places in the set's list.
pub type Reports = Vec<(usize, Result<TestReport>)>;

/// What a run of every test shows.
#[derive(Default)]
pub struct Survey {
    pub tests: Vec<(FoundTest, TestReport)>,
    /// The parts of the test files, from which hidden tests are cut.
    pub definitions: Vec<Definition>,
    /// All that the snapshot is to hold but the tests.
    pub list: TestList,
}

/// A test, and a solution that passes it.
pub struct Example {
    pub solution: File,
    /// The test's own file comes first.
    pub tests: Vec<File>,
}

/// A program or a library that tests need.
#[derive(Clone, PartialEq, Eq, serde::Serialize)]
pub struct Requirement {
    pub name: String,
    pub found: bool,
    /// How to install it.
    pub install: String,
}

/// `how` applies unless the table says how to install what it needs.
fn not_installed(set: &TestSet, name: &str, how: &str) -> Fault {
    Fault::new(format!("the tests need `{name}`, which is not installed"))
        .help(how_to_install(set, how))
}

/// A shell command that installs a package of Debian's or Ubuntu's, unless it is there.
fn apt_install(package: &str) -> String {
    let apt = "$(command -v sudo) apt-get";
    let install = format!("{apt} update; {apt} install -y --no-install-recommends {package}");
    format!("if ! dpkg -s {package} >/dev/null 2>&1; then {install}; fi")
}

fn how_to_install(set: &TestSet, usual: &str) -> String {
    set.install.as_ref().map_or_else(|| usual.to_owned(), |line| format!("run `{line}`"))
}
