//! `check`: its result, its exit status, and what it says about bad input.

use insta::assert_snapshot;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use crate::support::{Project, cases, verdicts};

const DOUBLE: &str = "read n; echo $((n * 2))";
const TWO_CASES: &str = "points = 10
    [[case]]
    name = 'small'
    stdin = ['1']
    [[case]]
    name = 'MARKER-name'
    title = 'MARKER title'
    hint = 'MARKER hint'
    stdin = ['4040']
    hidden = true";

#[test]
fn the_json_result_has_its_fixed_keys() {
    let project = Project::recorded(DOUBLE, TWO_CASES);
    let (status, result) = project.write("ex.sh", "echo 2").json("check ex");
    assert_eq!(
        (status, &result["format"], &result["score"], &result["max"]),
        (1, &json!(1), &json!(5.0), &json!(10.0))
    );
    assert_eq!(result["exercises"][0]["id"], "ex");
    let cases = cases(&result);
    assert_eq!(verdicts(&cases), ["pass", "wrong-output"]);
    assert_eq!((&cases[1]["score"], &cases[1]["max"]), (&json!(0.0), &json!(5.0)));
    assert_snapshot!(project.screens(["check ex", "check ex --public"]));
}

#[test]
fn the_public_view_counts_hidden_points_and_shows_nothing_else_of_them() {
    let project = Project::recorded(DOUBLE, TWO_CASES);
    let (status, result) = project.write("ex.sh", "echo 2").json("check ex --public");
    assert_eq!((status, &result["score"], &result["max"]), (0, &json!(5.0), &json!(10.0)));
    assert_eq!(result["hidden_points"], 5.0);
    for args in
        ["check ex --public", "check ex --public --format json", "show ex", "show ex --format json"]
    {
        project.fairmark(args).assert().stdout(contains("MARKER").or(contains("4040")).not());
    }
}

#[test]
fn each_way_of_ending_has_its_verdict() {
    let project = Project::recorded(
        "echo ok",
        "limits = { time = '200ms', output = '10KB' }\n[[case]]\nname = 'a'",
    );
    for (script, verdict) in [
        ("echo ok", "pass"),
        ("sleep 30 & echo ok", "pass"),
        ("printf 'ok'", "wrong-output"),
        ("printf '\\205\\377'", "wrong-output"),
        ("echo ok; echo noise >&2", "wrong-output"),
        ("echo ok; exit 3", "wrong-status"),
        ("echo ok; kill -SEGV $$", "crash"),
        ("while :; do :; done", "timeout"),
        ("while :; do echo; done", "output-limit"),
    ] {
        assert_eq!(verdicts(&project.check_script(script)), [verdict], "{script}");
    }
}

#[test]
fn demands_need_no_match_with_the_snapshot() {
    let project = Project::recorded(
        "echo 'Total: 42'",
        "[[case]]\nname = 'has'\ncompare.stdout = { contains = ['TOTAL', '42'], ignore_case = true }
         [[case]]\nname = 'lacks'\ncompare.stdout = { ignore = true, not_contains = ['41'] }
         [[case]]\nname = 'pattern'\ncompare.stdout.regex = '.*: \\d+'
         [[case]]\nname = 'status'\ncompare = { ignore = true, ignore_status = true }",
    );
    assert_eq!(verdicts(&project.check_script("echo 'The total: 42'")), ["pass"; 4]);
    let wrong = project.check_script("echo 'Total: 41!'; exit 1");
    assert_eq!(verdicts(&wrong), ["wrong-output", "wrong-output", "wrong-output", "pass"]);
    assert_eq!(wrong[0]["message"], "The output does not contain \"42\".");
}

