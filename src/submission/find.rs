//! Picks one exercise's files out of a [`Tree`], and says what it had to put right.
//!
//! It never chooses between two files that differ. That is for a person.

use super::entry::{Entry, Problem};
use super::names::{self, Likeness};
use super::tree::Tree;
use super::{Submission, Work, absence, extras, source};
use crate::base::paths;
use crate::language::document;
use crate::model::{Exercise, File};

const MOST_COMPARED: usize = 20;

impl Tree {
    /// For a student's own folder, where the right name at the top is the work, whatever drafts
    /// lie around it.
    pub fn find(&self, exercise: &Exercise) -> Submission {
        let at_top = |file: &str| {
            let mut same = self.outer().iter().filter(|entry| entry.path == file);
            same.next().filter(|_| same.next().is_none())
        };
        if let Some(entry) = at_top(&exercise.file) {
            return self.or_twin(take(entry, self.outer(), exercise), self.outer(), exercise);
        }
        match document::twin_name(&exercise.file).filter(|twin| at_top(twin).is_some()) {
            Some(file) => self.find(&Exercise { file, ..exercise.clone() }),
            None => self.find_handed_in(exercise),
        }
    }

    /// For work that was handed in, where every copy may be the one that was meant.
    pub fn find_handed_in(&self, exercise: &Exercise) -> Submission {
        self.or_twin(self.find_by_name(exercise), self.entries(), exercise)
    }

    /// A notebook stands in for a script, or a script for a notebook, if its name and place fit
    /// better, or if the file that the exercise asks for is unusable or is still the starter.
    fn or_twin(&self, mut found: Submission, among: &[Entry], exercise: &Exercise) -> Submission {
        let Some(file) = document::twin_name(&exercise.file) else { return found };
        let Some(&(rank, twin)) = ranked(among, &file).first() else { return found };
        let is_no_work = match (&found.work, &exercise.starter) {
            (Work::Files(files), Some(starter)) => files[0].bytes == starter.bytes,
            (work, _) => matches!(work, Work::Missing(_)),
        };
        if is_no_work || ranked(among, &exercise.file).first().is_none_or(|(own, _)| rank < *own) {
            return self.find_by_name(&Exercise { file, ..exercise.clone() });
        }
        let asked = &exercise.file;
        found.repairs.push(format!("{} was not graded, since {asked} is there too.", twin.path));
        found
    }

    fn find_by_name(&self, exercise: &Exercise) -> Submission {
        let candidates = self.candidates(exercise);
        let Some(first) = candidates.first() else {
            return Submission::from(absence::of(&exercise.file, self.entries()));
        };
        match versions(&candidates, exercise)[..] {
            [] => take(first, self.entries(), exercise),
            [only] => take(only, self.entries(), exercise),
            ref several => Submission::from(Work::Ambiguous(format!(
                "More than one file could be {}, and they differ: {}.",
                exercise.file,
                absence::listed(several.iter().map(|entry| entry.path.as_str()).collect())
            ))),
        }
    }

    /// Takes the file at `path` as the exercise's, whatever its name.
    pub fn find_at(&self, path: &str, exercise: &Exercise) -> Option<Submission> {
        let entry = self.entries().iter().find(|entry| entry.path == path)?;
        Some(take(entry, self.entries(), exercise))
    }

    /// A reworded name counts only when nothing is nearer.
    fn candidates(&self, exercise: &Exercise) -> Vec<&Entry> {
        let mut ranked = ranked(self.entries(), &exercise.file);
        if ranked.first().is_some_and(|((likeness, _), _)| *likeness < Likeness::Reworded) {
            ranked.retain(|((likeness, _), _)| *likeness < Likeness::Reworded);
        }
        ranked.into_iter().map(|(_, entry)| entry).collect()
    }

    /// What to do about a file whose name is nearly the exercise's, if there is one.
    pub fn near_miss(&self, exercise: &Exercise) -> Option<String> {
        absence::near_miss(&exercise.file, self.entries())
    }
}

/// The files whose names are like this one, the likeliest first: by name, and then by depth.
fn ranked<'a>(entries: &'a [Entry], file: &str) -> Vec<((Likeness, usize), &'a Entry)> {
    let rank = |entry: &Entry| {
        Some((names::likeness(entry.name(), paths::name(file))?, entry.path.matches('/').count()))
    };
    let mut ranked: Vec<_> = entries.iter().filter_map(|e| Some((rank(e)?, e))).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked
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
    let root = extras::root_of(&entry.path, paths::folder(&exercise.file));
    let likeness = names::likeness(entry.name(), paths::name(&exercise.file));
    let mut repairs = Vec::new();
    if !root.is_empty() {
        repairs.push(format!("{} was found inside {}.", entry.name(), root.trim_end_matches('/')));
    }
    repairs.extend(names::renaming(entry.name(), paths::name(&exercise.file), likeness));
    repairs.extend(source::repair_source(&mut main));
    let work = match extras::beside(main, &entry.path, all, exercise, &mut repairs) {
        Ok(files) => Work::Files(files),
        Err(work) => work,
    };
    let is_own_fault = likeness.is_none_or(|likeness| likeness > Likeness::Numbered);
    let misnamed = is_own_fault.then(|| entry.name().to_owned());
    Submission { work, repairs, misnamed, found_at: Some(entry.path.clone()) }
}
