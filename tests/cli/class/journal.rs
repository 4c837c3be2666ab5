//! No mark that staff gave is lost: stale sheets, markers' copies, new uploads and the history.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use super::marking_server::Server;
use super::rubric::{MARKED, give, marked_course};
use super::*;

const SHEET: &str = "out/rubric.csv";

/// amy has 16 less 1, and ben 6.5 less 1.
fn marked() -> Project {
    let project = marked_course();
    give(
        &project,
        SHEET,
        &format!("{MARKED}amy,ex,,,-1,,,Magic number\nben,ex,,,-1,,,Long line\n"),
    );
    grade(&project, "").success();
    project
}

fn edited(sheet: &str, from: &str, to: &str) -> String {
    assert!(sheet.contains(from), "{from} is not in {sheet}");
    sheet.replace(from, to)
}

fn without(sheet: &str, text: &str) -> String {
    sheet.split_inclusive('\n').filter(|row| !row.contains(text)).collect()
}

fn copy(project: &Project, to: &str) {
    for file in walkdir::WalkDir::new(project.path("out")).into_iter().flatten() {
        let name = file.path().strip_prefix(project.path("out")).unwrap().display();
        if let Ok(bytes) = fs::read(file.path()) {
            project.write(&format!("{to}/{name}"), bytes);
        }
    }
}

#[test]
fn a_stale_sheet_adds_its_own_changes_and_undoes_nobody_elses() {
    let project = marked();
    let opened = project.read(SHEET);
    let later = without(&edited(&opened, "docstrings,full", "docstrings,some"), "Magic number");
    project.write(SHEET, later + "amy,ex,,,-3,,,Copied\n");
    grade(&project, "").success().stderr(contains("rubric.csv deleted 1 mark."));
    assert_eq!(marks(&project, "total"), "amy=11 ben=5.5");
    project.write(SHEET, edited(&opened, "-1,,,Long", "-2,,,Long"));
    grade(&project, "").success().stderr(contains("without 2 marks given before"));
    assert_eq!(marks(&project, "total"), "amy=11 ben=4.5");
}

#[test]
fn a_stale_change_of_a_changed_mark_is_a_conflict_that_the_sheet_can_settle() {
    for (mine, theirs, unwanted, total) in [
        (
            ("docstrings,full", "docstrings,some"),
            ("docstrings,full", "docstrings,none"),
            "amy,ex,docstrings,none",
            13,
        ),
        (("-1,,,Magic", "-2,,,Magic"), ("-1,,,Magic", "-3,,,Magic"), "-2,,,Magic", 13),
        (("-1,,,Magic", "-2,,,Magic"), ("-1,,,Magic number", ",,,"), "amy,ex,,,,,,,", 14),
        (("design,good", "design,"), ("design,good", "design,poor"), "amy,ex,design,,", 13),
    ] {
        let project = marked();
        let opened = project.read(SHEET);
        grade(project.write(SHEET, edited(&opened, mine.0, mine.1)), "").success();
        project.write(SHEET, edited(&opened, theirs.0, theirs.1));
        grade(&project, "").success().stdout(contains("amy: ex: the markers disagree"));
        assert_eq!(marks(&project, "total flags"), "amy=/unmarked ben=5.5/");
        grade(project.write(SHEET, without(&project.read(SHEET), unwanted)), "").success();
        assert_eq!(marks(&project, "total flags"), format!("amy={total}/ ben=5.5/"));
    }
}

#[test]
fn a_spreadsheet_that_stays_open_can_correct_what_it_saved_before() {
    let project = marked_course();
    grade(&project, "").success();
    let first = edited(&project.read(SHEET), "amy,ex,design,", "amy,ex,design,good");
    let first =
        edited(&first, "amy,ex,docstrings,", "amy,ex,docstrings,full") + "amy,ex,,,-1,,,Magic\n";
    grade(project.write(SHEET, &first), "").success();
    let second = edited(&edited(&first, "full", "some"), "-1,", "-2,");
    for _ in 0..2 {
        grade(project.write(SHEET, &second), "").success();
        assert_eq!(marks(&project, "total"), "amy=12 ben=");
    }
}

/// It looks just like a colleague's stale sheet, so it changes nothing.
#[test]
fn a_spreadsheet_that_takes_back_what_it_saved_is_told_to_open_the_file_again() {
    let project = marked();
    let opened = project.read(SHEET);
    let changed = without(&edited(&opened, "design,good", "design,poor"), "Long line");
    grade(project.write(SHEET, changed), "").success();
    let again = grade(project.write(SHEET, opened), "").success();
    again.stderr(
        contains("without 1 mark given before").and(contains("with 1 mark deleted before")),
    );
    assert_eq!(marks(&project, "total"), "amy=13 ben=6.5");
    grade(&project, "").success().stderr(contains("note: rubric.csv").not());
}

