//! The `[[tests]]` table for test files that a course already has.

use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};

use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::model::Framework;

/// How test files give their own points.
const WEIGHTS: [&str; 5] = ["@weight", "@partial_credit", "mark.weight", "@Graded", "@Weight"];

pub struct TestFiles {
    pub paths: Vec<PathBuf>,
    framework: Framework,
    has_weights: bool,
}

impl TestFiles {
    /// Tells the framework from the files' contents.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let texts = paths.iter().map(|path| Ok(disk::decode(&disk::read(path)?)));
        let text = texts.collect::<Result<Vec<_>>>()?.join("\n");
        let has_kind =
            |kind: &str| paths.iter().any(|path| path.extension() == Some(kind.as_ref()));
        let has_line = |start: &str| text.lines().any(|line| line.starts_with(start));
        let is_for_pytest = ["import pytest", "from pytest", "def test"].into_iter().any(has_line);
        let framework = match (has_kind("java"), has_kind("py")) {
            (true, _) => Framework::Junit,
            (_, true) if text.contains("TestCase") && !is_for_pytest => Framework::Unittest,
            (_, true) if is_for_pytest || text.contains("def test") => Framework::Pytest,
            _ if text.contains(">>> ") => Framework::Doctest,
            _ => {
                return Err(Fault::new(format!(
                    "{} has no tests for pytest, unittest, doctest or JUnit",
                    paths[0].display()
                ))
                .help(
                    "for another framework, leave out --tests and see docs/writing/unit-tests.md",
                ));
            }
        };
        let conftests = paths.iter().map(|path| path.with_file_name("conftest.py"));
        let mut paths = paths.to_vec();
        for conftest in conftests.filter(|_| framework == Framework::Pytest).collect::<Vec<_>>() {
            paths.extend((conftest.is_file() && !paths.contains(&conftest)).then_some(conftest));
        }
        Ok(Self { paths, framework, has_weights: WEIGHTS.iter().any(|sign| text.contains(sign)) })
    }

    /// `place` gives the path that a file has in the suite.
    pub fn table(&self, mut place: impl FnMut(&Path) -> Result<String>) -> Result<String> {
        let mut keys = DocumentMut::new();
        keys["framework"] = value(self.framework.name());
        keys["files"] =
            value(self.paths.iter().map(|path| place(path)).collect::<Result<Array>>()?);
        let points = match self.has_weights {
            true => "# points = 10  # would scale the tests' own weights to this total",
            false => "points = 10  # shared equally among the tests",
        };
        Ok(format!(
            "\n[[tests]]\n{keys}{points}\n# hidden = true  # keeps all of them from students\n"
        ))
    }
}
