//! A course's own tests: one `[[tests]]` table, and the list of them that its snapshot holds.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::file::File;
use super::job::Limits;
use crate::base::digest::Digest;

/// The tests of one `[[tests]]` table.
#[derive(Clone, Debug)]
pub struct TestSet {
    /// Names its snapshot.
    pub name: String,
    /// Its name in the registry of frameworks.
    pub framework: &'static str,
    /// Each has its path in the suite.
    pub files: Vec<File>,
    pub command: Vec<String>,
    /// The command that runs one test alone.
    pub one_test: Vec<String>,
    pub report: Option<String>,
    pub exclude: Vec<String>,
    pub install: Option<String>,
    /// For each test, or for the whole of a `command`.
    pub limits: Limits,
    /// The files that the exercise asks for by name, the main one first.
    pub required: Vec<String>,
    /// The names of the exercise's `support` files.
    pub support: Vec<String>,
    /// The exercise's id.
    pub exercise: String,
    /// The suite's folder, around which its packages may be installed.
    pub folder: Option<PathBuf>,
    /// It is empty until it has been recorded.
    pub list: TestList,
}

impl TestSet {
    /// A digest of all that decides which tests there are. A checkout with other line ends has
    /// the same tests.
    pub fn stamp(&self) -> String {
        let files = self.files.iter();
        let files = files.flat_map(|file| [file.path.clone().into(), file.bytes.replace("\r", "")]);
        let digest = Digest::default().part(self.framework).parts(files);
        digest.parts(&self.command).parts(&self.report).parts(&self.exclude).finish()
    }

    /// The files that a test runs with. A public test gets them with the hidden tests cut out,
    /// so that no submission can read a hidden test and show it in a public test's message.
    pub fn files_for(&self, is_secret: bool) -> Vec<File> {
        let without_cuts = |file: &File| {
            let cuts = self.list.cuts.iter().filter(|cut| !is_secret && cut.file == file.path);
            let mut lines: Vec<_> = file.bytes.lines_with_terminator().collect();
            for cut in cuts {
                let [first, last] = cut.lines?;
                for l in lines.iter_mut().take(last).skip(first.saturating_sub(1)) {
                    *l = b"";
                }
            }
            Some(File { bytes: lines.concat(), ..file.clone() })
        };
        self.files.iter().filter_map(without_cuts).collect()
    }
}

/// What running the tests on the reference showed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestList {
    /// The modules or classes of the submission that the tests use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uses: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Library>,
    /// A command's exit status.
    pub status: Option<i32>,
    /// The words that were found to run one of a command's tests, where the table gives none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_test: Vec<String>,
    #[serde(rename = "test")]
    pub tests: Vec<ListedTest>,
    #[serde(rename = "cut", skip_serializing_if = "Vec::is_empty")]
    pub cuts: Vec<Cut>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ListedTest {
    /// Its file or class, and then each further part of its name after `::`.
    pub id: String,
    pub title: Option<String>,
    pub weight: Option<f64>,
    /// A student's copy states these, since the tests that shared the total are gone from it.
    pub points: Option<f64>,
    /// As Gradescope spells it.
    pub visibility: Option<String>,
    /// What a student is told in place of the reason for a failure.
    pub message: Option<String>,
    /// Its place among the cases of its function, or in a command's report. It is kept only where
    /// tests are excluded, since otherwise the list's order tells.
    pub position: Option<usize>,
    /// With the reference too, it compares an object that equals anything.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_wildcard: bool,
    /// The reference passes it only after the tests above it, so it is not run alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub follows_others: bool,
}

impl ListedTest {
    /// Whether the test itself asks to be kept from students.
    pub fn is_secret(&self) -> bool {
        self.visibility.as_ref().is_some_and(|word| !word.eq_ignore_ascii_case("visible"))
    }
}

/// A Python package that the tests or the reference import.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Library {
    pub module: String,
    /// Its name for `pip install`.
    pub package: String,
}

/// A part of a test file that students must not get.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cut {
    pub file: String,
    /// The first and the last, counted from 1. With none, it is the whole file.
    pub lines: Option<[usize; 2]>,
}

impl Cut {
    pub fn range(&self) -> RangeInclusive<usize> {
        self.lines.map_or(1..=usize::MAX, |[first, last]| first..=last)
    }
}

/// One test of a set.
#[derive(Clone, Debug)]
pub struct UnitTest {
    pub set: Arc<TestSet>,
    /// Its place in the set's list.
    pub index: usize,
}

impl UnitTest {
    pub fn listed(&self) -> &ListedTest {
        &self.set.list.tests[self.index]
    }
}
