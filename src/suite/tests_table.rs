//! A `[[tests]]` table as it is written. The comments on the keys become the schema.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

use super::limits::LimitsTable;
use crate::base::text::suggestion;
use crate::framework::{self, Framework};
use crate::model::{Amount, Words};

/// One of the registered frameworks, by its name.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct FrameworkName(pub &'static dyn Framework);

fn framework_names() -> Vec<&'static str> {
    framework::ALL.iter().map(|framework| framework.profile().name).collect()
}

impl TryFrom<String> for FrameworkName {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        framework::named(&word).map(Self).ok_or_else(|| {
            let (guess, all) = (suggestion(&word, framework_names()), framework_names().join(", "));
            format!("there is no framework `{word}`: {guess}use one of {all}")
        })
    }
}

impl JsonSchema for FrameworkName {
    fn schema_name() -> Cow<'static, str> {
        "Framework".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": framework_names() })
    }
}

/// Test files that the course already has. Each test in them becomes a case.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TestsTable {
    /// What runs the tests.
    pub framework: FrameworkName,
    /// The test files, and any helpers, data or jars that they need, relative to the suite.
    #[serde(default)]
    pub files: Vec<String>,
    /// What the tests are worth together. They share it equally, unless they give weights.
    pub points: Option<Amount>,
    /// Keep all of these tests from students.
    #[serde(default)]
    pub hidden: bool,
    /// Advice shown when one of the tests fails.
    pub hint: Option<String>,
    /// The names of tests to leave out. `*` stands for any text.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// The command that runs the tests. `{report}` stands for a file to write JUnit XML or TAP to.
    #[serde(alias = "run")]
    pub command: Option<Words>,
    /// The command that runs one test, `{class}` and `{name}`, after a hang or a crash.
    pub one_test: Option<Words>,
    /// The file that the command writes. `*` stands for any text.
    pub report: Option<String>,
    /// A shell command that installs what the tests need, for exports.
    pub install: Option<String>,
    /// Limits for each test, or for the whole command, that override the exercise's.
    #[serde(default)]
    pub limits: LimitsTable,
}
