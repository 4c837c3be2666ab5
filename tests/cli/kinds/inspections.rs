//! Source rules and style cases.

use serde_json::Value;

use crate::support::{Project, cases, has};

/// The one case of an exercise with these keys, on a source file.
fn inspect(keys: &str, source: &str) -> Value {
    let project = Project::new();
    let exercise = format!("file = 'ex.py'\n[[case]]\nname = 'only'\npoints = 5\n{keys}\n");
    project.write("cases/ex.toml", exercise).write("ex.py", source);
    cases(&project.json("check ex ex.py").1).remove(0)
}

#[test]
fn source_rules_read_the_syntax_tree_and_name_the_line() {
    if !has("python3") {
        return;
    }
    let rules = "source.forbidden_calls = ['print', 'input', '.sort', 'os.system']\n\
        source.allowed_imports = ['os']\nsource.top_level = ['docstring', 'constant', 'function']";
    let innocent = "'''print(1); import re'''\nSIZE: int = len('input()')  # print(2)\n\
        def f(input, log):\n    log.print(input)\n    while True: pass\n";
    assert_eq!(inspect(rules, innocent)["verdict"], "pass");
    for (source, offence) in [
        ("def f():\n    return f'{print(1)}'", "Line 2 calls print"),
        ("\nSHOW = print", "Line 2 uses print"),
        ("def f(print): pass\ndef g(): return print", "Line 2 uses print"),
        ("def f():\n    eval('print(1)')", "Line 2 calls print"),
        ("def f():\n    getattr(__builtins__, 'input')()", "Line 2 calls input"),
        ("def f(): pass\nALL = list(map(f, 'ab'))", "Line 2 has code at the top level"),
        ("def f(items):\n    items[0].sort()", "Line 2 calls .sort"),
        ("from os import system as run\ndef f(): run('ls')", "Line 2 calls os.system"),
        ("def f():\n    import re", "Line 2 imports re"),
        ("def f():\n    __import__('re')", "Line 2 imports re"),
        ("def f(): pass\nresult = f()", "Line 2 has code at the top level"),
        ("while True: pass", "Line 1 has code at the top level"),
    ] {
        assert_eq!(inspect(rules, source)["message"], format!("{offence}, which is not allowed."));
    }
}

/// A linter that finds each line with TODO, unless it has the usual switch.
const LINTER: &str = r#"
files."lint.py" = '''
import sys
for number, line in enumerate(open(sys.argv[1]), 1):
    if "TODO" in line and "noqa" not in line:
        print(f"{sys.argv[1]}:{number}:1: unfinished")
    if "CRASH" in line:
        raise KeyError("broken")
    if "GIVE UP" in line:
        sys.exit(0)
print("done")
'''
style = { command = "python3 lint.py {file}", deduction = 2, finished = '^done$' }"#;

#[test]
fn each_finding_costs_its_points_down_to_zero() {
    if !has("python3") {
        return;
    }
    let score = |findings| {
        inspect(LINTER, &format!("pass\n{}", "# TODO\n".repeat(findings)))["score"].as_f64()
    };
    assert_eq!([0, 1, 2, 3].map(score), [5.0, 3.0, 1.0, 0.0].map(Some));
    assert_eq!(inspect(LINTER, "\n")["score"], 0.0, "an empty file");
}

#[test]
fn a_comment_cannot_switch_a_finding_off() {
    if !has("python3") {
        return;
    }
    let case = inspect(LINTER, "pass\npass # TODO # noqa\n");
    assert_eq!(case["score"], 3.0);
    assert!(case["message"].as_str().unwrap().contains("Line 2 tries to switch findings off"));
}

#[test]
fn a_linter_that_crashes_or_gives_up_gives_no_mark() {
    if !has("python3") {
        return;
    }
    for source in ["# TODO\n# CRASH\n", "# GIVE UP\n"] {
        let case = inspect(LINTER, source);
        assert_eq!((&case["verdict"], &case["score"]), (&"grader-error".into(), &0.0.into()));
    }
    let silent = inspect("style.command = ['python3', '-c', 'exit(2)']", "pass\n");
    assert_eq!(silent["verdict"], "grader-error");
}

#[test]
fn an_absent_linter_is_skipped_with_the_command_that_installs_it() {
    if !has("python3") {
        return;
    }
    for command in ["no-such-linter {file}", "python3 -m no_such_linter {file}"] {
        let case =
            inspect(&format!("style = {{ command = '{command}', install = 'get it' }}"), "pass");
        assert_eq!(case["verdict"], "skipped");
        assert_eq!(case["message"], "The linter is not installed. Install it with: get it");
    }
}
