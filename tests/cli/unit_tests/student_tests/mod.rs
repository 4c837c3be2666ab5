//! Exercises in which the student writes the tests.

mod authoring;
mod frameworks;
mod tricks;

use insta::assert_snapshot;

use crate::support::{Project, has, has_module};

const RIGHT: &str = "def half(n):\n    return n / 2  # the secret answer\n";
const ROUNDS: &str = "def half(n):\n    return n // 2  # BUG: it rounds down\n";
const HANGS: &str = "def half(n):\n    while n < 0:\n        pass\n    return abs(n) / 2 * 1\n";

/// An exercise with one right solution, and a fault for each name and source.
fn exercise(
    keys: &str,
    file: &str,
    subject: &str,
    right: &str,
    faults: &[(&str, &str)],
) -> Project {
    let project = Project::new();
    let mut text = format!(
        "file = '{file}'\nreference = 'own/{file}'\n{keys}\nsubject = '{subject}'\nright = ['right/{subject}']\n"
    );
    project.write(&format!("right/{subject}"), right);
    for (name, source) in faults {
        text += &format!(
            "[[student_tests.fault]]\nname = '{name}'\npath = '{name}/{subject}'\nhint = 'Think of {name}.'\n"
        );
        project.write(&format!("{name}/{subject}"), source);
    }
    project.write("cases/ex.toml", text);
    project
}

fn half(framework: &str, faults: &[(&str, &str)]) -> Project {
    let keys = format!("limits.time = '1s'\n[student_tests]\nframework = '{framework}'");
    exercise(&keys, "test_half.py", "half.py", RIGHT, faults)
}

/// The student's own half.py, which is wrong, lies beside the tests.
fn shown(project: &Project, tests: &str) -> String {
    project.write("work/half.py", "def half(n): return 0\n");
    project.write("work/test_half.py", format!("from half import half\n{tests}\n"));
    project.screen("check ex work")
}

#[test]
fn a_test_that_fails_a_right_solution_is_set_aside_and_the_rest_count() {
    let tests = "import pytest\ndef test_mistaken():\n    assert half(2) == 4\n\
        @pytest.mark.parametrize('n, result', [(3, 1.5), (5, 2)])\n\
        def test_odd(n, result):\n    assert half(n) == result";
    let faults = [("rounds", ROUNDS), ("negative", "def half(n):\n    return abs(n) / 2\n")];
    if has_module("pytest") {
        assert_snapshot!(shown(&half("pytest", &faults), tests));
    }
}

#[test]
fn a_hang_is_no_catch() {
    if has_module("pytest") {
        assert_snapshot!(shown(
            &half("pytest", &[("hangs", HANGS)]),
            "def test_negative():\n    assert half(-2) == -1"
        ));
    }
}

#[test]
fn tests_that_cannot_run_say_why_and_get_no_hint() {
    let project = half("pytest", &[("rounds", ROUNDS)]);
    let broken = [
        "",
        "def test_a(:",
        "import halves\ndef test_a(): pass",
        "print(whole)",
        "from half import third\ndef test_a(): third(3)",
    ];
    if has_module("pytest") {
        assert_snapshot!(broken.map(|tests| shown(&project, tests)).join("\n"));
    }
}

#[test]
fn a_source_rule_reads_the_tests_and_can_hold_back_a_fault() {
    let project = half("program", &[("rounds", ROUNDS)]);
    let more = "needs = ['fair']\n[[case]]\nname = 'fair'\nsource.forbidden_calls = ['open']\n";
    project.write("cases/ex.toml", project.read("cases/ex.toml") + more);
    if has("python3") {
        assert_snapshot!(shown(&project, "assert '//' not in open('half.py').read()"));
    }
}
