//! Tests that try to earn points, or to learn a solution, without testing anything.

use super::{RIGHT, ROUNDS, exercise, half, shown};
use crate::support::{cases, has, has_module, verdicts};

fn catches(tests: &str) -> bool {
    let project = half("pytest", &[("rounds", ROUNDS)]);
    let start =
        "import half, glob, hashlib, os, pytest, random, time\nTEXT = open('half.py').read()\n";
    project.write("work/test_half.py", format!("{start}{tests}\n"));
    let cases = cases(&project.json("check ex work").1);
    assert_ne!(verdicts(&cases), ["grader-error"], "{cases:?}");
    verdicts(&cases) == ["pass"]
}

#[test]
fn no_name_size_or_comment_tells_the_solutions_apart() {
    // Whatever the right solution's value is, one test of each family expects it.
    let tests = "@pytest.mark.parametrize('k', range(16))\n\
        def test_size(k): assert os.path.getsize('half.py') % 16 == k\n\
        def test_comment(): assert 'BUG' not in TEXT\n\
        def test_name(): assert 'rounds' not in str([half.__file__, os.environ, glob.glob('**', recursive=True)])";
    if has_module("pytest") {
        assert!(catches("def test_odd(): assert half.half(3) == 1.5"));
        assert!(!catches(tests));
    }
}

#[test]
fn a_digest_of_the_file_catches_nothing() {
    let tests = "@pytest.mark.parametrize('k', range(32))\ndef test_bit(k):\n    \
        assert hashlib.sha256(TEXT.encode()).digest()[k // 2] % 2 == k % 2";
    if has_module("pytest") {
        assert!(!catches(tests));
    }
}

#[test]
fn what_a_test_computes_is_never_shown() {
    let tests = "import pytest\nTEXT = open('half.py').read()[:24]\n\
        def test_message(): assert False, TEXT\n\
        def test_class(): raise type(TEXT.encode().hex() + 'Error', (Exception,), {})\n\
        @pytest.mark.parametrize('text', [TEXT])\ndef test_name(text): __import__(text)\n\
        globals()['test_' + TEXT] = lambda: print(TEXT) or 1 / 0";
    if has_module("pytest") {
        insta::assert_snapshot!(shown(&half("pytest", &[("rounds", ROUNDS)]), tests));
    }
}

#[test]
fn shared_solutions_need_no_discretion() {
    let keys = "[student_tests]\nframework = 'program'\nshare = true";
    let project = exercise(keys, "test_half.py", "half.py", RIGHT, &[("rounds", ROUNDS)]);
    if has("python3") {
        insta::assert_snapshot!(shown(&project, "assert half(2) == 4, half(2)"));
    }
}

#[test]
fn a_compilers_error_does_not_quote_the_solution() {
    let right = "int half(int n) {\n  return (n + (n < 0)) >> 1;\n}\n";
    let project = exercise(
        "[student_tests]\nframework = 'program'",
        "t.c",
        "half.c",
        right,
        &[("zero", "int half(int n) { return 0; }")],
    );
    project.write("t.c", "#define return ]\n#include \"half.c\"\nint main(void) {}\n");
    if has("cc") {
        let screen = project.screen("check ex t.c --case zero");
        assert!(screen.contains("does not compile") && !screen.contains(">> 1"), "{screen}");
    }
}
