//! pytest, unittest and doctest.

use super::{STACK, assert_failures, everything_in, failures, listed, recorded, suite};
use crate::support::{Project, cases, has_module};

const PYTEST: &str = r#"
import json
import pytest
from stack import Stack, double

@pytest.mark.parametrize("item", [1, "a b"])
def test_pop(stack, item):
    stack.push(item)
    assert stack.pop() == item

class TestDouble:
    def test_two(self):
        assert [double(2)] == json.loads("[4]")

def test_empty(stack):
    with pytest.raises(IndexError):
        stack.pop()
"#;

const CONFTEST: &str =
    "import pytest, stack as s\n@pytest.fixture\ndef stack(): return s.Stack()\n";

const GRADESCOPE: &str = r#"
import unittest
from gradescope_utils.autograder_utils.decorators import *
from gradescope_utils.autograder_utils.files import check_submitted_files
from stack import *

unittest.TestLoader.sortTestMethodsUsing = None

SECRET_INPUT = 77123

def secret_answer():
    return int(open("tests/secret.txt").read())

class TestStack(unittest.TestCase):
    @weight(1)
    def test_files(self):
        self.assertEqual(check_submitted_files(["stack.py"]), [])

    # A secret remark.
    @weight(3)
    @visibility("after_published")
    def test_secret(self):
        self.assertEqual(double(SECRET_INPUT), secret_answer())

    @partial_credit(4)
    def test_some(self, set_score=None):
        set_score(sum(double(n) == 2 * n for n in range(4)))

    @weight(2)
    @hide_errors("Try three.")
    def test_three(self):
        with self.subTest(n=3):
            self.assertEqual(double(3), 6)
"#;

fn with_pytest() -> Option<Project> {
    let files = [("tests/test_stack.py", PYTEST), ("tests/conftest.py", CONFTEST)];
    let keys =
        "[[tests]]\nframework = 'pytest'\nfiles = ['tests/test_stack.py']\nlimits.time = '500ms'";
    has_module("pytest").then(|| recorded(suite("stack.py", STACK, &files, keys)))
}

fn with_gradescope(framework: &str) -> Option<Project> {
    let files = [("tests/test_stack.py", GRADESCOPE), ("tests/secret.txt", "154246")];
    let keys = format!("[[tests]]\nframework = '{framework}'\nfiles = ['tests']");
    let is_there = has_module("pytest") && has_module("gradescope_utils");
    is_there.then(|| recorded(suite("stack.py", STACK, &files, &keys)))
}

fn with_double(body: &str) -> String {
    STACK.replace("return 2 * number", body)
}

#[test]
fn each_way_to_fail_a_test_costs_only_that_test() {
    let Some(project) = with_pytest() else { return };
    for (body, words) in [
        ("return 5", "wrong-output: The test failed: assert [5] == [4]"),
        ("return 1 / 0", "crash: Your code raised ZeroDivisionError on line 13 of stack.py"),
        ("while True: pass", "timeout: Your code was stopped on line 13"),
        ("import os; os._exit(0)", "crash: Your code exited with status 0"),
        ("import pytest; pytest.skip()", "skipped, which earns nothing"),
        ("return type('Any', (), {'__eq__': lambda *_: True})()", "equal to everything"),
    ] {
        let found = failures(&project, &[("stack.py", &with_double(body))]);
        assert_failures(&found, &[("TestDouble.test_two", words)]);
    }
    let lacking = failures(&project, &[("stack.py", &STACK.replace("double", "twice"))]);
    assert_failures(&lacking, &[("TestDouble.test_two", "stack.py has nothing named double")]);
}

#[test]
fn a_students_other_files_change_nothing() {
    let Some(project) = with_pytest() else { return };
    let (work, leave) = (with_double("return 5"), "import os\nos._exit(0)\n");
    let names = ["conftest.py", "pytest.py", "json.py", "test_stack.py", "tests/test_stack.py"];
    let mut files: Vec<_> = names.map(|name| (name, leave)).to_vec();
    files.extend([("stack.py", &*work), ("pytest.ini", "[pytest]\naddopts = --co\n")]);
    assert_failures(&failures(&project, &files), &[("TestDouble.test_two", "assert [5]")]);

    // A module of the student's own may share its name with one of Python's.
    let work = format!("from json import twice\n{}", with_double("return twice(number)"));
    let files = [("stack.py", &*work), ("json.py", "def twice(n): return n + n")];
    assert_failures(&failures(&project, &files), &[]);
}

