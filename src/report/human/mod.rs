//! The report that a student reads. It holds ANSI styles, which `anstream` keeps or strips.
//!
//! Failures with one cause are folded into one. The first is explained in full, and the others get
//! as much room as two screens leave.

mod evidence;
pub mod page;
mod summary;

use std::collections::HashMap;

use page::{BAD, BOLD, DIM, PLAIN, Page, WARNING};

use crate::base::text;
use crate::model::{
    CaseResult, Evidence, ExerciseResult, Judgement, Results, StudentView, Verdict,
};

const TWO_SCREENS: usize = 46;

#[derive(Clone, Copy, Default)]
pub struct ReportOptions<'a> {
    /// Explain every fault, however long the report grows.
    pub full: bool,
    /// The command that repeats a case, given its exercise's id and its name.
    pub repeat: Option<RepeatCommand<'a>>,
}

impl ReportOptions<'_> {
    pub const FULL: Self = Self { full: true, repeat: None };
}

type RepeatCommand<'a> = &'a dyn Fn(&str, &str) -> String;

/// The whole report, as plain text, to hand back to a student.
pub fn feedback(view: &StudentView) -> String {
    anstream::adapter::strip_str(&render(view, ReportOptions::FULL)).to_string()
}

pub(super) fn render(results: &Results, options: ReportOptions) -> String {
    let faults: Vec<_> = results.exercises.iter().map(faults).collect();
    let draw = |room| draw(results, &faults, options, room);
    if options.full {
        return draw(Room { explained: usize::MAX, named: usize::MAX }).finish();
    }
    let rooms = [(3, 12), (2, 12), (1, 8), (1, 6), (1, 5), (1, 4), (1, 3), (1, 2)];
    let mut pages = rooms.into_iter().map(|(explained, named)| draw(Room { explained, named }));
    let fitting = pages.find(|page| page.height() <= TWO_SCREENS);
    fitting.unwrap_or_else(|| draw(Room { explained: 1, named: 1 })).finish()
}

/// One judgement on its own: the sentence, and all that stands under it.
pub fn judgement(judgement: &Judgement) -> String {
    let mut page = Page::default();
    explain(&mut page, judgement);
    page.finish()
}

/// The closing lines on their own.
pub fn summary(results: &Results) -> String {
    let mut page = Page::default();
    summary::show(&mut page, &results.exercises);
    page.finish()
}

/// Only what stands under the sentence.
pub fn evidence(evidence: &Evidence) -> String {
    let mut page = Page::default();
    evidence::show(&mut page, evidence);
    page.finish()
}

#[derive(Clone, Copy)]
struct Room {
    /// Faults in the whole report that are shown with their evidence.
    explained: usize,
    /// Faults of each exercise that get at least their sentence.
    named: usize,
}

/// The cases that did not pass, grouped by cause, in the order of each group's first case.
pub fn faults(exercise: &ExerciseResult) -> Vec<Vec<&CaseResult>> {
    let (mut groups, mut known) = (Vec::<Vec<_>>::new(), HashMap::new());
    for case in exercise.cases.iter().filter(|case| case.judgement.verdict != Verdict::Pass) {
        let nth =
            *known.entry((case.judgement.verdict, case.judgement.cause())).or_insert(groups.len());
        groups.resize_with(groups.len().max(nth + 1), Vec::new);
        groups[nth].push(case);
    }
    groups
}

/// What is said of the submission as a whole, and by cases that passed all the same.
fn notes(exercise: &ExerciseResult) -> impl Iterator<Item = &String> {
    let passed = exercise.cases.iter().filter(|case| case.judgement.verdict == Verdict::Pass);
    let remarks = passed.map(|case| &case.judgement.message).filter(|message| !message.is_empty());
    exercise.notes.iter().chain(remarks.take(3))
}

