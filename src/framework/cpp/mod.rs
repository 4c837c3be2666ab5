//! What GoogleTest, Catch2 and doctest share. Each is a [`Library`], with a reporter of ours in C++.

mod build;
pub mod catch2;
pub mod doctest;
pub mod googletest;
mod installed;
mod outline;
mod sources;

use bstr::ByteSlice;

use super::apart::{self, Apart, Built, TestRun};
use super::parts::Part;
use super::{Context, Example, Framework, Profile, Reports, Requirement, Survey, apt_install};
use crate::base::fault::Result;
use crate::base::paths;
use crate::language;
use crate::model::{File, FoundTest, Outcome, Program, TestProgram, TestSet};
use crate::run::Runner;

const EXECUTABLE: &str = "fairmark-tests";

pub struct Library {
    name: &'static str,
    aliases: &'static [&'static str],
    collects: &'static str,
    /// Text that shows a file to be written for it.
    signs: &'static [&'static str],
    /// The first one fits tests that have none of the others' signs.
    editions: &'static [Edition],
    /// The names that its files have where a course keeps a copy of them.
    own_files: &'static [&'static str],
    /// How the macros that configure it start.
    settings: &'static str,
    /// The macros by which a file asks to hold its implementation. Ours holds it instead.
    implementing: &'static [&'static str],
    /// The source of the reporter, with a `main` for tests that have none.
    reporter: &'static str,
    /// The arguments that make the reporter list the tests.
    listing: &'static [&'static str],
    /// The arguments that run these tests.
    picking: fn(&[&FoundTest]) -> Vec<String>,
    /// Puts a failure's text more plainly.
    reworded: fn(&str) -> Option<String>,
    /// A test of `int one()`.
    example: &'static str,
}

/// One of the forms in which a library is installed.
struct Edition {
    title: &'static str,
    signs: &'static [&'static str],
    header: &'static str,
    libraries: &'static [&'static str],
    /// On Debian and Ubuntu.
    packages: &'static str,
}

impl Library {
    fn edition(&self, files: &[File]) -> &'static Edition {
        let is_used = |edition: &&Edition| {
            let mut tests = files.iter().filter(|file| !self.is_own(file));
            tests.any(|file| edition.signs.iter().any(|sign| file.bytes.contains_str(sign)))
        };
        self.editions.iter().find(is_used).unwrap_or(&self.editions[0])
    }

    fn is_own(&self, file: &File) -> bool {
        self.own_files.contains(&paths::name(&file.path))
    }

    /// The course's own copy of its header.
    fn copy_among<'a>(&self, files: impl IntoIterator<Item = &'a File>) -> Option<&'a File> {
        files.into_iter().find(|file| self.is_own(file) && language::is_header(&file.path))
    }

    fn needs_installing(&self, set: &TestSet) -> bool {
        let is_given = |path: &String| self.own_files.contains(&paths::name(path));
        self.copy_among(&set.files).is_none() && !set.support.iter().any(is_given)
    }
}

impl Framework for Library {
    fn profile(&self) -> Profile {
        let Self { name, aliases, collects, .. } = *self;
        let languages = &["C++", "C"];
        Profile { name, aliases, collects, languages, runs_tests_apart: true, ..Profile::USUAL }
    }

    fn recognises(&self, files: &[File]) -> bool {
        let has_sign = |file: &File| self.signs.iter().any(|sign| file.bytes.contains_str(sign));
        files.iter().any(|file| is_code(file) && !self.is_own(file) && has_sign(file))
    }

    fn survey(&self, context: &Context) -> Result<Survey> {
        apart::survey(self, context)
    }

    fn prepare(&self, context: &Context) -> Result<TestProgram> {
        apart::prepare(self, context)
    }

    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports> {
        apart::run(self, context, program, waiting)
    }

    fn requirements(&self, _runner: &Runner, sets: &[&TestSet]) -> Vec<Requirement> {
        let needy = sets.iter().filter(|set| self.needs_installing(set));
        let editions = needy.map(|set| self.edition(&set.files));
        let requirement = |edition: &Edition| Requirement {
            name: edition.title.to_owned(),
            found: installed::find(edition).is_some(),
            install: installed::how_to_install(edition),
        };
        editions.chain(self.editions.first().filter(|_| sets.is_empty())).map(requirement).collect()
    }

    fn installer(&self, set: &TestSet) -> Option<String> {
        self.needs_installing(set).then(|| apt_install(self.edition(&set.files).packages))
    }

    fn example(&self, set: &TestSet) -> Option<Example> {
        let header = self.edition(&set.files).header;
        let test = format!("#include <{header}>\nint one();\n{}\n", self.example);
        self.needs_installing(set).then(|| Example {
            solution: File::new("one.cpp", "int one() { return 1; }\n"),
            tests: vec![File::new("one_test.cpp", test)],
        })
    }

    /// Catch2 puts a dash before the type of a template's test.
    fn case_name(&self, id: &str) -> String {
        id.split_once("::").map_or(id, |(_, test)| test).replace("::", ".").replace(" - ", " ")
    }

    fn is_source(&self, file: &File) -> bool {
        is_code(file)
    }

    fn may_hold_tests(&self, file: &File) -> bool {
        self.parts(file).iter().any(Part::is_test)
    }

    /// A student's own tests are not run, and no file of theirs may stand in for the library's.
    fn keeps_out(&self, file: &File, _all: &[File], _set: &TestSet) -> bool {
        let is_in_its_folder = |edition: &Edition| {
            let folder = paths::folder(edition.header);
            file.path.starts_with(folder) || file.path.contains(&format!("/{folder}"))
        };
        let has_tests = language::of(&file.path).is_some()
            && self.recognises(std::slice::from_ref(file))
            && (self.may_hold_tests(file) || file.bytes.contains_str(self.settings));
        has_tests || self.is_own(file) || self.editions.iter().any(is_in_its_folder)
    }
}

impl Apart for Library {
    fn parts(&self, file: &File) -> Vec<Part> {
        if is_code(file) && !self.is_own(file) { outline::parts(file) } else { Vec::new() }
    }

    fn build(&self, context: &Context, parts: &[Part]) -> Result<Built> {
        build::build(self, context, parts)
    }

    fn command(&self, _program: &Program, tests: &[&FoundTest]) -> Vec<String> {
        [vec![format!("./{}", executable())], (self.picking)(tests)].concat()
    }

    fn review(&self, run: &mut TestRun, _outcome: &Outcome) {
        if let Some(failure) = &mut run.failure
            && let Some(text) = (self.reworded)(&failure.text)
        {
            failure.text = text;
        }
    }
}

fn executable() -> String {
    format!("{EXECUTABLE}{}", std::env::consts::EXE_SUFFIX)
}

fn is_code(file: &File) -> bool {
    language::of_any(&file.path).is_some_and(|it| ["C++", "C"].contains(&it.profile().name))
}
