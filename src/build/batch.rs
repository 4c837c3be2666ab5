//! The cases that share a build.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::language::Driven;
use crate::model::{Action, Case, Exercise};

#[derive(Debug, Default)]
pub struct Batch {
    pub actions: Vec<Action>,
    /// What the language's driver has built so far, by its key.
    pub built: Mutex<HashMap<String, Driven>>,
}

/// A program can read its own executable, and a source file can include any file that is compiled
/// with it. So the lines of hidden cases are built apart, and no public case is given that build.
/// A call's arguments are in no build.
#[derive(Debug, Default)]
pub struct Batches {
    public: Batch,
    secret: Batch,
}

impl Batches {
    pub fn new(exercise: &Exercise) -> Self {
        let mut batches = Self::default();
        let baselines = exercise.cases.iter().filter_map(|case| case.growth()?.baseline.as_ref());
        let parts = exercise.cases.iter().flat_map(Case::parts);
        for case in parts.chain(baselines.map(|sized| &sized.case)) {
            let batch = if is_secret(case) { &mut batches.secret } else { &mut batches.public };
            if matches!(case.action, Action::Call(_) | Action::Repl(_)) {
                batch.actions.push(case.action.clone());
            }
        }
        batches
    }

    pub fn of(&self, case: &Case) -> &Batch {
        if is_secret(case) { &self.secret } else { &self.public }
    }
}

fn is_secret(case: &Case) -> bool {
    case.hidden && matches!(case.action, Action::Repl(_))
}
