//! An exercise with all that grading it needs, loaded once for any number of submissions.

use std::collections::HashMap;

use super::Engine;
use crate::digest::Digest;
use crate::fault::Result;
use crate::run::{Outcome, Program};
use crate::snapshot;
use crate::suite::{Case, Exercise, Runnable};

pub struct Plan {
    pub exercise: Exercise,
    /// What a right program does, for each case in order.
    pub expected: Vec<Outcome>,
    pub(super) checkers: HashMap<Runnable, Program>,
    /// A digest of each checker's code.
    checker_stamps: HashMap<Runnable, String>,
}

impl Engine {
    /// Every fault of the suite shows here, before any submission is run.
    pub fn plan(&self, exercise: Exercise) -> Result<Plan> {
        let load = |case: &Case| snapshot::expected(&self.suite, &exercise.id, case);
        let expected = crate::parallel::map(&exercise.cases, self.jobs, load);
        let expected = expected.into_iter().collect::<Result<_>>()?;
        let mut checkers = HashMap::new();
        for checker in
            exercise.cases.iter().chain([&exercise.blank_case]).flat_map(|case| &case.checker)
        {
            if !checkers.contains_key(checker) {
                checkers.insert(checker.clone(), self.tool(checker, "checker")?);
            }
        }
        let stamp = |(name, program): (&Runnable, _)| (name.clone(), self.stamp(name, program));
        let checker_stamps = checkers.iter().map(stamp).collect();
        Ok(Plan { exercise, expected, checkers, checker_stamps })
    }

    /// A command's code is in the suite's files that it names.
    fn stamp(&self, checker: &Runnable, program: &Program) -> String {
        match checker {
            Runnable::Path(_) => Digest::default().parts(program.files.iter().map(|f| &f.bytes)),
            Runnable::Command { command } => {
                Digest::default().parts(command.iter().flat_map(|word| self.suite.read(word)))
            }
        }
        .finish()
    }
}

impl Plan {
    /// For each case, a name for all that decides its judgement of a given submission. Points,
    /// titles and hints are left out, so changing them calls for no new run.
    pub fn fingerprints(&self) -> Vec<String> {
        let Exercise { file, extra_files, support, flags, build, run, calls, cases, .. } =
            &self.exercise;
        let building = format!(
            "{:?}",
            (env!("CARGO_PKG_VERSION"), file, extra_files, support, flags, build, run, calls)
        );
        let building = Digest::default().part(building);
        let mut known: HashMap<&str, String> = HashMap::new();
        for (case, expected) in cases.iter().zip(&self.expected) {
            let name = String::new();
            let bare =
                Case { name, title: None, hint: None, points: 0.0, hidden: false, ..case.clone() };
            let digest =
                building.clone().part(format!("{bare:?}")).part(snapshot::encode("", expected));
            let digest = digest.parts(case.checker.iter().map(|name| &self.checker_stamps[name]));
            let digest =
                digest.parts(case.needs.iter().filter_map(|needed| known.get(needed.as_str())));
            known.insert(&case.name, digest.finish());
        }
        cases.iter().map(|case| known[case.name.as_str()].clone()).collect()
    }
}
