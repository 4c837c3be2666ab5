//! The exit status that a case says is meant.

use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, try_from = "toml::Value")]
pub enum MeantStatus {
    /// A signal counts as 128 plus its number.
    Exactly(u8),
    /// Any exit status but 0, and no signal.
    #[serde(serialize_with = "as_word")]
    Failure,
}

impl MeantStatus {
    /// The status in an outcome that fits. One stands for every failure, so that they all agree.
    pub fn code(self) -> i32 {
        if let Self::Exactly(status) = self { status.into() } else { 1 }
    }
}

fn as_word<S: serde::Serializer>(serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str("failure")
}

impl TryFrom<toml::Value> for MeantStatus {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let number = value.as_integer().and_then(|status| status.try_into().ok());
        let word = (value.as_str() == Some("failure")).then_some(Self::Failure);
        number.map(Self::Exactly).or(word).ok_or("expected a number from 0 to 255, or \"failure\"")
    }
}

/// As the case file has it.
impl fmt::Display for MeantStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exactly(status) => write!(f, "{status}"),
            Self::Failure => f.write_str("\"failure\""),
        }
    }
}

impl JsonSchema for MeantStatus {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Status".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "anyOf": [{ "type": "integer", "minimum": 0, "maximum": 255 }, { "const": "failure" }]
        })
    }
}
