//! Python's unittest. `python/package/with_unittest.py` is its driver.

use super::python::PythonFramework;
use super::{Profile, pytest};

pub struct Unittest;

impl PythonFramework for Unittest {
    fn profile(&self) -> Profile {
        Profile {
            name: "unittest",
            collects: "unittest collects methods named test… in subclasses of unittest.TestCase; \
                       for plain functions, use pytest",
            finds: &["__init__.py"],
            ..Profile::USUAL
        }
    }

    fn example_test(&self) -> &'static str {
        "import unittest\nclass One(unittest.TestCase):\n    def test_one(self):\n        assert one.one() == 1\n"
    }

    fn recognises(&self, has_python: bool, text: &str) -> bool {
        has_python && text.contains("TestCase") && !pytest::is_needed_by(text)
    }

    fn usual_libraries(&self) -> &'static [(&'static str, &'static str)] {
        &[("gradescope_utils", "gradescope-utils")]
    }
}
