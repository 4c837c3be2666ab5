//! A whole class, from the LMS's download to its gradebook.
//!
//! [`intake`] sorts the download into students. The [`Grader`] turns each into a record, running
//! only what the [`Store`] does not hold. The [`Publisher`] turns records into the output folder.

mod adjustments;
mod changes;
mod collect;
mod flag;
mod gradebook;
mod grader;
mod intake;
mod late;
mod mark;
mod overview;
mod pages;
mod penalty;
mod publish;
mod record;
mod roster;
mod shard;
mod sheet;
mod store;
pub mod summary;
mod tables;
mod time;
mod times;

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use gradebook::Gradebook;
pub use grader::{Grader, Policy};
pub use intake::Download;
pub use late::Rules;
pub use penalty::Penalty;
pub use publish::{Outcome, Publisher};
pub use shard::{Shard, Shards};
pub use store::Store;

use intake::Layout;

/// What the students of one run have in common. It is stored, so a merge needs no suite.
#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    pub target: String,
    pub layout: Layout,
    pub shard: Shard,
    /// Names the suite, the list of students and the policy. Shards of one class agree on it.
    pub digest: String,
    pub max: f64,
    pub exercises: Vec<String>,
    pub cases: Vec<CaseInfo>,
    /// Names in the download that are no student's.
    pub strays: Vec<String>,
    /// People with a time or an extension, and no work.
    pub strangers: Vec<String>,
    /// Remembered, so that forgetting the flag on a regrade cannot undo them.
    pub adjustments: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CaseInfo {
    pub exercise: String,
    pub name: String,
    pub title: String,
    pub hidden: bool,
    pub points: f64,
}

impl Class {
    fn name(&self) -> String {
        match self.shard {
            Shard::WHOLE => self.target.clone(),
            shard => format!("shard {shard} of {}", self.target),
        }
    }

    fn describe(&self) -> String {
        format!("Marks for {}, from {}", self.name(), self.layout.title())
    }
}

impl CaseInfo {
    fn label(&self) -> String {
        format!("{}/{}", self.exercise, self.name)
    }
}
