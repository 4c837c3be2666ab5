//! doctest 2.3 and later, the C++ library. A `TEST_CASE` is one test, with all its subcases.

use super::{Edition, Library};
use crate::model::FoundTest;

const OPTIONS: [&str; 3] = ["--reporters=fairmark", "--no-skip", "--no-breaks"];

pub static DOCTEST: Library = Library {
    name: "doctest-cpp",
    aliases: &[],
    collects: "doctest collects TEST_CASE, SCENARIO and their kin",
    signs: &["doctest.h"],
    editions: &[Edition {
        title: "doctest for C++",
        signs: &[],
        header: "doctest/doctest.h",
        libraries: &[],
        packages: "doctest-dev",
    }],
    own_files: &["doctest.h"],
    settings: "DOCTEST_CONFIG_",
    implementing: &["DOCTEST_CONFIG_IMPLEMENT", "DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN"],
    reporter: include_str!("doctest.cpp"),
    listing: &[OPTIONS[0], OPTIONS[1], "--list-test-cases"],
    picking,
    reworded: |_| None,
    example: "TEST_CASE(\"one\") { CHECK(one() == 1); }",
};

/// Names need not differ, and doctest's filters ignore their case, so tests are picked by number.
fn picking(tests: &[&FoundTest]) -> Vec<String> {
    let ends = [("first", tests.first()), ("last", tests.last())];
    let ends =
        ends.into_iter().filter_map(|(end, test)| Some(format!("--{end}={}", test?.function)));
    OPTIONS.into_iter().map(String::from).chain(ends).collect()
}
