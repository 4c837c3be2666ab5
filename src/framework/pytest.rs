//! pytest. `python/package/with_pytest.py` is its driver.

use super::Profile;
use super::python::PythonFramework;

pub struct Pytest;

impl PythonFramework for Pytest {
    fn profile(&self) -> Profile {
        Profile {
            name: "pytest",
            collects: "pytest collects functions named test_…, alone or in classes named Test…",
            finds: &["conftest.py", "__init__.py", "pytest.ini"],
            ..Profile::USUAL
        }
    }

    fn example_test(&self) -> &'static str {
        "def test_one():\n    assert one.one() == 1\n"
    }

    fn recognises(&self, has_python: bool, text: &str) -> bool {
        has_python && (is_needed_by(text) || text.contains("def test"))
    }

    fn usual_libraries(&self) -> &'static [(&'static str, &'static str)] {
        &[("pytest", "pytest")]
    }
}

/// Whether the text has tests that no other framework would run.
pub fn is_needed_by(text: &str) -> bool {
    let starts = ["import pytest", "from pytest", "def test"];
    text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
}
