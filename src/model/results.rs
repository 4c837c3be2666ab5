//! The marks of one submission: what every report format is rendered from.
//!
//! A class's store holds these as they are, so a new field needs `#[serde(default)]`.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::case::Case;
use super::exercise::{Exercise, HiddenFeedback};
use super::group::{GroupShare, GroupTally};
use super::hints::{self, HintedCase};
use super::job::Isolation;
use super::judgement::{Blame, Judgement, Verdict};
use super::rubric::{Criterion, rubric_points};
use super::standing::Standing;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    pub isolation: Isolation,
    pub exercises: Vec<ExerciseResult>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExerciseResult {
    pub id: String,
    pub title: String,
    /// The file that was to be handed in.
    pub file: String,
    /// Where `check` found that file, from the root of its repository.
    #[serde(skip)]
    pub repository_path: Option<String>,
    /// Repairs and advice about the submission as a whole.
    pub notes: Vec<String>,
    /// The points of hidden cases that are not among `cases`.
    pub hidden_points: f64,
    pub hidden_feedback: HiddenFeedback,
    pub cases: Vec<CaseResult>,
    /// What staff mark by hand. Its points count in the maximum, and never in the score.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<Criterion>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub title: Option<String>,
    pub hint: Option<String>,
    pub hidden: bool,
    pub max: f64,
    /// See [`Case::complexity`].
    #[serde(default)]
    pub complexity: u32,
    pub judgement: Judgement,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupShare>,
    /// Its points in the groups that have a case which did not pass.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub withheld: f64,
    #[serde(skip)]
    pub standing: Standing,
}

fn is_zero(points: &f64) -> bool {
    *points == 0.0
}

/// A sum without its rounding errors, so that full marks are 25 and not 24.999999999999996.
pub fn total(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().sum::<f64>() * 1e6).round() / 1e6 + 0.0
}

/// The cases and points of some exercises, added up.
#[derive(Clone, Copy)]
pub struct Tally {
    pub passed: usize,
    pub graded: usize,
    pub score: f64,
    /// All the points that there are, hidden ones too, so that no report implies full marks.
    pub max: f64,
    /// The points of hidden cases that are not shown.
    pub hidden: f64,
    /// The points of cases that were skipped, or that met a fault of the grader.
    pub ungraded: f64,
    /// The points that staff give by hand.
    pub rubric: f64,
}

impl Tally {
    pub fn of(exercises: &[ExerciseResult]) -> Self {
        let cases = || exercises.iter().flat_map(|exercise| &exercise.cases);
        let is_graded = |case: &&CaseResult| case.judgement.verdict.is_graded();
        let hidden = || exercises.iter().map(|exercise| exercise.hidden_points);
        let rubric = total(exercises.iter().map(|exercise| rubric_points(&exercise.rubric)));
        Self {
            passed: cases().filter(|case| case.judgement.verdict == Verdict::Pass).count(),
            graded: cases().filter(is_graded).count(),
            score: total(cases().map(CaseResult::score)),
            max: total(cases().map(|case| case.max).chain(hidden()).chain([rubric])),
            rubric,
            hidden: total(hidden()),
            ungraded: total(cases().filter(|case| !is_graded(case)).map(|case| case.max)),
        }
    }
}

impl Results {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> + Clone {
        self.exercises.iter().flat_map(|exercise| &exercise.cases)
    }

    pub fn tally(&self) -> Tally {
        Tally::of(&self.exercises)
    }
}

impl ExerciseResult {
    /// Each case keeps its hint only if that applies to the way in which it failed.
    pub fn new(exercise: &Exercise, notes: Vec<String>, mut cases: Vec<CaseResult>) -> Self {
        // Hidden cases are weighed apart, so that a public hint tells nothing of how they went.
        let (hidden, public): (Vec<_>, Vec<_>) = cases.iter_mut().partition(|case| case.hidden);
        for group in [public, hidden] {
            let applying =
                hints::applying(&group.iter().map(|case| case.hinted()).collect::<Vec<_>>());
            for (case, applies) in group.into_iter().zip(applying) {
                case.hint.take_if(|_| !applies);
            }
        }
        let mut result = Self {
            id: exercise.id.clone(),
            title: exercise.title.clone(),
            file: exercise.file.clone(),
            repository_path: None,
            hidden_points: exercise.hidden_points,
            hidden_feedback: exercise.hidden_feedback,
            rubric: exercise.rubric.clone(),
            notes,
            cases,
        };
        result.settle_groups();
        result
    }

    pub fn groups(&self) -> Vec<GroupTally<'_>> {
        GroupTally::all(self.cases.iter().map(|case| (&case.groups[..], case.judgement.verdict)))
    }

    /// Keeps a group's points from all its cases unless they all pass.
    pub fn settle_groups(&mut self) {
        let lost = self.groups().into_iter().filter(|group| !group.is_earned());
        let lost: HashSet<_> = lost.map(|group| group.name.to_owned()).collect();
        for case in &mut self.cases {
            let shares = case.groups.iter().filter(|share| lost.contains(&share.name));
            case.withheld = shares.fold(0.0, |sum, share| sum + share.points);
        }
    }

    pub fn tally(&self) -> Tally {
        Tally::of(std::slice::from_ref(self))
    }

    pub fn score(&self) -> f64 {
        self.tally().score
    }

    pub fn max(&self) -> f64 {
        self.tally().max
    }

    /// Takes away every point, for a file under the wrong name where the name must be exact.
    pub fn forfeit(&mut self, misnamed: &str) {
        let (misnamed, file) = (crate::base::text::visible(misnamed), &self.file);
        let message = format!("Your file is named {misnamed}. It must be named exactly {file}.");
        for case in &mut self.cases {
            case.judgement = Judgement::new(Verdict::Missing, &message);
        }
    }
}

impl CaseResult {
    pub fn new(case: &Case, mut judgement: Judgement) -> Self {
        if judgement.has_run() {
            judgement.evidence.input = case.input_excerpt();
        }
        let (title, hint) = (case.title.clone(), case.hint.clone());
        Self {
            title,
            hint,
            hidden: case.hidden,
            max: case.points,
            complexity: case.complexity(),
            groups: case.groups.clone(),
            ..Self::named(&case.name, judgement)
        }
    }

    /// A public case that is worth no points.
    pub fn named(name: &str, judgement: Judgement) -> Self {
        Self {
            name: name.to_owned(),
            title: None,
            hint: None,
            hidden: false,
            complexity: 0,
            max: 0.0,
            judgement,
            groups: Vec::new(),
            withheld: 0.0,
            standing: Standing::Usual,
        }
    }

    /// Failures are shown in this order: the simplest public one first, and last those not run.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_passed_over =
            matches!(self.judgement.evidence.blame, Blame::Needs(_) | Blame::OutOfTime);
        (is_passed_over, self.hidden, if self.hidden { 0 } else { self.complexity })
    }

    pub fn score(&self) -> f64 {
        (self.judgement.score(self.max) - self.withheld).max(0.0)
    }

    pub fn is_unexpected_failure(&self) -> bool {
        self.judgement.verdict.is_failure() && self.standing != Standing::KnownFailure
    }

    fn hinted(&self) -> HintedCase<'_> {
        let Judgement { verdict, evidence, .. } = &self.judgement;
        let (hint, cause) = (self.hint.as_deref(), self.judgement.cause());
        HintedCase { hint, verdict: *verdict, blame: &evidence.blame, cause }
    }
}
