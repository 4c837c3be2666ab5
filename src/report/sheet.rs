//! Results as plain rows, for the formats that other services read.
//!
//! The text is bounded, and holds no control character but the newline.

use std::collections::{HashMap, HashSet};

use anstream::adapter::strip_str;

use super::human;
use crate::base::paths;
use crate::base::text::{clip, visible};
use crate::model::{CaseResult, ExerciseResult, Judgement, Standing, StudentView, Verdict};

/// The most bytes of explanation in one report. Once they are used, a case gets only its verdict.
const BUDGET: usize = 400_000;
const LONGEST_MESSAGE: usize = 500;
const LONGEST_KNOWN: usize = 120;
const WITHHELD: &str = "This passes, but its group earns points only if all its cases do.";

pub struct CaseSheet {
    pub rows: Vec<CaseRow>,
    /// Notes on the submission, and what it earned.
    pub summary: String,
}

pub struct CaseRow {
    pub exercise: String,
    pub name: String,
    pub hidden: bool,
    pub verdict: Verdict,
    pub standing: Standing,
    pub score: f64,
    pub max: f64,
    pub file: String,
    pub line: Option<usize>,
    /// One line.
    pub message: String,
    /// The message, with its evidence and the hint.
    pub explanation: String,
}

impl CaseSheet {
    pub fn exercises(&self) -> impl Iterator<Item = &[CaseRow]> {
        self.rows.chunk_by(|a, b| a.exercise == b.exercise)
    }

    pub fn new(results: &StudentView) -> Self {
        let (mut rows, mut room) = (Vec::new(), BUDGET);
        for exercise in &results.exercises {
            let mut explained = HashMap::new();
            let public = exercise.cases.iter().filter(|case| !case.hidden);
            let taken: HashSet<_> = public.map(|case| &case.name).collect();
            for case in &exercise.cases {
                let mut row = CaseRow::new(exercise, case);
                // Services tell tests apart by name, and a public case may be called `hidden-1`.
                if case.hidden && taken.contains(&case.name) {
                    row.name += " (hidden)";
                }
                // Known failures may be thousands, and must leave the room to new ones.
                if row.standing == Standing::KnownFailure {
                    row.message =
                        format!("Known failure: {}", clip(&case.judgement.message, LONGEST_KNOWN));
                    row.explanation.clone_from(&row.message);
                } else if let Some(sentence) = row.standing.sentence() {
                    row.message = clip(sentence, LONGEST_MESSAGE);
                    row.explanation.clone_from(&row.message);
                } else if row.verdict != Verdict::Pass && room > 0 {
                    row.message = clip(&case.judgement.message, LONGEST_MESSAGE);
                    // A compiler's error is shown once, and not under every case. A service may
                    // hold back a hidden case, so no public one points to it.
                    let text = plain(&human::judgement(&case.judgement));
                    let first = explained.entry((case.hidden, text.clone())).or_insert(&case.name);
                    row.explanation = match *first {
                        first if *first == case.name => with_hint(text, case),
                        _ if case.judgement.evidence.details.is_empty() => with_hint(text, case),
                        first => format!("{}\nThe details are under {first}.", row.message),
                    };
                    room = room.saturating_sub(row.message.len() + row.explanation.len());
                }
                rows.push(row);
            }
        }
        Self { rows, summary: summary(results) }
    }
}

impl CaseRow {
    fn new(exercise: &ExerciseResult, case: &CaseResult) -> Self {
        let Judgement { verdict, evidence, .. } = &case.judgement;
        let message = if *verdict == Verdict::Pass { String::new() } else { verdict.name() };
        let is_withheld = *verdict == Verdict::Pass && case.withheld > 0.0;
        Self {
            exercise: visible(&exercise.id),
            name: case.name.clone(),
            hidden: case.hidden,
            verdict: *verdict,
            standing: case.standing.clone(),
            score: case.score(),
            max: case.max,
            file: visible(path_of(exercise, evidence.location.as_ref().map(|place| &place.file))),
            line: evidence.location.as_ref().map(|place| place.line),
            explanation: if is_withheld { WITHHELD.into() } else { message.clone() },
            message,
        }
    }

    /// Whether a reader has to look at it: it is neither a plain pass nor a known failure.
    pub fn needs_attention(&self) -> bool {
        match self.standing {
            Standing::Usual => self.verdict != Verdict::Pass,
            Standing::KnownFailure => false,
            Standing::Fixed(_) | Standing::Flaky { .. } => true,
        }
    }

    /// One word for how it went.
    pub fn word(&self) -> String {
        match self.standing {
            Standing::Usual => self.verdict.name(),
            Standing::KnownFailure => "known-failure".into(),
            Standing::Fixed(_) => "now-passes".into(),
            Standing::Flaky { .. } => "flaky".into(),
        }
    }

    pub fn full_name(&self) -> String {
        format!("{}/{}", self.exercise, self.name)
    }
}

/// The path from the repository's root of one of the student's files, or else of the main one.
fn path_of(exercise: &ExerciseResult, file: Option<&String>) -> String {
    let Some(main) = &exercise.repository_path else {
        return file.unwrap_or(&exercise.file).clone();
    };
    let is_main = |file: &&String| **file == exercise.file || **file == paths::name(main);
    let folder = paths::folder(main);
    let root = folder.strip_suffix(paths::folder(&exercise.file)).unwrap_or(folder);
    file.filter(|file| !is_main(file)).map_or_else(|| main.clone(), |file| format!("{root}{file}"))
}

pub fn summary(results: &StudentView) -> String {
    plain(&(results.exercises.iter().map(notes).collect::<String>() + &human::summary(results)))
}

/// A line for each note on the submission, such as that its file was misnamed.
pub fn notes(exercise: &ExerciseResult) -> String {
    let note = |note| format!("Note on {}: {}\n", exercise.id, clip(note, LONGEST_MESSAGE));
    exercise.notes.iter().take(10).map(note).collect()
}

fn with_hint(text: String, case: &CaseResult) -> String {
    if !case.judgement.has_run() {
        return text;
    }
    let title = case.title.as_ref().map(|title| format!("Checked: {}", visible(title)));
    let hint = case.hint.as_ref().map(|hint| format!("Hint: {}", visible(hint)));
    [Some(text), title, hint].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A page of the human report, without its styles and its margin.
fn plain(page: &str) -> String {
    let page = strip_str(page).to_string();
    let lines = page.lines().map(|line| visible(line.strip_prefix("  ").unwrap_or(line)));
    lines.collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}
