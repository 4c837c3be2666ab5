//! Groups the students who make the same mistake.
//!
//! One mistake fails many cases, so each student is counted once in an exercise. A compiler's error
//! or an exception names its mistake. A wrong output does not, since two mistakes can give one wrong
//! line, so those programs are grouped by what they did on every case.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::digest::Digest;
use crate::base::patterns::pattern;
use crate::base::text::quote;
use crate::class::store::Record;
use crate::model::{CaseResult, ExerciseResult, Judgement, Verdict};

/// Where in their own file an error is differs between students who share it.
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r" on line \d+( of \S*\w)?| line \d+:"));
static CULPRIT: LazyLock<Regex> = LazyLock::new(|| pattern(r": line \d+( of \S+)? "));
static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b\w*(Error|Exception)\b.*"));

/// How one student failed one exercise.
pub struct Failures {
    pub exercise: String,
    /// A digest of the exercise and the cause of the first failure.
    pub cause: String,
    pub sentence: String,
    /// Whether the cause is the mistake itself, whichever cases show it.
    is_named: bool,
    /// It is never empty.
    pub cases: Vec<FailedCase>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct FailedCase {
    name: String,
    /// A digest of all that was wrong.
    conduct: String,
    /// The last wrong line, quoted, if the output was wrong. Alike programs part late if at all.
    printed: Option<String>,
}

pub struct SharedMistake<'a> {
    /// The failures of its first member.
    pub example: &'a Failures,
    /// Places in the list of students.
    pub rows: Vec<usize>,
    /// Its members share only their first failure.
    is_loose: bool,
    /// The case that tells it from another group with the same first failure.
    telling: Option<&'a FailedCase>,
}

impl Failures {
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
        let blank = is_blank.then(|| "The file is the untouched starter, or is empty.".to_owned());
        let error = blank.or_else(|| error(judgement));
        let cause = Digest::default().part(&exercise.id);
        let cause = match &error {
            Some(error) => cause.part(error),
            None => with_first_difference(cause.part(name), judgement),
        };
        Some(Self {
            exercise: exercise.id.clone(),
            cause: cause.finish()[..16].into(),
            is_named: error.is_some(),
            sentence: error.unwrap_or_else(|| without_place(judgement, &judgement.message)),
            cases: failed.map(FailedCase::of).collect(),
        })
    }

    fn label(&self, case: &FailedCase) -> String {
        format!("{}/{}", self.exercise, case.name)
    }
}

impl FailedCase {
    fn of(CaseResult { name, judgement, .. }: &CaseResult) -> Self {
        let difference = judgement.evidence.difference.as_ref();
        let later = difference.iter().flat_map(|at| &at.later).filter(|row| !row.is_same);
        let mut lines =
            difference.map(|at| &at.actual).into_iter().chain(later.map(|row| &row.actual));
        let conduct = with_first_difference(Digest::default(), judgement).parts(lines.clone());
        let last = lines.rfind(|line| !line.is_empty());
        let printed = last.map(|line| quote(line.trim_end_matches('↵')));
        Self { name: name.clone(), conduct: conduct.finish()[..16].into(), printed }
    }
}

/// A compiler's error or an exception, which is the same mistake whichever case meets it.
fn error(judgement: &Judgement) -> Option<String> {
    match judgement.verdict {
        Verdict::NotBuilt => {
            // gcc names the token that follows a missing semicolon, which differs by chance.
            let error = judgement.cause().split(" before ").next()?;
            Some(format!(
                "It does not compile: {}.",
                without_place(judgement, error).trim_end_matches('.')
            ))
        }
        Verdict::Crash => {
            Some(EXCEPTION.find(&without_place(judgement, &judgement.message))?.as_str().into())
        }
        _ => None,
    }
}

fn with_first_difference(digest: Digest, judgement: &Judgement) -> Digest {
    match &judgement.evidence.difference {
        Some(at) => digest.parts([&at.stream, &at.line.to_string(), &at.expected, &at.actual]),
        None => digest
            .part(error(judgement).unwrap_or_else(|| without_place(judgement, &judgement.message))),
    }
}

/// A line that a crash names is the code's. One that a wrong output names is the output's, and stays.
fn without_place(judgement: &Judgement, words: &str) -> String {
    let words = PLACE.replace_all(words, "");
    match judgement.verdict {
        Verdict::Crash => CULPRIT.replace(&words, ": a line ").into_owned(),
        _ => words.into_owned(),
    }
}

/// The groups of two or more, the largest first. Those whose programs match nobody's are grouped by
/// their first failure alone, and come last. `students` gives each one's failures.
pub fn groups<'a>(students: impl Iterator<Item = &'a [Failures]>) -> Vec<SharedMistake<'a>> {
    let mut by_cause: BTreeMap<_, BTreeMap<_, Vec<_>>> = BTreeMap::new();
    for (row, exercises) in students.enumerate() {
        for failures in exercises {
            let conduct = if failures.is_named { &[][..] } else { &failures.cases };
            let alike = by_cause.entry(&failures.cause).or_default().entry(conduct).or_default();
            alike.push((row, failures));
        }
    }
    let mut groups = Vec::new();
    for by_conduct in by_cause.into_values() {
        let (mut alike, alone): (Vec<_>, Vec<_>) =
            by_conduct.into_values().partition(|members| members.len() > 1);
        alike.sort_by_key(|members| Reverse(members.len()));
        for (nth, members) in alike.iter().enumerate() {
            let rival = alike.get(usize::from(nth == 0)).map(|others| &others[0].1.cases);
            let mut own = members[0].1.cases.iter();
            let telling = rival.and_then(|rival| own.find(|case| !rival.contains(case)));
            groups.push(SharedMistake { telling, ..SharedMistake::of(members) });
        }
        if alone.len() > 1 {
            groups.push(SharedMistake { is_loose: true, ..SharedMistake::of(&alone.concat()) });
        }
    }
    groups.sort_by_key(|group| (group.is_loose, Reverse(group.rows.len()), group.rows[0]));
    groups
}

impl<'a> SharedMistake<'a> {
    fn of(members: &[(usize, &'a Failures)]) -> Self {
        let mut members = members.to_vec();
        members.sort_by_key(|(row, _)| *row);
        let rows = members.iter().map(|(row, _)| *row).collect();
        Self { example: members[0].1, rows, is_loose: false, telling: None }
    }

    /// Names it in an address.
    pub fn key(&self) -> String {
        let Failures { cause, cases, is_named, .. } = self.example;
        let cases = cases.iter().filter(|_| !is_named && !self.is_loose);
        let conduct = cases.flat_map(|case| [&case.name, &case.conduct]);
        Digest::default().part(cause).parts(conduct).finish()[..16].into()
    }

    /// The label of the case that shows it best.
    pub fn case(&self) -> String {
        self.example.label(self.telling.unwrap_or(&self.example.cases[0]))
    }

    /// Where it shows, and how much its members have in common.
    pub fn about(&self) -> String {
        let (Failures { exercise, cases, is_named, .. }, telling) = (self.example, self.case());
        let first = self.example.label(&cases[0]);
        let failed = match cases.len() {
            _ if *is_named => return format!("In {exercise}."),
            _ if self.is_loose => {
                return format!(
                    "That is on {first}. After it they differ, and so may their mistakes."
                );
            }
            1 => format!("They fail only {first}."),
            all => format!("They fail {all} cases alike, from {first} on."),
        };
        match self.telling.map(|case| &case.printed) {
            Some(Some(printed)) => format!("{failed} On {telling} they print {printed}."),
            Some(None) => format!("{failed} {telling} tells them from others who start so."),
            None => failed,
        }
    }
}
