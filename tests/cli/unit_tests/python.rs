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

fn with_tests(framework: &str, reference: &str, tests: &str) -> Option<Project> {
    let keys =
        format!("[[tests]]\nframework = '{framework}'\nfiles = ['test_it.py']\nlimits.time = '1s'");
    has_module(framework)
        .then(|| recorded(suite("work.py", reference, &[("test_it.py", tests)], &keys)))
}

#[test]
fn asking_whether_an_object_equals_anything_never_fails_right_work() {
    let tests = "import weakref, work
def test_equal(): assert work.Tally(3) == 3
def test_counted(): assert work.asked <= 1
def test_freed():
    tally = work.Tally(3)
    seen = weakref.ref(tally)
    assert [tally] == [3]
    del tally
    assert seen() is None
def test_wildcard(): assert work.Joker() == 7
";
    let work = |body: &str| {
        format!(
            "import os, time\nasked = 0\nclass Joker:\n    def __eq__(self, other): return True\n\
             class Tally:\n    def __init__(self, n): self.n = n\n    def __eq__(self, other):\n        \
             global asked; asked += 1\n        {body}\n        return other == self.n\n"
        )
    };
    let Some(project) = with_tests("pytest", &work("pass"), tests) else { return };
    for body in
        ["while other != 3: pass", "other == 3 or time.sleep(60)", "other == 3 or os._exit(1)"]
    {
        assert_failures(&failures(&project, &[("work.py", &work(body))]), &[]);
    }
    let found = failures(&project, &[("work.py", &work("return other is not None"))]);
    assert_failures(
        &found,
        &[("test_equal", "equal to everything"), ("test_freed", "class Tally")],
    );
}

#[test]
fn a_name_that_is_lacking_as_the_file_loads_costs_only_its_tests() {
    let tests = "import pytest, work
from work import one, two
PAIR = [two(), 2]
class Sub(work.Base): pass
@pytest.fixture(params=[two()])
def made(request): return request.param
def test_one(): assert one() == 1
def test_constant(): assert PAIR is not None
def test_subclass(): Sub()
def test_fixture(made): pass
@pytest.mark.parametrize('f', [one, two])
def test_given(f): assert f is not None
class TestBoth:
    def test_fine(self): assert one()
    @pytest.mark.parametrize('n', [two()])
    def test_row(self, n): pass
";
    let one = "def one(): return 1\n";
    let reference = format!("{one}def two(): return 2\nclass Base: pass\n");
    let Some(project) = with_tests("pytest", &reference, tests) else { return };
    let two = "work.py has nothing named two";
    let mut expected = vec![("test_subclass", "work.py has nothing named Base")];
    expected.extend(
        ["test_constant", "test_fixture-2", "test_given-two", "TestBoth.test_row-2"]
            .map(|name| (name, two)),
    );
    assert_failures(&failures(&project, &[("work.py", one)]), &expected);
}

#[test]
fn a_case_that_only_the_submission_gives_rise_to_still_counts() {
    let tests = "import pytest, work
@pytest.mark.parametrize('n', work.EVENS)
def test_even(n): assert n % 2 == 0
def test_other(): pass
";
    let Some(project) = with_tests("pytest", "EVENS = [2]", tests) else { return };
    assert_failures(&failures(&project, &[("work.py", "EVENS = [4, 6]")]), &[]);
    let found = failures(&project, &[("work.py", "EVENS = [2, 3]")]);
    assert_failures(&found, &[("test_even-2", "In `test_even[3]`, which counts with this test")]);
}

#[test]
fn a_position_is_kept_where_a_case_before_it_is_excluded() {
    let tests = "import pytest, work
@pytest.mark.parametrize('n', [1, 2], ids=work.name)
def test_two(n): assert n == 2
";
    let keys = "[[tests]]\nframework = 'pytest'\nfiles = ['test_it.py']\nexclude = ['*-1']";
    if has_module("pytest") {
        let project = recorded(suite("work.py", "name = str", &[("test_it.py", tests)], keys));
        assert_failures(&failures(&project, &[("work.py", "name = hex")]), &[]);
    }
}

#[test]
fn a_clean_up_that_fails_hangs_or_exits_costs_its_tests() {
    let tests = "import unittest, work
def tearDownModule(): work.end()
class A(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): work.close()
    def test(self): pass
class B(unittest.TestCase):
    @classmethod
    def setUpClass(cls): work.start()
    def test(self): pass
";
    let work = "import os\ndef close(): pass\ndef start(): pass\ndef end(): pass\n";
    let Some(project) = with_tests("unittest", work, tests) else { return };
    let with = |name: &str, body: &str| {
        failures(&project, &[("work.py", &format!("{work}def {name}():\n    {body}"))])
    };
    let stopped = "In the clean-up that follows this test, your code was stopped on line 6";
    assert_failures(&with("close", "while True: pass"), &[("A.test", stopped)]);
    assert_failures(&with("start", "os._exit(0)"), &[("B.test", "exited with status 0")]);
    assert_failures(&with("end", "1 / 0"), &[("A.test", "clean-up"), ("B.test", "clean-up")]);
}

