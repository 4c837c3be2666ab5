//! The part of an exercise that staff mark by hand.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Criterion {
    pub name: String,
    pub title: Option<String>,
    pub points: f64,
    /// The best comes first. With none, the marker gives a number of points.
    pub levels: Vec<RubricLevel>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RubricLevel {
    pub name: String,
    pub points: f64,
}

pub fn rubric_points(rubric: &[Criterion]) -> f64 {
    rubric.iter().fold(0.0, |sum, criterion| sum + criterion.points)
}
