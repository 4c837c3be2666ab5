//! `debug`, against the real debuggers.
#![cfg(unix)]

use std::io::{Read, Write};
use std::process::{Command, Stdio};

use insta::assert_snapshot;
use predicates::str::contains;

use crate::support::{Project, has};

/// The run's input is in three places, and each of its arguments needs quoting.
const RUN: &str = "[[case]]\nname = 'run'\nargs = [\"it's $HOME\", '']\nstdin = ['20']
    files.'extra.txt' = '3'\nenv.STEP = '100'\n";
const CALLS: &str = "[[case]]\nname = 'call'\ncall = 'twice(21)'
    [[case]]\nname = 'lines'\nrepl = \">>> twice(1)\\n>>> twice(4)\"\n";

const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
int twice(int n) {
    printf("inside\n");
    return n * 2;
}
int main(int count, char **words) {
    int n, extra;
    scanf("%d", &n); fscanf(fopen("extra.txt", "r"), "%d", &extra);
    printf("%s|%d|%d\n", words[1], count, n * 2 + extra + atoi(getenv("STEP")));
}
"#;
const PYTHON: &str = r#"import os, sys
def twice(n):
    print("inside")
    return n * 2
if __name__ == "__main__":
    n = int(input())
    total = n * 2 + int(open("extra.txt").read()) + int(os.environ["STEP"])
    print(sys.argv[1], len(sys.argv), total, sep="|")
"#;
const JAVA: &str = r#"import java.util.Scanner;
public class Work {
    static int twice(int n) {
        System.out.println("inside");
        return n * 2;
    }
    public static void main(String[] words) throws Exception {
        int n = new Scanner(System.in).nextInt();
        int rest = new Scanner(new java.io.File("extra.txt")).nextInt() + Integer.parseInt(System.getenv("STEP"));
        System.out.println(words[0] + "|" + (words.length + 1) + "|" + (n * 2 + rest));
    }
}
"#;
const JAVASCRIPT: &str = r#"const fs = require('fs');
function twice(n) {
  console.log('inside');
  return n * 2;
}
if (require.main === module) {
  const n = Number(fs.readFileSync(0, 'utf8'));
  const rest = Number(fs.readFileSync('extra.txt', 'utf8')) + Number(process.env.STEP);
  console.log([process.argv[2], process.argv.length - 1, n * 2 + rest].join('|'));
}
"#;
const RUST: &str = r#"fn twice(n: i64) -> i64 {
    println!("inside");
    return n * 2;
}
fn main() {}
"#;
/// What the wrong program, which triples, prints on the run.
const PRINTED: &str = "it's $HOME|3|163";

/// A suite that is recorded from `right`, beside a copy of that which triples.
fn exercise(file: &str, right: &str, cases: &str) -> Project {
    let project = Project::new();
    project.write(&format!("solution/{file}"), right).write(file, right.replace("n * 2", "n * 3"));
    project
        .write("cases/ex.toml", format!("file = '{file}'\nreference = 'solution/{file}'\n{cases}"));
    project.fairmark("record --accept").assert().success();
    project
}

/// Waits for each text in turn, and then types the line beside it. Gives all that was printed.
fn converse(project: &Project, args: &str, turns: &[(&str, &str)]) -> String {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
    command.args(shlex::split(args).unwrap()).current_dir(project.path(""));
    command.env("FAIRMARK_CACHE", project.path(".cache")).stdin(Stdio::piped());
    let mut child = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    drop(command);
    let (sender, pieces) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut piece = [0; 4096];
        while let Ok(length @ 1..) = reader.read(&mut piece) {
            sender.send(String::from_utf8_lossy(&piece[..length]).into_owned()).ok();
        }
    });
    let (mut keyboard, mut printed, mut seen) = (child.stdin.take().unwrap(), String::new(), 0);
    for (awaited, typed) in turns {
        while !printed[seen..].contains(awaited) {
            let piece = pieces.recv_timeout(std::time::Duration::from_secs(120));
            printed += &piece.unwrap_or_else(|_| panic!("no {awaited:?} in:\n{printed}"));
        }
        seen += printed[seen..].find(awaited).unwrap() + awaited.len();
        writeln!(keyboard, "{typed}").ok();
    }
    drop(keyboard);
    assert!(child.wait().unwrap().success(), "{printed}");
    let left = std::fs::read_dir(project.path(".cache")).unwrap().flatten();
    assert!(left.into_iter().all(|it| !it.file_name().to_string_lossy().starts_with(".tmp")));
    printed
}

