//! Gradescope's results.json. Every text is declared plain, since its default renders HTML.

use serde_json::{Value, json};

use super::sheet::{self, CaseRow, CaseSheet};
use crate::model::{StudentView, Verdict};

pub fn render(results: &StudentView, score: f64) -> String {
    let sheet = CaseSheet::new(results);
    let results = json!({
        "score": score,
        // Students see this at once, so it must not give away what the hidden cases earned.
        "output": sheet::summary(&results.public()),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": sheet.rows.iter().map(test).collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}

fn test(row: &CaseRow) -> Value {
    let mut test = json!({
        "name": row.full_name(),
        "score": row.score,
        "max_score": row.max,
        "output": row.explanation,
        // Even a hidden case's verdict would reward guessing and resubmitting.
        "visibility": if row.hidden { "after_published" } else { "visible" },
    });
    if row.verdict != Verdict::Skipped {
        test["status"] = json!(if row.verdict == Verdict::Pass { "passed" } else { "failed" });
    }
    test
}
