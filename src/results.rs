//! The marks of one submission: what every report format is rendered from.

use serde::Serialize;

use crate::judge::Judgement;
use crate::run::Isolation;

#[derive(Clone, Debug)]
pub struct Results {
    pub isolation: Isolation,
    pub exercises: Vec<ExerciseResult>,
}

#[derive(Clone, Debug)]
pub struct ExerciseResult {
    pub id: String,
    pub title: String,
    /// The file that was to be handed in.
    pub file: String,
    /// Repairs and advice about the submission as a whole.
    pub notes: Vec<String>,
    /// The points of hidden cases that are not among `cases`.
    pub hidden_points: f64,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug)]
pub struct CaseResult {
    pub name: String,
    pub title: Option<String>,
    pub hint: Option<String>,
    pub hidden: bool,
    pub max: f64,
    pub judgement: Judgement,
}
