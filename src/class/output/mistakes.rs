//! Groups the students who make the same mistake.
//!
//! One mistake fails many cases, and later failures often follow from the first. So each student
//! is counted once in an exercise, by the cause of their first failure.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::digest::Digest;
use crate::base::patterns::pattern;
use crate::class::store::Record;
use crate::model::{CaseResult, ExerciseResult, Judgement, Verdict};

/// Where in their own file an error is differs between students who share it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r" on line \d+( of \S*\w)?| line \d+:"));
static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\w*(Error|Exception)\b.*"));

pub struct FirstFailure {
    /// A digest of the exercise and the cause. Students who share it share the mistake.
    pub cause: String,
    pub sentence: String,
    /// The case's label or, for a cause that any case can show, the exercise.
    pub place: String,
    pub case: String,
    /// A digest of all the cases that failed.
    failed: String,
}

pub struct SharedMistake<'a> {
    pub first: &'a FirstFailure,
    /// Places in the list of students.
    pub rows: Vec<usize>,
    /// The most members who fail exactly the same cases.
    agreeing: usize,
}

impl FirstFailure {
    pub fn all(record: &Record) -> Vec<Self> {
        let of = |(index, exercise): (usize, _)| Self::of(exercise, record.sources[index].is_blank);
        record.results.exercises.iter().enumerate().filter_map(of).collect()
    }

    fn of(exercise: &ExerciseResult, is_blank: bool) -> Option<Self> {
        let is_mistake = |case: &&CaseResult| {
            case.judgement.verdict.is_failure() && case.judgement.verdict != Verdict::Missing
        };
        let failed = exercise.cases.iter().filter(is_mistake);
        let CaseResult { name, judgement, .. } = failed.clone().next()?;
        let case = format!("{}/{name}", exercise.id);
        let blank = is_blank.then(|| "The file is the untouched starter, or is empty.".to_owned());
        let (place, sentence, cause) = match blank.or_else(|| error(judgement)) {
            Some(error) => (exercise.id.clone(), error.clone(), error),
            None => (case.clone(), without_place(&judgement.message), first_difference(judgement)),
        };
        let cause = Digest::default().part(&place).part(cause).finish();
        let failed = Digest::default().parts(failed.map(|case| &case.name)).finish();
        Some(Self { cause, sentence, place, case, failed })
    }
}

/// A compiler's error or an exception, which is the same mistake whichever case meets it.
fn error(judgement: &Judgement) -> Option<String> {
    match judgement.verdict {
        Verdict::NotBuilt => {
            // gcc names the token that follows a missing semicolon, which differs by chance.
            let error = judgement.cause().split(" before ").next()?;
            Some(format!("It does not compile: {}.", without_place(error).trim_end_matches('.')))
        }
        Verdict::Crash => Some(EXCEPTION.find(&without_place(&judgement.message))?.as_str().into()),
        _ => None,
    }
}

fn first_difference(judgement: &Judgement) -> String {
    match &judgement.evidence.difference {
        Some(at) => [&at.stream, &at.line.to_string(), &at.expected, &at.actual]
            .map(String::as_str)
            .join("\n"),
        None => without_place(&judgement.message),
    }
}

fn without_place(message: &str) -> String {
    PLACE.replace_all(message, "").into_owned()
}

/// The groups of two or more, the largest first. `students` gives each one's first failures.
pub fn groups<'a>(students: impl Iterator<Item = &'a [FirstFailure]>) -> Vec<SharedMistake<'a>> {
    let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (row, failures) in students.enumerate() {
        for failure in failures {
            by_cause.entry(&failure.cause).or_default().push((row, failure));
        }
    }
    let group = |members: Vec<(usize, &'a FirstFailure)>| {
        let mut failed: Vec<_> = members.iter().map(|(_, failure)| &failure.failed).collect();
        failed.sort();
        let agreeing = failed.chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap_or(0);
        SharedMistake {
            first: members[0].1,
            rows: members.iter().map(|(row, _)| *row).collect(),
            agreeing,
        }
    };
    let mut groups: Vec<_> =
        by_cause.into_values().filter(|all| all.len() > 1).map(group).collect();
    groups.sort_by_key(|group| (std::cmp::Reverse(group.rows.len()), group.rows[0]));
    groups
}

impl SharedMistake<'_> {
    /// Two mistakes can give one wrong line. This says how likely that is here.
    pub fn agreement(&self) -> String {
        match self.agreeing {
            1 => "Each fails other cases, so their mistakes may differ.".into(),
            all if all == self.rows.len() => "They all fail the same cases.".into(),
            some => format!("{some} of them fail the same cases."),
        }
    }
}
