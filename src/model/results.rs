//! The marks of one submission: what every report format is rendered from.
//!
//! A class's store holds these as they are, so a new field needs `#[serde(default)]`.

use serde::{Deserialize, Serialize};

use super::case::Case;
use super::exercise::{Exercise, HiddenFeedback};
use super::job::Isolation;
use super::judgement::{Evidence, Judgement, Verdict};
use super::outcome::Channel;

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
    /// Repairs and advice about the submission as a whole.
    pub notes: Vec<String>,
    /// The points of hidden cases that are not among `cases`.
    pub hidden_points: f64,
    pub hidden_feedback: HiddenFeedback,
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub title: Option<String>,
    pub hint: Option<String>,
    pub hidden: bool,
    pub max: f64,
    pub judgement: Judgement,
}

/// Drops what adding up shares leaves behind, so that full marks are 25 and not 24.999999999999996.
pub fn total(points: impl IntoIterator<Item = f64>) -> f64 {
    (points.into_iter().sum::<f64>() * 1e6).round() / 1e6 + 0.0
}

impl Results {
    pub fn cases(&self) -> impl Iterator<Item = &CaseResult> + Clone {
        self.exercises.iter().flat_map(|exercise| &exercise.cases)
    }

    pub fn score(&self) -> f64 {
        total(self.exercises.iter().map(ExerciseResult::score))
    }

    pub fn max(&self) -> f64 {
        total(self.exercises.iter().map(ExerciseResult::max))
    }

    pub fn hidden_points(&self) -> f64 {
        total(self.exercises.iter().map(|exercise| exercise.hidden_points))
    }

    pub fn ungraded_points(&self) -> f64 {
        total(self.exercises.iter().map(ExerciseResult::ungraded_points))
    }

    /// What a student may see. This is the one place that hides hidden cases, so every format that
    /// goes to a student is rendered from its result.
    pub fn redacted(mut self) -> Self {
        self.exercises.iter_mut().for_each(ExerciseResult::redact);
        self
    }
}

impl ExerciseResult {
    pub fn new(exercise: &Exercise, notes: Vec<String>, cases: Vec<CaseResult>) -> Self {
        let Exercise { id, title, file, hidden_points, hidden_feedback, .. } = exercise;
        let (id, title, file) = (id.clone(), title.clone(), file.clone());
        Self {
            id,
            title,
            file,
            notes,
            hidden_points: *hidden_points,
            hidden_feedback: *hidden_feedback,
            cases,
        }
    }

    pub fn score(&self) -> f64 {
        total(self.cases.iter().map(CaseResult::score))
    }

    /// All the points that there are, hidden ones too, so that no report implies full marks.
    pub fn max(&self) -> f64 {
        total(self.cases.iter().map(|case| case.max).chain([self.hidden_points]))
    }

    /// The points of cases that were skipped, or that met a fault of the grader.
    pub fn ungraded_points(&self) -> f64 {
        let ungraded = self.cases.iter().filter(|case| !case.judgement.verdict.is_graded());
        total(ungraded.map(|case| case.max))
    }

    /// Takes away every point, for a file under the wrong name where the name must be exact.
    pub fn forfeit(&mut self, misnamed: &str) {
        let (misnamed, file) = (crate::base::text::visible(misnamed), &self.file);
        let message = format!("Your file is named {misnamed}. It must be named exactly {file}.");
        for case in &mut self.cases {
            case.judgement = Judgement::new(Verdict::Missing, &message);
        }
    }

    fn redact(&mut self) {
        match self.hidden_feedback {
            HiddenFeedback::Everything => {}
            HiddenFeedback::Nothing => {
                let hidden = self.cases.extract_if(.., |case| case.hidden);
                self.hidden_points += hidden.map(|case| case.max).sum::<f64>();
            }
            level => {
                for (number, case) in (1..).zip(self.cases.iter_mut().filter(|case| case.hidden)) {
                    case.redact(number, level == HiddenFeedback::Output);
                }
            }
        }
    }
}

impl CaseResult {
    pub fn new(case: &Case, judgement: Judgement) -> Self {
        let Case { name, title, hint, hidden, points, .. } = case;
        Self {
            name: name.clone(),
            title: title.clone(),
            hint: hint.clone(),
            hidden: *hidden,
            max: *points,
            judgement,
        }
    }

    pub fn score(&self) -> f64 {
        self.judgement.score(self.max)
    }

    /// Even stderr and a traceback can echo the input, so only the verdict's own words remain.
    fn redact(&mut self, number: usize, keep_stdout: bool) {
        (self.name, self.title, self.hint) = (format!("hidden-{number}"), None, None);
        let mut transcript = std::mem::take(&mut self.judgement.evidence).transcript;
        transcript.retain(|passage| keep_stdout && passage.channel == Some(Channel::Stdout));
        self.judgement.evidence = Evidence { transcript, ..Evidence::default() };
        self.judgement.message = match self.judgement.verdict {
            Verdict::Pass => "",
            Verdict::WrongOutput => "Your program gave a wrong answer on a hidden case.",
            Verdict::WrongStatus => {
                "Your program ended with the wrong exit status on a hidden case."
            }
            Verdict::Crash => "Your program crashed on a hidden case.",
            Verdict::Timeout => "Your program ran out of time on a hidden case.",
            Verdict::WaitingForInput => "Your program asked for too much input on a hidden case.",
            Verdict::OutputLimit => "Your program wrote too much on a hidden case.",
            Verdict::MemoryLimit => "Your program ran out of memory on a hidden case.",
            Verdict::NotBuilt => "This hidden case was not run, because your code did not compile.",
            Verdict::Missing => {
                "This hidden case was not run, because what it tests was not found."
            }
            Verdict::Skipped => "This hidden case could not be checked here.",
            Verdict::GraderError => {
                "A fault of the grader kept this hidden case from being graded."
            }
        }
        .to_owned();
    }
}
