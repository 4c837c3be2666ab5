//! The names of the snapshots that list tests, and numbers for names that are taken.

use std::collections::HashSet;

use crate::base::paths;
use crate::framework::plain_name;
use crate::model::File;

/// The name, with a number after it if it is taken already.
pub fn unique_name(name: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{name}-{number}"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
}

/// The name of the snapshot that lists the tests in these files.
pub fn list_name(files: &[File]) -> String {
    let stem = files.first().map_or("command", |file| paths::split(paths::name(&file.path)).0);
    format!("{}.tests", plain_name(stem))
}
