//! A statistical check: where a random program's values are, and what must be true of them.

use std::collections::BTreeMap;

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug)]
pub struct Statistics {
    pub test: Test,
    pub pattern: Regex,
    pub label: Option<String>,
    pub at_least: usize,
    pub decimals: Option<u8>,
    pub false_failure_rate: f64,
}

#[derive(Clone, Debug)]
pub enum Test {
    Format { line: String, first_key: Option<i64> },
    Stop { above: f64 },
    Proportion(Shares),
    Trials(Shares),
    Distribution { chances: BTreeMap<String, f64>, draws: Option<u64> },
    Independence { chances: BTreeMap<String, f64> },
    Mean(Population),
}

/// Each value is `scale` times the share of `trials` trials that succeeded.
#[derive(Clone, Debug)]
pub struct Shares {
    pub chance: Chance,
    pub trials: u64,
    pub scale: f64,
}

#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a table with a number for each key")]
pub enum Chance {
    Same(f64),
    ByKey(BTreeMap<String, f64>),
}

/// What one draw is like.
#[derive(Clone, Debug)]
pub struct Population {
    pub mean: f64,
    pub range: [f64; 2],
    pub variance: f64,
    /// With it, each value is already the average of this many draws.
    pub trials: Option<u64>,
}
