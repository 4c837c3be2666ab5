//! The Test Anything Protocol. Version 13, which `prove` knows and every newer reader accepts.

use std::fmt::Write;

use super::sheet::CaseSheet;
use crate::base::text::points;
use crate::model::{Standing, StudentView, Verdict};

pub fn render(results: &StudentView) -> String {
    let sheet = CaseSheet::new(results);
    let mut tap = format!("TAP version 13\n1..{}\n", sheet.rows.len());
    for (number, row) in (1..).zip(&sheet.rows) {
        let name = escape(&row.full_name());
        let _ = match (row.verdict, &row.standing) {
            (_, Standing::KnownFailure) => {
                writeln!(tap, "not ok {number} - {name} # TODO {}", escape(&row.message))
            }
            (_, Standing::Flaky { .. }) => {
                writeln!(
                    tap,
                    "ok {number} - {name}\n{}",
                    comment(&format!("Flaky. {}", row.message))
                )
            }
            (Verdict::Pass, Standing::Usual) => writeln!(tap, "ok {number} - {name}"),
            (Verdict::Skipped, _) => {
                writeln!(tap, "ok {number} - {name} # SKIP {}", escape(&row.message))
            }
            // Readers let a TODO pass, so a listed case that passes is given as a plain failure.
            _ => writeln!(
                tap,
                "not ok {number} - {name}\n  ---\n  verdict: {}\n  score: {}\n  max: {}\n  \
                 message: {}\n  ...\n{}",
                row.word(),
                points(row.score),
                points(row.max),
                serde_json::Value::from(row.message.as_str()),
                comment(&row.explanation)
            ),
        };
    }
    tap + &comment(&sheet.summary) + "\n"
}

/// An unescaped `# TODO` would turn a failure into a pass.
fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('#', r"\#")
}

fn comment(text: &str) -> String {
    text.split('\n').map(|line| format!("# | {line}")).collect::<Vec<_>>().join("\n")
}
