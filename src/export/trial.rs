//! A small suite that tries each language and framework of the real one, while an image is built.
//! A bundle holds no reference, so the real suite cannot show whether a right program would pass.

use std::collections::BTreeMap;

use super::setup;
use crate::framework::{self, Example};
use crate::model::{Exercise, File};

/// Each exercise's solution is in `work/`, in a folder of the exercise's name.
pub fn suite(exercises: &[Exercise]) -> Vec<File> {
    let mut files = Vec::new();
    for language in setup::languages(exercises) {
        let extension = language.profile().extensions[0];
        let solution = File::new(format!("smallest{extension}"), language.smallest_program());
        let keys = "[[case]]\nname = 'runs'\ntranscript = ''\n";
        files.extend(exercise(&extension[1..], solution, keys));
    }
    // Sets that are tried in the same way are tried once.
    let mut examples = BTreeMap::new();
    for set in exercises.iter().flat_map(Exercise::framework_sets) {
        if let Some(example) = framework::of(set).example(set) {
            examples.insert((set.framework, example.tests[0].bytes.clone()), example);
        }
    }
    for (((framework, _), Example { solution, tests }), number) in examples.into_iter().zip(1..) {
        let id = format!("{framework}-{number}");
        let tests = super::inside(&format!("tests/{id}"), tests);
        let names: toml::Value = tests.iter().map(|file| &*file.path).collect::<Vec<_>>().into();
        let keys = format!("[[tests]]\nframework = '{framework}'\nfiles = {names}\n");
        files.extend(exercise(&id, solution, &keys).into_iter().chain(tests));
    }
    files
}

/// An image may be built on a slow machine, so the limits are wide.
fn exercise(id: &str, solution: File, keys: &str) -> [File; 2] {
    let (name, path) = (&solution.path, format!("work/{id}/{}", solution.path));
    let limits = "limits = { time = '30s', wall = '90s' }";
    let text = format!("file = '{name}'\nreference = '{path}'\n{limits}\n{keys}");
    [File::new(format!("cases/{id}.toml"), text), File { path, ..solution }]
}