#[test]
fn a_sheet_that_is_lost_or_replaced_by_another_markers_deletes_nothing() {
    let project = marked();
    fs::remove_file(project.path(SHEET)).unwrap();
    grade(&project, "").success().stderr(contains("note: rubric.csv").not());
    give(&project, SHEET, "amy,ex,,,-2,,,Late again\n");
    grade(&project, "").success().stderr(contains("without 6 marks"));
    assert_eq!(marks(&project, "total"), "amy=13 ben=5.5");
}

#[test]
fn a_copy_is_merged_against_what_both_started_from() {
    for sent in ["copy", "copy/rubric.csv", "mailed.csv", "mailed-later.csv"] {
        let project = marked();
        copy(&project, "copy");
        let sheet = edited(&project.read(SHEET), "-1,,,Magic", "-2,,,Magic");
        let sheet = without(&edited(&sheet, "docstrings,some", "docstrings,none"), "Long line");
        project.write("copy/rubric.csv", &sheet).write("mailed.csv", &sheet);
        if sent == "mailed-later.csv" {
            project.fairmark("mark copy --history").assert().success();
            project.write(sent, project.read("copy/rubric.csv"));
        }
        project.write(SHEET, edited(&project.read(SHEET), "design,good", "design,poor"));
        for changed in ["changed 3 marks", "changed 0 marks"] {
            project
                .fairmark(&format!("mark out --merge {sent}"))
                .assert()
                .success()
                .stderr(contains(changed));
            assert_eq!(marks(&project, "total flags"), "amy=12/ ben=4.5/", "{sent}");
        }
    }
}

#[test]
fn a_mailed_comment_is_new_even_if_an_edited_one_once_said_the_same() {
    let project = marked();
    let sheet = edited(&project.read(SHEET), "-1,,,Magic", "-2,,,Magic");
    grade(project.write(SHEET, sheet), "").success();
    copy(&project, "copy");
    project.write("copy/rubric.csv", project.read(SHEET) + "amy,ex,,,-1,,,Magic number\n");
    project.fairmark("mark copy --history").assert().success();
    project.write("mailed.csv", project.read("copy/rubric.csv"));
    for _ in 0..2 {
        project.fairmark("mark out --merge mailed.csv").assert().success();
        assert_eq!(marks(&project, "total flags"), "amy=13/ ben=5.5/");
    }
}

#[test]
fn a_marker_may_send_back_only_their_own_students() {
    let project = marked();
    let sheet = edited(&project.read(SHEET), "docstrings,some", "docstrings,none");
    project.write("sent.csv", without(&sheet, "amy,"));
    project.fairmark("mark out --merge sent.csv").assert().success();
    assert_eq!(marks(&project, "total"), "amy=15 ben=3.5");
}

#[test]
fn a_new_wording_reaches_those_who_got_the_old_one_in_a_copy() {
    let project = marked();
    copy(&project, "copy");
    project.write("copy/rubric.csv", project.read(SHEET) + "ben,ex,,,-1,,,Magic number\n");
    let server = Server::start(&project);
    let comments = server.class()["comments"].take();
    let magic = comments.as_array().unwrap().iter().find(|it| it["comment"] == "Magic number");
    let add = json!({"points": -2, "comment": "Name it", "replaces": magic.unwrap()["versions"]});
    server.ask(
        "POST /changes?",
        &json!([{"student": "", "work": "", "remove": [], "add": [add]}]).to_string(),
    );
    drop(server);
    project.fairmark("mark out --merge copy").assert().success();
    assert_eq!(marks(&project, "total"), "amy=14 ben=3.5");
}

#[test]
fn the_history_says_who_had_what_and_when() {
    let project = marked_course();
    grade(&project, "").success();
    let server = Server::with(&project, "out --marker Kim");
    let amy = server.student(0);
    let made = server.give(&amy, json!({"criterion": "design", "level": "good"}));
    server.give(
        &amy,
        json!({"criterion": "design", "level": "poor", "replaces": made[0]["versions"]}),
    );
    server
        .give(&amy, json!({"points": -1, "comment": "Magic\nnumber", "file": "ex.sh", "line": 2}));
    server.wait_for_outputs();
    drop(server);
    let sheet = project.read(SHEET);
    project.write(SHEET, without(&without(&sheet, "Magic"), "number"));
    let screen = project.screen("mark out --history --marker Lee");
    insta::with_settings!({filters => vec![(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "[date and the time]")]}, {
        insta::assert_snapshot!(screen);
    });
    let (_, history) = project.json("mark out --history");
    assert_eq!(history["changes"][1]["before"][0]["level"], "good");
}

