//! Tests' ids, and the names of the cases that they become.

use crate::base::paths;
use crate::model::TestSet;

/// It leaves room for a number that tells two tests of one name apart.
const LONGEST_NAME: usize = 92;

/// `tests/test_stack.py::TestPop::test_empty[3]` gives `TestPop.test_empty-3`.
pub fn case_name(set: &TestSet, id: &str) -> String {
    plain_name(&super::of(set).case_name(id))
}

/// A name that is safe for a file and on a command line.
pub fn plain_name(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric() && !"_.+-".contains(c));
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(name.floor_char_boundary(LONGEST_NAME));
    match name.trim_start_matches(['.', '+', '-']) {
        "" => "test".to_owned(),
        name => name.to_owned(),
    }
}

/// `cs1.StackTest$Empty::pops` gives `StackTest.Empty.pops`.
pub fn with_class(id: &str) -> String {
    let (holder, test) = id.split_once("::").unwrap_or(("", id));
    format!("{}.{test}", holder.rsplit('.').next().unwrap_or_default().replace('$', "."))
}

/// A pattern may give the test's id, its case's name, or the name of its function or class.
pub fn is_excluded(set: &TestSet, id: &str) -> bool {
    if set.exclude.is_empty() {
        return false;
    }
    let (matches, name) = (paths::matcher(&set.exclude), case_name(set, id));
    let mut parts =
        id.split("::").skip(1).chain(name.split('.')).filter_map(|p| p.split(['[', '(']).next());
    set.exclude.iter().any(|exact| exact == id) || matches(&name) || parts.any(&matches)
}

/// `StackTest::pop` holds `StackTest::pop[2]`, but not `StackTest::popAll`.
pub fn is_within(id: &str, scope: &str) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let splits_a_word = |rest: &str| rest.starts_with(is_word) && scope.ends_with(is_word);
    scope == "." || id.strip_prefix(scope).is_some_and(|rest| !splits_a_word(rest))
}

/// The id without its parameters or its number, which the cases of one function share.
pub fn family(id: &str) -> &str {
    let start = id.find("::").unwrap_or_default();
    let end = ["[", " #"].iter().filter_map(|sign| id[start..].find(sign)).min();
    end.map_or(id, |end| &id[..start + end])
}

/// The class or the file that holds a test.
pub fn holder(id: &str) -> &str {
    family(id).rsplit_once("::").map_or("", |(holder, _)| holder)
}
