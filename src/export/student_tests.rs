//! What a copy of the suite holds of `[student_tests]`.

use toml::{Table, Value};

use crate::model::{Action, Exercise};

/// Unless the solutions are shared, a student has no fault to run, so each is as a hidden case.
pub fn hide_unshared(mut exercise: Exercise) -> Exercise {
    for case in &mut exercise.cases {
        case.hidden |= matches!(&case.action, Action::Catch(faulty) if !faulty.tests.share);
    }
    exercise
}

/// Leaves in the table only what the cases of `copied` need, and gives the paths of its solutions.
pub fn solutions<'a>(file: &'a mut Table, copied: &Exercise) -> Vec<&'a mut String> {
    let is_case = |fault: &Value| {
        copied
            .cases
            .iter()
            .any(|case| fault.get("name").and_then(Value::as_str) == Some(case.name.as_str()))
    };
    let has_faults = copied.cases.iter().any(|case| matches!(case.action, Action::Catch(_)));
    let mut paths = Vec::new();
    for (key, value) in
        file.get_mut("student_tests").and_then(Value::as_table_mut).into_iter().flatten()
    {
        let Value::Array(items) = value else { continue };
        match key.as_str() {
            "right" => {
                items.retain(|_| has_faults);
                paths.extend(items.iter_mut());
            }
            "fault" => {
                items.retain(is_case);
                paths.extend(items.iter_mut().filter_map(|fault| fault.get_mut("path")));
            }
            _ => {}
        }
    }
    paths
        .into_iter()
        .filter_map(|path| if let Value::String(path) = path { Some(path) } else { None })
        .collect()
}