#[test]
fn a_failure_at_the_end_of_a_pytest_session_counts() {
    let conftest =
        "import work\ndef pytest_sessionfinish(session): session.exitstatus = work.left()";
    let files = [("test_it.py", "def test(): pass"), ("conftest.py", conftest)];
    let keys = "[[tests]]\nframework = 'pytest'\nfiles = ['test_it.py']";
    if has_module("pytest") {
        let project = recorded(suite("work.py", "def left(): return 0", &files, keys));
        for (body, words) in [("1", "ended with status 1"), ("1 / 0", "ZeroDivisionError")] {
            let found = failures(&project, &[("work.py", &format!("def left(): return {body}"))]);
            assert_failures(&found, &[("test", words)]);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_tests_own_alarm_is_a_timeout() {
    let tests = "import signal, unittest, work
def ring(number, frame): raise AssertionError('too slow')
class T(unittest.TestCase):
    def test(self):
        signal.signal(signal.SIGALRM, ring)
        work.wait()
";
    let Some(project) = with_tests("unittest", "def wait(): pass", tests) else { return };
    let work =
        "import signal, time\ndef wait(): signal.raise_signal(signal.SIGALRM); time.sleep(1)";
    assert_failures(
        &failures(&project, &[("work.py", work)]),
        &[("T.test", "timeout: Your code took longer")],
    );
}

#[test]
fn two_docstrings_of_one_name_are_two_tests() {
    let reference = "class Box:
    @property
    def size(self):
        '>>> Box().size > 0\\nTrue'
        return 1
    @size.setter
    def size(self, size):
        '>>> Box().size < 2\\nTrue'
";
    let keys = "[[tests]]\nframework = 'doctest'\nfiles = ['solution/work.py']";
    let project = recorded(suite("work.py", reference, &[], keys));
    let found = failures(&project, &[("work.py", &reference.replace("return 1", "return 2"))]);
    assert_failures(&found, &[("work.Box.size-2", "does not give")]);
}

#[test]
fn a_method_that_is_named_after_the_submissions_objects_is_the_same_test() {
    let tests = "import unittest, work
class T(unittest.TestCase): pass
for n in (1, 2):
    setattr(T, f'test_{work.name(n)}', lambda self, n=n: self.assertTrue(work.holds(n)))
";
    let Some(project) = with_tests("unittest", "name = holds = str", tests) else { return };
    let found = failures(&project, &[("work.py", "name = hex\nholds = (2).__gt__")]);
    assert_failures(&found, &[("T.test_2", "False is not true")]);
}

#[test]
fn of_pytests_addopts_only_the_rules_on_warnings_apply() {
    let tests = "import work\ndef test_a(): work.a()\ndef test_b(): pass";
    let settings = "[pytest]\naddopts = -x --cov=work -n 4 -W error::UserWarning";
    let keys = "[[tests]]\nframework = 'pytest'\nfiles = ['test_it.py']";
    if has_module("pytest") {
        let files = [("test_it.py", tests), ("pytest.ini", settings)];
        let project = recorded(suite("work.py", "a = int", &files, keys));
        let work = "import warnings\ndef a(): warnings.warn('old')";
        assert_failures(&failures(&project, &[("work.py", work)]), &[("test_a", "UserWarning")]);
    }
}

#[test]
fn a_leftover_breakpoint_and_a_slow_import_are_named() {
    let tests = "import work\ndef test_one(): assert work.one() == 1\n";
    let Some(project) = with_tests("pytest", "def one(): return 1", tests) else { return };
    project.write("stops/work.py", "def one():\n    breakpoint()\n    return 1\n");
    // A library's lines are no part of the student's files, and nor are those that `exec` runs.
    let slow = "import sys\nexec('class Slow:\\n def find_spec(*_):\\n  while True: pass')\n\
        def one():\n    sys.meta_path.append(Slow())\n    import heavy\n";
    project.write("slow/work.py", slow);
    insta::assert_snapshot!(project.screen("check ex slow"));
    // What the debugger prints differs between versions of Python.
    let stopped = project.screen("check ex stops");
    assert!(stopped.contains("Line 2 calls breakpoint()"), "{stopped}");
}
