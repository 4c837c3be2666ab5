//! A GitHub Actions log: readable failures, annotations, and the step's summary.
//!
//! The runner obeys commands that it finds in the log, so no student's text may look like one.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::Write;

use super::markdown;
use super::sheet::{CaseRow, CaseSheet};
use crate::base::fault::{Context, Result};
use crate::base::text::count;
use crate::model::{Standing, StudentView, Verdict};

/// GitHub drops any more in one step.
const MOST_ANNOTATIONS: usize = 10;

pub fn render(results: &StudentView) -> String {
    let sheet = CaseSheet::new(results);
    let (mut log, mut annotated) = (String::new(), HashSet::new());
    for row in sheet.rows.iter().filter(|row| row.needs_attention()) {
        log += &inert(&format!("{} ({})\n{}", row.full_name(), row.word(), row.explanation));
        let has_room = row.verdict != Verdict::Skipped && annotated.len() < MOST_ANNOTATIONS;
        if has_room && annotated.insert((&row.exercise, &row.message)) {
            log += &annotation(row);
        }
        log.push('\n');
    }
    let known = sheet.rows.iter().filter(|row| row.standing == Standing::KnownFailure);
    let known: Vec<_> =
        known.map(|row| inert(&format!("{} ({})", row.full_name(), row.word()))).collect();
    if !known.is_empty() {
        let title = count(known.len(), "known failure");
        log += &format!("::group::{title}\n{}::endgroup::\n::notice::{title}\n\n", known.concat());
    }
    // The older form of a command counts anywhere in a line.
    (log + &inert(&sheet.summary)).replace("##[", r"##\[")
}

/// Does nothing outside GitHub Actions.
pub fn append_summary(results: &StudentView) -> Result<()> {
    let Some(path) = std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let file = OpenOptions::new().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(markdown::render(results).as_bytes()))
        .context(|| format!("cannot write the step summary {}", path.display()))
}

/// The runner skips blanks before `::`, so indenting would not be enough.
fn inert(text: &str) -> String {
    text.lines().map(|line| format!("| {line}\n")).collect()
}

fn annotation(row: &CaseRow) -> String {
    let file = (!row.file.is_empty()).then(|| format!("file={},", property(&row.file)));
    let line = row.line.map(|line| format!("line={line},"));
    let place: String = file.into_iter().chain(line).collect();
    let level = if let Standing::Flaky { .. } = row.standing { "warning" } else { "error" };
    format!("::{level} {place}title={}::{}\n", property(&row.full_name()), data(&row.message))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
