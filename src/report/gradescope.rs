//! Gradescope's results.json. Every text is declared plain, since its default renders HTML.

use serde_json::{Value, json};

use super::sheet::{self, Row, Sheet};
use crate::model::{HiddenFeedback, Results, Verdict};

pub fn render(results: &Results) -> String {
    let sheet = Sheet::marks(results);
    let results = json!({
        "score": results.score(),
        "output": public_summary(results),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": sheet.rows.iter().map(test).collect::<Vec<_>>(),
    });
    format!("{results:#}\n")
}

/// Students see this at once, so it must not give away what the hidden cases earned.
fn public_summary(results: &Results) -> String {
    let mut public = results.clone();
    for exercise in &mut public.exercises {
        exercise.hidden_feedback = HiddenFeedback::Nothing;
    }
    sheet::summary(&public.redacted())
}

fn test(row: &Row) -> Value {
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
