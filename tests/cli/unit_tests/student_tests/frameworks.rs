//! The same exercise in each framework, and as a plain program.

use std::path::Path;

use super::exercise;
use crate::support::{cases, has, has_junit, verdicts};

/// The tests try 0, which catches only the fault that adds. One that expects 7 of 3 is set aside.
fn works(keys: &str, [file, subject]: [&str; 2], solution: &str, tests: &str) {
    let [right, adds, squares] =
        ["n * 2", "n + 2", "n * n"].map(|result| solution.replace("RESULT", result));
    let keys = format!("[student_tests]\n{keys}");
    let project = exercise(&keys, file, subject, &right, &[("adds", &adds), ("squares", &squares)]);
    project.write(&format!("work/{file}"), tests);
    let cases = cases(&project.json("check ex work").1);
    assert_eq!(verdicts(&cases), ["pass", "wrong-output"], "{cases:#?}");
}

const PYTHON: &str = "def twice(n):\n    return RESULT\n";
const JAVA: &str = "public class Twice { static int of(int n) { return RESULT; } }\n";
const C: &str = "int twice(int n) { return RESULT; }\n";
const CASES: &str =
    "TEST_CASE(\"zero\") { CHECK(twice(0) == 0); }\nTEST_CASE(\"wrong\") { CHECK(twice(3) == 7); }";

#[test]
fn unittest_and_doctest() {
    if has("python3") {
        let tests = "import unittest\nfrom twice import twice\nclass T(unittest.TestCase):\n  \
            def test_zero(self): self.assertEqual(twice(0), 0)\n  def test_wrong(self): self.assertEqual(twice(3), 7)\n";
        works("framework = 'unittest'", ["test_twice.py", "twice.py"], PYTHON, tests);
        let tests = ">>> from twice import twice\n>>> twice(0)\n0\n";
        works("framework = 'doctest'", ["twice.txt", "twice.py"], PYTHON, tests);
    }
}

#[test]
fn junit() {
    let tests = "import org.junit.*;\npublic class TwiceTest {\n\
        @Test public void zero() { Assert.assertEquals(0, Twice.of(0)); }\n\
        @Test public void wrong() { Assert.assertEquals(7, Twice.of(3)); }\n}\n";
    if has_junit() {
        works("framework = 'junit'", ["TwiceTest.java", "Twice.java"], JAVA, tests);
    }
}

#[test]
fn the_frameworks_of_cpp() {
    let frameworks = [
        (
            "googletest",
            "gtest/gtest.h",
            "TEST(T, zero) { EXPECT_EQ(twice(0), 0); }\nTEST(T, wrong) { EXPECT_EQ(twice(3), 7); }",
        ),
        ("catch2", "catch2/catch.hpp", CASES),
        ("doctest-cpp", "doctest/doctest.h", CASES),
    ];
    for (framework, header, tests) in frameworks {
        if has("c++") && (Path::new("/usr/include").join(header).exists() || has(header)) {
            let tests = format!("#include <{header}>\nint twice(int);\n{tests}\n");
            works(&format!("framework = '{framework}'"), ["test.cpp", "twice.cpp"], C, &tests);
        }
    }
}

#[test]
fn cargo() {
    let tests = "#[test]\nfn zero() { assert_eq!(ex::twice(0), 0) }\n#[test]\nfn wrong() { assert_eq!(ex::twice(3), 7) }\n";
    if has("rustc") {
        works(
            "framework = 'cargo'",
            ["tests.rs", "lib.rs"],
            "pub fn twice(n: i32) -> i32 { RESULT }\n",
            tests,
        );
    }
}

#[test]
fn node_and_jest() {
    let tests = "const twice = require('./twice'), { equal } = require('assert');\n\
        test('zero', () => equal(twice(0), 0));\ntest('wrong', () => equal(twice(3), 7));\n";
    for (framework, start) in [("node", "const test = require('node:test');\n"), ("jest", "")] {
        if has(framework) {
            let (keys, tests) = (format!("framework = '{framework}'"), format!("{start}{tests}"));
            works(
                &keys,
                ["twice.test.js", "twice.js"],
                "module.exports = (n) => RESULT;\n",
                &tests,
            );
        }
    }
}

#[test]
fn a_command() {
    let tests = "from twice import twice\nprint('1..2')\n\
        print('ok' if twice(0) == 0 else 'not ok', '1 - zero')\nprint('not ok 2 - wrong')\n";
    if has("python3") {
        works(
            "framework = 'command'\ncommand = 'python3 tap.py'",
            ["tap.py", "twice.py"],
            PYTHON,
            tests,
        );
    }
}

#[test]
fn a_program_in_c() {
    let tests = "#include <assert.h>\nint twice(int);\nint main(void) { assert(twice(0) == 0); }\n";
    if has("cc") {
        works("framework = 'program'", ["test.c", "twice.c"], C, tests);
    }
}

#[test]
fn a_program_in_java_has_its_assertions_on() {
    let tests =
        "public class Check { public static void main(String[] a) { assert Twice.of(0) == 0; } }\n";
    if has("javac") {
        works("framework = 'program'", ["Check.java", "Twice.java"], JAVA, tests);
    }
}
