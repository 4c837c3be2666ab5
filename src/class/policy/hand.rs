//! Marks given by hand, and what they come to under an exercise's rubric.
//!
//! A hand mark names a level and not its points, so changing a level's points moves everyone.

use serde::{Deserialize, Serialize};

use super::adjustments::{Adjustment, Decision};
use super::flag::{Flag, FlagKind};
use crate::base::text::{self, points, rounded};
use crate::model::{Criterion, ExerciseResult};

/// The words that start each sentence about marks that differ.
pub const DISAGREEMENT: &str = "the markers disagree";

/// One row of `rubric.csv`, without its student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandMark {
    pub exercise: String,
    pub criterion: String,
    pub level: String,
    /// The criterion's points or, with no criterion, points to add to the total.
    pub points: Option<f64>,
    pub file: String,
    pub line: Option<usize>,
    pub comment: String,
}

/// All that staff have given to one student.
#[derive(Clone, Default, PartialEq)]
pub struct HandMarks {
    pub marks: Vec<HandMark>,
    /// The exercises whose marks were given to other files than those graded now.
    pub resubmitted: Vec<String>,
}

/// One student's hand marks for one exercise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assessment {
    pub exercise: String,
    pub criteria: Vec<Award>,
    pub remarks: Vec<Remark>,
}

/// What one criterion earned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Award {
    pub name: String,
    pub title: String,
    pub max: f64,
    /// Empty where staff gave points instead.
    pub level: String,
    /// Each different amount that was given. With none or several, the criterion is unmarked.
    pub given: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remark {
    pub file: String,
    pub line: Option<usize>,
    pub text: String,
    /// The line that it is about, so that the student need not look it up.
    pub code: String,
}

impl HandMark {
    /// The empty row that waits for a criterion's mark.
    pub fn vacant(exercise: &str, criterion: &str) -> Self {
        Self { exercise: exercise.into(), criterion: criterion.into(), ..Self::default() }
    }

    pub fn is_vacant(&self) -> bool {
        !self.is_scored() && self.comment.is_empty()
    }

    /// Whether it counts towards the total, as a comment alone does not.
    pub fn is_scored(&self) -> bool {
        !self.level.is_empty() || self.points.is_some()
    }

    /// Whether it is a mark for the same criterion as `other`.
    pub fn rivals(&self, other: &Self) -> bool {
        let is_same = (&self.exercise, &self.criterion) == (&other.exercise, &other.criterion);
        is_same && !self.criterion.is_empty() && self.is_scored() && other.is_scored()
    }

    fn adjustment(&self) -> Option<f64> {
        self.points.filter(|_| self.criterion.is_empty())
    }

    /// The reason for an adjustment is among the mark's notes, and is repeated only at its line.
    fn remark(&self) -> Option<Remark> {
        let text = match (self.adjustment(), self.criterion.as_str()) {
            _ if self.comment.is_empty() => return None,
            (Some(amount), _) => {
                self.line.map(|_| format!("{} ({:+})", self.comment, rounded(amount)))?
            }
            (None, "") => self.comment.clone(),
            (None, criterion) => format!("{criterion}: {}", self.comment),
        };
        Some(Remark { file: self.file.clone(), line: self.line, text, code: String::new() })
    }
}

impl HandMarks {
    pub fn assess(&self, exercise: &ExerciseResult) -> Assessment {
        let own = self.marks.iter().filter(|mark| mark.exercise == exercise.id);
        let mut remarks: Vec<_> = own.filter_map(HandMark::remark).collect();
        remarks.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let criteria = exercise.rubric.iter().map(|criterion| self.award(&exercise.id, criterion));
        Assessment { exercise: exercise.id.clone(), criteria: criteria.collect(), remarks }
    }

    pub fn award(&self, exercise: &str, criterion: &Criterion) -> Award {
        let Criterion { name, title, levels, .. } = criterion;
        let (mut given, mut level) = (Vec::new(), String::new());
        for mark in self.marks.iter().filter(|m| m.exercise == exercise && m.criterion == *name) {
            let chosen = levels.iter().find(|level| level.name == mark.level);
            let amount = mark.points.or(chosen.map(|level| level.points));
            if let Some(amount) = amount.filter(|amount| !given.contains(amount)) {
                level = if given.is_empty() { mark.level.clone() } else { String::new() };
                given.push(amount);
            }
        }
        let title = title.as_ref().unwrap_or(name).clone();
        Award { name: name.clone(), title, max: criterion.points, level, given }
    }

