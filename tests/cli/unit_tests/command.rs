//! Any command that writes JUnit XML.

use super::{STACK, assert_failures, failures, recorded, refusal, suite};
use crate::support::{has, has_module};

const LIBRARY: &str = "int half(int n) { return n / 2; }\nint twice(int n) { return 2 * n; }\n";

/// It runs the test that its argument names, or all of them.
const RUNNER: &str = r#"#include <stdio.h>
#include <string.h>
int half(int), twice(int);
#define TEST(name, holds) if (argc < 2 || !strcmp(argv[1], name)) \
    printf("<testcase name='%s'>%s</testcase>", name, holds ? "" : "<failure message='" #holds "'/>")
int main(int argc, char **argv) {
    printf("<testsuite>");
    TEST("half", half(8) == 4);
    TEST("twice", twice(8) == 16);
    printf("</testsuite>");
}"#;

#[test]
fn a_c_library_is_tested_by_a_program_that_prints_xml() {
    if !has("cc") {
        return;
    }
    let files = [("run.c", RUNNER), ("run.sh", "cc run.c lib.c -o run && exec ./run $1")];
    let keys = "[[tests]]\nframework = 'command'\nfiles = ['run.c', 'run.sh']\n\
                command = 'sh run.sh'\none_test = 'sh run.sh {name}'";
    let project = recorded(suite("lib.c", LIBRARY, &files, keys));
    let with = |old, new| failures(&project, &[("lib.c", &LIBRARY.replace(old, new))]);
    assert_failures(&with("2 * n", "n"), &[("twice", "The test failed: twice(8) == 16")]);
    assert_failures(&with("n / 2", "*(int *)0"), &[("half", "segmentation fault")]);
    assert!(with("twice", "two")["half"].starts_with("not-built"));

    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("{name}", "none"));
    assert!(refusal(&project).contains("when `one_test` runs it"));
}

#[test]
fn a_submission_that_writes_the_report_itself_earns_nothing() {
    if !has_module("pytest") {
        return;
    }
    let test = "from stack import double\ndef test_two(): assert double(2) == 4";
    let keys = "[[tests]]\nframework = 'command'\nfiles = ['test_it.py']\n\
                command = 'python3 -m pytest --junitxml=report.xml'";
    let project = recorded(suite("stack.py", STACK, &[("test_it.py", test)], keys));
    let report = "<testsuite><testcase classname='test_it' name='test_two'/></testsuite>";
    let forger =
        format!("import os\nwith open('report.xml', 'w') as f: f.write({report:?})\nos._exit(0)");
    let found = failures(&project, &[("stack.py", &forger), ("report.xml", report)]);
    assert_failures(&found, &[("test_it.test_two", "gave no result for this test")]);
    let others = [("stack.py", STACK), ("conftest.py", "1 / 0"), ("json.py", "1 / 0")];
    assert_failures(&failures(&project, &others), &[]);
}

#[test]
fn a_command_that_cannot_work_is_refused_with_the_cause() {
    for (command, words) in [
        (
            "echo '<testsuite><testcase name=\"a\"></testsuite>' > r.xml",
            "r.xml is broken XML: on line 1",
        ),
        ("echo '<testsuite><testcase name=\"a\"/>' > r.xml", "ends in the middle of an element"),
        ("echo '<testsuite/>' > r.xml", "reported no tests"),
        ("echo went wrong; exit 3", "exited with status 3 and reported no tests\n  went wrong"),
        ("no-such-runner", "need `no-such-runner`, which is not installed"),
    ] {
        let keys = "[[tests]]\nframework = 'command'\nfiles = ['run.sh']\ncommand = 'sh run.sh'";
        let said = refusal(&suite("ex.sh", "true", &[("run.sh", command)], keys));
        assert!(said.contains(words), "{said}");
    }
}
