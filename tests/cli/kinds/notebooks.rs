//! Jupyter notebooks, wherever Python can be handed in.

use predicates::str::contains;
use serde_json::json;

use crate::support::{Project, has, judgements};

/// A text cell, and then these as cells 2, 3 and so on.
fn notebook(cells: &[&str]) -> String {
    let code = |source: &&str| {
        let lines: Vec<_> = source.split_inclusive('\n').collect();
        json!({ "cell_type": "code", "metadata": {}, "outputs": [], "source": lines })
    };
    let title = json!({ "cell_type": "markdown", "metadata": {}, "source": "# print('no code')" });
    let cells: Vec<_> = [title].into_iter().chain(cells.iter().map(code)).collect();
    format!("{:#}", json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4 }))
}

const DOUBLE: &str = "def double(n):\n    return 2 * n";
const MAIN: &str = "size = 1\nprint(double(size))";

/// A run, a call and a source rule.
fn course(file: &str) -> Project {
    let project = Project::new();
    let cases = "[[case]]\nname = 'run'\ngiven.size = '4'\n[[case]]\nname = 'call'\ncall = 'double(2)'\n\
        [[case]]\nname = 'rule'\nsource.forbidden_calls = ['abs']";
    project.write("cases/ex.toml", format!("file = '{file}'\nreference = 'ref.ipynb'\n{cases}"));
    project.write("ref.ipynb", notebook(&[DOUBLE, MAIN]));
    project.fairmark("record --accept").assert().success();
    project
}

fn check(project: &Project, cells: &[&str]) -> Vec<String> {
    judgements(&project.write("ex.ipynb", notebook(cells)).json("check ex").1)
}

#[test]
fn magics_and_failing_cells_cost_nothing() {
    if !has("python3") {
        return;
    }
    let project = course("ex.py");
    let cells =
        ["%sql x\n!pip install x\n!ls", "scratch / 0", "def broken(:", DOUBLE, "display(1)", MAIN];
    assert_eq!(check(&project, &cells), ["pass"; 3]);
    let notes = project.json("check ex ex.ipynb").1["exercises"][0]["notes"].to_string();
    assert!(!notes.contains("no marks"), "{notes}");
    assert!(notes.contains("`%sql x` in cell 2 and `!pip install x` in cell 2."), "{notes}");
}

#[test]
fn messages_name_the_cell() {
    if !has("python3") {
        return;
    }
    let project = course("ex.ipynb");
    let judged = check(&project, &["x = 1\ny = 2", "def double(n):\n    return abs(n) / 0", MAIN]);
    assert!(judged[0].starts_with("crash") && judged[0].contains("cell 3, line 2"), "{judged:?}");
    assert!(judged[1].contains("raised ZeroDivisionError in cell 3, line 2"), "{judged:?}");
    assert_eq!(judged[2], "wrong-output: Cell 3, line 2 calls abs, which is not allowed.");

    project.write("ex.ipynb", notebook(&["scratch", "size = 1\nprint(size)"]));
    let output = project.fairmark("check ex").assert().code(1);
    output
        .stdout(contains("The later cells ran all the same."))
        .stdout(contains("ex.ipynb has no"));

    project.write("ex.ipynb", notebook(&["x = 1", "\ndef double(n)\n    return 2 * n", MAIN]));
    let output = project.fairmark("check ex --case call").assert().code(1);
    output.stdout(contains("Cell 3 was not run, for a syntax error on its line 2"));
}

#[test]
fn a_class_may_hand_in_either_form() {
    if !has("python3") {
        return;
    }
    for file in ["ex.py", "ex.ipynb"] {
        let project = course(file);
        let whole = notebook(&[DOUBLE, MAIN]);
        project.write("class/book/ex (1).ipynb", &whole).write("class/renamed/ex.py", &whole);
        project.write("class/script/ex.py", format!("{DOUBLE}\n{MAIN}"));
        project.fairmark("grade ex class --out out").assert().success();
        let grades = project.read("out/grades.csv");
        assert_eq!(grades.matches(",,3,3,").count(), 3, "{grades}");
        assert_eq!(project.read("out/sources/book/ex.ipynb"), whole);
    }
}

#[test]
fn of_a_notebook_and_a_script_the_likelier_is_graded_and_the_other_is_named() {
    if !has("python3") {
        return;
    }
    let project = course("ex.py");
    project.write("old/ex.ipynb", "{}").write("old/ex.py", "").write("ex_draft.py", "");
    assert_eq!(check(&project, &[DOUBLE, MAIN]), ["pass"; 3]);
    let output = project.write("ex.py", "").fairmark("check ex").assert().code(1);
    output.stdout(contains("ex.ipynb was not graded, since ex.py is there too."));
}

#[test]
fn a_line_of_a_steps_output_is_not_taken_for_a_cell() {
    if !has("python3") {
        return;
    }
    let project = course("ex.py");
    let case = "[[case]]\nname = 'a'\ngiven.size = '4'\nstep = [{ args = ['x'] }]";
    project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'ref.ipynb'\n{case}"));
    project.write("ref.ipynb", notebook(&["size = 1\nprint(0)\nprint(size)"]));
    project.fairmark("record --accept").assert().success();
    assert!(project.read("snapshots/ex/a.snap").contains("|4|"));
    project.write("ex.ipynb", notebook(&["size = 1\nprint(0)\nprint(size + 1)"]));
    let output = project.fairmark("check ex").assert().code(1);
    output.stdout(contains("Line 2 has the wrong")).stdout(contains("The case sets size = 4"));
}