fn run_script(project: &Project, path: &str) -> String {
    let output = Command::new("sh").arg(project.path(path)).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn gdb_stops_in_the_students_code_with_the_cases_input() {
    if !has("cc") || !has("gdb") {
        return;
    }
    let project = exercise("work.c", C, &format!("flags = ['-O2']\n{RUN}{CALLS}"));
    let debug =
        |case: &str, turns| converse(&project, &format!("debug ex --debugger gdb {case}"), turns);
    debug(
        "--case run",
        &[("scanf(", "next"), ("printf(", "print n"), ("= 20", "continue"), (PRINTED, "quit")],
    );
    // With no case named, the simplest failing one is taken.
    debug("", &[("twice (n=21) at", "finish"), ("inside", ""), ("= 63", "quit")]);
    debug("--case lines", &[("twice (n=1) at", "quit")]);
}

#[test]
fn gdb_follows_a_build_by_make_and_one_by_rustc() {
    if !has("gdb") || !has("make") || !has("rustc") {
        return;
    }
    let project = exercise("work.c", C, &format!("build = ['make', 'work']\n{RUN}"));
    converse(&project, "debug ex --debugger gdb", &[("scanf(", "continue"), (PRINTED, "quit")]);
    let project = exercise("work.rs", RUST, CALLS);
    let turns = [("twice (n=21) at work.rs", "continue"), ("inside", "quit")];
    converse(&project, "debug ex --case call --debugger gdb", &turns);
}

#[test]
fn lldb_stops_there_too() {
    if !has("cc") || !has("lldb") {
        return;
    }
    let project = exercise("work.c", C, RUN);
    let turns = [
        ("work.c:9", "next"),
        ("work.c:10", "frame variable n"),
        ("n = 20", "continue"),
        (PRINTED, "quit"),
    ];
    converse(&project, "debug ex --debugger lldb", &turns);
}

#[test]
fn pdb_reads_the_keyboard_while_the_program_reads_the_case() {
    if !has("python3") {
        return;
    }
    let project = exercise("work.py", PYTHON, &format!("{RUN}{CALLS}"));
    let debug = |case: &str, turns| converse(&project, &format!("debug ex --case {case}"), turns);
    debug(
        "run",
        &[("-> import os", "until 7"), ("-> total", "p n"), ("20", "continue"), (PRINTED, "")],
    );
    debug("call", &[("twice()", "p n"), ("21", "continue"), ("inside\n63", "")]);
    debug("lines", &[(">>> twice(1)", "continue"), (">>> twice(4)", "p n * 11"), ("44", "quit")]);
    project.write("work.py", PYTHON.replace("n * 2\n", "n // (n - 21)\n"));
    let turns = [
        ("twice()", "continue"),
        ("ZeroDivisionError", "p n * 2"),
        ("42", "where"),
        ("twice()", "quit"),
    ];
    assert!(!debug("call", &turns).contains(".fairmark"));
}

#[test]
fn jdb_stops_in_main_and_in_a_method() {
    if !has("javac") || !has("jdb") {
        return;
    }
    let project =
        exercise("Work.java", JAVA, &format!("{RUN}{}", CALLS.replace("> twice", "> Work.twice")));
    let debug = |case: &str, turns| converse(&project, &format!("debug ex --case {case}"), turns);
    debug("run", &[("line=8", "next"), ("line=9", "print n"), ("n = 20", "cont"), (PRINTED, "")]);
    debug("lines", &[("line=4", "print n"), ("n = 1", "quit")]);
    debug("call", &[("line=4", "print n"), ("n = 21", "cont"), ("inside", "")]);
}

#[test]
fn nodes_inspector_stops_in_a_run_and_in_a_function() {
    if !has("node") {
        return;
    }
    let project = exercise("work.js", JAVASCRIPT, &format!("{RUN}{CALLS}"));
    let debug = |case: &str, turns| converse(&project, &format!("debug ex --case {case}"), turns);
    debug("run", &[("work.js:1", ""), ("debug>", "cont"), (PRINTED, ".exit")]);
    debug("call", &[("work.js:2", ""), ("debug>", "exec n * 100"), ("2100", ".exit")]);
}

#[test]
fn a_saved_case_runs_by_itself_and_never_replaces_work() {
    if !has("cc") || !has("gdb") || !has("python3") {
        return;
    }
    let project = exercise("work.c", C, &format!("{RUN}{CALLS}"));
    let save = |case: &str| format!("debug ex --case {case} --save 'my case'");
    let screen = project.screen(&save("run"));
    assert_eq!(run_script(&project, "my case/run.sh"), format!("{PRINTED}\n"));
    assert_snapshot!(
        screen + &project.read("my case/run.sh") + &project.read("my case/.vscode/launch.json")
    );
    project.fairmark(&save("call")).assert().success();
    assert!(run_script(&project, "my case/run.sh").contains("\"returned\": 63"));
    assert!(!project.path("my case/extra.txt").exists());
    project.write("my case/work.c", "mended here");
    project.fairmark(&save("run")).assert().code(2).stderr(contains("work.c was changed"));
    project
        .fairmark("debug ex --case run --save .")
        .assert()
        .code(2)
        .stderr(contains("exists already"));

    let project = exercise("work.py", PYTHON, CALLS);
    project.fairmark(&save("lines")).assert().success();
    assert_eq!(
        run_script(&project, "my case/run.sh"),
        ">>> twice(1)\ninside\n3\n>>> twice(4)\ninside\n12\n"
    );
}

#[test]
fn staff_are_asked_before_somebody_elses_work_runs_unconfined() {
    if !has("python3") {
        return;
    }
    let project = exercise("work.py", PYTHON, CALLS);
    let trace = project.path("it-ran");
    let code = format!(
        "try: open({trace:?}, 'w') if 'FAIRMARK_DEBUGGING' in os.environ else 0\nexcept OSError: pass\n"
    );
    project.write("class/example/work.py", format!("{PYTHON}{code}"));
    let refused = project.fairmark("debug ex class/example --case call").assert().code(2);
    refused.stderr(contains("no sandbox")).stderr(contains("--yes"));
    assert!(!trace.exists());
    converse(&project, "debug ex class/example --case call --yes", &[("twice()", "quit")]);
    assert!(trace.exists());
}

#[test]
fn a_failure_offers_the_debugger_only_where_one_can_start() {
    if !has("python3") {
        return;
    }
    let steps = "[[case]]\nname = 'steps'\n[[case.step]]\nrun = 'cat work.py'\n";
    let project = exercise("work.py", PYTHON, &format!("{CALLS}{steps}"));
    assert!(!project.screen("check ex --case steps").contains("debug"));
    let commands = ["check ex --case call", "debug ex --case steps", "debug ex solution"];
    assert_snapshot!(project.screens(commands));
    let unbuilt = project.write("work.py", "def twice(:\n").fairmark("debug ex").assert();
    unbuilt.code(1).stderr(contains("until the program builds"));
}
