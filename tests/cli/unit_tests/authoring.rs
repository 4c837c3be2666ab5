//! Starting, recording and changing an exercise that has tests.

use predicates::str::contains;

use super::{STACK, listed, recorded, refusal, suite};
use crate::support::Project;

const KEYS: &str = "[[tests]]\nframework = 'unittest'\nfiles = ['test_it.py']\n";

/// A file with a test for each of the weights, where an empty one is none.
fn weighted(weights: &[&str]) -> String {
    let test = |(n, weight): (usize, &&str)| {
        let weight = if weight.is_empty() { "None" } else { weight };
        format!(
            "    def test_{n}(self): assert double({n}) == {}\n    test_{n}.__weight__ = {weight}\n",
            2 * n
        )
    };
    let top = "import unittest\nfrom stack import double\nclass T(unittest.TestCase):\n";
    top.to_owned() + &weights.iter().enumerate().map(test).collect::<String>()
}

#[test]
fn new_starts_an_exercise_that_verify_accepts() {
    let (project, elsewhere) = (Project::new(), Project::new());
    elsewhere.write("stack.py", STACK).write("test_it.py", weighted(&["", ""]));
    let [reference, tests] = ["stack.py", "test_it.py"].map(|name| elsewhere.path(name));
    let new = format!("new ex --reference {reference:?} --tests {tests:?}");
    project.fairmark(&new).assert().success().stdout(contains("2 tests, worth 10 points"));
    project.fairmark("verify --strict").assert().success().stdout(contains("passes 2 cases"));
    project.fairmark("show ex").assert().success().stdout(contains("T.test_1"));
}

#[test]
fn points_are_shared_by_weight() {
    for (total, points, weights, expected) in [
        ("", "", ["", ""], [1.0, 1.0]),
        ("points = 10\n", "", ["", ""], [5.0, 5.0]),
        ("", "points = 4", ["", ""], [2.0, 2.0]),
        ("", "", ["1", "3"], [1.0, 3.0]),
        ("", "", ["3", ""], [3.0, 0.0]),
        ("", "points = 10", ["3", ""], [3.0, 7.0]),
        ("", "points = 8", ["1", "3"], [2.0, 6.0]),
        ("points = 2\n", "", ["1", "3"], [0.5, 1.5]),
    ] {
        let files = [("test_it.py", &*weighted(&weights))];
        let project = recorded(suite("stack.py", STACK, &files, &format!("{total}{KEYS}{points}")));
        let found: Vec<_> = listed(&project, "").into_iter().map(|(_, points, _)| points).collect();
        assert_eq!(found, expected, "{total} {points} {weights:?}");
    }
}

#[test]
fn a_changed_test_file_is_stale_until_it_is_reviewed_and_then_regraded() {
    let tests = weighted(&[""]);
    let project = recorded(suite("stack.py", STACK, &[("test_it.py", &tests)], KEYS));
    project.write("class/one/stack.py", STACK.replace("2 * number", "0"));
    project.write("test_it.py", tests.replace('\n', "\r\n"));
    project.fairmark("grade ex class --out marks").assert().success();
    let before = project.read("marks/grades.csv");

    project.write("test_it.py", tests.replace("double(0) == 0", "double(1) == 2"));
    project.fairmark("check ex class/one").assert().code(2).stderr(contains("fairmark record ex"));
    project.fairmark("record").assert().success();
    project.fairmark("review --accept").assert().success().stdout(contains("1 accepted"));
    project.fairmark("grade ex class --out marks").assert().success().stdout(contains("1 down"));
    assert_ne!(project.read("marks/grades.csv"), before);
}

#[test]
fn tests_that_cannot_grade_are_refused_with_the_cause() {
    let good = weighted(&["", ""]);
    let skipping = good.replace("assert double(1) == 2", "self.skipTest('later')");
    for (tests, keys, words) in [
        (good.replace("== 2", "== 3"), "", "the reference fails test_it.py::T::test_1"),
        (skipping.clone(), "", "the reference skips test_it.py::T::test_1"),
        (good.replace("test_", "check_"), "", "unittest collects no tests from test_it.py"),
        (format!("import absent_library\n{good}"), "", "`absent_library`, which is not installed"),
        (weighted(&["-1"]), "", "is negative"),
        (weighted(&["'two'"]), "", "a weight must be a number"),
        (good.clone(), "pionts = 3", "did you mean `points`?"),
        (good.clone(), "command = 'make'", "need `framework = \"command\"`"),
    ] {
        let keys = format!("{KEYS}{keys}");
        let said = refusal(&suite("stack.py", STACK, &[("test_it.py", &tests)], &keys));
        assert!(said.contains(words), "{said}");
    }
    let keys = format!("{KEYS}exclude = ['test_1']");
    let project = recorded(suite("stack.py", STACK, &[("test_it.py", &skipping)], &keys));
    assert_eq!(listed(&project, ""), [("T.test_0".to_owned(), 1.0, false)]);
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[test]
fn a_bundle_installs_what_its_tests_need() {
    if !crate::support::has_module("gradescope_utils") {
        return;
    }
    let tests = format!("import gradescope_utils\n{}", weighted(&[""]));
    let project = recorded(suite("stack.py", STACK, &[("test_it.py", &tests)], KEYS));
    project.fairmark("export github ex --out repository").assert().success();
    let workflow = project.read("repository/.github/workflows/fairmark.yml");
    assert!(workflow.contains("pip install gradescope-utils"), "{workflow}");
}
