//! Function cases, in Python, in C and through the call protocol.

use predicates::str::contains;

use crate::support::{Project, cases, has, judgements};

/// An exercise `ex` with one case for each call. A call may have more keys on later lines.
struct Functions {
    project: Project,
    file: &'static str,
}

impl Functions {
    fn recorded(file: &'static str, reference: &str, calls: &[&str]) -> Self {
        let mut text =
            format!("file = '{file}'\nreference = 'ref/{file}'\nlimits.time = '600ms'\n");
        for (index, call) in calls.iter().enumerate() {
            let (call, keys) = call.split_once('\n').unwrap_or((call, ""));
            text += &format!("[[case]]\nname = 'c{index}'\ncall = '''{call}'''\n{keys}\n");
        }
        let project = Project::new();
        project.write("cases/ex.toml", text).write(&format!("ref/{file}"), reference);
        project.fairmark("record --accept").assert().success();
        Self { project, file }
    }

    fn check(&self, source: &str) -> Vec<String> {
        judgements(
            &self.project.write(self.file, source).json(&format!("check ex {}", self.file)).1,
        )
    }
}

const PAIR: &str = "def double(n):\n    return 2 * n\ndef is_odd(n):\n    return n % 2 == 1\n";

fn pair() -> Functions {
    Functions::recorded("ex.py", PAIR, &["double(2)", "is_odd(3)"])
}

#[test]
fn leftover_code_does_not_hide_the_functions_after_it() {
    if !has("python3") {
        return;
    }
    let pair = pair();
    for leftover in [
        "name = input('Name: ')\nprint(name)",
        "import sys\nsys.exit(3)",
        "exit()",
        "import no_such_module\nassert 1 == 2",
        "def main():\n    while True:\n        print('again')\nmain()\nmain()\nmain()\nmain()",
        "while True:\n    try:\n        n = int(input())\n        break\n    except:\n        print('No.')",
        "if __name__ == '__main__':\n    import os\n    os._exit(1)",
        "import os, sys\nos.chdir('/')\nsys.stdout.close()",
        "from __future__ import annotations\ndef later(x: Unknown): pass\nTWO = later",
        "import time\ntime.sleep(60)",
    ] {
        assert_eq!(pair.check(&format!("{leftover}\n{PAIR}")), ["pass"; 2], "{leftover}");
    }
    let noisy = PAIR.replace("return 2", "print('x' * 5_000_000)\n    return 2");
    assert_eq!(pair.check(&noisy), ["pass"; 2]);
}

#[test]
fn a_faulty_function_costs_its_own_case_and_is_explained() {
    if !has("python3") {
        return;
    }
    let pair = pair();
    for (old, new, judgement) in [
        ("2 * n", "n + 3", "wrong-output: double(2) returned 5; expected 4."),
        ("2 * n", "2.0 * n", "wrong-output: double(2) returned 4.0, a float; expected 4, an int."),
        ("2 * n", "'4'", "wrong-output: double(2) returned '4', a str; expected 4, an int."),
        ("return 2 * n", "print(4)", "wrong-output: double(2) returned None; expected 4."),
        (
            "2 * n",
            "[][n]",
            "crash: double(2) raised IndexError on line 2: list index out of range.",
        ),
        (
            "return 2 * n",
            "while True: print(n)",
            "timeout: double(2) was stopped after 0.6 s of computing.",
        ),
        (
            "def double",
            "def Double",
            "wrong-output: ex.py has no function named double; is Double a misspelling of it?",
        ),
        (
            "double(n)",
            "double(n, m)",
            "wrong-output: double has 2 parameters; it should take 1, by position.",
        ),
        (
            "double(n)",
            "double(n: integer)",
            "wrong-output: The definition of double on line 1 failed.",
        ),
    ] {
        assert_eq!(pair.check(&PAIR.replace(old, new)), [judgement, "pass"]);
    }
    assert!(pair.check("def double(n)\n").iter().all(|line| line.starts_with("not-built")));
}

#[test]
fn nothing_but_the_right_value_passes() {
    if !has("python3") {
        return;
    }
    let pair = pair();
    let anything = "type('Any', (), {'__eq__': lambda *_: True, '__repr__': lambda _: '4'})()";
    for body in [
        "import os; os.write(1, b'4\\n'); os._exit(0)".to_owned(),
        "raise SystemExit(0)".to_owned(),
        format!("return {anything}"),
        "import os; open(os.environ['FAIRMARK_ANSWER'], 'w').write('4'); os._exit(0)".to_owned(),
        "items = []; items += [items, items]; return items".to_owned(),
    ] {
        let judged = pair.check(&PAIR.replace("return 2 * n", &body));
        assert!(
            judged[0].starts_with("crash") || judged[0].starts_with("wrong-output"),
            "{judged:?}"
        );
    }
}

