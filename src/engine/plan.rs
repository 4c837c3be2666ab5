//! An exercise with all that grading it needs, loaded once for any number of submissions.

use std::collections::{BTreeMap, HashMap};

use super::Engine;
use crate::base::digest::Digest;
use crate::base::fault::Result;
use crate::model::{Action, Case, Exercise, Outcome, Program, Runnable};
use crate::run::ToolVersion;

pub struct Plan {
    pub exercise: Exercise,
    /// What a right program does, for each case in order.
    pub expected: Vec<Outcome>,
    /// The toolchain that those were recorded with, if the suite notes it.
    pub recorded_with: Vec<ToolVersion>,
    /// The reference has been run on this machine, and what it fails is kept from the marks.
    pub has_tried_reference: bool,
    /// The arguments of calls that a memory check allows no spare room.
    pub(super) array_bounds: BTreeMap<String, Vec<usize>>,
    /// The checkers and the interactors.
    pub(super) checkers: HashMap<Runnable, Program>,
    /// A digest of each checker's code.
    pub(super) checker_stamps: HashMap<Runnable, String>,
}

impl Plan {
    /// The cases that run the program, as opposed to reading its source.
    pub fn running(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        let cases = self.exercise.cases.iter().zip(&self.expected);
        cases.filter(|(case, _)| !matches!(case.action, Action::Inspect(_)))
    }
}

impl Engine {
    /// Every fault of the suite shows here, before any submission is run.
    pub fn plan(&self, exercise: Exercise) -> Result<Plan> {
        let load = |case: &Case| self.suite.expected(&exercise.id, case);
        let expected = crate::base::parallel::map(&exercise.cases, self.jobs, load);
        let expected = expected.into_iter().collect::<Result<_>>()?;
        let recorded_with = self.suite.recorded_with(&exercise.id)?;
        let array_bounds = self.suite.array_bounds(&exercise)?;
        Ok(Plan { recorded_with, array_bounds, ..self.plan_expecting(exercise, expected)? })
    }

    /// A plan that reads no snapshot.
    pub(super) fn plan_expecting(
        &self,
        exercise: Exercise,
        expected: Vec<Outcome>,
    ) -> Result<Plan> {
        let mut checkers = HashMap::new();
        for case in exercise.cases.iter().chain([&exercise.blank_case]) {
            for (named, role) in [(case.checker(), "checker"), (case.interactor(), "interactor")] {
                if let Some(named) = named.filter(|named| !checkers.contains_key(*named)) {
                    checkers.insert(named.clone(), self.shared_tool(named, role)?);
                }
            }
        }
        let stamp =
            |(name, program): (&Runnable, _)| Ok((name.clone(), self.stamp(name, program)?));
        let checker_stamps = checkers.iter().map(stamp).collect::<Result<_>>()?;
        Ok(Plan {
            exercise,
            expected,
            recorded_with: Vec::new(),
            has_tried_reference: false,
            array_bounds: BTreeMap::new(),
            checkers,
            checker_stamps,
        })
    }

    /// A digest of a checker's code. For a command, that is the suite's files that it names.
    fn stamp(&self, checker: &Runnable, program: &Program) -> Result<String> {
        let code = || Digest::default().parts(program.files.iter().map(|file| &file.bytes));
        let digest = match checker {
            Runnable::Path(_) => code(),
            Runnable::Kattis { args, answer, .. } => code()
                .parts(args)
                .parts(answer.as_ref().map(|path| self.suite.read(path)).transpose()?),
            Runnable::Command { command } => {
                Digest::default().parts(command.iter().flat_map(|word| self.suite.read(word)))
            }
        };
        Ok(digest.finish())
    }
}
