//! GoogleTest 1.10 and later, with GoogleMock.

use std::sync::LazyLock;

use regex::Regex;

use super::{Edition, Library};
use crate::base::patterns::pattern;
use crate::framework::wording::expected;
use crate::model::FoundTest;

pub static GOOGLETEST: Library = Library {
    name: "googletest",
    aliases: &["gtest"],
    collects: "GoogleTest collects TEST, TEST_F, TEST_P and TYPED_TEST",
    signs: &["gtest/gtest", "gmock/gmock"],
    editions: &[
        Edition {
            title: "GoogleTest",
            signs: &[],
            header: "gtest/gtest.h",
            libraries: &["-lgtest", "-pthread"],
            packages: "libgtest-dev",
        },
        Edition {
            title: "GoogleMock",
            signs: &["gmock/gmock"],
            header: "gmock/gmock.h",
            libraries: &["-lgmock", "-lgtest", "-pthread"],
            packages: "libgmock-dev",
        },
    ],
    own_files: &[],
    settings: "GTEST_",
    implementing: &[],
    reporter: include_str!("googletest.cpp"),
    listing: &[],
    picking,
    reworded,
    example: "TEST(One, Is) { EXPECT_EQ(one(), 1); }",
};

fn picking(tests: &[&FoundTest]) -> Vec<String> {
    let names: Vec<_> = tests.iter().map(|test| test.function.as_str()).collect();
    vec![format!("--gtest_filter={}", names.join(":"))]
}

/// GoogleTest spreads a comparison over several lines, of which the first says the least.
fn reworded(text: &str) -> Option<String> {
    static FORMS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
        let side = r"\n  (.*)(?:\n    Which is: (.*))?";
        [
            format!("^Expected equality of these values:{side}{side}"),
            r"^Value of: (.*)\n  Actual: (.*)\nExpected: (.*)".into(),
            r"^Value of: (.*)\nExpected: (.*)\n  Actual: (.*)".into(),
            r#"^C\+\+ exception with description "((?s).*)" thrown in .*"#.into(),
            r"^Expected: (.*)\.\n  Actual: (.*)\.|^Expected: (.*), actual: (.*)".into(),
        ]
        .map(|form| pattern(&form))
    });
    let (form, found) =
        FORMS.iter().enumerate().find_map(|(n, it)| Some((n, it.captures(text)?)))?;
    let group = |number: usize| found.get(number).map(|group| group.as_str());
    let first = match form {
        0 => {
            let (left, right) = (group(2).or(group(1))?, group(4).or(group(3))?);
            expected(&format!("{} == {}", &found[1], &found[3]), &format!("{left} == {right}"))
        }
        1 => expected(&format!("{} to be {}", &found[1], &found[3]), &found[2]),
        2 => expected(&format!("a value of {} that {}", &found[1], &found[2]), &found[3]),
        3 => found[1].to_owned(),
        _ if group(1).is_some() => format!("expected that {}, but {}", &found[1], &found[2]),
        _ => expected(&found[3], &found[4]),
    };
    Some(first + &text[found[0].len()..])
}
