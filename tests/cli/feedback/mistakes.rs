//! Ordinary first-month mistakes are named, and nothing is said that the run does not show.

use insta::assert_snapshot;
use serde_json::Value;

use super::report;
use crate::support::{Project, cases, has};

const ADD: &str = "read a b; echo \"Sum: $((a + b))\"";
const CASES: &str = "limits.time = '0.5s'
    [[case]]\nname = 'small'\nstdin = ['3 4']\nhint = 'HINT one'
    [[case]]\nname = 'large'\nstdin = ['30 12']\nhint = 'HINT two'";

fn unwrapped(project: &Project, args: &str) -> String {
    report(project, args).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each row is a program and words of its report. It fails both cases for one cause, with no hint.
#[track_caller]
fn names(file: &str, whole: impl Fn(&str) -> String, rows: &[(&str, &str)]) {
    let project = Project::recorded(ADD, CASES);
    for (body, words) in rows {
        let text = unwrapped(project.write(file, whole(body)), &format!("check ex {file}"));
        let headings = text.matches("FAIL ").count() + text.matches("NOT RUN ").count();
        assert!(text.contains(words) && !text.contains("HINT") && headings == 1, "{body}\n{text}");
    }
}

#[test]
fn in_c() {
    if !has("cc") {
        return;
    }
    let whole = |body: &str| {
        format!("#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a = 0, b = 0;\n{body}\n}}\n")
            .replace("READ", "scanf(\"%d %d\", &a, &b);")
            .replace("PRINT", "printf(\"Sum: %d\\n\", a + b);")
    };
    let rows = [
        ("scanf_s(\"%d %d\", &a, &b); PRINT", "line 4 calls scanf_s, which only Microsoft's"),
        ("READ PRINT\ngetch();", "line 5 calls getch, which exists only on Windows"),
        ("#include <conio.h>", "line 4 includes conio.h, which exists only on Windows"),
        (
            "READ PRINT /* system(\"pause\"); */\nsystem(\"pause\");",
            "Line 5 of your code calls system",
        ),
        ("scanf(\"%d,%d\", &a, &b); PRINT", "needs \",\" between the numbers; the input has none"),
        ("READ\nprintf(\"debug: a=%d\\n\", a);\nPRINT", "mine.c, line 5:"),
        ("READ return a + b;", "returned its answer as its exit status, and did not print it: 7"),
        ("READ *(int *)0 = a;", "segmentation fault"),
    ];
    names("mine.c", whole, &rows);
}

#[test]
fn in_cpp() {
    if has("c++") {
        let whole = |body: &str| format!("#include <iostream>\nint main() {{\n{body}\n}}\n");
        let rows = [
            ("cout << 7;", "line 3 uses cout without std::"),
            ("int a; scanf_s(\"%d\", &a);", "Write scanf in its place"),
        ];
        names("mine.cpp", whole, &rows);
    }
}

#[test]
fn in_python() {
    if !has("python3") {
        return;
    }
    let whole = |body: &str| {
        body.replace("READ", "a, b = map(int, input().split())")
            .replace("DEF", "def add(a, b):\r\n    print('Sum:', a + b)\r\n")
    };
    let rows = [
        (">>> print(7)\n7\n", "it is a saved Python shell session"),
        ("def add(a, b):\n    return a + b\nREAD\nadd(a, b)\n", "add returns its result on line 2"),
        ("DEF\nREAD\nprint(add(a, b))\n", "prints None, because add prints its result"),
        ("DEF\nREAD\nadd(a, b)\nadd(1, 2)  # 3\n", "the test call on line 6 of your code"),
        (
            "DEF\ndef test():\n    add(3, 4)\ntest()\nREAD\nadd(a, b)\n",
            "the test call test() on line 6",
        ),
        ("DEF\nREAD\n", "defines add on line 1 of your code, but never calls it"),
        ("int('1 2 é')\n", "\"1 2 é\" is not a number"),
        ("a = int(input())\n", "takes \"3 4\" for one number"),
        ("a, b = input().split(',')\n", "but the input has no \",\""),
        ("a, b = input().split()\nprint('Sum:', a + b)\n", "joined as text, and not added: 34"),
        ("READ\nprint('Sum: ' + a + b)\n", "input() always gives text"),
        ("input()\nprint('Invalid input')\n", "refused good input: it said \"Invalid input\""),
    ];
    names("mine.py", whole, &rows);
}

#[test]
fn in_java() {
    if !has("javac") {
        return;
    }
    let whole = |body: &str| {
        format!("class Mine {{ public static void main(String[] words) {{\n{body}\n}} }}\n")
            .replace("NEXT", "new java.util.Scanner(System.in).nextInt()")
    };
    let rows = [
        ("int a = NEXT;\nint b = NEXT;", "line 3 makes a second Scanner"),
        ("Scanner in = null;", "Add import java.util.Scanner;"),
    ];
    names("Mine.java", whole, &rows);
}

#[test]
fn a_forgotten_f_and_the_rest_of_a_line_get_advice() {
    let project = Project::recorded(ADD, CASES);
    if has("python3") {
        project.write("mine.py", "a, b = map(int, input().split())\nprint('Sum: {a + b}')");
        let text = unwrapped(&project, "check ex mine.py");
        assert!(text.contains("To have {a + b} filled in, put an f before"), "{text}");
    }
    if has("javac") {
        let source = "class Mine { public static void main(String[] words) {
            var in = new java.util.Scanner(System.in); int a = in.nextInt() + in.nextInt();
            a += Integer.parseInt(in.nextLine()); } }";
        let text = unwrapped(project.write("Mine.java", source), "check ex Mine.java");
        assert!(text.contains("the nextLine() on line 3 gives only the rest"), "{text}");
    }
}

