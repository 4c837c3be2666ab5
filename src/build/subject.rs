//! A submission that has been built.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::batch::Batches;
use crate::base::fault::Result;
use crate::framework;
use crate::language::variables::Survey;
use crate::language::{self, Driver, Language};
use crate::model::protocol::Request;
use crate::model::{
    Action, Case, Exercise, File, Inspection, Judgement, Program, Screening, TestProgress, TestSet,
};

/// The name of a set of tests, whether these are its hidden ones, and their limit on computing.
type TestRound = (String, bool, Duration);
type SharedProgress = Arc<Mutex<TestProgress>>;

/// Something ready to be run on cases.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub program: Program,
    /// The student's own files, the main one first. A command or a compiled program has none.
    pub sources: Vec<File>,
    pub language: Option<&'static dyn Language>,
    /// What the user called the main file, if it was built under another name.
    pub own_name: Option<String>,
    pub calls: Calls,
    pub tests: Arc<Mutex<HashMap<TestRound, SharedProgress>>>,
    /// It is set in an exercise where the student writes the tests.
    pub as_tests: Option<Arc<HandedInTests>>,
    /// In a checking build, the scripts that give its flags to the compilers that tests start.
    pub compilers: Vec<File>,
    /// Its top-level code is known not to end within this time.
    pub too_short_to_load: Arc<Mutex<Duration>>,
    /// Where a Python script sets its variables.
    pub(super) survey: Arc<OnceLock<Result<Survey>>>,
}

/// What all the cases of a student's own tests share.
#[derive(Debug)]
pub struct HandedInTests {
    /// The exercise as an ordinary one, whose only case runs the tests once.
    pub exercise: Exercise,
    /// The first case that needs it makes it.
    pub screening: OnceLock<Result<Screening>>,
}

/// How one subject answers `call` and `repl` cases.
#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// The program itself speaks the call protocol, and needs no driver.
    pub speaks: bool,
    /// The suite's flags for the compiler.
    pub flags: Vec<String>,
    /// The name that the exercise asks the main file to have.
    pub(super) wanted_name: String,
    pub(super) batches: Arc<Batches>,
}

impl Subject {
    /// A program that needs no build, with the exercise's support files beside it.
    pub fn ready(program: Program, exercise: &Exercise) -> Self {
        let files = overlay(program.files.to_vec(), exercise.support.clone()).into();
        Self { program: Program { files, ..program }, ..Self::default() }
    }

    /// The same judgement, with the main file called what the user calls it.
    pub fn in_own_name(&self, judgement: Judgement) -> Judgement {
        let built_as = self.sources.first().map_or("", |main| &main.path);
        judgement.renamed(built_as, self.own_name.as_deref())
    }

    /// Why a case cannot be checked on this kind of submission, if it cannot.
    pub fn cannot_take(&self, exercise: &Exercise, case: &Case) -> Option<String> {
        let file = &exercise.file;
        let kind = language::of_any;
        let is_source = self.sources.first().is_some_and(|main| kind(&main.path) == kind(file));
        Some(match &case.action {
            Action::Inspect(Inspection::Source(_)) if !is_source => {
                format!("Source rules are read from {file} itself.")
            }
            Action::Inspect(Inspection::Style(_)) if !is_source => {
                format!("Style is read from {file} itself.")
            }
            Action::Call(_) if !self.calls.speaks && self.driver().is_none() => {
                format!(
                    "A function case needs {file}, or --calls for a program that answers calls."
                )
            }
            Action::Repl(_) if !is_source => {
                format!("This case runs lines of code, which need {file} itself.")
            }
            Action::Growth(growth) => return self.cannot_take(exercise, &growth.sizes[0].case),
            Action::Catch(_) if !is_source => {
                format!("This case runs your tests, so it needs {file} itself.")
            }
            Action::Test(test) => return self.cannot_run(&test.set),
            _ if !case.input.given.is_empty()
                && self.language.and_then(Language::variables).is_none() =>
            {
                format!("This case sets variables in a Python script, such as {file}.")
            }
            _ => return None,
        })
    }

    /// Why a set of tests cannot be run on this kind of submission, if it cannot.
    pub fn cannot_run(&self, set: &TestSet) -> Option<String> {
        let framework::Profile { name, languages, .. } = framework::of(set).profile();
        let is_fit = self.language.is_some_and(|own| languages.contains(&own.profile().name));
        (!is_fit && !languages.is_empty())
            .then(|| format!("Tests for {name} need {} source.", languages.join(" or ")))
    }

    /// The main file may be a Makefile, which has no language.
    pub fn source_language(&self) -> Option<&'static dyn Language> {
        self.language.or_else(|| self.sources.iter().find_map(|file| language::of(&file.path)))
    }

    /// Only C and C++ have these.
    pub fn sanitizer_flags(&self) -> Option<&'static [&'static str]> {
        self.source_language()?.sanitizer_flags()
    }

    pub fn driver(&self) -> Option<&'static dyn Driver> {
        self.language?.driver()
    }

    /// The contents of the file from which a program reads what to do.
    pub fn request(&self, case: &Case, is_patient: bool) -> String {
        let request = Request { case, main: self.sources.first(), is_patient };
        match self.driver().filter(|_| !self.calls.speaks || case.call().is_none()) {
            Some(driver) => driver.request(&request),
            None => request.json().to_string(),
        }
    }
}

/// Later files replace earlier ones of the same name, in place. A folder replaces a file of its name.
pub fn overlay(mut files: Vec<File>, later: Vec<File>) -> Vec<File> {
    let places: HashMap<_, _> = files.iter().map(|file| file.path.clone()).zip(0..).collect();
    for file in later {
        match places.get(&file.path) {
            Some(&place) => files[place] = file,
            None => files.push(file),
        }
    }
    let folders_of = |path: &str| {
        path.match_indices('/').map(|(end, _)| path[..end].to_owned()).collect::<Vec<_>>()
    };
    let folders: HashSet<_> = files.iter().flat_map(|file| folders_of(&file.path)).collect();
    files.retain(|file| !folders.contains(&file.path));
    files
}
