//! What `verify` found, for a person and as JSON.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::{Finding, Level};
use crate::base::text::{clip, count};
use crate::class::course::COURSE_FILE;
use crate::fuzz::report::show_case;
use crate::report::human::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARNING, paint};
use crate::report::json::FORMAT;

const MARGIN: &str = "           ";
const MOST_DETAILS: usize = 10;
const LONGEST_DETAIL: usize = 300;

/// The findings of each exercise, by its id.
pub type Findings = [(String, Vec<Finding>)];

pub fn exercise(id: &str, findings: &[Finding]) -> String {
    let (mut page, mut shown) = (Page::default(), HashSet::new());
    page.prose("", BOLD.underline(), id);
    for finding in findings {
        let (label, style) = match finding.level {
            Level::Ok => ("ok", GOOD),
            Level::Note => ("note", DIM),
            Level::Warning => ("warning", WARNING),
            Level::Error => ("error", BAD.bold()),
        };
        let mut prose = Page::default();
        prose.prose(MARGIN, PLAIN, &finding.message);
        let label = paint(style, &format!("  {label:9}"));
        page.line(prose.finish().trim_end().replacen(MARGIN, &label, 1));
        for line in finding.details.iter().take(MOST_DETAILS) {
            page.line(format!("{MARGIN}{} {}", paint(DIM, "│"), clip(line, LONGEST_DETAIL)));
        }
        if finding.details.len() > MOST_DETAILS {
            page.prose(
                MARGIN,
                DIM,
                &format!("(and {} more)", finding.details.len() - MOST_DETAILS),
            );
        }
        if let Some(table) = finding.case.as_ref().filter(|table| shown.insert(*table)) {
            page.gap();
            show_case(&mut page, MARGIN, table);
            page.gap();
        }
    }
    page.gap();
    page.finish()
}

pub fn summary(all: &Findings, passed: bool) -> String {
    let findings = || all.iter().flat_map(|(_, findings)| findings);
    let number = |level, noun| count(findings().filter(|found| found.level == level).count(), noun);
    let (errors, warnings) = (number(Level::Error, "error"), number(Level::Warning, "warning"));
    let exercises = all.iter().filter(|(id, _)| id != COURSE_FILE).count();
    let course = if exercises < all.len() { format!(" and {COURSE_FILE}") } else { String::new() };
    let line = format!("{errors} and {warnings} in {}{course}.", count(exercises, "exercise"));
    paint(if passed { GOOD.bold() } else { BAD.bold() }, &line) + "\n"
}

pub fn json(all: &Findings, passed: bool) -> Value {
    let exercises = all.iter().map(|(id, findings)| json!({"id": id, "findings": findings}));
    json!({"format": FORMAT, "passed": passed, "exercises": exercises.into_iter().collect::<Value>()})
}
