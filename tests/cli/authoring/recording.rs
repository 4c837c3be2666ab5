//! `record` and `review`, and the faults of a suite whose snapshots are not in order.

use std::fs;

use insta::assert_snapshot;

use crate::support::{Project, cases, repository, verdicts};

const CASES: &str = "[[case]]\nname = 'a'\nstdin = 'x'\n[[case]]\nname = 'b'\nstdin = 'y'";

#[test]
fn a_change_is_pending_until_it_is_accepted() {
    let project = Project::recorded("cat", CASES);
    let before = project.read("snapshots/ex/b.snap");
    let mut screens = vec![project.screen("record")];
    screens.push(project.write("reference.sh", "cat; echo !").screen("record"));
    assert_eq!(verdicts(&project.check_script("cat")), ["pass", "pass"]);

    screens
        .push(project.screen_of("review", project.fairmark("review").write_stdin("a\nwhat?\nr\n")));
    assert_eq!(verdicts(&project.check_script("cat")), ["wrong-output", "pass"]);
    assert_eq!(project.read("snapshots/ex/b.snap"), before);
    screens.push(project.screen("review"));
    assert_snapshot!(screens.join("\n"));
}

#[test]
fn with_no_one_to_answer_nothing_is_decided() {
    let project = Project::recorded("cat", CASES);
    project.write("reference.sh", "echo").fairmark("record").assert().success();
    assert_snapshot!(project.screens(["review", "review --accept"]));
}

#[test]
fn a_missing_or_stale_snapshot_is_a_fault_of_the_suite() {
    let project = Project::recorded("cat", CASES);
    project.write("ex.sh", "cat");
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("'y'", "'z'"));
    let stale = project.screen("check ex");
    fs::remove_file(project.path("snapshots/ex/a.snap")).unwrap();
    assert_snapshot!([stale, project.screen("check ex")].join("\n"));
}

#[test]
fn a_crlf_checkout_changes_no_verdict() {
    let script = "printf 'a\\r\\n\\nb \\377> '";
    let project = Project::recorded(script, "[[case]]\nname = 'a'");
    project.write("snapshots/ex/a.snap", project.read("snapshots/ex/a.snap").replace('\n', "\r\n"));
    assert_eq!(verdicts(&project.check_script(script)), ["pass"]);
    assert_eq!(verdicts(&project.check_script(&script.replace("\\r", ""))), ["wrong-output"]);
    assert_eq!(verdicts(&project.check_script(&script.replace("> ", ">"))), ["wrong-output"]);
}

#[test]
fn a_reference_that_crashes_or_is_absent_records_nothing() {
    let project = Project::recorded("cat", CASES);
    project.write("reference.sh", "kill -SEGV $$");
    let crashed = project.screen("record --accept");
    fs::remove_file(project.path("reference.sh")).unwrap();
    let absent = project.screen("record");
    assert!(absent.contains("the reference cannot be used"), "{absent}");
    assert_snapshot!(crashed);
    assert_eq!(verdicts(&project.check_script("cat")), ["pass", "pass"]);
}

#[test]
fn a_suite_stored_in_format_1_still_grades() {
    let suite = repository("tests/fixtures/suite-1");
    let mut check = Project::new().fairmark("check --format json");
    let output = check.current_dir(suite).assert().success().get_output().stdout.clone();
    assert_eq!(verdicts(&cases(&serde_json::from_slice(&output).unwrap())), ["pass"; 4]);
}

fn suite(above: &str, case: &str) -> Project {
    let project = Project::new();
    project
        .write("cases/ex.toml", format!("file = 'ex.py'\n{above}\n[[case]]\nname = 'a'\n{case}"));
    project
}

#[test]
fn record_refuses_a_key_with_no_effect_and_says_what_it_needs() {
    let refusals = [
        ("", "call = 'f(1)'\ncompare.stderr.contains = ['x']"),
        ("", "call = 'f(1)'\ncompare.ignore_status = true"),
        ("", "call = 'f(1)'\ncompare.ignore_trailing_blanks = true"),
        ("", "call = 'LIMIT'\nignore_changes = true"),
        ("", "stdin = 'a'\nprompt = ': '"),
        ("", "compare.files.tolerance = 0.1"),
        ("", "dialogue = ['a']\ncompare.after_input = 1"),
        ("", "checker = 'check.py'\ncompare.any_order = true"),
        ("", "compare.stdout = { ignore = true, ignore_case = true }"),
        ("", "statistics = { test = 'stop', above = 1 }\ncompare.stdout.tolerance = 1"),
        ("", "source.top_level = []\nfiles.a = ''"),
        ("", "[[case.step]]\n[[case.step]]\ncompare.files.tokens = true"),
        ("near_miss = 0.5", "repl = '>>> f()'"),
        ("checker = 'check.py'", "repl = '>>> f()'"),
        ("calls = true", ""),
        ("memory_check = 'note'", ""),
        ("statistics.trials = 9", ""),
        ("compare.tolerance = 1", "defines = 'f'"),
    ]
    .map(|(above, case)| {
        let refused = suite(above, case).fairmark("record").assert().code(2);
        let said = String::from_utf8_lossy(&refused.get_output().stderr).into_owned();
        said.lines()
            .filter(|line| !line.contains('|'))
            .map(|line| line.to_owned() + "\n")
            .collect::<String>()
    });
    assert_snapshot!(refusals.concat());
}

#[test]
fn verify_refuses_such_a_key_too_and_check_still_grades() {
    let shared =
        "compare.files.tokens = true\n[[case]]\nname = 'a'\n[[case]]\nname = 'b'\nwrites = ['b']";
    let project = Project::recorded("echo a | tee b", shared);
    project.write(
        "cases/ex.toml",
        project.read("cases/ex.toml").replace("name = 'a'", "name = 'a'\nprompt = '>'"),
    );
    assert_eq!(verdicts(&project.check_script("echo a | tee b")), ["pass"; 2]);
    assert_snapshot!(project.screens(["record", "verify"]));
}
