//! The JSON result. It has types of its own, so that a change to the model cannot change it by
//! accident. Keys may be added, and none is ever renamed.

use serde::Serialize;
use serde_json::{Value, json};

use crate::model::{
    CaseResult, Difference, Evidence, ExerciseResult, GroupTally, Isolation, Pictures, Results,
    Row, Standing, Tally, Verdict, total,
};

pub const FORMAT: u32 = 1;

#[derive(Serialize)]
struct JsonResult<'a> {
    format: u32,
    #[serde(flatten)]
    points: JsonPoints,
    isolation: Isolation,
    exercises: Vec<JsonExercise<'a>>,
}

#[derive(Serialize)]
struct JsonPoints {
    score: f64,
    max: f64,
    hidden_points: f64,
    ungraded_points: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    rubric_points: Option<f64>,
}

#[derive(Serialize)]
struct JsonExercise<'a> {
    id: &'a str,
    title: &'a str,
    #[serde(flatten)]
    points: JsonPoints,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<Value>,
    cases: Vec<JsonCase<'a>>,
}

#[derive(Serialize)]
struct JsonCase<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'a str>,
    hidden: bool,
    verdict: Verdict,
    /// The list of known failures has it. If it passes, it is to be taken off.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    known_failure: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    flaky: bool,
    score: f64,
    max: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<&'a str>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    #[serde(skip_serializing_if = "is_empty")]
    evidence: Value,
}

pub fn render(results: &Results) -> String {
    let exercises = results.exercises.iter().map(exercise).collect();
    let (points, isolation) = (points(results.tally()), results.isolation);
    format!("{:#}\n", json!(JsonResult { format: FORMAT, points, isolation, exercises }))
}

fn points(Tally { score, max, hidden, ungraded, rubric, .. }: Tally) -> JsonPoints {
    let rubric_points = (rubric > 0.0).then_some(rubric);
    JsonPoints { score, max, hidden_points: hidden, ungraded_points: ungraded, rubric_points }
}

fn exercise(exercise: &ExerciseResult) -> JsonExercise<'_> {
    let ExerciseResult { id, title, notes, cases, .. } = exercise;
    let cases = cases.iter().map(case).collect();
    let group = |group: &GroupTally| {
        let (score, max) = (total([group.score()]), total([group.max]));
        json!({"name": group.name, "score": score, "max": max})
    };
    let groups = exercise.groups().iter().map(group).collect();
    JsonExercise { id, title, points: points(exercise.tally()), notes, groups, cases }
}

fn case(case: &CaseResult) -> JsonCase<'_> {
    let CaseResult { name, title, hint, judgement, .. } = case;
    JsonCase {
        name,
        title: title.as_deref(),
        hidden: case.hidden,
        verdict: judgement.verdict,
        known_failure: matches!(case.standing, Standing::KnownFailure | Standing::Fixed(_)),
        flaky: matches!(case.standing, Standing::Flaky { .. }),
        score: case.score(),
        max: case.max,
        groups: case.groups.iter().map(|share| &*share.name).collect(),
        message: case.standing.sentence().unwrap_or_else(|| judgement.message.clone()),
        hint: hint.as_deref().filter(|_| judgement.has_run()),
        evidence: evidence(&judgement.evidence),
    }
}

/// Only the parts that hold something.
pub fn evidence(evidence: &Evidence) -> Value {
    let passages = evidence.transcript.iter();
    let passages =
        passages.map(|passage| json!({"channel": passage.channel, "text": passage.text}));
    let location = evidence.location.as_ref().map(|at| json!({"file": at.file, "line": at.line}));
    let parts = [
        ("cause", json!(evidence.cause)),
        ("output_digest", json!(evidence.output_digest)),
        ("transcript", passages.collect()),
        ("difference", json!(evidence.difference.as_ref().map(difference))),
        ("pictures", pictures(&evidence.pictures)),
        ("expected", json!(evidence.expected)),
        ("details", json!(evidence.details)),
        ("advice", json!(evidence.advice)),
        ("location", json!(location)),
        ("input", json!(evidence.input)),
    ];
    parts.into_iter().filter(|(_, value)| !is_empty(value)).collect()
}

fn difference(found: &Difference) -> Value {
    let row = |r: &Row| json!({"expected": r.expected, "actual": r.actual, "is_same": r.is_same});
    json!({
        "stream": found.stream, "line": found.line,
        "expected": found.expected, "actual": found.actual,
        "marker": found.marker, "marked": found.marked,
        "later": found.later.iter().map(row).collect::<Value>(), "goes_on": found.goes_on,
    })
}

fn pictures(Pictures { expected, actual, difference }: &Pictures) -> Value {
    let all = [("expected", expected), ("actual", actual), ("difference", difference)];
    all.into_iter().filter_map(|(side, address)| Some((side, address.as_deref()?))).collect()
}

fn is_empty(value: &Value) -> bool {
    [json!(null), json!(""), json!([]), json!({})].contains(value)
}
