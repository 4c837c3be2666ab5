//! What to say when a file that an exercise asks for is not there.

use super::Work;
use super::entry::{Entry, Problem};
use super::names::{self, Likeness};
use crate::base::{paths, text};
use crate::language;

const LONGEST_LIST: usize = 160;

pub fn of(wanted: &str, entries: &[Entry]) -> Work {
    // The file may well be in what could not be read, and that is this machine's fault.
    let problems = entries.iter().filter_map(|entry| Some((&entry.path, entry.problem()?)));
    match problems.min_by_key(|(_, problem)| matches!(problem, Problem::Refused(_))) {
        Some((path, problem @ Problem::Unreadable(_))) => {
            Work::Ambiguous(format!("{wanted} was not found. {}", problem.sentence(path)))
        }
        _ if entries.is_empty() => {
            Work::Missing(format!("{wanted} was not found: there are no files at all."))
        }
        refused => {
            let refused = refused.map(|(path, problem)| problem.sentence(path));
            let why = near_miss(wanted, entries).or(refused).unwrap_or_else(|| {
                let stem = paths::split(paths::name(wanted)).0.to_lowercase();
                let mut present: Vec<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
                present.sort_by_cached_key(|path| !path.to_lowercase().contains(&stem));
                format!("What is there: {}.", listed(present))
            });
            Work::Missing(format!("{wanted} was not found. {why}"))
        }
    }
}

/// A sentence about a file that was probably meant, and what to do with it.
pub fn near_miss(wanted: &str, entries: &[Entry]) -> Option<String> {
    let name = paths::name(wanted);
    let advice = |entry: &Entry| {
        let (path, found) = (text::clip(&entry.path, LONGEST_LIST), entry.name());
        let (stem, extension) = paths::split(found);
        let has_the_stem = stem.eq_ignore_ascii_case(paths::split(name).0);
        match (language::of(found), language::of(name)) {
            _ if names::likeness(found, name).is_some_and(|near| near < Likeness::Reworded) => {
                Some(format!("{path} is in another folder: move it beside your other files."))
            }
            (Some(own), Some(asked)) if has_the_stem && own != asked => Some(format!(
                "{path} is there, but its name says {}, and this exercise is in {}.",
                own.profile().name,
                asked.profile().name
            )),
            _ if names::is_misspelt(found, name) || (has_the_stem && extension == ".txt") => {
                Some(format!("If {path} is your work, rename it to {name}."))
            }
            _ => None,
        }
    };
    entries.iter().filter(|entry| entry.problem().is_none()).find_map(advice)
}

pub fn listed(paths: Vec<&str>) -> String {
    text::some_of(paths.iter().map(|path| text::clip(path, LONGEST_LIST)), LONGEST_LIST)
}
