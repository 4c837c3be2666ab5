//! A reference that fails by accident never becomes the right answer in silence.
#![cfg(unix)]

use insta::assert_snapshot;
use predicates::str::contains;

use crate::support::{Project, cases, has, judgements, verdicts};

fn suite(reference: &str, keys: &str) -> Project {
    let project = Project::new();
    project.write("reference.py", reference);
    project.write(
        "cases/ex.toml",
        format!("file = 'ex.py'\nreference = 'reference.py'\n[[case]]\nname = 'a'\n{keys}"),
    );
    project
}

fn verdict(project: &Project, source: &str) -> String {
    verdicts(&cases(&project.write("ex.py", source).json("check ex ex.py").1)).concat()
}

#[test]
fn record_refuses_each_kind_of_accident_and_says_how_to_declare_it() {
    if !has("python3") {
        return;
    }
    let failing_test = "import unittest\nclass T(unittest.TestCase):\n    def test(self): self.fail()\nunittest.main(exit=True)";
    let refusals = [
        ("input()", ""),
        ("import os\nos.abort()", ""),
        (failing_test, ""),
        ("raise SystemExit(1)", "compare.ignore = true"),
        ("raise SystemExit(2)", "status = 3"),
        ("raise SystemExit(127)", "[[case.step]]\nrun = 'true'\n[[case.step]]"),
        ("def f(n):\n    return {}[n]", "call = 'f(0)'"),
        ("def f():\n    return 1", "call = 'f()'\nraises = 'KeyError'"),
        ("open('a.csv', 'w')", "writes = ['*.txt']"),
    ]
    .map(|(reference, keys)| {
        let project = suite(reference, keys);
        let screen = project.screen("record --accept");
        assert!(!project.path("snapshots").exists());
        screen
    });
    assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_declared_crash_is_compared_without_its_traceback() {
    if !has("python3") {
        return;
    }
    let project = suite("print('start')\nint('x')", "status = 1");
    project.fairmark("record --accept").assert().success();
    assert_eq!(
        verdict(&project, "def f():\n    raise ValueError('mine')\nprint('start')\nf()"),
        "pass"
    );
    assert_eq!(verdict(&project, "print('start')\nundefined"), "wrong-output");
    let project = suite("import os\nos.abort()", "status = 134");
    project.fairmark("record --accept").assert().success();
    assert_eq!(
        [verdict(&project, "import os; os.abort()"), verdict(&project, "")],
        ["pass", "wrong-status"]
    );
}

#[test]
fn verify_names_an_accepted_crash_and_grades_a_real_empty_file() {
    if !has("python3") {
        return;
    }
    let project = suite("def f():\n    return 1", "compare.ignore = true\nstatus = 1");
    let text = project.write("driver.py", "import ex\nex.misspelt()").read("cases/ex.toml");
    let text = format!("support = ['driver.py']\nrun = 'python3 driver.py'\n{text}");
    project.write("cases/ex.toml", &text).fairmark("record --accept").assert().success();
    project.write("cases/ex.toml", text.replace("status = 1", ""));
    let verified = project.fairmark("verify").assert().code(1);
    verified.stdout(contains("`a` is doubtful")).stdout(contains("An empty file earns 1 of 1"));
}

#[test]
fn a_pattern_under_writes_demands_the_files_that_the_reference_wrote() {
    let project = Project::recorded(
        "echo a > a.txt; echo b > b.txt; date > log",
        "[[case]]\nname = 'a'\nwrites = ['*.txt']",
    );
    let judged = [
        "echo a > a.txt; echo b > b.txt; echo > other",
        "true",
        "echo a > a.txt; echo b > b.txt; echo > c.txt",
    ]
    .map(|script| judgements(&project.write("ex.sh", script).json("check ex").1).concat());
    assert_snapshot!(judged.join("\n"));
    let snapshot = project.read("snapshots/ex/a.snap");
    project.write("snapshots/ex/a.snap", snapshot.split("file a.txt").next().unwrap());
    project.fairmark("check ex ex.sh").assert().code(2).stderr(contains("no file that fits"));
}

#[test]
fn a_name_under_writes_that_is_never_written_gets_a_warning() {
    let project =
        Project::recorded("echo a | tee out.txt", "[[case]]\nname = 'a'\nwrites = ['output.txt']");
    project.fairmark("record").assert().success().stderr(contains("never writes output.txt"));
    project
        .fairmark("verify --strict")
        .assert()
        .code(1)
        .stdout(contains("never writes output.txt"));
}
