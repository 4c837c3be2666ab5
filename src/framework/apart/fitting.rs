//! Builds test files with a submission, without the parts that do not compile with it.
//!
//! The compiler's errors say which parts those are. Where they do not, halves of the tests are built.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::misfit;
use crate::base::fault::Result;
use crate::framework::Context;
use crate::framework::parts::{Part, PartKind, blank};
use crate::language::compiled::diagnostics::{self, RawError};
use crate::model::{BuildError, FailureKind, File, Location, TestFailure};

/// Something that was left out.
pub struct Lost {
    /// Its file, or more of the start of its tests' ids. It is empty for all files.
    pub file: String,
    /// Its place among the parts. With none, it is all that is left of the file.
    pub part: Option<usize>,
    pub failure: TestFailure,
}

type Build<'a, T> = &'a dyn Fn(&[File]) -> Result<Result<T, BuildError>>;

struct Fitting<'a, T> {
    context: &'a Context<'a>,
    files: &'a [File],
    parts: &'a [Part],
    build: Build<'a, T>,
    /// By their places among the parts.
    dropped: BTreeMap<usize, TestFailure>,
}

/// What `build` makes of as much of the files as it accepts. `scope` is the file that is lost if it
/// accepts none.
pub fn fit<T>(
    context: &Context,
    scope: &str,
    files: &[File],
    parts: &[Part],
    build: Build<T>,
) -> Result<(Option<T>, Vec<Lost>)> {
    let mut fitting = Fitting { context, files, parts, build, dropped: BTreeMap::new() };
    let built = fitting.settle()?;
    let lost = |(index, failure): (usize, _)| Lost {
        file: parts[index].file.clone(),
        part: Some(index),
        failure,
    };
    let mut lost: Vec<_> = fitting.dropped.into_iter().map(lost).collect();
    let whole = |failure| lost.push(Lost { file: scope.to_owned(), part: None, failure });
    Ok((built.map_err(whole).ok(), lost))
}

impl<T> Fitting<'_, T> {
    fn settle(&mut self) -> Result<Result<T, TestFailure>> {
        loop {
            let said = match self.attempt(&[])? {
                Ok(built) => return Ok(Ok(built)),
                Err(BuildError::Refused(said)) => said.to_str_lossy().into_owned(),
                Err(_) => {
                    return Ok(Err(FailureKind::NotBuilt.with("the build passed its limits")));
                }
            };
            let (errors, before) = (self.errors(&said), self.dropped.len());
            let tests = self.remaining(|part| part.is_test());
            // An error in the submission's own header would be followed by one in every test.
            if errors.first().is_none_or(|first| first.unit.is_none())
                && self.attempt(&self.remaining(|part| part.kind != PartKind::Group))?.is_err()
            {
                return Ok(Err(self.unplaced(&said, None)));
            }
            for error in &errors {
                if let Some((index, line)) = error.unit.zip(error.line) {
                    let failure = || self.failure(&error.text, Some((index, line)));
                    if !self.dropped.contains_key(&index) {
                        self.drop_with_users(index, failure());
                    }
                }
            }
            if self.dropped.len() == before && self.attempt(&tests)?.is_ok() {
                self.search(&tests, &tests)?;
            }
            if self.dropped.len() == before {
                return Ok(Err(self.unplaced(&said, None)));
            }
        }
    }

    /// Builds without the dropped parts, and without these.
    fn attempt(&self, also_without: &[usize]) -> Result<Result<T, BuildError>> {
        let mut files = self.files.to_vec();
        for part in self.dropped.keys().chain(also_without).map(|&index| &self.parts[index]) {
            for file in files.iter_mut().filter(|file| file.path == part.file) {
                blank(file, part.bytes.clone());
            }
        }
        (self.build)(&files)
    }

    fn remaining(&self, is_meant: impl Fn(&Part) -> bool) -> Vec<usize> {
        let is_here = |part: &Part| self.files.iter().any(|file| file.path == part.file);
        let parts =
            self.parts.iter().enumerate().filter(|(_, part)| is_here(part) && is_meant(part));
        parts.map(|(index, _)| index).filter(|index| !self.dropped.contains_key(index)).collect()
    }

    /// Drops each of the suspects that does not build as the only one of all the tests.
    fn search(&mut self, suspects: &[usize], all: &[usize]) -> Result<()> {
        let others: Vec<_> = all.iter().copied().filter(|it| !suspects.contains(it)).collect();
        match (self.attempt(&others)?, suspects) {
            (Err(BuildError::Refused(said)), &[only]) => {
                let failure = self.unplaced(&said.to_str_lossy(), Some(only));
                self.dropped.insert(only, failure);
            }
            (Err(_), [_, _, ..]) => {
                for half in suspects.chunks(suspects.len().div_ceil(2)) {
                    self.search(half, all)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Without a helper, its users might still compile, with something else of that name.
    fn drop_with_users(&mut self, index: usize, failure: TestFailure) {
        let part = &self.parts[index];
        tracing::info!("leaving out line {} of {}: {}", part.lines[0], part.file, failure.text);
        self.dropped.insert(index, failure.clone());
        let Some(name) = part.names.first().filter(|_| !part.is_test()) else { return };
        let is_shared = !self.parts.iter().any(|other| other.file == part.file && other.is_test());
        let uses_it = |other: &Part| {
            let holds_it = other.file == part.file && other.bytes.contains(&part.bytes.start);
            (is_shared || other.file == part.file)
                && other.kind != PartKind::Group
                && other.words.contains(name)
                && !holds_it
        };
        for user in self.remaining(uses_it) {
            if !self.dropped.contains_key(&user) {
                self.drop_with_users(user, failure.clone());
            }
        }
    }

    /// The `unit` of each is the place of a part.
    fn errors(&self, said: &str) -> Vec<RawError> {
        let candidates = self.remaining(|part| part.kind != PartKind::Group);
        let place = |text: &str| {
            let (file, line, column) = misfit::place_in(text, self.files)?;
            let start: usize =
                file.bytes.lines_with_terminator().take(line - 1).map(<[u8]>::len).sum();
            let on_line = candidates.iter().filter(|&&it| self.parts[it].holds(&file.path, line));
            let nearest = on_line.min_by_key(|&&index| {
                let bytes = &self.parts[index].bytes;
                (!bytes.contains(&(start + column.saturating_sub(1))), bytes.len())
            });
            Some((*nearest?, line))
        };
        diagnostics::errors(said, &place)
    }

    fn unplaced(&self, said: &str, part: Option<usize>) -> TestFailure {
        self.failure(&diagnostics::first_error(said), part.map(|it| (it, self.parts[it].lines[0])))
    }

    fn failure(&self, error: &str, place: Option<(usize, usize)>) -> TestFailure {
        let place = place.map(|(index, line)| (&self.parts[index], line));
        let mut failure = misfit::failure(self.context, error, place);
        failure.frames.extend(place.map(|(part, line)| Location { file: part.file.clone(), line }));
        failure
    }
}