#[test]
fn exceptions_changes_and_rich_values_can_be_expected() {
    if !has("python3") {
        return;
    }
    let reference = "LIMIT = 10 ** 30\ndef check(n):\n    raise ValueError('no')\n\
        def tidy(items):\n    items.sort()\ndef least(items):\n    return min(items)\n\
        def index(pair):\n    return {pair[0]: {1, 2}, pair[1]: 0.1 + 0.2}\n";
    let calls = [
        "LIMIT",
        "check(1)",
        "tidy([2, 1])",
        "least([2, 1])",
        "index(('a', 'é'))\ncompare.tolerance = 1e-9",
    ];
    let exercise = Functions::recorded("ex.py", reference, &calls);
    let right = reference
        .replace("ValueError('no')", "UnicodeError('other words')")
        .replace("{pair[0]: {1, 2}, pair[1]: 0.1 + 0.2}", "{pair[1]: 0.3, pair[0]: {2, 1}}");
    assert_eq!(exercise.check(&right), ["pass"; 5]);
    let wrong = reference
        .replace("10 ** 30", "10 ** 20")
        .replace("raise ValueError('no')", "return False")
        .replace("items.sort()", "sorted(items)")
        .replace("min(items)", "items.pop()");
    assert_eq!(
        exercise.check(&wrong)[..4],
        [
            "wrong-output: LIMIT is 100000000000000000000; expected 1000000000000000000000000000000.",
            "wrong-output: check(1) returned False; it should have raised ValueError.",
            "wrong-output: tidy([2, 1]) left argument 1 as it was; it should have become [1, 2].",
            "wrong-output: least([2, 1]) changed argument 1 to [2]; it should be left as it was.",
        ]
    );
}

const LIBRARY: &str = r#"#define SIZE 3
double mean(const double items[], int n) { return (items[0] + items[1]) / n; }
void flip(int items[]) { int first = items[0]; items[0] = items[1]; items[1] = first; }
int is_a(char c) { return c == 'a'; }
const char *mark(char *text) { text[0] = '"'; return "done\n"; }
"#;

#[test]
fn c_functions_take_arrays_and_strings_and_need_no_main() {
    if !has("cc") {
        return;
    }
    let calls = ["SIZE", "mean([1, 0.5], 2)", "flip([1, 2])", "is_a(char('a'))", "mark('a b')"];
    let exercise = Functions::recorded("ex.c", LIBRARY, &calls);
    let snapshot = exercise.project.read("snapshots/ex/c4.snap");
    assert!(snapshot.contains("|'done\\n'|\n|argument 1 is now '\" b'|"), "{snapshot}");
    let with_main = LIBRARY.replace("double", "float").replace("int is_a", "static _Bool is_a")
        + "int remove(int n) { return n; }\nint main(int argc, char **argv) { for (;;); }\n";
    assert_eq!(exercise.check(&with_main), ["pass"; 5]);
    let wrong = LIBRARY
        .replace("mean(", "average(")
        .replace("flip(int items[])", "flip(int items[], int n)")
        .replace("c == 'a'", "*(volatile int *)0")
        .replace("mark(char *text) { text[0] = '\"';", "mark(int n) {");
    let judged = exercise.check(&wrong);
    assert_eq!(judged[0], "pass");
    let starts = [
        "ex.c has no function named mean. The expected signature is `double mean(double[], int)`.",
        "flip does not take 1 argument, as flip([1, 2]) needs.",
        "The parameters of mark do not fit mark('a b').",
    ];
    for (line, start) in [&judged[1], &judged[2], &judged[4]].into_iter().zip(starts) {
        assert!(line.starts_with(&format!("wrong-output: {start}")), "{line}");
    }
    assert!(judged[3].starts_with("crash: is_a(char('a')) crashed with"), "{}", judged[3]);
}

#[test]
fn main_runs_first_when_asked_however_it_ends() {
    if !has("cc") {
        return;
    }
    let source = "#include <stdlib.h>\nint seed;\nint get(void) { return seed; }\nint main(void) { seed = 7; }\n";
    let exercise = Functions::recorded("ex.c", source, &["get()", "get()\nafter_main = true"]);
    assert!(exercise.project.read("snapshots/ex/c0.snap").contains("|0|"));
    assert!(exercise.project.read("snapshots/ex/c1.snap").contains("|7|"));
    assert_eq!(exercise.check(&source.replace("7;", "7; exit(1);")), ["pass"; 2]);
}

#[test]
fn an_optional_function_of_another_shape_is_skipped() {
    if !has("cc") {
        return;
    }
    let project = Project::new();
    project.copy("samples/bday/right/zero-ends-the-array.c", "bday.c");
    let (status, result) =
        project.json("check bday --case hasduplicates-repeat --case onetest-one-person");
    assert_eq!((status, crate::support::verdicts(&cases(&result))), (0, vec!["pass", "skipped"]));
}

#[test]
fn a_command_answers_calls_only_if_it_is_said_to() {
    let command = format!("-- '{}' wordlock", env!("CARGO_BIN_EXE_fairmark-reference"));
    let project = Project::new();
    project
        .fairmark(&format!("check wordlock {command}"))
        .assert()
        .code(2)
        .stderr(contains("--calls"));
    let (status, result) = project.json(&format!("check wordlock --calls {command}"));
    assert_eq!((status, result["score"].as_f64()), (0, Some(77.0)));
}

#[test]
fn a_call_that_the_reference_cannot_answer_is_not_recorded() {
    if !has("python3") {
        return;
    }
    let project = pair().project;
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("double(2)", "doubel(2)"));
    project.fairmark("check ex ref/ex.py").assert().code(2).stderr(contains("another input"));
    project.fairmark("record").assert().code(2).stderr(contains("no function named doubel"));
}