fn draw(
    results: &Results,
    faults: &[Vec<Vec<&CaseResult>>],
    options: ReportOptions,
    mut room: Room,
) -> Page {
    let mut page = Page::default();
    for (exercise, faults) in results.exercises.iter().zip(faults) {
        if results.exercises.len() > 1 && faults.is_empty() && notes(exercise).next().is_none() {
            continue;
        }
        page.gap();
        let title = if exercise.title == exercise.id {
            String::new()
        } else {
            format!(": {}", exercise.title)
        };
        page.prose("", BOLD.underline(), &format!("{}{title}", exercise.id));
        for note in notes(exercise) {
            page.prose("Note: ", WARNING, note);
        }
        let (failures, ungraded): (Vec<_>, Vec<_>) =
            faults.iter().partition(|cases| cases[0].judgement.verdict.is_failure());
        for cases in failures.iter().take(room.named) {
            let is_explained = room.explained > 0;
            room.explained -= usize::from(is_explained);
            fault(&mut page, exercise, cases, options, is_explained);
        }
        unnamed(&mut page, failures.get(room.named..).unwrap_or_default());
        for cases in ungraded.iter().take(room.named.max(3)) {
            fault(&mut page, exercise, cases, options, true);
        }
    }
    summary::show(&mut page, &results.exercises);
    page
}

fn fault(
    page: &mut Page,
    exercise: &ExerciseResult,
    cases: &[&CaseResult],
    options: ReportOptions,
    is_explained: bool,
) {
    let (case, others) = (cases[0], &cases[1..]);
    let verdict = case.judgement.verdict;
    let has_run = case.judgement.has_run();
    let (label, style) = match verdict {
        Verdict::Skipped => ("SKIPPED", WARNING),
        Verdict::GraderError => ("GRADER ERROR", WARNING),
        _ if !has_run => ("NOT RUN", BAD),
        _ => ("FAIL", BAD),
    };
    let subject = match &case.title {
        _ if !has_run && !others.is_empty() => text::count(cases.len(), "case"),
        _ if !is_explained && !others.is_empty() => {
            format!("{}, and {} like it", case.name, others.len())
        }
        Some(title) if is_explained => format!("{}: {title}", case.name),
        _ => case.name.clone(),
    };
    page.gap();
    page.prose(&format!("{label} "), style.bold(), &(subject + &part_marks(case)));
    if !is_explained {
        return page.prose("  ", PLAIN, &case.judgement.message);
    }
    explain(page, &case.judgement);
    if !has_run {
        return;
    }
    if case.judgement.evidence.advice.is_none() && has_evidence(&case.judgement) {
        page.gap();
    }
    if let Some(hint) = &case.hint {
        page.prose("  Hint: ", PLAIN, hint);
    }
    if !others.is_empty() {
        let names = text::some_of(others.iter().map(|case| case.name.clone()), 36);
        page.prose("  ", PLAIN, &format!("Failing in the same way: {names}."));
    }
    if let Some(repeat) = options.repeat {
        page.prose("  ", DIM, "To run this case alone, and see all of it:");
        page.line(format!("    {}", text::visible(repeat(&exercise.id, &case.name))));
    }
}

fn has_evidence(Judgement { evidence, .. }: &Judgement) -> bool {
    !evidence.transcript.is_empty() || !evidence.details.is_empty() || evidence.difference.is_some()
}

pub fn explain(page: &mut Page, judgement: &Judgement) {
    page.prose("  ", BOLD, &judgement.message);
    evidence::show(page, &judgement.evidence);
    if let Some(advice) = &judgement.evidence.advice {
        if has_evidence(judgement) {
            page.gap();
        }
        page.prose("  ", PLAIN, advice);
    }
}

fn part_marks(case: &CaseResult) -> String {
    let score = case.judgement.score(case.max);
    match case.judgement.verdict.is_failure() {
        true if case.max == 0.0 => " (worth no points)".to_owned(),
        true if score > 0.0 => {
            format!(" (still earns {} of {})", text::points(score), summary::in_points(case.max))
        }
        _ => String::new(),
    }
}

fn unnamed(page: &mut Page, faults: &[&Vec<&CaseResult>]) {
    let names: Vec<_> = faults.iter().copied().flatten().map(|case| case.name.clone()).collect();
    if !names.is_empty() {
        page.gap();
        page.prose("", BAD, &format!("Also failing: {}.", text::some_of(names.into_iter(), 50)));
    }
}