#[test]
fn a_number_in_quotes_is_refused_in_an_authors_words() {
    let project = Project::new();
    project.write("cases/ex.toml", "file = 'a.c'\npoints = '10'");
    assert_snapshot!(project.screen("list"));
}

#[test]
fn a_mistake_that_did_not_cause_the_failure_is_not_named() {
    if has("python3") {
        let project = Project::recorded(ADD, CASES);
        let source = "def add(a, b):\n    return a * b\nadd(1, 2)\n\
                      print('Sum:', add(*map(int, input().split())))\n";
        assert_snapshot!(project.write("mine.py", source).screen("check ex mine.py"));
    }
}

fn message(project: &Project, script: &str) -> String {
    project.check_script(script)[0]["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_prompt_after_a_complaint_is_a_refusal_and_not_an_unwanted_prompt() {
    let reference = "while printf 'n: '; read n; do echo $((n * 2)); done";
    let project = Project::recorded(reference, "[[case]]\nname = 'a'\nstdin = ['4']");
    let check = |answer: &str| {
        let script = format!("while printf 'n: '; read n; do echo {answer}; done");
        message(&project, &script)
    };
    assert_snapshot!(["'Two, please' >&2", "9"].map(check).join("\n"));
}

#[test]
fn debugging_lines_are_found_after_prompts_but_not_in_wrong_output() {
    let reference = "while printf 'n: '; read n; do echo $((n * 2)); done";
    let project = Project::recorded(reference, "[[case]]\nname = 'a'\nstdin = ['4', '5']");
    let script = reference.replace("do echo", "do echo DEBUG $n; echo");
    let wanted = "The output is right apart from 2 extra lines that start with \"DEBUG\".";
    assert_eq!(message(&project, &script), wanted);
    assert!(!message(&project, &script.replace("n * 2", "n + 4")).contains("right"));
}

#[test]
fn a_timeout_says_how_the_output_stood() {
    let project = Project::recorded("echo 1; echo 2", "limits.time = '0.1s'\n[[case]]\nname = 'a'");
    let check = |start| message(&project, &format!("{start}; while :; do :; done"));
    assert_snapshot!(["echo 1; echo 2", "echo 1", "echo 1; echo 3", ":"].map(check).join("\n"));
}

#[test]
fn a_case_held_back_by_a_hidden_one_says_so_without_its_name() {
    let held = "[[case]]\nname = 'SECRET'\nstdin = ['1 1']\nhidden = true
        [[case]]\nname = 'later'\nstdin = ['2 2']\nhidden = true\nneeds = ['SECRET']";
    let project = Project::recorded(ADD, held);
    let text = report(project.write("ex.sh", "echo no"), "check ex --format markdown");
    assert!(!text.contains("SECRET"), "{text}");
    assert_snapshot!(text);
}

#[test]
fn students_who_share_a_mistake_share_its_cause_and_each_failure_keeps_its_input() {
    if !has("python3") {
        return;
    }
    let project = Project::recorded(ADD, CASES);
    let evidence = |file: &str, source: &str| -> Value {
        cases(&project.write(file, source).json(&format!("check ex {file}")).1)[0]["evidence"]
            .clone()
    };
    for (one, other) in [("{}['a']\n", "\n\n{}['b']\n"), ("if 1\n", "\n\nif 2\n")] {
        let cause = evidence("one.py", one)["cause"].clone();
        assert!(cause.is_string() && cause == evidence("other.py", other)["cause"], "{cause}");
    }
    assert_eq!(evidence("one.py", "print(1)")["input"], serde_json::json!(["Input:", "  3 4"]));
}
