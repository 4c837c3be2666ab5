//! A student's copy of a suite, which holds no solution.

use super::store::SuiteFiles;
use super::{EXPORTED_FILES, Suite};
use crate::model::{Exercise, Runnable};
use crate::snapshot;

impl Suite {
    pub fn is_handout(&self) -> bool {
        self.read(EXPORTED_FILES).is_ok()
    }

    /// The reference of the built-in exercise from which this one was exported. A course's own
    /// exercise may have the same name, so every snapshot must be the built-in one too.
    pub fn built_in_reference(&self, exercise: &Exercise) -> Option<Runnable> {
        let built_in = Self::new(SuiteFiles::BuiltIn);
        let original =
            built_in.parse(&exercise.id, &built_in.case_file(&exercise.id).ok()?).ok()?;
        let paths = exercise.recorded_cases().map(|case| snapshot::path(&exercise.id, &case.name));
        let same: Vec<_> = paths
            .map(|path| self.read(&path).is_ok_and(|own| built_in.read(&path) == Ok(own)))
            .collect();
        original.reference.filter(|_| !same.is_empty() && !same.contains(&false))
    }
}
