//! `record` and `review`, and the faults of a suite whose snapshots are not in order.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{Project, cases, repository, verdicts};

const CASES: &str = "[[case]]\nname = 'a'\nstdin = 'x'\n[[case]]\nname = 'b'\nstdin = 'y'";

#[test]
fn a_change_is_pending_until_it_is_accepted() {
    let project = Project::recorded("cat", CASES);
    let before = project.read("snapshots/ex/b.snap");
    project.fairmark("record").assert().stdout(contains("0 snapshots pending, 2 unchanged"));
    project
        .write("reference.sh", "cat; echo !")
        .fairmark("record")
        .assert()
        .stdout(contains("2 snapshots pending"));
    assert_eq!(verdicts(&project.check_script("cat")), ["pass", "pass"]);

    let shown = contains("+|x!|").and(contains("1 accepted, 1 rejected, 0 still pending"));
    project.fairmark("review").write_stdin("a\nwhat?\nr\n").assert().success().stdout(shown);
    assert_eq!(verdicts(&project.check_script("cat")), ["wrong-output", "pass"]);
    assert_eq!(project.read("snapshots/ex/b.snap"), before);
    project.fairmark("review").assert().stdout(contains("No snapshot is pending"));
}

#[test]
fn with_no_one_to_answer_nothing_is_decided() {
    let project = Project::recorded("cat", CASES);
    project.write("reference.sh", "echo").fairmark("record").assert().success();
    project.fairmark("review").assert().stdout(contains("2 still pending"));
    project.fairmark("review --accept").assert().stdout(contains("2 accepted"));
}

#[test]
fn a_missing_or_stale_snapshot_is_a_fault_of_the_suite() {
    let project = Project::recorded("cat", CASES);
    project.write("ex.sh", "cat");
    let cure = || contains("fairmark record ex");
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("'y'", "'z'"));
    project.fairmark("check ex").assert().code(2).stderr(contains("another input").and(cure()));
    fs::remove_file(project.path("snapshots/ex/a.snap")).unwrap();
    project.fairmark("check ex").assert().code(2).stderr(contains("a.snap is missing").and(cure()));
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
    project.fairmark("record --accept").assert().code(2).stderr(contains("signal 11 on ex/a"));
    fs::remove_file(project.path("reference.sh")).unwrap();
    project.fairmark("record").assert().code(2).stderr(contains("the reference cannot be used"));
    assert_eq!(verdicts(&project.check_script("cat")), ["pass", "pass"]);
}

#[test]
fn a_suite_stored_in_format_1_still_grades() {
    let suite = repository("tests/fixtures/suite-1");
    let mut check = Project::new().fairmark("check --format json");
    let output = check.current_dir(suite).assert().success().get_output().stdout.clone();
    assert_eq!(verdicts(&cases(&serde_json::from_slice(&output).unwrap())), ["pass"; 4]);
}
