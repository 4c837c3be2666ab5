//! The example course: each exercise is short, passes `verify`, and is graded as a class's work.
#![cfg(target_os = "linux")]

use std::fs;

use crate::support::{Project, has, has_junit, has_module, repository};

const MOST_LINES: usize = 30;

/// Verifies an exercise, and then grades a class in which each sample is one student's work.
fn works(id: &str) {
    let course = repository("examples/course");
    let text = fs::read_to_string(course.join(format!("cases/{id}.toml"))).unwrap();
    assert!(text.lines().count() <= MOST_LINES);
    let suite = format!("--suite {}", shlex::try_quote(course.to_str().unwrap()).unwrap());
    let project = Project::new();
    project.fairmark(&format!("verify {id} {suite}")).assert().success();

    let exercise: toml::Table = text.parse().unwrap();
    let main = exercise["file"].as_str().or_else(|| exercise["file"][0].as_str()).unwrap();
    let samples = exercise["sample"].as_array().unwrap();
    for (student, sample) in samples.iter().enumerate() {
        let root = course.join(sample["path"].as_str().unwrap());
        for file in walkdir::WalkDir::new(&root)
            .into_iter()
            .flatten()
            .filter(|entry| entry.path().is_file())
        {
            let name = if root.is_dir() {
                file.path().strip_prefix(&root).unwrap().to_str().unwrap()
            } else {
                main
            };
            project.write(&format!("class/s{student}/{name}"), fs::read(file.path()).unwrap());
        }
    }
    project.fairmark(&format!("grade {id} class --out marks {suite}")).assert().success();
    let mut grades = csv::Reader::from_path(project.path("marks/grades.csv")).unwrap();
    let column = grades.headers().unwrap().iter().position(|name| name == "total").unwrap();
    let totals = grades.records().map(|row| row.unwrap()[column].parse::<f64>().unwrap());
    let most =
        project.json(&format!("list {id} {suite}")).1["exercises"][0]["max"].as_f64().unwrap();
    let is_right: Vec<_> = samples.iter().map(|sample| sample.get("fails").is_none()).collect();
    assert!(is_right.contains(&true) && is_right.contains(&false));
    assert_eq!(totals.map(|total| total == most).collect::<Vec<_>>(), is_right);
}

#[test]
fn a_python_class() {
    if has("python3") {
        works("inventory");
    }
}

#[test]
fn a_java_class_under_junit() {
    if has_junit() {
        works("account");
    }
}

#[test]
fn a_cpp_container() {
    if has("c++") {
        works("ring");
    }
}

#[test]
fn a_c_library_with_a_makefile() {
    if has("cc") && has("make") {
        works("intset");
    }
}

#[test]
fn a_c_function_that_must_be_recursive() {
    if has("cc") {
        works("digits");
    }
}

#[test]
fn tests_that_the_student_writes() {
    if has_module("pytest") {
        works("median-tests");
    }
}

#[test]
fn a_command_that_keeps_a_file() {
    if has("python3") {
        works("todo");
    }
}

#[test]
fn a_game_with_an_interactor() {
    if has("python3") {
        works("guess");
    }
}

#[test]
fn a_notebook_with_pandas() {
    if has_module("pandas") {
        works("sales");
    }
}

#[test]
fn a_function_that_must_scale() {
    if has("python3") {
        works("unique");
    }
}

#[test]
fn a_bar_chart() {
    if has_module("matplotlib") && has_module("pandas") {
        works("rainfall");
    }
}

#[test]
fn an_image() {
    if has("python3") {
        works("mirror");
    }
}