#[test]
fn a_repl_case_sees_a_notebook_with_its_given_values() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let case = "given.size = '4'\nrepl = '''\n>>> double(size)\n8\n'''";
    project.write("cases/ex.toml", format!("file = 'ex.py'\n[[case]]\nname = 'a'\n{case}"));
    assert_eq!(check(&project, &["scratch", DOUBLE, MAIN]), ["pass"]);
    let judged = check(&project, &["size = 1", "def double(n):\n    return n / 0"]);
    assert!(judged[0].contains("cell 3, line 2"), "{judged:?}");
}

#[test]
fn a_courses_tests_import_a_notebook() {
    if !has("python3") {
        return;
    }
    let tests = "import unittest\nfrom ex import double\nclass Double(unittest.TestCase):\n    \
        def test_two(self): self.assertEqual(double(2), 4)";
    for file in ["ex.py", "ex.ipynb"] {
        let project = Project::new();
        let table = "[[tests]]\nframework = 'unittest'\nfiles = ['test_ex.py']";
        project
            .write("cases/ex.toml", format!("file = '{file}'\nreference = 'ref.ipynb'\n{table}"));
        project.write("test_ex.py", tests).write("ref.ipynb", notebook(&[DOUBLE]));
        project.fairmark("record --accept").assert().success();
        assert_eq!(check(&project, &["!ls", &format!("scratch\n{DOUBLE}")]), ["pass"]);
        project.write("ex.ipynb", notebook(&["x = 1", "def double(n):\n    return n / 0"]));
        let output = project.fairmark("check ex").assert().code(1);
        output.stdout(contains("ex.ipynb, cell 3, line 2")).stdout(contains("test_ex.py:4"));
    }
}

#[test]
fn a_corrupt_notebook_gets_a_clear_error() {
    if !has("python3") {
        return;
    }
    let (project, whole) = (course("ex.py"), notebook(&[DOUBLE]));
    for (text, cause) in [
        (&whole[..whole.len() / 2], "it is cut short"),
        ("", "it is empty"),
        ("<!DOCTYPE html>", "it is not JSON"),
        (&whole.replacen('\n', "\n<<<<<<< HEAD\n", 1), "Git conflict"),
        ("{\"worksheets\": []}", "no list of cells"),
        (
            "{\"cells\": [], \"metadata\": {\"kernelspec\": {\"language\": \"R\"}}}",
            "a notebook in R",
        ),
    ] {
        let judged = judgements(&project.write("ex.ipynb", text).json("check ex").1);
        assert!(
            judged[0].starts_with("not-built: ex.ipynb") && judged[0].contains(cause),
            "{judged:?}"
        );
    }
    project
        .write("ref.ipynb", "{")
        .fairmark("record")
        .assert()
        .code(2)
        .stderr(contains("cut short"));
}

#[test]
fn a_test_that_reads_the_source_sees_the_students_code_and_nothing_else() {
    if !has("python3") {
        return;
    }
    let tests = "import ast, unittest\nclass Source(unittest.TestCase):\n    def test_kinds(self):\n        \
        body = ast.parse(open('ex.py').read()).body\n        \
        self.assertEqual([type(statement) for statement in body], [ast.FunctionDef])";
    let project = Project::new();
    let table = "[[tests]]\nframework = 'unittest'\nfiles = ['test_ex.py']";
    project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'ref.py'\n{table}"));
    project.write("test_ex.py", tests).write("ref.py", DOUBLE);
    project.fairmark("record --accept").assert().success();
    assert_eq!(check(&project, &["%matplotlib inline", DOUBLE]), ["pass"]);
    assert_ne!(check(&project, &[DOUBLE, "for n in range(3):\n    pass"]), ["pass"]);
}

#[test]
fn a_command_that_starts_the_script_runs_it_as_a_notebook() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let case =
        "[[case]]\nname = 'a'\nstep = [{ run = 'python3 ex.py' }, { run = 'python3 -m ex' }]";
    project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'ref.py'\n{case}"));
    project.write("ref.py", "print(1)").fairmark("record --accept").assert().success();
    assert_eq!(check(&project, &["%%capture\nprint(0)", "display(2)\nprint(1)"]), ["pass"]);
}

#[test]
fn a_download_does_not_empty_a_file_that_the_case_provides() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let case = "[[case]]\nname = 'a'\nfiles.'a.csv' = '7'\ncall = 'text'";
    project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'ref.py'\n{case}"));
    project.write("ref.py", "text = '7'").fairmark("record --accept").assert().success();
    let cell = "!curl file:///no-such-file > a.csv\ntext = open('a.csv').read()";
    assert_eq!(check(&project, &[cell]), ["pass"]);
}

#[test]
fn saved_outputs_count_against_no_limit() {
    if !has("python3") {
        return;
    }
    let project = course("ex.py");
    let plot = format!(r#""outputs": [{{"data": {{"image/png": "{}"}}}}]"#, "A".repeat(17 << 20));
    let large = notebook(&[DOUBLE, MAIN]).replacen(r#""outputs": []"#, &plot, 1);
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let stored = zip::write::SimpleFileOptions::default();
    zip.start_file("ex.ipynb", stored.compression_method(zip::CompressionMethod::Stored)).unwrap();
    std::io::Write::write_all(&mut zip, large.as_bytes()).unwrap();
    project.write("class/folder/ex.ipynb", large);
    project.write("class/zipped/work.zip", zip.finish().unwrap().into_inner());
    project.fairmark("grade ex class --out out").assert().success();
    let grades = project.read("out/grades.csv");
    assert_eq!(grades.matches(",,3,3,").count(), 2, "{grades}");
}