#[test]
fn a_comment_follows_its_line_into_a_new_upload_or_quotes_the_old_one() {
    let project = marked_course();
    grade(&project, "").success();
    give(&project, SHEET, "ben,ex,,,,ex.sh,1,Poor names\nben,ex,,,,,2,Wrong sign\n");
    project.write("class/ben/ex.sh", format!("#!/bin/sh\n# Adds.\n{RIGHT}"));
    grade(&project, "").success();
    grade(project.write(SHEET, edited(&project.read(SHEET), "Poor", "Short")), "").success();
    let feedback = project.read("out/feedback/ben.txt");
    for part in [
        "ex.sh, line 3: Short names\n    │ read a b\n",
        "Line 2 of an earlier upload: Wrong sign\n    │ echo $((a - b))\n",
    ] {
        assert!(feedback.contains(part), "{feedback}");
    }
    let rows = Server::start(&project).student(1)["rows"].take();
    let row =
        |comment| rows.as_array().unwrap().iter().find(|row| row["comment"] == comment).unwrap();
    assert_eq!(
        json!([row("Short names")["shown_line"], row("Wrong sign")["shown_line"]]),
        json!([3, null])
    );
}

#[test]
fn a_student_who_is_absent_from_a_run_keeps_their_marks_and_their_higher_result() {
    let project = marked();
    fs::rename(project.path("class/amy"), project.path("away")).unwrap();
    for _ in 0..2 {
        grade(&project, "--keep-higher").success();
    }
    project.write("class/amy/ex.sh", PARTLY);
    grade(&project, "--keep-higher").success();
    assert_eq!(marks(&project, "total kept"), "amy=15/6 ben=5.5/0");
}

#[test]
fn a_kept_mark_does_not_depend_on_when_the_rubric_was_marked() {
    let project = marked_course();
    project.write("class/ben/ex.sh", RIGHT);
    let rows =
        |student| format!("{student},ex,docstrings,some,,,,\n{student},ex,design,good,,,,\n");
    give(&project, SHEET, &rows("amy"));
    grade(&project, "").success();
    // The regrade lowers both the cases and a level's points.
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("some = 2", "some = 1"));
    project.write("class/amy/ex.sh", PARTLY).write("class/ben/ex.sh", PARTLY);
    grade(&project, "--keep-higher").success();
    give(&project, "more.csv", &rows("ben"));
    project.fairmark("mark out --merge more.csv").assert().success();
    assert_eq!(marks(&project, "raw total"), "amy=7/14 ben=7/14");
}

#[test]
fn numbers_that_no_mark_could_be_are_refused() {
    let project = marked();
    let (server, sheet) = (Server::start(&project), project.read(SHEET));
    let refusal = server.give(&server.student(0), json!({"points": 1e308, "comment": "Slip"}));
    assert!(refusal.to_string().contains("1e308 points cannot be meant"), "{refusal}");
    drop(server);
    for row in ["1e308,,,Slip", "-20260302,,,Slip", "NaN,,,Slip", "inf,,,Slip", ",,1e30,Slip"] {
        project.write(SHEET, format!("{sheet}amy,ex,,,{row}\n"));
        grade(&project, "").code(2).stderr(contains("rubric.csv:8"));
    }
    project.write(SHEET, sheet);
    for row in ["1e20,", ",1e20", ",-1"] {
        project
            .write("out/adjustments.csv", format!("student,points,total,reason\namy,{row},Slip\n"));
        grade(&project, "").code(2).stderr(contains("adjustments.csv:2"));
    }
}

#[test]
fn a_missing_file_earns_nothing_by_hand_unless_a_marker_says_otherwise() {
    let project = marked_course();
    project.write("class/cat/essay.pdf", "%PDF");
    grade(&project, "").success();
    assert_eq!(marks(&project, "total flags"), "amy=/unmarked ben=/unmarked cat=0/missing");
    assert_eq!(Server::start(&project).class()["students"][2]["unmarked"], json!([]));
    give(&project, SHEET, "cat,ex,design,good,,,,\n");
    grade(&project, "").success();
    assert_eq!(marks(&project, "total"), "amy= ben= cat=2");
}

#[test]
fn a_higher_mark_that_format_2_held_is_still_held() {
    let project = Project::new();
    copy_fixture(&project, "store-2", "out");
    let record = project.read("out/store/students/two.json");
    let held = edited(
        &record,
        r#""earlier":null,"keep_higher":false"#,
        r#""earlier":9.0,"keep_higher":true"#,
    );
    project.write("out/store/students/two.json", held);
    give(&project, "none.csv", "");
    project.fairmark("mark out --merge none.csv").assert().success();
    assert_eq!(marks(&project, "kept total"), "one=0/14 three=/ two=4/10.5");
}
