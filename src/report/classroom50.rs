//! Classroom 50's result.json, in which every score is a whole number.

use serde::Serialize;
use serde_json::json;

use super::sheet::{CaseRow, CaseSheet};
use crate::model::{StudentView, Verdict};

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct ScoredTest {
    test_name: String,
    passed: bool,
    score: u64,
    max_score: u64,
}

pub fn render(results: &StudentView) -> String {
    let sheet = CaseSheet::new(results);
    let tests: Vec<_> = sheet.exercises().flat_map(tests).collect();
    // The service's runner sets these variables. The defaults keep a local run valid.
    let given = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
    let or = |name: &str, default: &str| given(name).unwrap_or_else(|| default.to_owned());
    let result = json!({
        "schema": "classroom50/result/v1",
        "classroom": or("CLASSROOM", "local"),
        "assignment": or("ASSIGNMENT", "local"),
        "assignment_type": or("ASSIGNMENT_TYPE", "individual"),
        "owner": given("OWNER").unwrap_or_else(|| or("USERNAME", "local")),
        "submission": or("SUBMISSION_TAG", "submit/local"),
        "commit": or("COMMIT_URL", "local"),
        "release": or("RELEASE_URL", "local"),
        "review": or("REVIEW_URL", "local"),
        "datetime": format!("{:.0}", jiff::Timestamp::now()),
        "score": tests.iter().map(|test| test.score).sum::<u64>(),
        "max-score": tests.iter().map(|test| test.max_score).sum::<u64>(),
        "tests": tests,
    });
    format!("{result:#}\n")
}

/// Rounding each case would move an exercise's mark by many points. So where any points are
/// fractions, the cases carry only their verdicts, and one more test carries the exercise's mark.
fn tests(rows: &[CaseRow]) -> Vec<ScoredTest> {
    let is_whole = rows.iter().all(|row| row.max.fract() == 0.0 && row.score.fract() == 0.0);
    let whole = |points: f64| if is_whole { points as u64 } else { 0 };
    let case = |row: &CaseRow| ScoredTest {
        test_name: row.full_name(),
        passed: row.verdict == Verdict::Pass || (row.verdict == Verdict::Skipped && row.max == 0.0),
        score: whole(row.score),
        max_score: whole(row.max),
    };
    let mut tests: Vec<_> = rows.iter().map(case).collect();
    if !is_whole {
        let score: f64 = rows.iter().map(|row| row.score).sum();
        let max: f64 = rows.iter().map(|row| row.max).sum();
        let max_score = (max.round() as u64).max(1);
        let rounded = (score / max * max_score as f64).round() as u64;
        tests.push(ScoredTest {
            test_name: format!("{} (total)", rows[0].exercise),
            passed: tests.iter().all(|test| test.passed),
            // Rounding never makes full marks.
            score: rounded.min(max_score - u64::from(score < max)),
            max_score,
        });
    }
    tests
}
