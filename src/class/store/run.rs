//! What is stored of a whole run.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::changes::Move;
use super::summary::MarkSummary;
use crate::base::digest::Digest;
use crate::base::text::list;
use crate::class::lms::{Layout, Person};
use crate::model::Criterion;

/// The last finished run.
#[derive(Serialize, Deserialize)]
pub struct LastRun {
    pub class: Class,
    /// By student id.
    #[serde(rename = "standings")]
    pub summaries: BTreeMap<String, MarkSummary>,
    /// The last that was known of each student who is no longer in the download.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub absent: BTreeMap<String, MarkSummary>,
    /// Who moved in that run. There are none for a first run.
    pub moves: Option<Vec<Move>>,
}

/// What the students of one run have in common. It is stored, so a merge needs no suite.
#[derive(Clone, Serialize, Deserialize)]
pub struct Class {
    pub target: String,
    pub layout: Layout,
    pub shard: Shard,
    /// Names the suite, the list of students and the policy. Shards of one class agree on it.
    pub digest: String,
    pub max: f64,
    pub exercises: Vec<String>,
    pub cases: Vec<CaseInfo>,
    /// The criteria of each exercise that has any.
    #[serde(default)]
    pub rubric: BTreeMap<String, Vec<Criterion>>,
    /// The suite's Git commit, where it has one. There are more after `--student`, the latest last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suite_commits: Vec<String>,
    /// Names in the download that are no student's.
    pub strays: Vec<String>,
    /// Those of the strays that could be work.
    #[serde(default)]
    pub unclaimed: Vec<String>,
    /// People with a time or an extension, and no work.
    pub strangers: Vec<String>,
    /// How the references failed on the machine that graded. These are for staff alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reference_failures: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct CaseInfo {
    pub exercise: String,
    pub name: String,
    pub title: String,
    pub hidden: bool,
    pub points: f64,
    /// As staff are shown it. It is cut short only where it is very long.
    #[serde(default)]
    pub input: String,
}

impl LastRun {
    pub fn summary(&self, id: &str) -> Option<&MarkSummary> {
        self.summaries.get(id).or_else(|| self.absent.get(id))
    }

    pub fn people(&self) -> Vec<&Person> {
        self.summaries.values().map(|summary| &summary.person).collect()
    }
}

impl Class {
    pub fn rubric_of(&self, exercise: &str) -> &[Criterion] {
        self.rubric.get(exercise).map_or(&[], Vec::as_slice)
    }

    pub fn name(&self) -> String {
        match self.shard {
            Shard::WHOLE => self.target.clone(),
            shard => format!("shard {shard} of {}", self.target),
        }
    }

    /// What each case is worth, by its label.
    pub fn worth(&self) -> BTreeMap<String, f64> {
        self.cases.iter().map(|case| (case.label(), case.points)).collect()
    }

    pub fn describe(&self) -> String {
        let brief = |commit: &String| {
            let (hash, state) = commit.split_at(commit.find('-').unwrap_or(commit.len()));
            format!("{hash:.12}{state}")
        };
        let commits = list(self.suite_commits.iter().map(brief));
        let suite =
            if commits.is_empty() { commits } else { format!(", with the suite at {commits}") };
        format!("Marks for {}, from {}{suite}", self.name(), self.layout.about().title)
    }
}

impl CaseInfo {
    pub fn label(&self) -> String {
        format!("{}/{}", self.exercise, self.name)
    }
}

/// One part of a class, for one machine of several.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub number: u32,
    pub of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// It depends on the id alone, so a student stays with their stored results as a class grows.
    pub fn holds(self, id: &str) -> bool {
        let hash = Digest::default().part(id).finish();
        u32::from_str_radix(&hash[..8], 16).unwrap_or_default() % self.of == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, of): (&str, &str)| Some((number.parse().ok()?, of.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((number, of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => Err("write it like 2/8; the first is 1"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
