//! `verify --mutate` and `fuzz` in each language, and their agreement with `check`.

use serde_json::Value;

use crate::support::{Project, has};

/// The findings of `verify --mutate` that are about mutants.
fn mutants(project: &Project) -> String {
    project.fairmark("record --accept").assert().success();
    let (_, result) = project.json("verify --mutate");
    let mut shown = String::new();
    for finding in result["exercises"][0]["findings"].as_array().unwrap() {
        if finding["check"] == "mutant" {
            let details = finding["details"].as_array().into_iter().flatten();
            for line in [&finding["message"]].into_iter().chain(details).filter_map(Value::as_str) {
                shown += &format!("{line}\n");
            }
        }
    }
    shown
}

/// Each program says whether it has at least one argument, and no case tries exactly one.
fn finds_the_untried_boundary(tool: &str, file: &str, source: &str) {
    if !has(tool) {
        return;
    }
    let project = Project::new();
    let cases = "[[case]]\nname = 'none'\n[[case]]\nname = 'three'\nargs = ['a', 'b', 'c']";
    project.write(file, source);
    project.write("cases/ex.toml", format!("file = '{file}'\nreference = '{file}'\n{cases}"));
    insta::assert_snapshot!(file.replace('.', "_"), mutants(&project));
}

#[test]
fn in_c() {
    let source = "int main(int count, char **words) {\n  return count > 1;\n}\n";
    finds_the_untried_boundary("cc", "ex.c", source);
}

#[test]
fn in_cpp() {
    let source = "int main(int count, char **) {\n  return bool{count > 1};\n}\n";
    finds_the_untried_boundary("c++", "ex.cpp", source);
}

#[test]
fn in_java() {
    let source = "class Ex {\n  public static void main(String[] words) {\n    \
        System.out.println(words.length > 0);\n  }\n}\n";
    finds_the_untried_boundary("javac", "Ex.java", source);
}

#[test]
fn in_javascript() {
    finds_the_untried_boundary("node", "ex.js", "console.log(process.argv.length > 2);\n");
}

#[test]
fn in_python() {
    finds_the_untried_boundary("python3", "ex.py", "import sys\nprint(len(sys.argv) > 1)\n");
}

#[test]
fn in_a_notebook() {
    let source = r#"{"cells": [{"cell_type": "code", "source": "import sys"},
        {"cell_type": "code", "source": "%load_ext autoreload\nprint(len(sys.argv) > 1)"}]}"#;
    finds_the_untried_boundary("python3", "ex.ipynb", source);
}

#[test]
fn in_rust() {
    let source = "fn main() {\n    let many = std::env::args().len() > 1;\n    \
        std::process::exit(many as i32)\n}\n";
    finds_the_untried_boundary("rustc", "ex.rs", source);
}

#[test]
#[cfg(target_os = "linux")]
fn a_memory_fault_fails_under_fuzz_and_mutation_as_under_check() {
    if !has("cc") {
        return;
    }
    let right = "#include <stdlib.h>\nint main(void) {\n  char *text = malloc(sizeof(int));\n  \
        text[3] = *text = EXIT_SUCCESS;\n  free(text);\n}\n";
    let project = Project::new();
    let cases = "file = 'ex.c'\nreference = 'right.c'\nmemory_check = 'leaks'\n\
        generator.stdin = ['1']\n[[case]]\nname = 'a'";
    project.write("cases/ex.toml", cases).write("right.c", right);
    project.write("ex.c", right.replace("[3]", "[4]"));
    let survivors = mutants(&project);
    assert!(survivors.contains("+ text[2]") && !survivors.contains("+ text[4]"), "{survivors}");
    assert!(!survivors.contains("- free(text)"), "{survivors}");

    let (_, found) = project.json("fuzz ex --seed 1 --inputs 1");
    let found = format!("crash: {}", found["message"].as_str().unwrap());
    assert_eq!(crate::support::judgements(&project.json("check ex").1), [found]);
}
