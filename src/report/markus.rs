//! What MarkUs's custom tester prints: JSON objects one after another, each of them a test.

use serde_json::json;

use super::sheet::{self, CaseRow, CaseSheet};
use crate::model::{StudentView, Verdict};

pub fn render(results: &StudentView) -> String {
    let mut sheet = CaseSheet::new(results);
    // Only tests are shown, so the notes on an exercise go with its first.
    for exercise in &results.exercises {
        if let Some(row) = sheet.rows.iter_mut().find(|row| row.exercise == exercise.id) {
            row.explanation.insert_str(0, &sheet::notes(exercise));
        }
    }
    sheet.rows.iter().map(test).collect()
}

fn test(row: &CaseRow) -> String {
    // MarkUs has no status for a skipped test. One that is worth points needs staff's attention.
    let status = match row.verdict {
        Verdict::Pass => "pass",
        Verdict::Skipped if row.max == 0.0 => "pass",
        Verdict::Skipped | Verdict::GraderError => "error",
        _ if row.score > 0.0 => "partial",
        _ => "fail",
    };
    let test = json!({
        "name": row.full_name(),
        "output": row.explanation,
        "marks_earned": row.score,
        "marks_total": row.max,
        "status": status,
        "time": null,
    });
    format!("{test}\n")
}
