//! Results that are objects, and what is said of a wrong result.

use predicates::str::contains;

use crate::support::{Project, has, has_module, judgements};

/// An exercise `ex` with one case for each call, not yet recorded.
fn exercise(keys: &str, reference: &str, calls: &[&str]) -> Project {
    let mut text = format!("file = 'ex.py'\nreference = 'ref/ex.py'\n{keys}\n");
    for (index, call) in calls.iter().enumerate() {
        text += &format!("[[case]]\nname = 'c{index}'\ncall = '''{call}'''\n");
    }
    let project = Project::new();
    project.write("cases/ex.toml", text).write("ref/ex.py", reference);
    project
}

fn recorded(keys: &str, reference: &str, calls: &[&str]) -> Project {
    let project = exercise(keys, reference, calls);
    project.fairmark("record --accept").assert().success();
    project
}

fn check(project: &Project, source: &str) -> Vec<String> {
    judgements(&project.write("ex.py", source).json("check ex ex.py").1)
}

const OBJECTS: &str = "\
import datetime, itertools
from fractions import Fraction
class Node:
    def __init__(self, item, before=None):
        self.item, self.before, self.after = item, before, None
        if before: before.after = self
def third(): return Fraction(1, 3)
def leap(): return datetime.date(2024, 2, 29)
def odds():
    yield from itertools.count(1, 2)
def chain(): return Node('b', Node('a')).before
";

#[test]
fn objects_are_compared_by_value() {
    if !has("python3") {
        return;
    }
    let calls = ["third()", "leap()", "odds()", "chain()"];
    let project = recorded("compare.relative_tolerance = 1e-3", OBJECTS, &calls);
    let right = OBJECTS.replace("(1, 3)", "('2/6')").replace(
        "yield from itertools.count(1, 2)",
        "return (2 * n + 1 for n in itertools.count())",
    );
    assert_eq!(check(&project, &right), ["pass"; 4]);
    let wrong = OBJECTS
        .replace("(1, 3)", "(1, 4)")
        .replace("2024, 2, 29", "2025, 2, 28")
        .replace("count(1, 2)", "chain([1], [1 / 0])")
        .replace("before.after = self", "before.after = Node('b')");
    assert_eq!(
        check(&project, &wrong),
        [
            "wrong-output: third() returned Fraction(1, 4); expected Fraction(1, 3).",
            "wrong-output: leap() returned date(2025, 2, 28); expected date(2024, 2, 29).",
            "crash: odds() raised ZeroDivisionError on line 10: division by zero.",
            "wrong-output: chain() returned a Node in which result.after.before is None; expected enclosing(2).",
        ]
    );
}

#[test]
fn tables_and_arrays_take_the_tolerance() {
    if !has_module("pandas") {
        return;
    }
    let reference = "import numpy as np, pandas as pd\n\
        def thirds(): return np.arange(3) / 3\n\
        def prices(): return pd.DataFrame({'count': [1, 2], 'price': [4.5, 2]}, ['mint', 'plum'])\n";
    let keys = "compare.tolerance = 1e-3\nlimits.time = '10s'";
    let project = recorded(keys, reference, &["thirds()", "prices()"]);
    let right = reference.replace("/ 3", "* 0.3333").replace("[1, 2]", "[1.0, 2.0]");
    assert_eq!(check(&project, &right), ["pass"; 2]);
    let wrong = reference.replace("/ 3", "* 0.33").replace("4.5, 2", "4.5, 2.5");
    let judged = check(&project, &wrong);
    assert!(judged[0].starts_with("wrong-output: thirds() returned array([0.0, 0.33, 0.66])"));
    assert!(judged[1].ends_with("result.loc['plum', 'price'] is 2.5; expected 2.0."), "{judged:?}");
}

