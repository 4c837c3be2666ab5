//! Refuses a list of tests that could not grade anyone fairly.

use bstr::ByteSlice;

use super::cuts;
use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::base::text::visible;
use crate::framework::{self, Profile};
use crate::model::{Definition, File, FoundTest, TestSet};

const MOST_TESTS: usize = 20_000;
const VISIBILITIES: [&str; 4] = ["visible", "hidden", "after_due_date", "after_published"];

/// A file that holds no test must be one that another file uses, or that uses another.
pub fn check_collected(
    set: &TestSet,
    tests: &[FoundTest],
    definitions: &[Definition],
) -> Result<()> {
    let Profile { name, collects, takes_command, .. } = framework::of(set).profile();
    let stem = |file: &File| paths::split(paths::name(&file.path)).0.to_owned();
    let holds_tests = |file: &File| {
        let defines = |test| {
            cuts::definition_of(test, definitions).is_some_and(|it| it.place.file == file.path)
        };
        let class = |test: &FoundTest| test.owners.contains(&stem(file));
        tests.iter().any(|test| test.file == file.path || class(test) || defines(test))
    };
    let is_helper = |file: &File| {
        let mut others = set.files.iter().filter(|other| other.path != file.path);
        ["conftest", "__init__"].contains(&&*stem(file))
            || others.any(|other| {
                other.bytes.contains_str(stem(file))
                    || (holds_tests(other) && file.bytes.contains_str(stem(other)))
            })
    };
    let is_code = |file: &&File| !takes_command && framework::of(set).may_hold_tests(file);
    let empty =
        set.files.iter().filter(is_code).find(|file| !holds_tests(file) && !is_helper(file));
    let Some(file) = empty.or(set.files.first().filter(|_| tests.is_empty())) else {
        return Ok(());
    };
    Err(Fault::new(format!("{name} collects no tests from {}", file.path)).help(collects))
}

pub fn check_listed(set: &TestSet) -> Result<()> {
    if !(1..=MOST_TESTS).contains(&set.list.tests.len()) {
        let count = set.list.tests.len();
        return Err(Fault::new(format!(
            "there are {count} tests, and there must be from 1 to {MOST_TESTS}"
        )));
    }
    for test in &set.list.tests {
        let id = visible(&test.id);
        if test.weight.is_some_and(|weight| !(0.0..=1e12).contains(&weight)) {
            return Err(Fault::new(format!("the weight of {id} is negative or too large"))
                .help("a test can only earn points; name it in `exclude` to leave it out"));
        }
        let is_known = |word: &&String| VISIBILITIES.contains(&&*word.to_lowercase());
        if let Some(word) = test.visibility.as_ref().filter(|word| !is_known(word)) {
            return Err(Fault::new(format!("{id} has the unknown visibility {word:?}"))
                .help(format!("use one of {}", VISIBILITIES.join(", "))));
        }
    }
    Ok(())
}