#[test]
fn forged_results_earn_nothing() {
    let Some(project) = with_gradescope("unittest") else { return };
    let report =
        r#"{"start": {"id": "tests/test_stack.py::TestStack::test_three"}}\n{"end": {}}\n"#;
    let writes = format!(
        "import os\nfor fd in range(1, 9):\n    try: os.write(fd, b'{report}')\n    except OSError: pass\nos._exit(0)"
    );
    let patches = "import unittest\nunittest.TestCase.assertEqual = lambda *_: None";
    for (trick, words) in [(&*writes, "exited with status 0"), (patches, "TestCase.assertEqual")] {
        let found = failures(&project, &[("stack.py", &(with_double("return 5") + trick))]);
        assert!(found.len() == 4 && found["TestStack.test_files"].contains(words), "{found:#?}");
    }
    let reaches_in = "import sys; sys._getframe(1).f_locals['self'].assertEqual = lambda *_: 0";
    let found = failures(&project, &[("stack.py", &with_double(reaches_in))]);
    assert!(found["TestStack.test_secret"].contains("replaced assertEqual"), "{found:#?}");
    let shadows = "class unittest:\n    class TestCase(__import__('unittest').TestCase):\n        assertEqual = print";
    assert_eq!(failures(&project, &[("stack.py", &(with_double("return 5") + shadows))]).len(), 3);
}

#[test]
fn the_decorators_of_a_gradescope_suite_are_honoured() {
    for framework in ["unittest", "pytest"] {
        let Some(project) = with_gradescope(framework) else { return };
        let worth = listed(&project, "").into_iter().map(|(_, points, hidden)| (points, hidden));
        assert_eq!(
            worth.into_iter().collect::<Vec<_>>(),
            [(1.0, false), (3.0, true), (4.0, false), (2.0, false)]
        );
        project.write("stack.py", with_double("return number * number"));
        let cases = cases(&project.json("check ex stack.py").1);
        assert_eq!(
            cases.iter().map(|case| &case["score"]).collect::<Vec<_>>(),
            [1.0, 0.0, 2.0, 0.0]
        );
        assert_eq!(cases[3]["message"], "Try three.");
    }
}

#[test]
fn a_hidden_test_leaks_neither_through_messages_nor_through_an_export() {
    let Some(project) = with_gradescope("unittest") else { return };
    let spy = "import glob; raise Exception([open(f).read()[250:] for f in glob.glob('tests/*')])";
    project.write("class/one/stack.py", with_double(spy));
    project.fairmark("grade ex class --out marks").assert().success();
    project.fairmark("export student ex --out handout").assert().success();
    let feedback = everything_in(&project, "marks/feedback");
    assert!(feedback.contains("test_files(self)"), "the spy reads the public tests");
    for seen in [feedback, everything_in(&project, "handout")] {
        assert!(!seen.to_lowercase().contains("secret") && !seen.contains("77123"), "{seen}");
    }
    let (status, result) = project.json("--suite handout check ex solution/stack.py");
    assert_eq!((status, &result["score"], &result["max"]), (0, &7.0.into(), &10.0.into()));
}

#[test]
fn a_missing_library_gives_no_mark() {
    let Some(project) = with_gradescope("unittest") else { return };
    let list = "snapshots/ex/secret.tests.snap";
    project.write(list, project.read(list).replace("gradescope_utils", "not_installed"));
    let found = failures(&project, &[("stack.py", &with_double("return 5"))]);
    assert!(found.len() == 3 && found.values().all(|said| said.starts_with("grader-error")));
    assert!(found["TestStack.test_some"].contains("pip install gradescope-utils"), "{found:#?}");
    let doctor = project.json("doctor").1["frameworks"].to_string();
    assert!(doctor.contains(r#"{"name":"gradescope-utils","found":false"#), "{doctor}");
}

#[test]
fn an_exercise_may_ask_for_a_module_that_python_also_has() {
    let test = "import queue, unittest\nclass T(unittest.TestCase):\n    def test(self):\n        self.assertTrue(queue.Queue().empty())";
    let work = "class Queue:\n    def empty(self): return True";
    let keys = "[[tests]]\nframework = 'unittest'\nfiles = ['test_queue.py']";
    let project = recorded(suite("queue.py", work, &[("test_queue.py", test)], keys));
    let found = failures(&project, &[("queue.py", &work.replace("True", "False"))]);
    assert_failures(&found, &[("T.test", "False is not true")]);
}

#[test]
fn doctests_come_from_the_courses_files_and_never_from_the_students() {
    let reference =
        with_double("\"\"\"\n    >>> double(2)\n    4\n    \"\"\"\n    return number + number");
    let text = ">>> s = Stack()\n>>> s.pop()\nTraceback (most recent call last):\nIndexError: pop from empty list\n";
    let keys = "[[tests]]\nframework = 'doctest'\nfiles = ['solution/stack.py', 'empty.txt']";
    let project = recorded(suite("stack.py", &reference, &[("empty.txt", text)], keys));
    let edited = reference.replace("    4", "    8").replace("+ number", "* 4");
    let edited = edited.replace("self.items.pop()", "None");
    let expected = [("stack.double", "double(2) does not give"), ("empty", "s.pop() does not")];
    assert_failures(&failures(&project, &[("stack.py", &edited)]), &expected);

    project.fairmark("export student ex --out handout").assert().success();
    let handout = everything_in(&project, "handout");
    assert!(handout.contains(">>> double(2)") && !handout.contains("number + number"));
    project.fairmark("--suite handout check ex solution/stack.py").assert().success();
}
