//! What can be seen in a case file and its snapshots, without running anything.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use super::{Check, Finding, Level, doubtful, names};
use crate::base::diagnose::parse_toml;
use crate::base::fault::{Fault, Result};
use crate::base::text::{count, quote};
use crate::engine::{Plan, judging};
use crate::judge::{doubt, matcher, never_written, without_effect, without_image};
use crate::model::{Action, Case, Exercise, Leniency, Outcome, Written};
use crate::suite::Suite;

pub fn check(suite: &Suite, exercise: &Exercise) -> Result<Vec<Finding>> {
    let mut findings = snapshots(suite, exercise);
    if exercise.cases.is_empty() && exercise.rubric.is_empty() {
        findings.push(Check::CaseFile.finds(Level::Error, "It has no cases."));
    }
    findings.extend(suite.check_effects(&exercise.id).err().as_ref().map(unreadable));
    findings.extend(worthless_cases(suite, exercise)?);
    findings.extend(unweighted_tests(exercise));
    findings.extend(duplicates(&exercise.cases));
    Ok(findings)
}

/// A fault of a case file, as when its points do not add up.
pub fn unreadable(fault: &Fault) -> Finding {
    let mut lines = fault.cause.lines().map(str::to_owned);
    let finding = Check::CaseFile.finds(Level::Error, lines.next().unwrap_or_default());
    Finding { details: lines.chain(fault.help.clone()).collect(), ..finding }
}

/// The folders of snapshots that no case file stands for, each with its finding.
pub fn orphaned_folders(suite: &Suite) -> Vec<(String, Finding)> {
    let ids = suite.ids();
    let is_orphan = |name: &String| !ids.contains(name) && !suite.snapshot_files(name).is_empty();
    let finding = |name: String| {
        let message =
            format!("The folder snapshots/{name} is orphaned: there is no cases/{name}.toml.");
        (name, Check::OrphanedSnapshot.finds(Level::Error, message))
    };
    suite.list("snapshots").into_iter().filter(is_orphan).map(finding).collect()
}

fn snapshots(suite: &Suite, exercise: &Exercise) -> Vec<Finding> {
    let (id, mut findings) = (&exercise.id, Vec::new());
    let (pending, mut orphans): (Vec<_>, Vec<_>) =
        suite.snapshot_files(id).into_iter().partition(|name| name.ends_with(".new"));
    let recorded = || exercise.recorded_cases();
    let used: HashSet<_> = recorded().map(|case| format!("{}.snap", case.name)).collect();
    orphans.retain(|name| !used.contains(name));
    let faults: Vec<_> = recorded().filter_map(|case| suite.expected(id, case).err()).collect();
    if let Some(first) = faults.first() {
        let (how_many, cure) =
            (count(faults.len(), "case"), first.help.clone().unwrap_or_default());
        let message = format!(
            "The snapshot is stale, damaged or missing for {how_many}, so nothing was run; {cure}."
        );
        let brief = |fault: &Fault| fault.cause.split(';').next().unwrap_or_default().to_owned();
        let finding = Check::StaleSnapshot.finds(Level::Error, message);
        findings.push(Finding { details: faults.iter().map(brief).collect(), ..finding });
    }
    for name in orphans {
        let message = format!("snapshots/{id}/{name} is orphaned: no case uses it. Delete it.");
        findings.push(Check::OrphanedSnapshot.finds(Level::Error, message));
    }
    if !pending.is_empty() {
        let message = format!("Review is pending for {}. Run `fairmark review`.", names(pending));
        findings.push(Check::PendingSnapshot.finds(Level::Warning, message));
    }
    findings
}

/// The cases that were to share what is left of the total, when nothing is.
fn worthless_cases(suite: &Suite, exercise: &Exercise) -> Result<Option<Finding>> {
    let file: toml::Table = parse_toml(&exercise.id, &suite.case_file(&exercise.id)?)?;
    let tables = file.get("case").and_then(toml::Value::as_array).into_iter().flatten();
    let sharing =
        exercise.cases.iter().zip(tables).filter(|(_, table)| table.get("points").is_none());
    let worthless: Vec<_> = sharing
        .filter(|(c, _)| c.points == 0.0 && c.groups.is_empty())
        .map(|(c, _)| &c.name)
        .collect();
    Ok((!worthless.is_empty()).then(|| {
        let message = format!(
            "The points do not add up: none are left for {}. Raise the total, or write `points = 0`.",
            names(worthless)
        );
        Check::Points.finds(Level::Error, message)
    }))
}

/// Gradescope gives such a test no points either, but a weight is easily forgotten.
fn unweighted_tests(exercise: &Exercise) -> Option<Finding> {
    let is_unweighted = |case: &&Case| {
        let Action::Test(test) = &case.action else { return false };
        case.points == 0.0 && test.listed().weight.is_none() && exercise.points() > 0.0
    };
    let unweighted = names(exercise.cases.iter().filter(is_unweighted).map(|case| &case.name));
    let message = format!("No points are left for {unweighted}, which have no weight.");
    (!unweighted.is_empty()).then(|| Check::Points.finds(Level::Warning, message))
}

