//! The `extra_files` of an exercise, taken from around its main file.
//!
//! A pattern such as `*.py` is tried in the main file's folder, and in each folder that a file
//! already taken imports from. So a package comes along, and a folder of old drafts does not.

use std::collections::{BTreeMap, HashMap, HashSet};

use bstr::ByteSlice;

use super::entry::{Entry, LARGEST_FILE, Problem};
use super::names::{self, Likeness};
use super::{Work, absence, source};
use crate::base::{paths, text};
use crate::language;
use crate::language::document;
use crate::model::{Exercise, File};

const LARGEST_TOTAL: usize = 2 * LARGEST_FILE as usize;
const LARGEST_WITH_OUTPUTS: usize = 1 << 20;

/// The main file, which lies at `main_path` among `all`, and then the others that belong with it.
pub fn beside(
    main: File,
    main_path: &str,
    all: &[Entry],
    exercise: &Exercise,
    repairs: &mut Vec<String>,
) -> Result<Vec<File>, Work> {
    let root = root_of(main_path, paths::folder(&exercise.file));
    let package = language::of(&main.path).map(|language| language.package_folder(&main));
    let top = root_of(main_path, &package.unwrap_or_default());
    // With `#include "../include/list.h"` the files keep their places under the folder above. A
    // suite's own commands and files expect the main file at the top, so they rule that out.
    let is_free = exercise.build.is_none() && exercise.run.is_none() && exercise.support.is_empty();
    let above = paths::folder(root.strip_suffix('/').unwrap_or_default());
    let is_there = |used: &String| {
        let path = paths::join(root, used);
        all.iter().any(|entry| entry.path == path)
    };
    let climbs = is_free
        && !exercise.extra_files.is_empty()
        && top == root
        && root == paths::folder(main_path)
        && language::uses(&main)
            .iter()
            .filter(|used| used.starts_with("../"))
            .take(100)
            .any(is_there);
    let top = if climbs { above } else { top };
    let mut haul = Haul { exercise, root, top, repairs, found: Found::default() };
    haul.add(main, main_path);
    haul.gather(main_path, all)?;
    let mut files = std::mem::take(&mut haul.found.files);
    undo_numbers(&mut files, haul.repairs);
    let is_absent =
        |name: &&String| !files.iter().chain(&exercise.support).any(|file| file.path == **name);
    if let Some(name) = exercise.required_files.iter().find(is_absent) {
        let others: Vec<_> = all.iter().filter(|entry| entry.path != main_path).cloned().collect();
        return Err(match &others[..] {
            [] => Work::Missing(format!("{name} was not found. Only {main_path} is there.")),
            others => absence::of(name, others),
        });
    }
    for (file, origin) in files.iter_mut().zip(&haul.found.origins).filter(|_| climbs) {
        file.path.insert_str(0, if origin.starts_with(root) { &root[top.len()..] } else { "" });
    }
    Ok(files)
}

/// The folder in which the path of a file starts with `inner`, or else the file's own folder.
pub fn root_of<'a>(path: &'a str, inner: &str) -> &'a str {
    let folder = paths::folder(path);
    let root = folder.strip_suffix(inner).filter(|root| root.is_empty() || root.ends_with('/'));
    root.unwrap_or(folder)
}

struct Haul<'a> {
    exercise: &'a Exercise,
    /// The folder that the exercise's file names start from.
    root: &'a str,
    /// The folder that the main file's package starts from, which may be above `root`.
    top: &'a str,
    repairs: &'a mut Vec<String>,
    found: Found,
}

#[derive(Default)]
struct Found {
    files: Vec<File>,
    /// The path in the submission of each of the files.
    origins: Vec<String>,
    /// The place in `files` of each name.
    places: HashMap<String, usize>,
    size: usize,
    /// The paths in the submission that those files may need.
    used: HashSet<String>,
    /// The folders of those paths, until each has been searched.
    unsearched: Vec<String>,
}

impl<'a> Haul<'a> {
    fn gather(&mut self, main_path: &str, all: &'a [Entry]) -> Result<(), Work> {
        let patterns = &self.exercise.extra_files;
        let fits = paths::matcher(patterns);
        let fits_closely = paths::matcher(patterns.iter().filter(|text| !text.ends_with('*')));
        let present: HashSet<_> =
            all.iter().filter_map(|e| e.path.strip_prefix(self.root)).collect();
        let (mut by_folder, mut unwanted) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for entry in all.iter().filter(|entry| entry.path != main_path) {
            let near = entry.path.strip_prefix(self.root);
            let path = near.or(entry.path.strip_prefix(self.top));
            let is_aside = entry.folder() != self.root;
            match (near.and_then(|path| wanted_as(path, self.exercise, fits(path))), path) {
                (Some(name), Some(path)) if name != path && present.contains(name) => {
                    self.repairs.push(format!("{path} was left out, since {name} is there too."));
                }
                (Some(name), Some(path)) => self.take(entry, path, name, fits_closely(name))?,
                (_, Some(path)) if is_aside && (fits(path) || fits(entry.name())) => {
                    by_folder.entry(entry.folder()).or_default().push((entry, path));
                }
                _ => unwanted.push(entry),
            }
        }
        while let Some(folder) = self.found.unsearched.pop() {
            for (entry, path) in by_folder.remove(folder.as_str()).unwrap_or_default() {
                self.take(entry, path, path, fits_closely(entry.name()))?;
            }
        }
        self.name_the_rest(by_folder.into_values().flatten().map(|(entry, _)| entry), unwanted);
        Ok(())
    }