    pub fn adjustments(&self) -> impl Iterator<Item = Adjustment> {
        self.marks.iter().filter_map(|mark| {
            let reason = mark.comment.split_whitespace().collect::<Vec<_>>().join(" ");
            Some(Adjustment { action: Decision::Add(mark.adjustment()?), reason })
        })
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag> {
        let message = |id| format!("{id}: other files were handed in after it was marked.");
        self.resubmitted.iter().map(move |id| FlagKind::Resubmitted.flag(message(id)))
    }
}

impl Assessment {
    /// The points given so far.
    pub fn points(&self) -> f64 {
        rounded(self.criteria.iter().filter_map(Award::points).fold(0.0, |sum, more| sum + more))
    }

    pub fn flags(&self) -> impl Iterator<Item = Flag> {
        let lacking = self.criteria.iter().filter(|award| award.given.is_empty());
        let lacking = text::list(lacking.map(|award| award.name.clone()));
        let lacking = (!lacking.is_empty()).then(|| format!("no mark for {lacking}"));
        let disputes = self.criteria.iter().filter_map(Award::disagreement);
        let flag = |what| FlagKind::Unmarked.flag(format!("{}: {what}.", self.exercise));
        disputes.chain(lacking).map(flag)
    }

    /// How far each criterion falls short of its points, under a name for `changes.csv`.
    pub fn losses(&self) -> impl Iterator<Item = (String, f64)> {
        self.criteria.iter().filter_map(|award| {
            let name = format!("{}/{} by hand", self.exercise, award.name);
            Some((name, award.points().filter(|given| *given < award.max)? - award.max))
        })
    }

    /// The levels and the comments, for a student's feedback as text.
    pub fn lines(&self) -> Vec<String> {
        let awards =
            self.criteria.iter().map(|award| format!("  {}: {}", award.title, award.outcome()));
        let mut lines: Vec<_> = awards.into_iter().collect();
        for remark in &self.remarks {
            lines.extend(remark.with_place().lines().map(|line| format!("  {line}")));
            lines.extend((!remark.code.is_empty()).then(|| format!("    │ {}", remark.code)));
        }
        if !lines.is_empty() {
            lines.splice(..0, [String::new(), format!("From staff, on {}:", self.exercise)]);
        }
        lines
    }

    /// Each level and comment as a sentence of one line, for `grades.csv`.
    pub fn sentences(&self) -> impl Iterator<Item = String> {
        let marked = self.criteria.iter().filter(|award| award.points().is_some());
        let awards = marked.map(|award| format!("{}: {}.", award.name, award.outcome()));
        awards.chain(self.remarks.iter().map(|remark| remark.with_place().replace('\n', " ")))
    }
}

impl Award {
    pub fn points(&self) -> Option<f64> {
        self.given.first().copied().filter(|_| self.given.len() == 1)
    }

    /// "some, 2 of 4"
    pub fn outcome(&self) -> String {
        match (self.points().map(points), self.level.as_str()) {
            (None, _) => "not marked yet".into(),
            (Some(given), "") => format!("{given} of {}", points(self.max)),
            (Some(given), level) => format!("{level}, {given} of {}", points(self.max)),
        }
    }

    fn disagreement(&self) -> Option<String> {
        let amounts = text::list(self.given.iter().copied().map(points));
        (self.given.len() > 1).then(|| format!("{DISAGREEMENT} on {}, with {amounts}", self.name))
    }
}

impl Remark {
    /// "sum.c, line 4: Name this constant."
    pub fn with_place(&self) -> String {
        match (self.file.as_str(), self.line) {
            ("", None) => self.text.clone(),
            ("", Some(line)) => format!("Line {line}: {}", self.text),
            (file, None) => format!("{file}: {}", self.text),
            (file, Some(line)) => format!("{file}, line {line}: {}", self.text),
        }
    }
}
