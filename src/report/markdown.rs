//! A page for a GitHub job's summary or a release's body.
//!
//! Whatever a student wrote or printed stands in an indented block, which nothing in it can end.

use super::sheet::{CaseRow, CaseSheet};
use crate::base::text::{count, points};
use crate::model::{Standing, StudentView};

/// A release's body holds 125,000 characters, and a step's summary more.
const LONGEST: usize = 100_000;

pub fn render(results: &StudentView) -> String {
    let sheet = CaseSheet::new(results);
    let mut page = format!("## Fairmark\n\n{}\n", block(&sheet.summary));
    let mut others = sheet.rows.iter().filter(|row| row.needs_attention()).map(section);
    while let Some(section) = others.next() {
        if page.len() + section.len() > LONGEST {
            page += &format!("Not shown: {}.\n", count(1 + others.count(), "more case"));
            break;
        }
        page += &section;
    }
    let known = sheet.rows.iter().filter(|row| row.standing == Standing::KnownFailure);
    let names: String = known.map(|row| block(&row.full_name())).collect();
    if !names.is_empty() && page.len() + names.len() <= LONGEST {
        page += &format!("### Known failures\n\n{names}");
    }
    page
}

fn section(row: &CaseRow) -> String {
    let (name, score, max) = (escape(&row.full_name()), points(row.score), points(row.max));
    format!("### {name} ({}, {score} of {max})\n\n{}\n", row.word(), block(&row.explanation))
}

fn block(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

fn escape(text: &str) -> String {
    let guard = |c: char| r"\`*_[]<>&~#$".contains(c).then_some('\\');
    text.chars().flat_map(|c| guard(c).into_iter().chain([c])).collect()
}