#[test]
fn a_result_with_no_value_is_not_recorded() {
    if !has("python3") {
        return;
    }
    for result in ["lambda: 1", "[open(__file__)]", "object()", "__import__('queue').Queue()"] {
        let project = exercise("", &format!("def make(): return {result}"), &["make()"]);
        let refusal = project.fairmark("record").assert().code(2);
        refusal.stderr(contains("ex/c0 cannot be recorded")).stderr(contains("`repl` case"));
    }
    recorded("compare.stdout.ignore = true", "def make(): return len", &["make()"]);
}

#[test]
fn an_old_snapshot_of_a_type_alone_gives_no_mark() {
    if !has("python3") {
        return;
    }
    let project = recorded("", OBJECTS, &["third()", "leap()"]);
    let path = "snapshots/ex/c0.snap";
    project.write(path, project.read(path).replace("Fraction(1, 3)", "[<Fraction object>]"));
    let judged =
        check(&project, &OBJECTS.replace("Fraction(1, 3)", "[type('Fraction', (int,), {})]"));
    assert!(judged[0].starts_with("grader-error") && judged[0].contains("fairmark record"));
    assert_eq!(judged[1], "pass");
    project.fairmark("verify").assert().failure().stdout(contains("holds only a type (Fraction)"));
}

#[test]
fn advice_is_given_only_where_the_run_shows_its_cause() {
    if !has("python3") {
        return;
    }
    let reference = "def shout(text): return text.upper()\ndef shouts(texts): texts.sort()\n";
    let project = recorded("", reference, &["shout('hi')", "shouts([2, 1])"]);
    let all = ["instead of returning", "no `return`", "rename", "change argument 1 itself"];
    for (old, new, advice) in [
        ("return text.upper()", "print(text.upper())", "It printed HI instead of returning it."),
        ("return text.upper()", "print(text)", "shout has no `return` with a value"),
        ("return text.upper()", "return print(text)", ""),
        ("def shout(", "def Shuot(", "rename Shuot to shout, on line 1"),
        ("def shout(", "def yell(", ""),
        ("texts.sort()", "return sorted(texts)", "it should change argument 1 itself"),
    ] {
        project.write("ex.py", reference.replace(old, new));
        let output = project.fairmark("check ex ex.py").assert().code(1).get_output().clone();
        let said = str::from_utf8(&output.stdout)
            .unwrap()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(said.contains(advice), "{said}");
        assert!(all.iter().all(|other| said.contains(other) == advice.contains(other)), "{said}");
    }
}

#[test]
fn code_outside_the_function_is_not_blamed_on_it() {
    if !has("python3") {
        return;
    }
    let project = recorded("", "def one(): return 1", &["one()"]);
    let judged = check(&project, "def one(): return 1\nimport os\nos._exit(0)");
    assert!(judged[0].starts_with("crash: The code outside your functions"), "{judged:?}");
}

#[test]
fn a_students_module_may_share_a_name_with_the_drivers() {
    if !has("python3") {
        return;
    }
    let project = recorded("extra_files = ['*.py']", "def one(): return 1j", &["one()"]);
    project.write("values.py", "ONE = 1j").write("loader.py", "from values import ONE");
    assert_eq!(check(&project, "import loader\ndef one(): return loader.ONE"), ["pass"]);
}

#[test]
fn a_function_that_must_exist_may_have_any_parameters() {
    if !has("cc") {
        return;
    }
    let project = Project::new();
    project.write("cases/ex.toml", "file = 'ex.c'\n[[case]]\nname = 'a'\ndefines = 'find'");
    for (file, source, is_defined) in [
        ("ex.c", "static int find(int *items, double limit) { return 0; }", true),
        ("ex.c", "int find(void);", false),
        ("ex.c", "int find = 1;", false),
        ("ex.py", "def find(a, b, c): 1 / 0", true),
        ("ex.py", "find = 1", false),
    ] {
        let judged = judgements(&project.write(file, source).json(&format!("check ex {file}")).1);
        let absent = format!("wrong-output: {file} has no function named find.");
        assert_eq!(judged, [if is_defined { "pass" } else { &absent }], "{source}");
    }
}
