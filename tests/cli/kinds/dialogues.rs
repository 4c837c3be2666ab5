//! A conversation gives the same result on pipes and on a terminal, in every language.
#![cfg(target_os = "linux")]

use serde_json::Value;

use crate::sandbox::containment::{SETUPS, Setup, sandboxes};
use crate::support::{Project, cases, has, verdicts};

/// Asks for two lines, and prints their lengths.
const ASKS_TWICE: &str =
    r#"printf 'Name: '; read -r a; printf 'Word: '; read -r b; echo "${#a} ${#b}"; echo note >&2"#;

/// Each of these dialogues on pipes, and then on a terminal.
fn suite(reference: &str, dialogues: &[&str]) -> Project {
    let mut cases = String::new();
    for terminal in [false, true] {
        for (n, lines) in dialogues.iter().enumerate() {
            cases += &format!(
                "[[case]]\nname = '{terminal}{n}'\nterminal = {terminal}\ndialogue = {lines}\n"
            );
        }
    }
    Project::recorded(reference, &cases)
}

fn check(setup: Setup, project: &Project, name: &str, source: &str) -> Vec<Value> {
    cases(&setup.json(project.write(name, source), &format!("check ex {name}")))
}

fn assert_right(setups: impl Iterator<Item = Setup>, tool: &str, name: &str, source: &str) {
    let long = format!("['{}', \"a\\u0015\\u007f\\u0003b\"]", "x".repeat(5000));
    let project = suite(ASKS_TWICE, &["['Al', '']", &long]);
    for setup in setups.filter(|_| has(tool)) {
        let cases = check(setup, &project, name, source);
        assert_eq!(verdicts(&cases), ["pass"; 4], "{setup:?}: {cases:?}");
    }
}

#[test]
fn c_needs_no_fflush() {
    let source = r#"#include <stdio.h>
        #include <string.h>
        int main() { char a[9000], b[99];
            printf("Name: "); scanf("%s", a); getchar(); printf("Word: "); fgets(b, 99, stdin);
            printf("%zu %zu\n", strlen(a), strlen(b) - 1); fputs("note\n", stderr); }"#;
    assert_right(sandboxes().take(1), "cc", "ex.c", source);
}

#[test]
fn python_prompts_are_stdout_at_every_level() {
    let source = "import getpass, sys\na = input('Name: ')\nb = getpass.getpass('Word: ')\nprint(len(a), len(b))\nprint('note', file=sys.stderr)";
    assert_right(SETUPS.iter().copied(), "python3", "ex.py", source);
    assert_right(sandboxes().take(1), "python3", "ex.sh", &format!("python3 -c \"{source}\""));
}

#[test]
fn java_is_answered() {
    let source = r#"public class Ex { public static void main(String[] args) {
        var in = new java.util.Scanner(System.in);
        System.out.print("Name: "); var a = in.nextLine(); System.out.print("Word: "); var b = in.nextLine();
        System.out.println(a.length() + " " + b.length()); System.err.println("note"); } }"#;
    assert_right(sandboxes().take(1), "javac", "Ex.java", source);
}

#[test]
fn the_echo_of_nodes_readline_is_not_output() {
    let source = "const rl = require('readline').createInterface(process.stdin, process.stdout);
        rl.question('Name: ', a => rl.question('Word: ', b => {
            console.log(a.length, b.length); console.error('note'); rl.close(); }));";
    let project = suite(ASKS_TWICE, &["['Al', 'duck']", &format!("['{}', '']", "x".repeat(5000))]);
    for setup in sandboxes().take(1).filter(|_| has("node")) {
        assert_eq!(verdicts(&check(setup, &project, "ex.js", source)), ["pass"; 4]);
    }
}

#[test]
fn an_event_loop_that_still_listens_is_waiting_only_on_a_terminal() {
    let project = suite("read a", &["['1']"]);
    for setup in sandboxes().take(1).filter(|_| has("node")) {
        let cases = check(setup, &project, "ex.js", "process.stdin.resume()");
        assert_eq!(verdicts(&cases), ["pass", "waiting-for-input"]);
    }
}

#[test]
fn rust_is_answered() {
    let project = suite(ASKS_TWICE, &["['Al', 'duck']"]);
    let source = r#"fn ask(prompt: &str) -> usize {
            print!("{prompt}"); std::io::Write::flush(&mut std::io::stdout()).unwrap();
            std::io::stdin().read_line(&mut String::new()).unwrap() - 1 }
        fn main() { let (a, b) = (ask("Name: "), ask("Word: ")); println!("{a} {b}"); eprintln!("note"); }"#;
    if has("rustc") {
        assert_eq!(
            verdicts(&cases(&project.write("ex.rs", source).json("check ex ex.rs").1)),
            ["pass"; 2]
        );
    }
}

#[test]
fn each_line_is_typed_only_when_it_is_asked_for() {
    let case = "[[case]]\nname = 'a'\nterminal = true\ndialogue = ['1', '2']
                compare.stdout = { after_input = 1, regex = 'second' }";
    let project = Project::recorded("read a; printf second; read b", case);
    let slow = "sleep 0.1; printf first > /dev/stdout; read a; sleep 0.1; printf second; read b";
    for setup in sandboxes() {
        assert_eq!(verdicts(&check(setup, &project, "ex.sh", slow)), ["pass"], "{setup:?}");
    }
}

#[test]
fn a_read_too_many_is_seen_however_the_program_waits() {
    let project = suite("read a", &["['1']"]);
    let python = |wait| format!("import select\ninput()\n{wait}");
    for (tool, name, source) in [
        ("sh", "ex.sh", "read a; read b".into()),
        ("python3", "ex.py", python("select.select([0], [], [])")),
        ("python3", "ex.py", python("p = select.poll(); p.register(0, select.POLLIN); p.poll()")),
    ] {
        for setup in sandboxes().take(if tool == "sh" { 9 } else { 1 }).filter(|_| has(tool)) {
            let cases = check(setup, &project, name, &source);
            assert_eq!(verdicts(&cases), ["waiting-for-input"; 2], "{setup:?}: {source}");
        }
    }
}

#[test]
fn end_of_input_lasts() {
    let project = suite("cat", &["['1', '2']"]);
    for setup in sandboxes().take(1) {
        assert_eq!(
            verdicts(&check(setup, &project, "ex.sh", "cat; cat; read a; cat")),
            ["pass"; 2]
        );
        let ignores_it = "while :; do read a; printf '%999s' again; done";
        assert_eq!(verdicts(&check(setup, &project, "ex.sh", ignores_it)), ["output-limit"; 2]);
    }
}

#[test]
fn a_terminal_keeps_what_c_printed_before_a_crash() {
    let project = suite("echo before", &["[]"]);
    let source =
        "#include <stdio.h>\nint main() { printf(\"%d\\n\", 6 * 7919); *(volatile int *)0 = 0; }";
    if has("cc") && sandboxes().next().is_some() {
        let report =
            project.write("ex.c", source).fairmark("check ex ex.c --case true0").output().unwrap();
        let report = String::from_utf8_lossy(&report.stdout);
        assert!(report.contains("47514") && report.contains("segmentation fault"), "{report}");
    }
}
