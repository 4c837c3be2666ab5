//! Python's doctest. `python/package/with_doctest.py` is its driver.

use super::Profile;
use super::python::PythonFramework;
use crate::base::{disk, paths};
use crate::model::{File, TestSet};

const PROMPT: &str = ">>> ";

pub struct Doctest;

impl PythonFramework for Doctest {
    fn profile(&self) -> Profile {
        Profile {
            name: "doctest",
            collects: "doctest collects examples that start with >>>, in docstrings and in .txt, \
                       .rst and .md files",
            ..Profile::USUAL
        }
    }

    fn example_test(&self) -> &'static str {
        "def check():\n    '>>> assert one.one() == 1'\n"
    }

    fn recognises(&self, _has_python: bool, text: &str) -> bool {
        text.contains(PROMPT)
    }

    fn has_tests_in_text(&self, file: &File) -> bool {
        disk::decode(&file.bytes).contains(PROMPT)
    }

    fn is_copy(&self, file: &File, set: &TestSet) -> bool {
        set.required.iter().any(|name| name == paths::name(&file.path))
    }
}
