//! Rewrites an exercise's `[[group]]` tables for a copy that has only the public cases.

use toml::{Table, Value};

use crate::base::paths;
use crate::model::Exercise;

/// `public` is the exercise without its hidden cases. A pattern that fits only those is dropped,
/// since it may well name them.
pub fn keep_public(table: &mut Table, public: &Exercise) {
    let Some(Value::Array(groups)) = table.get_mut("group") else { return };
    groups.retain_mut(|group| {
        let name = crate::base::text::visible(group["name"].as_str().unwrap_or_default());
        let (mut names, mut points) = (Vec::new(), 0.0);
        for case in &public.cases {
            if let Some(share) = case.groups.iter().find(|share| share.name == name) {
                names.push(case.name.as_str());
                points += share.points;
            }
        }
        let fits_one = |pattern: &Value| {
            pattern.as_str().is_some_and(|pattern| !paths::pick(pattern, &names).is_empty())
        };
        if let Some(group) = group.as_table_mut() {
            group.insert("points".into(), ((points * 1e9_f64).round() / 1e9).into());
        }
        if let Some(patterns) = group["cases"].as_array_mut() {
            patterns.retain(fits_one);
        }
        !names.is_empty()
    });
}
