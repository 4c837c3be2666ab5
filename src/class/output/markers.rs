//! How far each marker has come, and how their marks compare with the others'.

use std::collections::BTreeMap;

use super::published::Published;
use crate::base::text::points;

/// A table with a column for each marker.
pub struct MarkerTable {
    pub markers: Vec<String>,
    /// For each marker, the pieces of work in which they marked a criterion: "12 of 52".
    pub progress: Vec<String>,
    /// Each criterion with its points, and each marker's mean: "3.2 (12)".
    pub means: Vec<(String, Vec<String>)>,
}

pub fn table(outcome: &Published) -> MarkerTable {
    let mut pieces: BTreeMap<&str, usize> = BTreeMap::new();
    let mut given: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    for assessment in outcome.rows.iter().flat_map(|row| &row.mark.by_hand) {
        let mut markers = Vec::new();
        for award in &assessment.criteria {
            let (Some(marker), Some(amount)) = (award.marker.as_deref(), award.points()) else {
                continue;
            };
            given.entry((&assessment.exercise, &award.name, marker)).or_default().push(amount);
            if !markers.contains(&marker) {
                markers.push(marker);
                *pieces.entry(marker).or_default() += 1;
            }
        }
    }
    let progress = |(marker, done): (&&str, &usize)| match outcome.assignments.get(*marker) {
        Some(assigned) if assigned >= done => format!("{done} of {assigned}"),
        _ => done.to_string(),
    };
    let mut means = Vec::new();
    for exercise in &outcome.class.exercises {
        for criterion in outcome.class.rubric_of(exercise) {
            let mean = |marker: &&str| match given.get(&(exercise, &criterion.name, *marker)) {
                Some(all) => {
                    format!(
                        "{} ({})",
                        points(all.iter().sum::<f64>() / all.len() as f64),
                        all.len()
                    )
                }
                None => "–".into(),
            };
            let label = format!("{exercise}/{}, of {}", criterion.name, points(criterion.points));
            means.push((label, pieces.keys().map(mean).collect()));
        }
    }
    let name = |marker: &&str| if marker.is_empty() { "unnamed" } else { marker }.to_owned();
    MarkerTable {
        markers: pieces.keys().map(name).collect(),
        progress: pieces.iter().map(progress).collect(),
        means,
    }
}
