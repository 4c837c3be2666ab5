//! An exercise in which the student writes the tests.

use std::sync::Arc;

use super::file::File;
use super::hunt::{SetAside, Unusable};
use super::unit_test::{TestList, TestSet};

/// A `[student_tests]` table. Each solution has its path in the suite.
#[derive(Clone, Debug)]
pub struct StudentTests {
    /// The name under which a solution is put beside the tests.
    pub subject: String,
    /// `None` for a plain program. The student's files take the place of the set's own.
    pub set: Option<TestSet>,
    pub right: Vec<File>,
    /// Students have the solutions, so nothing that a test says needs to be kept from them.
    pub share: bool,
    /// The most lines, and the most bytes, that any of the solutions has.
    pub largest: [usize; 2],
}

/// A solution that some test should fail.
#[derive(Clone, Debug)]
pub struct FaultySolution {
    pub tests: Arc<StudentTests>,
    pub file: File,
}

/// What the right solutions show of one submission's tests.
#[derive(Clone, Debug, Default)]
pub struct Screening {
    /// Its tests are those that count.
    pub list: TestList,
    pub set_aside: Vec<SetAside>,
    /// How many more times a fault must be caught, because tests have changed their results.
    pub doubts: usize,
    pub unusable: Option<Unusable>,
}