#[test]
fn a_near_miss_earns_its_declared_share() {
    let project =
        Project::recorded("echo 'X won!'", "near_miss = 0.5\n[[case]]\nname = 'a'\npoints = 4");
    for (script, score) in
        [("echo 'x  won!'", 2.0), ("echo 'O won!'", 0.0), ("echo 'x won!'; exit 1", 0.0)]
    {
        assert_eq!(project.check_script(script)[0]["score"], score, "{script}");
    }
}

#[test]
fn an_assignment_checks_each_exercise_even_when_one_is_missing() {
    let project = Project::new();
    project
        .copy("samples/ttt4a/right/solution.c", "ttt4a.c")
        .write("ttt4b.c", "int main(void) { return 0 }");
    let (status, result) = project.json("check hw4");
    assert_eq!((status, &result["score"], &result["max"]), (1, &json!(25.0), &json!(100.0)));
    let first_verdicts = (0..3).map(|n| result["exercises"][n]["cases"][0]["verdict"].clone());
    assert_eq!(first_verdicts.collect::<Vec<_>>(), ["pass", "not-built", "missing"]);
}

#[test]
fn with_no_target_the_files_pick_the_exercises() {
    let project = Project::new();
    project.fairmark("check").assert().code(2).stderr(contains("no exercise's file was found"));
    project.copy("samples/ttt4a/right/solution.c", "work/ttt4a.c");
    project.copy("starters/a5p1v1.py", "starters/a5p1v1.py");
    for args in ["check", "check work", "check work/ttt4a.c", "check hw4 work/ttt4a.c"] {
        let (status, result) = project.json(args);
        assert_eq!((status, &result["max"]), (0, &json!(25.0)), "{args}");
    }
}

#[test]
fn a_command_runs_what_it_names() {
    let project = Project::new();
    // The argument `ttt4a` is no path, although a file has that name.
    project
        .write("ttt4a", "")
        .fairmark("check ttt4a -- fairmark-reference ttt4a")
        .assert()
        .success();
    let project = Project::recorded(DOUBLE, TWO_CASES);
    project
        .write("elsewhere/mine.sh", DOUBLE)
        .fairmark("check ex -- sh elsewhere/mine.sh")
        .assert()
        .success();
}

#[test]
fn bad_input_exits_with_2_and_names_its_cause() {
    let project = Project::new();
    project.write("odd.go", "").write("empty/.keep", "");
    let commands = project.screens([
        "check tt4a",
        "check ttt4a nowhere.c",
        "check ttt4a --case nine",
        "check ttt4a -- no-such-program",
        "check hw4 -- sh",
        "list --suite empty",
        "record",
    ]);
    project.write("cases/ex.toml", "file = 'a.c'\n[[case]]\nname = 'a'\nstdn = '1'");
    assert_snapshot!([commands, project.screen("check ex")].join("\n"));
}

#[test]
fn a_loop_in_one_exercise_leaves_the_next_its_share_of_the_time() {
    let many: String = (0..40).map(|n| format!("[[case]]\nname = 'n{n}'\n")).collect();
    let project =
        Project::recorded("true", &format!("assignment = 'hw'\nlimits.time = '300ms'\n{many}"));
    project.write(
        "cases/next.toml",
        "file = 'next.sh'\nassignment = 'hw'\n[[case]]\nname = 'a'\ntranscript = ''",
    );
    project.write("ex.sh", "while :; do :; done").write("next.sh", "true");
    let cases = cases(&project.json("check hw --jobs 1 --seconds 8").1);
    assert_eq!(verdicts(&cases[39..]), ["timeout", "pass"]);
    assert!(cases[39]["message"].as_str().unwrap().starts_with("This was not run"));
}

#[cfg(unix)]
#[test]
fn time_that_runs_out_through_no_fault_of_the_work_gives_no_mark() {
    let project = Project::recorded("true", "[[case]]\nname = 'a'");
    let (status, result) = project.write("ex.sh", "true").json("check ex ex.sh --seconds 0");
    assert_eq!((status, verdicts(&cases(&result))), (2, vec!["grader-error"]));
}
