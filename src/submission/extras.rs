//! The `extra_files` of an exercise, taken from beside its main file.

use bstr::ByteSlice;

use super::entry::{Entry, LARGEST_FILE, Problem};
use super::names::{self, Likeness};
use super::{Work, source};
use crate::base::paths;
use crate::model::{Exercise, File};

const LARGEST_TOTAL: u64 = 2 * LARGEST_FILE;

/// The main file, followed by the others under `root` that the exercise asks for.
pub fn beside(
    main: File,
    main_entry: &Entry,
    root: &str,
    all: &[Entry],
    exercise: &Exercise,
    repairs: &mut Vec<String>,
) -> Result<Vec<File>, Work> {
    let mut files = vec![main];
    let (mut total, fits) = (0, paths::matcher(&exercise.extra_files));
    let is_asked_for = paths::matcher(exercise.extra_files.iter().filter(|p| !p.ends_with('*')));
    let is_there = |name: &str| all.iter().any(|e| e.path.strip_prefix(root) == Some(name));
    for entry in all.iter().filter(|entry| entry.path != main_entry.path) {
        let Some(path) = entry.path.strip_prefix(root) else { continue };
        let Some(name) = wanted_as(path, exercise, fits(path)) else { continue };
        if name != path && is_there(name) {
            repairs.push(format!("{path} was left out, since {name} is there too."));
            continue;
        }
        let mut file = match entry.read(name) {
            Ok(file) => file,
            Err(problem @ Problem::Refused(_)) => {
                repairs.push(problem.sentence(&entry.path));
                continue;
            }
            Err(problem) => return Err(problem.work(&entry.path)),
        };
        // `make` would take a compiled file that only `*` asks for to be up to date, and an earlier
        // version of the work would be graded.
        if source::is_binary(&file) && !is_asked_for(name) {
            continue;
        }
        total += file.bytes.len() as u64;
        if total > LARGEST_TOTAL {
            let limit = LARGEST_TOTAL >> 20;
            return Err(Work::Missing(format!(
                "The files are over the limit of {limit} MB in all."
            )));
        }
        repairs.extend(names::renaming(path, name, names::likeness(path, name)));
        repairs.extend(source::repair_source(&mut file));
        match files.iter().find(|taken| taken.path == name) {
            Some(taken) if taken.bytes == file.bytes => {}
            Some(_) => return Err(Work::Ambiguous(format!("More than one file could be {name}."))),
            None => files.push(file),
        }
    }
    undo_numbers(&mut files, repairs);
    Ok(files)
}

/// The name under which the exercise wants this file, if it does. Other copies of the main file
/// are not wanted, even by `*.c`.
fn wanted_as<'a>(path: &'a str, exercise: &'a Exercise, fits: bool) -> Option<&'a str> {
    let is = |wanted: &str| names::likeness(path, wanted).is_some_and(|l| l < Likeness::Reworded);
    let patterns = || exercise.extra_files.iter().map(String::as_str);
    if patterns().any(|pattern| pattern == path) {
        return Some(path);
    }
    patterns().find(|name| is(name)).or(fits.then_some(path)).filter(|_| !is(&exercise.file))
}

/// `*.h` does not say whether `list-1.h` was `list.h`, but the files that mention it do.
fn undo_numbers(files: &mut [File], repairs: &mut Vec<String>) {
    for index in 1..files.len() {
        let (stem, extension) = names::split(&files[index].path);
        let Some(bare) = names::without_number(stem) else { continue };
        let name = format!("{bare}{extension}");
        let is_mentioned = |text: &str| files.iter().any(|file| file.bytes.contains_str(text));
        let rivals = files.iter().filter(|file| {
            names::likeness(&file.path, &name).is_some_and(|near| near <= Likeness::Numbered)
        });
        if rivals.count() == 1 && is_mentioned(bare) && !is_mentioned(stem) {
            repairs.extend(names::renaming(&files[index].path, &name, Some(Likeness::Numbered)));
            files[index].path = name;
        }
    }
}
