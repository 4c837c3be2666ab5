//! The names of the cases that tests become, and of the snapshots that list them.

use std::collections::HashSet;

use crate::base::paths;
use crate::model::{File, Framework};

/// It leaves room for a number that tells two tests of one name apart.
const LONGEST_NAME: usize = 92;

/// The name, with a number after it if it is taken already.
pub fn unique_name(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// The name of the snapshot that lists the tests in these files.
pub fn list_name(files: &[File]) -> String {
    let stem = files.first().map_or("command", |file| paths::split(paths::name(&file.path)).0);
    format!("{}.tests", plain(stem))
}

/// `tests/test_stack.py::TestPop::test_empty[3]` gives `TestPop.test_empty-3`, and
/// `cs1.StackTest::pops(int)[2]` gives `StackTest.pops-2`.
pub fn case_name(id: &str, framework: Framework) -> String {
    let (holder, test) = id.split_once("::").unwrap_or(("", id));
    let class = holder.rsplit('.').next().unwrap_or_default().replace('$', ".");
    let without_types = test.split_once('(').zip(test.split_once(')'));
    plain(&match (framework, without_types) {
        (Framework::Junit, Some(((name, _), (_, rest)))) => format!("{class}.{name}{rest}"),
        (Framework::Junit | Framework::Command, _) => format!("{class}.{test}"),
        _ => test.replace("::", "."),
    })
}

fn plain(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !"_.+-".contains(c));
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(name.floor_char_boundary(LONGEST_NAME));
    match name.trim_start_matches(['.', '+', '-']) {
        "" => "test".to_owned(),
        name => name.to_owned(),
    }
}
