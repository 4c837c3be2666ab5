//! The same notebooks under a real Jupyter kernel and under Fairmark.
//!
//! cells.txt has a notebook for each part of IPython's manual. Each prints, and sets `answer`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Project, has_module, judgements, repository};

const CASES: &str = "file = 'ex.py'\nreference = 'kernel.py'\nlimits.time = '60s'\n\
    [[case]]\nname = 'run'\n[[case]]\nname = 'call'\ncall = 'answer'\n\
    [[tests]]\nframework = 'unittest'\nfiles = ['test_ex.py']";

fn cells(part: &str) -> Vec<Value> {
    let all = fs::read_to_string(repository("tests/cli/kinds/jupyter/cells.txt")).unwrap();
    let all = all.replace("\r\n", "\n");
    let text = all.split("==== ").find_map(|text| text.strip_prefix(part)).unwrap();
    let cell = |text: &str| {
        let (tags, source) = text.split_once('\n').unwrap();
        code_cell(source.trim_end(), tags.split_whitespace().collect())
    };
    text.split("\n----").skip(1).map(cell).collect()
}

fn code_cell(source: &str, tags: Vec<&str>) -> Value {
    json!({
        "cell_type": "code", "metadata": { "tags": tags }, "source": source,
        "outputs": [], "execution_count": null,
    })
}

fn notebook(cells: &[Value]) -> String {
    json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4 }).to_string()
}

/// What the kernel did becomes the reference. The notebook must match it when it is run, when it
/// is called and when a test imports it, and must stop matching once a cell spoils it.
fn agrees_with_the_kernel(part: &str) {
    if !["ipykernel", "nbclient", "matplotlib"].into_iter().all(has_module) {
        return;
    }
    let (project, home, mut cells) = (Project::new(), Project::new(), cells(part));
    home.write("ex.ipynb", notebook(&cells));
    let kernel = Command::new("python3")
        .args([repository("tests/cli/kinds/jupyter/kernel.py"), "ex.ipynb".into()])
        .env("IPYTHONDIR", home.path(".ipython"))
        .env("JUPYTER_RUNTIME_DIR", home.path(".runtime"))
        .env_remove("MPLBACKEND")
        .current_dir(home.path(""))
        .output()
        .unwrap();
    assert!(kernel.status.success(), "{}", String::from_utf8_lossy(&kernel.stderr));
    let script = String::from_utf8(kernel.stdout).unwrap();
    let answer = script.split_once("\nanswer = ").unwrap().1.trim();
    let test = format!(
        "import unittest, ex\nclass Same(unittest.TestCase):\n    \
         def test_answer(self): self.assertEqual(ex.answer, {answer})\n"
    );
    project.write("cases/ex.toml", CASES).write("kernel.py", &script).write("test_ex.py", test);
    project.fairmark("record --accept").assert().success();

    let mut check = |last: &str| {
        cells.push(code_cell(last, Vec::new()));
        judgements(&project.write("ex.ipynb", notebook(&cells)).json("check ex").1)
    };
    assert_eq!(check(""), ["pass"; 3]);
    let spoiled = check("answer = 0\nprint(answer)");
    assert!(spoiled.iter().all(|case| case.starts_with("wrong-output")), "{spoiled:?}");
}

#[test]
fn syntax_and_kept_results() {
    agrees_with_the_kernel("syntax");
}

#[test]
fn timing_and_capturing() {
    agrees_with_the_kernel("timing");
}

#[test]
#[cfg(unix)]
fn shell_lines_and_files() {
    agrees_with_the_kernel("shell");
}

#[test]
fn displays() {
    agrees_with_the_kernel("displays");
}

#[test]
fn top_level_await() {
    agrees_with_the_kernel("await");
}

#[test]
fn figures() {
    agrees_with_the_kernel("figures");
}
