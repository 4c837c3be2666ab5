//! Everything besides the cases that a mark rests on. It is stored, so that a mark can be worked
//! out again without the suite or the download.

use serde::{Deserialize, Serialize};

use super::adjustments::Adjustment;
use super::flag::Flag;
use super::hand::HandMarks;
use super::late::Timing;
use super::mark::Mark;
use crate::model::ExerciseResult;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Circumstances {
    pub flags: Vec<Flag>,
    /// For each exercise, the wrong file name that costs the student its points.
    pub misnamed: Vec<Option<String>>,
    pub timing: Timing,
    /// The mark from the last run, before adjustments.
    pub earlier: Option<f64>,
    pub keep_higher: bool,
    pub adjustments: Vec<Adjustment>,
}

impl Circumstances {
    pub fn mark(&self, exercises: &[ExerciseResult], hand: &HandMarks) -> Mark {
        let mut mark = Mark::of(exercises, self.flags.clone(), hand);
        for (index, name) in self.misnamed.iter().enumerate() {
            for name in name.iter() {
                mark.forfeit(&exercises[index], index, name);
            }
        }
        mark.charge(self.timing.clone());
        for earlier in self.earlier.iter() {
            mark.hold(*earlier, self.keep_higher);
        }
        mark.adjust(
            &self.adjustments.iter().cloned().chain(hand.adjustments()).collect::<Vec<_>>(),
        );
        mark
    }
}
