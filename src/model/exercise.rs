//! An exercise as the rest of the harness sees it: defaults applied, files read, points shared.

use std::collections::HashSet;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::case::{Action, Case, Runnable};
use super::file::File;
use super::generator::Generator;
use super::memory::MemoryCheck;
use super::rubric::{Criterion, rubric_points};
use super::student_tests::StudentTests;
use super::unit_test::TestSet;

#[derive(Clone, Debug)]
pub struct Exercise {
    pub id: String,
    pub title: String,
    pub file: String,
    pub reference: Option<Runnable>,
    pub assignment: Option<String>,
    pub part: u32,
    /// A path in the suite.
    pub statement: Option<String>,
    pub starter: Option<File>,
    /// The names and patterns of the other files that are taken from a submission.
    pub extra_files: Vec<String>,
    /// Those of `extra_files` that must be there.
    pub required_files: Vec<String>,
    pub support: Vec<File>,
    pub exact_name: bool,
    pub flags: Vec<String>,
    /// The words of each command that builds it, in place of the language's own.
    pub build: Option<Vec<Vec<String>>>,
    pub run: Option<Vec<String>>,
    pub calls: bool,
    /// If the suite does not say, `check` gives notes and `grade` does not check.
    pub memory_check: Option<MemoryCheck>,
    pub race_check: bool,
    pub hidden_feedback: HiddenFeedback,
    /// The points of hidden cases that are not among `cases`.
    pub hidden_points: f64,
    pub rubric: Vec<Criterion>,
    pub generator: Option<Generator>,
    pub samples: Vec<Sample>,
    /// A case with no keys of its own, from which generated cases start.
    pub blank_case: Case,
    pub cases: Vec<Case>,
    /// For each `[[tests]]` table, the case whose snapshot lists its tests.
    pub test_lists: Vec<Case>,
    /// The submission is tests, and no solution.
    pub student_tests: Option<Arc<StudentTests>>,
}

impl Exercise {
    pub fn points(&self) -> f64 {
        let cases = self.cases.iter().map(|case| case.points).sum::<f64>();
        cases + self.hidden_points + rubric_points(&self.rubric)
    }

    /// The cases that `record` writes a snapshot for.
    pub fn recorded_cases(&self) -> impl Iterator<Item = &Case> {
        let is_own = |case: &&Case| !matches!(case.action, Action::ListTests(_));
        self.cases.iter().filter(is_own).chain(&self.test_lists).filter(|case| case.has_snapshot())
    }

    pub fn test_sets(&self) -> impl Iterator<Item = &TestSet> {
        self.test_lists.iter().filter_map(|case| match &case.action {
            Action::ListTests(set) => Some(&**set),
            _ => None,
        })
    }

    /// Every set that needs a framework to be installed: the course's, and the students' own.
    pub fn framework_sets(&self) -> impl Iterator<Item = &TestSet> {
        self.test_sets().chain(self.student_tests.iter().flat_map(|tests| &tests.set))
    }

    /// Keeps the named cases, and those that they need.
    pub fn only(mut self, names: &[String]) -> Self {
        let mut wanted: HashSet<_> = names.iter().cloned().collect();
        for case in self.cases.iter().rev() {
            if wanted.contains(&case.name) {
                wanted.extend(case.needs.clone());
            }
        }
        self.cases.retain(|case| wanted.contains(&case.name));
        Self { hidden_points: 0.0, rubric: Vec::new(), ..self }
    }

    /// The student's view: hidden cases are gone, and only their points remain.
    pub fn public(mut self) -> Self {
        let hidden = self.cases.extract_if(.., |case| case.hidden);
        self.hidden_points += hidden.map(|case| case.points).sum::<f64>();
        self
    }
}

/// What a student learns of a hidden case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum HiddenFeedback {
    Nothing,
    #[default]
    Verdict,
    Output,
    Everything,
}

/// A solution whose mark is known.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    /// Its file or folder, relative to the suite.
    pub path: String,
    /// Cases that it must fail. With none, it must get full marks.
    #[serde(default)]
    pub fails: Vec<String>,
    /// In a contest's terms: some case must get one of these verdicts.
    #[serde(default)]
    pub required: Vec<ContestVerdict>,
    /// In a contest's terms: no case may get any other verdict.
    #[serde(default)]
    pub permitted: Vec<ContestVerdict>,
}

impl Sample {
    /// Whether it must get full marks.
    pub fn is_right(&self) -> bool {
        self.fails.is_empty() && !self.has_contest_terms()
    }

    pub fn has_contest_terms(&self) -> bool {
        !self.required.is_empty() || !self.permitted.is_empty()
    }
}

/// What a contest's judge would call a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum ContestVerdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimitExceeded,
    #[serde(rename = "RTE")]
    RunTimeError,
}
