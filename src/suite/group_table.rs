//! A `[[group]]` table as it is written.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Amount;

/// Cases that all score 0 if one of them fails.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupTable {
    /// What reports call the group.
    pub name: String,
    /// Its cases, as names, folders or patterns such as "small-*".
    pub cases: Vec<String>,
    /// What the whole group is worth. Without it, that is as much as one case.
    pub points: Option<Amount>,
}
