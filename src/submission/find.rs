//! Picks one exercise's files out of a [`Tree`], and says what it had to put right.
//!
//! It never chooses between two files that differ. That is for a person.

use super::entry::{Entry, Problem};
use super::names::{self, Likeness};
use super::tree::Tree;
use super::{Submission, Work, extras, source};
use crate::base::{paths, text};
use crate::model::{Exercise, File};

const LONGEST_LIST: usize = 160;
const MOST_COMPARED: usize = 20;

impl Tree {
    /// For a student's own folder, where the right name at the top is the work, whatever drafts
    /// lie around it.
    pub fn find(&self, exercise: &Exercise) -> Submission {
        match self.outer().iter().filter(|entry| entry.path == exercise.file).collect::<Vec<_>>()[..]
        {
            [entry] => take(entry, self.outer(), exercise),
            _ => self.find_handed_in(exercise),
        }
    }

    /// For work that was handed in, where every copy may be the one that was meant.
    pub fn find_handed_in(&self, exercise: &Exercise) -> Submission {
        let candidates = self.candidates(exercise);
        let Some(first) = candidates.first() else {
            return Submission::from(self.absence(exercise));
        };
        match versions(&candidates, exercise)[..] {
            [] => take(first, self.entries(), exercise),
            [only] => take(only, self.entries(), exercise),
            ref several => Submission::from(Work::Ambiguous(format!(
                "More than one file could be {}, and they differ: {}.",
                exercise.file,
                listed(several.iter().map(|entry| entry.path.clone()).collect())
            ))),
        }
    }

    /// Takes the file at `path` as the exercise's, whatever its name.
    pub fn find_at(&self, path: &str, exercise: &Exercise) -> Option<Submission> {
        let entry = self.entries().iter().find(|entry| entry.path == path)?;
        Some(take(entry, self.entries(), exercise))
    }

    /// The likeliest first. A reworded name counts only when nothing is nearer.
    fn candidates(&self, exercise: &Exercise) -> Vec<&Entry> {
        let rank = |entry: &Entry| names::likeness(entry.name(), paths::name(&exercise.file));
        let ranked = self.entries().iter().filter_map(|entry| Some((rank(entry)?, entry)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(likeness, entry)| (*likeness, entry.path.matches('/').count()));
        if ranked.first().is_some_and(|(likeness, _)| *likeness < Likeness::Reworded) {
            ranked.retain(|(likeness, _)| *likeness < Likeness::Reworded);
        }
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    fn absence(&self, exercise: &Exercise) -> Work {
        let wanted = &exercise.file;
        let mut problems = self.entries().iter().filter_map(|e| Some((&e.path, e.problem()?)));
        // The file may well be in what could not be read.
        if let Some((path, problem)) =
            problems.clone().find(|(_, problem)| matches!(problem, Problem::Unreadable(_)))
        {
            return Work::Ambiguous(format!("{wanted} was not found. {}", problem.sentence(path)));
        }
        if let Some((path, problem)) = problems.next() {
            return Work::Missing(format!("{wanted} was not found. {}", problem.sentence(path)));
        }
        let mut present: Vec<_> = self.entries().iter().map(|entry| entry.path.clone()).collect();
        let stem = names::split(paths::name(&exercise.file)).0.to_lowercase();
        present.sort_by_cached_key(|path| !path.to_lowercase().contains(&stem));
        Work::Missing(match present.len() {
            0 => format!("{wanted} was not found: there are no files at all."),
            _ => format!("{wanted} was not found. What is there: {}.", listed(present)),
        })
    }
}

/// One entry for each different text. A document or the untouched starter is no rival to real work.
fn versions<'a>(candidates: &[&'a Entry], exercise: &Exercise) -> Vec<&'a Entry> {
    if candidates.len() == 1 || candidates.len() > MOST_COMPARED {
        return candidates.to_vec();
    }
    let digest = |mut file: File| {
        source::repair_source(&mut file);
        crate::base::digest::Digest::default().part(&file.bytes).finish()
    };
    let mut seen: Vec<_> = exercise.starter.clone().map(digest).into_iter().collect();
    let mut is_new = |entry: &Entry| match entry.read(&exercise.file) {
        Ok(file) if source::wrong_kind(&file).is_some() => false,
        Ok(file) => {
            let digest = digest(file);
            let is_new = !seen.contains(&digest);
            seen.push(digest);
            is_new
        }
        Err(problem) => matches!(problem, Problem::Unreadable(_)),
    };
    candidates.iter().copied().filter(|entry| is_new(entry)).collect()
}

fn take(entry: &Entry, all: &[Entry], exercise: &Exercise) -> Submission {
    let mut main = match entry.read(&exercise.file) {
        Ok(file) => file,
        Err(problem) => return Submission::from(problem.work(&entry.path)),
    };
    if let Some(kind) = source::wrong_kind(&main) {
        return Submission::from(Work::Missing(format!(
            "{} is {kind}. Hand in {} as plain text, saved from a code editor.",
            entry.path, exercise.file
        )));
    }
    let wanted_folder = paths::folder(&exercise.file);
    let root = entry.folder().strip_suffix(wanted_folder).unwrap_or(entry.folder());
    let likeness = names::likeness(entry.name(), paths::name(&exercise.file));
    let mut repairs = Vec::new();
    if !root.is_empty() {
        repairs.push(format!("{} was found inside {}.", entry.name(), root.trim_end_matches('/')));
    }
    repairs.extend(names::renaming(entry.name(), paths::name(&exercise.file), likeness));
    repairs.extend(source::repair_source(&mut main));
    let work = match extras::beside(main, entry, root, all, exercise, &mut repairs) {
        Ok(files) => Work::Files(files),
        Err(work) => work,
    };
    let is_own_fault = likeness.is_none_or(|likeness| likeness > Likeness::Numbered);
    Submission { work, repairs, misnamed: is_own_fault.then(|| entry.name().to_owned()) }
}

fn listed(paths: Vec<String>) -> String {
    text::some_of(paths.iter().map(|path| text::clip(path, LONGEST_LIST)), LONGEST_LIST)
}
