use serde_json::Value;

use super::*;
use crate::judge::explain::not_built;
use crate::model::{CaseResult, ExerciseResult, Isolation};

/// The report on a misnamed file that does not compile. The first case is hidden.
fn report(format: Format, feedback: &str) -> String {
    let exercise = crate::suite::example(&format!(
        "hidden_feedback = '{feedback}'
        [[case]]\nname = 'SECRET'\nhidden = true
        [[case]]\nname = 'hidden-1'
        [[case]]\nname = 'hidden cases'"
    ))
    .unwrap();
    let judgement = not_built(b"example.c:1:1: error: no good\n    1 | DETAILS\n", &[]);
    let cases = exercise.cases.iter().map(|case| CaseResult::new(case, judgement.clone()));
    let result = ExerciseResult::new(&exercise, vec!["Rename it.".into()], cases.collect());
    let results = Results { isolation: Isolation::Portable, exercises: vec![result] };
    render(format, &results, ReportOptions::FULL)
}

#[test]
fn a_visible_test_never_points_to_one_that_is_held_back() {
    let results: Value = serde_json::from_str(&report(Format::Gradescope, "everything")).unwrap();
    let [first, second] = [1, 2].map(|nth| results["tests"][nth]["output"].as_str().unwrap());
    assert!(first.contains("DETAILS"), "{first}");
    assert!(second.ends_with("The details are under hidden-1."), "{second}");
}

#[test]
fn a_hidden_case_never_takes_the_name_of_a_public_one() {
    for (feedback, name) in [("verdict", "/hidden-1\""), ("nothing", "/hidden cases\"")] {
        let tests = report(Format::Markus, feedback);
        assert_eq!((tests.lines().count(), tests.matches(name).count()), (3, 1), "{tests}");
    }
}

#[test]
fn notes_reach_the_student_once() {
    use Format::*;
    for format in [Junit, Tap, Markdown, Github, Gradescope, Markus] {
        assert_eq!(report(format, "verdict").matches("Rename it.").count(), 1, "{format:?}");
    }
}
