//! Conversations with an `interactor`.

use std::fs;

use super::judged;
use crate::support::{Project, has, judgements, repository};

fn example(path: &str) -> String {
    fs::read_to_string(repository("examples/course").join(path)).unwrap()
}

fn guessing() -> Project {
    let project = Project::new();
    project.write("judge.py", example("judges/guess.py")).write(
        "cases/ex.toml",
        "file = 'ex.py'\ninteractor = 'judge.py'\nlimits.time = '500ms'\n[[case]]\nname = 'a'\nstdin = '83'",
    );
    project
}

#[test]
fn a_failure_shows_both_sides_and_names_a_missing_flush() {
    if !has("python3") {
        return;
    }
    let project = guessing();
    let mut screens = String::new();
    for code in [
        example("samples/guess/wrong/no-flush.py"),
        "print(50)\ninput()\nprint('seventy', flush=True)\nwhile True: pass".into(),
        "print(50)\ninput()\n1 / 0".into(),
        "print(50, end='')\ninput()".into(),
    ] {
        screens += &project.write("ex.py", code).screen("check ex ex.py");
    }
    insta::assert_snapshot!(screens);
}

#[test]
fn whoever_failed_first_decides_the_verdict_at_every_level() {
    if !has("python3") {
        return;
    }
    let (project, right) = (guessing(), example("solutions/guess/guess.py"));
    for (code, verdict) in [
        (right.clone(), "pass"),
        (format!("{right}exit(3)"), "wrong-status"),
        (format!("{right}while True: pass"), "timeout"),
        ("print('no', flush=True)\nwhile True: pass".into(), "wrong-output"),
        ("1 / 0".into(), "crash"),
        ("pass".into(), "wrong-output"),
    ] {
        for level in ["", "--isolation portable"] {
            let got = judgements(
                &project.write("ex.py", &code).json(&format!("check ex ex.py {level}")).1,
            );
            assert!(got[0].starts_with(verdict), "{code} {level}: {got:?}");
        }
    }
}

#[test]
fn a_fault_of_the_interactor_costs_no_marks_and_hides_no_crash() {
    if !has("python3") {
        return;
    }
    let (project, right) = (guessing(), example("solutions/guess/guess.py"));
    for judge in
        ["input()\n1 / 0", "exit(1)", "open(__import__('sys').argv[2], 'w').write('No.')\nexit(2)"]
    {
        let got = judged(project.write("judge.py", judge), "ex.py", &right);
        assert!(got[0].starts_with("grader-error") && got[0].contains("the interactor"), "{got:?}");
    }
    let got = judged(project.write("judge.py", "input()"), "ex.py", "1 / 0");
    assert!(got[0].starts_with("crash"), "{got:?}");
}

#[test]
fn a_slow_interactor_is_not_charged_to_the_program_and_its_files_are_its_own() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let judge = "import os, sys, time
time.sleep(1.5)
sys.stdout.write('x' * 300_000)
os.close(1)
os._exit(sys.stdin.read() != '300000 [\\'ex.py\\']\\n')";
    project.write("judge.py", judge).write(
        "cases/ex.toml",
        "file = 'ex.py'\nlimits.wall = '1s'\n[[case]]\nname = 'a'\ninteractor = 'judge.py'\nstdin = 'secret'",
    );
    let code = "import os, sys\nprint(len(sys.stdin.read()), os.listdir())";
    assert_eq!(judged(&project, "ex.py", code), ["pass"]);
}

#[test]
fn a_students_copy_holds_the_interactor_and_a_change_to_it_regrades() {
    if !has("python3") {
        return;
    }
    let project = guessing();
    project.write("class/one/ex.py", example("solutions/guess/guess.py"));
    project.fairmark("export student ex --out copy").assert().success();
    project.fairmark("check ex class/one/ex.py --suite copy").assert().success();
    let grades = || {
        project.fairmark("grade ex class --out marks").assert().success();
        project.read("marks/grades.csv")
    };
    let before = grades();
    project.write("judge.py", example("judges/guess.py").replace("TRIES = 7", "TRIES = 2"));
    assert_ne!(grades(), before);
}

#[test]
fn keys_that_an_interactor_would_disable_are_refused() {
    let project = guessing();
    for keys in [
        "dialogue = ['a']",
        "checker = 'judge.py'",
        "writes = ['a']",
        "compare.tokens = true",
        "call = 'f()'",
    ] {
        let case = format!("[[case]]\nname = 'a'\ninteractor = 'judge.py'\n{keys}");
        project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'judge.py'\n{case}"));
        project.fairmark("record").assert().code(2);
    }
}
