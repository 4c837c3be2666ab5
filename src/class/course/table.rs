//! `course.toml` as it is written. The comments on its keys are what an editor shows.

use schemars::JsonSchema;
use serde::Deserialize;
use toml::{Spanned, Value};

/// The dates and the late policy of a course. An option on the command line wins over it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Fairmark course file")]
pub struct CourseTable {
    /// The zone of times that name none: a place such as "America/Toronto", an offset or "UTC".
    #[schemars(with = "Option<String>")]
    pub time_zone: Option<Spanned<String>>,
    /// What late work loses: "10%/day", "2/hour" (in points) or "20%" (once).
    #[schemars(with = "Option<String>")]
    pub penalty: Option<Spanned<String>>,
    /// Each student's free days for the term. `fairmark term` spends them in the order of the due dates.
    #[serde(default)]
    pub late_days: u32,
    /// A CSV of `student,assignment,extension` for the whole term, relative to this file.
    pub extensions: Option<String>,
    /// A CSV of changes by staff for the whole term, with a column `assignment`.
    pub adjustments: Option<String>,
    /// A CSV of `student,assignment,submitted`, for a download that has no times.
    pub times: Option<String>,
    #[serde(default)]
    pub assignment: Vec<AssignmentTable>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentTable {
    /// An assignment or an exercise of the suite.
    #[schemars(with = "String")]
    pub name: Spanned<String>,
    /// Such as "2026-09-14 23:59". A bare date lasts all day.
    #[schemars(with = "Option<String>")]
    pub due: Option<Spanned<Value>>,
    /// Work after this earns nothing, whatever late days are left.
    #[schemars(with = "Option<String>")]
    pub late_until: Option<Spanned<Value>>,
    /// In place of the course's own.
    #[schemars(with = "Option<String>")]
    pub penalty: Option<Spanned<String>>,
    /// The heading of its column in the gradebook.
    #[schemars(with = "Option<String>")]
    pub column: Option<Spanned<String>>,
}

pub fn schema() -> schemars::Schema {
    let settings = schemars::generate::SchemaSettings::draft07();
    settings.into_generator().into_root_schema_for::<CourseTable>()
}
