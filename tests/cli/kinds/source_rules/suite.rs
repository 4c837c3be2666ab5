//! Source rules among a suite's other parts.

use insta::assert_snapshot;

use super::exercise;
use crate::support::{Project, cases, has, verdicts};

const LOOPING: &str = "def digits(n):\n    count = 0\n    while n:\n        n //= 10\n        count += 1\n    return count\n";

fn recursion_first() -> Project {
    let project = Project::new();
    project.write(
        "cases/ex.toml",
        "file = 'ex.py'\nreference = 'ex.py'\n[[case]]\nname = 'recursive'\nsource.function = 'digits'\n\
        source.required = ['recursion']\nsource.forbidden = ['loop', 'goto']\n\
        [[case]]\nname = 'three'\nneeds = ['recursive']\nrepl = \">>> digits(123)\\n3\"",
    );
    project.write("ex.py", LOOPING);
    project
}

#[test]
fn a_failure_quotes_the_line_and_holds_back_the_cases_that_need_it() {
    if has("python3") {
        assert_snapshot!(recursion_first().screen("check ex ex.py"));
    }
}

#[test]
fn verify_objects_to_a_reference_that_breaks_a_rule_and_to_a_rule_that_cannot_apply() {
    if has("python3") {
        assert_snapshot!(recursion_first().screen("verify"));
    }
}

#[test]
fn rules_that_cannot_work_are_refused() {
    let refusals = [
        ("ex.java", "required = ['goto']"),
        ("ex.c", "forbidden = ['lambda']"),
        ("ex.py", "function = 'f'"),
        ("ex.py", "function = 'f', top_level = []"),
        ("ex.py", "required = ['loop'], forbidden = ['loop']"),
        ("ex.py", "forbidden_patterns = [{ pattern = '$A ==' }]"),
        ("ex.sh", "forbidden = ['loop']"),
    ];
    assert_snapshot!(
        refusals.map(|(file, rules)| exercise(file, "", &[rules]).screen("list")).join("\n")
    );
}

#[test]
fn deep_code_is_checked_and_code_that_cannot_be_parsed_gets_no_mark() {
    if !has("cc") {
        return;
    }
    let project = exercise("ex.c", "", &["function = 'f', forbidden = ['loop', 'recursion']"]);
    let verdict = |source: String| {
        project.write("ex.c", source);
        verdicts(&cases(&project.json("check ex ex.c").1))[0].to_owned()
    };
    let chain: String =
        (0..3000).map(|n| format!("int f{}(void) {{ return f{n}(); }}\n", n + 1)).collect();
    let deep = format!(
        "int f0(void) {{ for (;;); }}\n{chain}int f(void) {{ return f3000(){}; }}",
        " + 1".repeat(3000)
    );
    assert_eq!(verdict(deep), "wrong-output");
    assert_eq!(
        verdict("int f(int n) <% while (n) <%\n n--;\n %> return n; %>".into()),
        "grader-error"
    );
}

#[test]
fn a_class_is_graded_again_when_the_starter_changes() {
    if !has("python3") {
        return;
    }
    let project = exercise("ex.py", "starter = 'start.py'", &["forbidden = ['loop']"]);
    project.write("class/ann/ex.py", LOOPING);
    let total = |starter| {
        project
            .write("start.py", starter)
            .fairmark("grade ex class --out marks")
            .assert()
            .success();
        let mut grades = csv::Reader::from_path(project.path("marks/grades.csv")).unwrap();
        let column = grades.headers().unwrap().iter().position(|name| name == "total").unwrap();
        grades.records().next().unwrap().unwrap()[column].to_owned()
    };
    assert_eq!([total("pass\n"), total(LOOPING)], ["0", "1"]);
}
