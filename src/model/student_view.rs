//! What a student may see of their results. Hidden cases are hidden here, and nowhere else.

use std::collections::HashMap;

use super::exercise::HiddenFeedback;
use super::judgement::{Blame, Evidence, Judgement, Verdict};
use super::outcome::Channel;
use super::results::{CaseResult, ExerciseResult, Results, Tally};
use super::standing::Standing;

/// Results with the hidden cases taken out, as far as each exercise's `hidden_feedback` asks.
/// Whatever writes for a student takes this type, so it cannot be handed a hidden case.
pub struct StudentView(Results);

impl StudentView {
    pub fn new(results: &Results) -> Self {
        Self::of(results, |exercise| hide(exercise, exercise.hidden_feedback))
    }

    /// For a service that adds up the cases to get the mark. Where students are told nothing of
    /// the hidden cases, one case carries their total.
    pub fn with_totals(results: &Results) -> Self {
        Self::of(results, |exercise| match exercise.hidden_feedback {
            HiddenFeedback::Nothing => {
                let hidden: Vec<_> = exercise.cases.extract_if(.., |case| case.hidden).collect();
                exercise.cases.extend(total_of(hidden));
            }
            level => hide(exercise, level),
        })
    }

    /// Only the public cases, for a text that is shown before the marks are published.
    pub fn public(&self) -> Self {
        Self::of(self, |exercise| hide(exercise, HiddenFeedback::Nothing))
    }

    fn of(results: &Results, mut hide: impl FnMut(&mut ExerciseResult)) -> Self {
        let mut results = results.clone();
        for exercise in &mut results.exercises {
            hide(exercise);
        }
        Self(results)
    }
}

impl std::ops::Deref for StudentView {
    type Target = Results;

    fn deref(&self) -> &Results {
        &self.0
    }
}

fn hide(exercise: &mut ExerciseResult, level: HiddenFeedback) {
    if level == HiddenFeedback::Nothing {
        let hidden = exercise.cases.extract_if(.., |case| case.hidden);
        exercise.hidden_points += hidden.map(|case| case.max).sum::<f64>();
    } else if level != HiddenFeedback::Everything {
        let mut aliases = HashMap::new();
        for (number, case) in (1..).zip(exercise.cases.iter_mut().filter(|case| case.hidden)) {
            let name = std::mem::replace(&mut case.name, format!("hidden-{number}"));
            aliases.insert(name, case.name.clone());
            (case.title, case.hint) = (None, None);
            if let Standing::Flaky { message, .. } = &mut case.standing {
                "It failed on a hidden case.".clone_into(message);
            }
            match &case.judgement.evidence.blame {
                Blame::Needs(needed) => {
                    let needed = aliases.get(needed).unwrap_or(needed);
                    case.judgement = Judgement::needing(needed, case.judgement.verdict);
                }
                // Its message is the same for every case.
                Blame::OutOfTime => {}
                _ => redact(&mut case.judgement, level == HiddenFeedback::Output),
            }
        }
    }
}

/// Even stderr and a traceback can echo the input, so only fixed words for the verdict remain.
fn redact(judgement: &mut Judgement, keep_stdout: bool) {
    let mut transcript = std::mem::take(&mut judgement.evidence).transcript;
    transcript.retain(|passage| keep_stdout && passage.channel == Some(Channel::Stdout));
    judgement.evidence = Evidence { transcript, ..Evidence::default() };
    judgement.message = String::from(match judgement.verdict {
        Verdict::Pass => "",
        Verdict::WrongOutput => "Your program gave a wrong answer on a hidden case.",
        Verdict::WrongStatus => "Your program ended with the wrong exit status on a hidden case.",
        Verdict::Crash => "Your program crashed on a hidden case.",
        Verdict::Timeout => "Your program ran out of time on a hidden case.",
        Verdict::WaitingForInput => "Your program asked for too much input on a hidden case.",
        Verdict::OutputLimit => "Your program wrote too much on a hidden case.",
        Verdict::MemoryLimit => "Your program ran out of memory on a hidden case.",
        Verdict::NotBuilt => "This hidden case was not run, because your code did not compile.",
        Verdict::Missing => "This hidden case was not run, because what it tests was not found.",
        Verdict::Skipped => "This hidden case could not be checked here.",
        Verdict::GraderError => "A fault of the grader kept this hidden case from being graded.",
    });
}

/// One case that stands for all of these. It has the gravest of their verdicts.
fn total_of(cases: Vec<CaseResult>) -> Option<CaseResult> {
    let verdicts = cases.iter().map(|case| case.judgement.verdict);
    let verdicts = verdicts.map(|own| if own.is_failure() { Verdict::WrongOutput } else { own });
    let gravity = [Verdict::Pass, Verdict::Skipped, Verdict::WrongOutput, Verdict::GraderError];
    let verdict = verdicts.max_by_key(|own| gravity.iter().position(|other| other == own))?;
    let Tally { score, max, .. } = Tally::of(&[ExerciseResult { cases, ..Default::default() }]);
    let judgement = Judgement::new(verdict, "This is the total of the hidden cases.");
    let judgement = Judgement { share: if max > 0.0 { score / max } else { 0.0 }, ..judgement };
    Some(CaseResult { hidden: true, max, ..CaseResult::named("hidden cases", judgement) })
}