fn duplicates(cases: &[Case]) -> Vec<Finding> {
    let (mut first_of, mut findings) = (HashMap::new(), Vec::new());
    for case in cases {
        let name = &case.name;
        let first = *first_of.entry(judging(case)).or_insert(name);
        if first != name {
            let message = format!(
                "`{name}` is a duplicate of `{first}`: the same input, judged in the same way."
            );
            // A folder of files is often another project's, and not the author's to mend.
            let level = if name.contains('/') { Level::Warning } else { Level::Error };
            findings.push(Check::DuplicateCase.finds(level, message));
        }
    }
    findings
}

pub fn doubtful_snapshots(plan: &Plan) -> Vec<Finding> {
    let recorded =
        || plan.exercise.cases.iter().zip(&plan.expected).filter(|(case, _)| case.has_snapshot());
    let all = plan.exercise.cases.iter().zip(&plan.expected);
    let crashes = recorded()
        .filter_map(|(case, outcome)| Some(doubtful(&case.name, doubt(case, outcome, &[])?)));
    let weak = [never_written(recorded()), without_effect(recorded()), without_image(all)];
    let weak = weak.into_iter().flatten();
    crashes.chain(weak.map(|why| Check::DoubtfulSnapshot.finds(Level::Warning, why))).collect()
}

/// What a student cannot see in a handout, or cannot type, and is still required to print.
pub fn expected_text(plan: &Plan) -> Vec<Finding> {
    let traps: [(_, Plainer, _, _); 2] = [
        (Check::CurlyQuotes, straightened, "curly quotes", "ignore_quote_style"),
        (Check::TrailingBlanks, trimmed, "trailing blanks", "ignore_trailing_blanks"),
    ];
    let finding = |(check, plainer, what, key): (Check, Plainer, &str, &str)| {
        let cases = plan.exercise.cases.iter().zip(&plan.expected);
        let (cases, lines): (Vec<_>, Vec<_>) = cases
            .filter_map(|(case, expected)| Some((&case.name, required(case, expected, plainer)?)))
            .unzip();
        let message = format!(
            "The expected text of {} has {what}, as in {}. Remove them, or set `{key} = true` under [compare].",
            names(cases),
            quote(lines.first()?),
        );
        Some(check.finds(Level::Warning, message))
    };
    traps.into_iter().filter_map(finding).collect()
}

/// A text as a student would write it.
type Plainer = fn(&[u8]) -> Vec<u8>;

fn straightened(text: &[u8]) -> Vec<u8> {
    let quotes = [("\u{2018}", "'"), ("\u{2019}", "'"), ("\u{201c}", "\""), ("\u{201d}", "\"")];
    quotes.iter().fold(text.to_vec(), |text, (curly, straight)| text.replace(curly, straight))
}

/// A prompt at the very end keeps its blank, even if a newline follows at the end of input.
fn trimmed(text: &[u8]) -> Vec<u8> {
    let mut lines: Vec<_> = text.lines_with_terminator().collect();
    let is_prompt = |last: &mut &[u8]| {
        !last.ends_with(b"\n") || [": \n", "> \n", "? \n"].iter().any(|end| last.ends_with_str(end))
    };
    let prompt = lines.pop_if(is_prompt).unwrap_or_default();
    let trim = |line: &[u8]| match line.strip_suffix(b"\n") {
        Some(line) => [line.trim_end_with(|c| c == ' ' || c == '\t'), b"\n"].concat(),
        None => line.to_vec(),
    };
    lines.into_iter().flat_map(trim).chain(prompt.iter().copied()).collect()
}

/// The first line that the case does not accept in its plainer form.
fn required(case: &Case, expected: &Outcome, plainer: Plainer) -> Option<Vec<u8>> {
    let files = expected.files.values().filter_map(|written| match written {
        Written::Regular { bytes, .. } => Some((bytes, &case.compare.files)),
        Written::NotRegular => None,
    });
    let streams =
        [(&expected.stdout, &case.compare.stdout), (&expected.stderr, &case.compare.stderr)];
    let compared = |leniency: &Leniency| {
        leniency.uses_snapshot() && leniency.pixels.is_none() && case.checker().is_none()
    };
    streams.into_iter().chain(files).find_map(|(recorded, leniency)| {
        let demanded = leniency.contains.iter().map(String::as_bytes);
        let mut texts = demanded.chain(compared(leniency).then_some(&recorded[..]));
        let text = texts.find(|text| !matcher::accepts(text, &plainer(text), leniency))?;
        let plain = plainer(text);
        text.lines().zip(plain.lines()).find(|(a, b)| a != b).map(|(line, _)| line.to_vec())
    })
}
