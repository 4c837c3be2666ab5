//! The JSON result. Keys may be added, and none is ever renamed.

use serde_json::{Map, Value, json};

use crate::model::{CaseResult, Evidence, ExerciseResult, Results};

pub const FORMAT: u32 = 1;

pub fn render(results: &Results) -> String {
    format!("{:#}\n", value(results))
}

pub fn value(results: &Results) -> Value {
    json!({
        "format": FORMAT,
        "score": results.score(),
        "max": results.max(),
        "hidden_points": results.hidden_points(),
        "ungraded_points": results.ungraded_points(),
        "isolation": results.isolation,
        "exercises": results.exercises.iter().map(exercise).collect::<Value>(),
    })
}

fn exercise(exercise: &ExerciseResult) -> Value {
    json!({
        "id": exercise.id,
        "title": exercise.title,
        "score": exercise.score(),
        "max": exercise.max(),
        "hidden_points": crate::model::total([exercise.hidden_points]),
        "ungraded_points": exercise.ungraded_points(),
        "notes": exercise.notes,
        "cases": exercise.cases.iter().map(case).collect::<Value>(),
    })
}

fn case(case: &CaseResult) -> Value {
    let evidence = &case.judgement.evidence;
    let fields = [
        ("name", json!(case.name)),
        ("title", json!(case.title)),
        ("hidden", json!(case.hidden)),
        ("verdict", json!(case.judgement.verdict)),
        ("score", json!(case.score())),
        ("max", json!(case.max)),
        ("message", json!(case.judgement.message)),
        ("hint", json!(case.hint.as_ref().filter(|_| case.judgement.verdict.is_failure()))),
        ("evidence", json!((*evidence != Evidence::default()).then_some(evidence))),
    ];
    let present = fields.into_iter().filter(|(_, value)| !value.is_null());
    present.map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>().into()
}
