//! `[[rubric]]` as it is written, and its checks.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::fault::{Fault, Result};
use crate::model::{Amount, Criterion, RubricLevel};

/// One thing that staff mark by hand.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CriterionTable {
    /// Names the criterion in rubric.csv.
    name: String,
    /// A plain sentence on what is marked, for markers and students.
    title: Option<String>,
    /// What it is worth, as a part of the exercise's points.
    pub points: Amount,
    /// The points of each level, by its name. Without levels, the marker gives a number.
    #[serde(default)]
    levels: BTreeMap<String, Amount>,
}

impl CriterionTable {
    /// `taken` holds the names of the exercise's earlier criteria.
    pub fn resolve(&self, taken: &mut HashSet<String>) -> Result<Criterion> {
        let (name, points) = (&self.name, self.points.0);
        check_name("criterion", name, taken)?;
        let (mut levels, mut level_names) = (Vec::new(), HashSet::new());
        for (level, Amount(worth)) in &self.levels {
            check_name("level", level, &mut level_names)?;
            if *worth > points {
                return Err(Fault::new(format!(
                    "the level `{level}` gives {worth} points, and `{name}` is worth only {points}"
                )));
            }
            levels.push(RubricLevel { name: level.clone(), points: *worth });
        }
        levels.sort_by(|a, b| b.points.total_cmp(&a.points));
        Ok(Criterion { name: name.clone(), title: self.title.clone(), points, levels })
    }
}

/// Names are typed into a spreadsheet, where letter case and outer spaces are not trusted.
fn check_name(kind: &str, name: &str, taken: &mut HashSet<String>) -> Result<()> {
    if !name.starts_with(char::is_alphanumeric)
        || name.trim() != name
        || name.contains(char::is_control)
    {
        return Err(Fault::new(format!("{name:?} cannot name a {kind}"))
            .help("start it with a letter or a digit, and keep it to one line"));
    }
    if !taken.insert(name.to_lowercase()) {
        return Err(Fault::new(format!("a second {kind} is named `{name}`")));
    }
    Ok(())
}
