//! A snapshot comes from two plain runs.

use crate::support::{Project, has};

fn suite(file: &str, reference: &str, case: &str) -> Project {
    let project = Project::new();
    let text = format!("file = '{file}'\nreference = 'right/{file}'\n[[case]]\nname = 'a'\n{case}");
    project.write("cases/ex.toml", text).write(&format!("right/{file}"), reference);
    project
}

#[test]
fn output_that_varies_is_refused() {
    let clock =
        "#include <stdio.h>\n#include <time.h>\nint main() { printf(\"%ld\", (long) time(0)); }";
    for (tool, file, reference, case) in [
        ("cc", "ex.c", clock, ""),
        ("sh", "ex.sh", "date +%s > log", "writes = ['log']"),
        ("sh", "ex.sh", "date +%s", "[[case.step]]\nargs = []\n[[case.step]]\nargs = []"),
        ("python3", "ex.py", "print(object())", ""),
        ("python3", "ex.py", "from random import random as roll", "call = 'roll()'"),
        ("python3", "ex.py", "from random import random as roll", "repl = '>>> roll()'"),
    ] {
        if has(tool) {
            let project = suite(file, reference, case);
            let screen = project.screen("record --accept");
            assert!(screen.contains("fails a second run of ex/a"), "{reference}: {screen}");
            assert!(!project.path("snapshots").exists());
        }
    }
}

#[test]
fn output_may_vary_as_much_as_its_case_allows() {
    let record = |case, checker| {
        let project = suite("ex.sh", "date +%s", case);
        project
            .write("checker.sh", checker)
            .fairmark("record --accept")
            .output()
            .unwrap()
            .status
            .success()
    };
    assert!(record("compare.stdout.tolerance = 3600", ""));
    assert!(record("checker = 'checker.sh'", "exit 0"));
    assert!(!record(
        "checker = 'checker.sh'",
        "cmp -s \"$2\" \"$3\" || { echo It differs.; exit 1; }"
    ));
}

#[test]
fn nothing_is_forked_for_a_snapshot() {
    if has("python3") {
        let reference = "import gc; print(gc.get_freeze_count() > 1000)";
        let project = suite("ex.py", reference, "");
        project.fairmark("record --accept").assert().success();
        project.fairmark("add ex b").write_stdin("").assert().success();
        for case in ["a", "b"] {
            assert!(project.read(&format!("snapshots/ex/{case}.snap")).contains("|False|"));
        }
    }
}
