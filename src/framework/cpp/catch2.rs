//! Catch2 2 and 3. A `TEST_CASE` is one test, with all its sections.

use super::{Edition, Library};
use crate::model::FoundTest;

const OPTIONS: [&str; 6] = ["--reporter", "fairmark", "--order", "decl", "--rng-seed", "1"];

pub static CATCH2: Library = Library {
    name: "catch2",
    aliases: &["catch"],
    collects: "Catch2 collects TEST_CASE, SCENARIO and their kin, unless a tag such as [.] hides them",
    signs: &["catch.hpp", "catch2/", "catch_amalgamated"],
    editions: &[
        Edition {
            title: "Catch2 2",
            signs: &[],
            header: "catch2/catch.hpp",
            libraries: &[],
            packages: "catch2",
        },
        Edition {
            title: "Catch2 3",
            signs: &[
                "catch_test_macros",
                "catch_template_test_macros",
                "catch_all",
                "catch_amalgamated",
            ],
            header: "catch2/catch_test_macros.hpp",
            libraries: &["-lCatch2"],
            packages: "libcatch2-dev",
        },
    ],
    own_files: &["catch.hpp", "catch_amalgamated.hpp", "catch_amalgamated.cpp"],
    settings: "CATCH_CONFIG_",
    implementing: &["CATCH_CONFIG_MAIN"],
    reporter: include_str!("catch2.cpp"),
    listing: &OPTIONS,
    picking,
    reworded: |_| None,
    example: "TEST_CASE(\"one\") { CHECK(one() == 1); }",
};

/// Commas part the names, and other signs have a meaning unless they are escaped.
fn picking(tests: &[&FoundTest]) -> Vec<String> {
    let escaped = |test: &&FoundTest| {
        let escape = |c| "\\,[]~\"*-/".contains(c).then_some('\\').into_iter().chain([c]);
        test.function.chars().flat_map(escape).collect::<String>()
    };
    let names = tests.iter().map(escaped).collect::<Vec<_>>().join(",");
    OPTIONS.into_iter().map(String::from).chain([names]).collect()
}