    /// Takes the entry at `path` under `name`, unless there is a reason to leave it.
    fn take(
        &mut self,
        entry: &Entry,
        path: &str,
        name: &str,
        may_be_binary: bool,
    ) -> Result<(), Work> {
        let mut file = match entry.read(name) {
            Ok(file) => file,
            Err(problem @ Problem::Refused(_)) => {
                self.repairs.push(problem.sentence(&entry.path));
                return Ok(());
            }
            Err(problem) => return Err(problem.work(&entry.path)),
        };
        if let Some(kind) = source::wrong_kind(&file).filter(|_| language::of(name).is_some()) {
            let sentence = format!("{} is {kind}, and not source code.", entry.path);
            if self.exercise.required_files.iter().any(|required| required == name) {
                return Err(Work::Missing(sentence));
            }
            self.repairs.push(format!("{sentence} It was left out."));
            return Ok(());
        }
        // `make` would take a compiled file that only `*` asks for to be up to date, and an earlier
        // version of the work would be graded.
        if source::is_binary(&file) && !may_be_binary {
            return Ok(());
        }
        // Saved outputs must not use up the room of the files that come later.
        if file.bytes.len() > LARGEST_WITH_OUTPUTS
            && let Some(cells) =
                document::named(name).and_then(|of| of.without_outputs(&file.bytes))
        {
            file.bytes = cells;
        }
        self.found.size += file.bytes.len();
        if self.found.size > LARGEST_TOTAL {
            let limit = LARGEST_TOTAL >> 20;
            return Err(Work::Missing(format!(
                "The files are over the limit of {limit} MB in all."
            )));
        }
        let mended = source::repair_source(&mut file);
        if let Some(given) = self.exercise.support.iter().find(|given| displaces(given, name)) {
            let note = format!("{path} was left out: the course's own {} is used.", given.path);
            self.repairs.extend((given.bytes != file.bytes).then_some(note));
            return Ok(());
        }
        self.repairs.extend(names::renaming(path, name, names::likeness(path, name)));
        self.repairs.extend(mended);
        match self.found.places.get(name) {
            Some(&taken) if self.found.files[taken].bytes == file.bytes => {}
            Some(_) => return Err(Work::Ambiguous(format!("More than one file could be {name}."))),
            None => self.add(file, &entry.path),
        }
        Ok(())
    }

    fn add(&mut self, file: File, path: &str) {
        let Found { files, origins, places, used, unsearched, .. } = &mut self.found;
        let starts = [paths::folder(path), self.root, self.top];
        let given = self.exercise.support.iter().filter(|_| files.is_empty());
        for name in given.chain([&file]).flat_map(language::uses) {
            for path in starts.map(|start| paths::join(start, &name)) {
                unsearched.extend((!used.contains(&path)).then(|| paths::folder(&path).to_owned()));
                used.insert(path);
            }
        }
        places.insert(file.path.clone(), files.len());
        origins.push(path.to_owned());
        files.push(file);
    }

    /// Says which files were left out, if a pattern fits their names or the program may need them.
    fn name_the_rest(
        &mut self,
        unsearched: impl Iterator<Item = &'a Entry>,
        mut unwanted: Vec<&Entry>,
    ) {
        let Exercise { file, extra_files, support, cases, .. } = self.exercise;
        let given = support.iter().chain(cases.iter().flat_map(|case| &case.input.files));
        let written = cases.iter().flat_map(|case| &case.input.writes);
        let known: HashSet<_> =
            given.map(|file| &file.path).chain(written).map(|p| paths::name(p)).collect();
        unwanted
            .retain(|entry| self.found.used.contains(&entry.path) && !known.contains(entry.name()));
        let (inside, outside): (Vec<_>, Vec<_>) = unwanted.into_iter().partition(|entry| {
            entry.path.starts_with(self.root) || entry.path.starts_with(self.top)
        });
        let taken = text::list([file].into_iter().chain(extra_files).cloned());
        for (entries, reason) in [
            (inside, format!("this exercise takes only {taken}")),
            (outside, format!("nothing is taken from above the folder of {file}")),
            (unsearched.collect(), "the program does not name that folder".to_owned()),
        ] {
            let verb = if entries.len() == 1 { "was" } else { "were" };
            let paths: Vec<_> = entries.iter().map(|entry| entry.path.as_str()).collect();
            if !paths.is_empty() {
                self.repairs.push(format!("{} {verb} left out: {reason}.", absence::listed(paths)));
            }
        }
    }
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

/// Whether a student's file would overwrite a support file, or be found in its place.
fn displaces(given: &File, path: &str) -> bool {
    paths::collide(&given.path.to_lowercase(), &path.to_lowercase())
        || language::of(&given.path).is_some_and(|language| language.shadows(path, &given.path))
}

/// `*.h` does not say whether `list-1.h` was `list.h`, but the files that mention it do.
fn undo_numbers(files: &mut [File], repairs: &mut Vec<String>) {
    for index in 1..files.len() {
        let (stem, extension) = paths::split(&files[index].path);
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
