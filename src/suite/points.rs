//! Shares an exercise's total among its cases, its tests and its rubric.

use super::mistake::{Mistake, within};
use super::tables::ExerciseTable;
use super::unit_tests::Worth;
use crate::base::fault::Fault;

/// The points of a case that states none, and the points for each unit of a test's weight.
pub fn equal_share(table: &ExerciseTable, tests: &[Worth]) -> Result<(f64, f64), Mistake> {
    let Some(total) = &table.points else { return Ok((1.0, 1.0)) };
    let weights: f64 = tests.iter().map(Worth::weight).sum();
    let points = table.case.iter().map(|case| case.get_ref().points);
    let points = points.chain(tests.iter().map(Worth::stated));
    let sharing = points.clone().filter(Option::is_none).count();
    let rubric = table.rubric.iter().map(|criterion| Some(criterion.get_ref().points));
    let whose = if table.rubric.is_empty() { "the cases'" } else { "the cases' and the rubric's" };
    let stated =
        points.chain(rubric).chain([table.hidden_points]).flatten().fold(0.0, |sum, p| sum + p.0);
    within(total, |total| {
        let left = total.0 - stated;
        // With nothing else to take what is left, the weights are scaled to take it.
        if sharing == 0 && weights > 0.0 && left + weights > 1e-6 {
            return Ok((0.0, (left + weights) / weights));
        }
        let has_cases = !table.case.is_empty() || !tests.is_empty();
        if left < -1e-6 || (sharing == 0 && left > 1e-6 && has_cases) {
            return Err(Fault::new(format!("{whose} points add up to {stated}, not {}", total.0))
                .help("change the total, or leave `points` off some cases to share what is left"));
        }
        Ok((left.max(0.0) / sharing.max(1) as f64, 1.0))
    })
}
