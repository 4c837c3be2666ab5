//! `[[rubric]]` and `rubric.csv`, without the marking page.

use predicates::str::contains;
use serde_json::json;

use super::*;

const HEADER: &str = "student,exercise,criterion,level,points,file,line,comment\n";
const RUBRIC: &str = "points = 16
[[rubric]]
name = 'docstrings'
points = 4
levels = { full = 4, some = 2, none = 0 }
[[rubric]]
name = 'design'
points = 2
levels = { good = 2, poor = 0 }
";
pub const MARKED: &str = "amy,ex,docstrings,full,,,,\namy,ex,design,good,,,,\n\
    ben,ex,docstrings,some,,,,\nben,ex,design,,0.5,,,Nearly\n";

/// The cases give amy 10 points and ben 4, and 6 more are marked by hand.
pub fn marked_course() -> Project {
    let project = Project::recorded(RIGHT, &format!("{RUBRIC}{CASES}"));
    project.write("class/amy/ex.sh", RIGHT).write("class/ben/ex.sh", PARTLY);
    project.write("book.csv", "Student,Email,Lab\namy,,\nben,,\n");
    project
}

pub fn give(project: &Project, path: &str, rows: &str) {
    project.write(path, format!("{HEADER}{rows}"));
}

fn edit_suite(project: &Project, from: &str, to: &str) {
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace(from, to));
}

#[test]
fn rubric_points_count_in_the_maximum_and_fail_nothing() {
    let project = marked_course();
    let check = project.fairmark("check ex class/amy/ex.sh").assert().success();
    check.stdout(contains("(10 of 16 points); 6 points are marked by staff"));
    let (_, result) = project.json("check ex class/amy/ex.sh");
    let points = ["score", "max", "rubric_points", "ungraded_points"].map(|key| &result[key]);
    assert_eq!(json!(points), json!([10.0, 16.0, 6.0, 0.0]));
    let service = project.fairmark("check ex class/amy/ex.sh --format gradescope").assert();
    service.stdout(contains("\"score\": 10.0")).stdout(contains("marked by staff"));
    project.fairmark("list ex").assert().stdout(contains("docstrings   4       marked by staff"));
    project.fairmark("verify").assert().success();
    project.fairmark("export student ex --out handout").assert().success();
    let public = project.fairmark("check ex class/amy/ex.sh --suite handout").assert().success();
    public.stdout(contains("4 of 16 points"));

    for (from, to, cause) in [
        ("points = 16", "points = 15", "the rubric's points add up to 16, not 15"),
        (
            "points = 15",
            "points = 16\n[[rubric]]\nname = 'Design'\npoints = 0",
            "a second criterion",
        ),
        ("some = 2", "some = 5", "`some` gives 5 points, and `docstrings` is worth only 4"),
    ] {
        edit_suite(&project, from, to);
        project.fairmark("list").assert().code(2).stderr(contains(cause));
    }
}

#[test]
fn an_unmarked_student_is_blank_and_marks_reach_every_output_and_follow_their_level() {
    let project = marked_course();
    // A zip with no members is as empty as a folder.
    let empty_zip = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    project.write("class/none/.git/HEAD", "").write("class/none/work.zip", empty_zip);
    let book = "--gradebook book.csv --column Lab";
    grade(&project, book).success().stdout(contains("unmarked, 2 students"));
    assert_eq!(
        marks(&project, "total max flags"),
        "amy=/16/unmarked ben=/16/unmarked none=/16/no-submission"
    );
    assert_eq!(project.read("out/gradebook.csv"), project.read("book.csv"));
    let sheet = project.read("out/rubric.csv");
    assert!(sheet.starts_with(HEADER.trim()) && sheet.contains("\namy,ex,docstrings,,,,,,\n"));

    let rows =
        format!("{MARKED}ben,ex,,,,ex.sh,2,'-' should be '+'\namy,ex,,,-1,,,Copied a line\n");
    give(&project, "out/rubric.csv", &rows);
    grade(&project, book).success();
    assert_eq!(
        marks(&project, "total raw rubric adjustment"),
        "amy=15/16/6/-1 ben=6.5/6.5/2.5/0 none=///"
    );
    assert_eq!(table(&project, "out/gradebook.csv")["ben"]["Lab"], "6.5");
    assert!(
        table(&project, "out/grades.csv")["ben"]["notes"].contains("docstrings: some, 2 of 4.")
    );
    for feedback in
        ["ben.txt", "ben.html"].map(|name| project.read(&format!("out/feedback/{name}")))
    {
        for part in ["some, 2 of 4", "design: Nearly", "line 2", " should be ", "echo $((a - b))"] {
            assert!(feedback.contains(part), "{part} is not in {feedback}");
        }
    }

    edit_suite(&project, "some = 2", "some = 3");
    grade(&project, book).success().stdout(contains("ben: 6.5 to 7.5 (ex/docstrings by hand +1)"));
    let sheet = project.read("out/rubric.csv");
    assert!(sheet.lines().skip(1).zip(rows.lines()).all(|(row, typed)| row.contains(&typed[..14])));
}

#[test]
fn late_penalties_adjustments_and_kept_marks_cover_the_rubric() {
    let project = marked_course();
    give(&project, "out/rubric.csv", MARKED);
    project.write("times.csv", "student,submitted\namy,2026-03-03 10:00\nben,2026-03-01 10:00\n");
    project.write("out/adjustments.csv", "student,points,reason\nben,1,Helped in the lab\n");
    let late = "--times times.csv --due '2026-03-02 23:59 UTC' --penalty 25% --keep-higher";
    grade(&project, late).success();
    assert_eq!(marks(&project, "total penalty"), "amy=12/4 ben=7.5/0");

    // A criterion that is cleared leaves a blank. A marker's own correction is no regrade, and counts.
    give(&project, "out/rubric.csv", &MARKED.replace("some", ""));
    grade(&project, late).success();
    assert_eq!(marks(&project, "total"), "amy=12 ben=");
    give(&project, "out/rubric.csv", &MARKED.replace("some", "none"));
    grade(&project, late).success();
    assert_eq!(marks(&project, "total kept"), "amy=12/0 ben=5.5/0");
}

#[test]
fn work_handed_in_again_after_marking_is_flagged_until_it_is_marked_again() {
    let project = marked_course();
    grade(&project, "").success();
    give(&project, "out/rubric.csv", MARKED);
    project.write("class/ben/ex.sh", RIGHT);
    for _ in 0..2 {
        grade(&project, "--rerun").success();
        assert_eq!(marks(&project, "total flags"), "amy=16/ ben=12.5/resubmitted");
    }
    give(
        &project,
        "out/rubric.csv",
        &MARKED.replace("some", "full").replace("Nearly", "Still nearly"),
    );
    grade(&project, "").success();
    assert_eq!(marks(&project, "total flags"), "amy=16/ ben=14.5/");
}

#[test]
fn a_mistake_in_the_file_shows_its_row_and_nothing_is_overwritten() {
    let project = marked_course();
    grade(&project, "").success();
    let before = project.read("out/grades.csv");
    project.write("class/ben/ex.sh", RIGHT);
    for (row, cause) in [
        ("anna,ex,design,good,,,,", "nobody in the download is called anna"),
        ("amy,lab,design,good,,,,", "`lab` is not an exercise of ex"),
        ("amy,ex,desing,good,,,,", "did you mean `design`?"),
        ("amy,ex,design,full,,,,", "`full` is not a level of `design`"),
        ("amy,ex,design,good,1,,,", "both a level and points"),
        ("amy,ex,design,,3,,,", "from 0 to 2 points"),
        ("amy,ex,,,3,,,", "needs a reason"),
        ("amy,ex,,,,ex.sh,two,Hm", "`two` is not a line number"),
    ] {
        let rows = format!("ben,ex,design,good,,,,\n{row}\n");
        give(&project, "out/rubric.csv", &rows);
        for refusal in [grade(&project, ""), project.fairmark("mark out --no-open").assert()] {
            refusal
                .code(2)
                .stderr(contains("rubric.csv:3"))
                .stderr(contains(row))
                .stderr(contains(cause));
        }
        assert_eq!(project.read("out/rubric.csv"), format!("{HEADER}{rows}"));
    }
    project.write("out/rubric.csv", HEADER.replace("comment", "Comments"));
    grade(&project, "").code(2).stderr(contains("a column `Comments`, and no `comment`"));
    assert_eq!(project.read("out/grades.csv"), before);
    assert_eq!(project.read("out/sources/ben/ex.sh"), PARTLY);
}

#[test]
fn two_markers_files_merge_and_a_disagreement_is_listed_and_left_blank() {
    let project = marked_course();
    grade(&project, "").success();
    // As a spreadsheet saved it, with a column of the marker's own.
    let own = "Week 3;\r\nCriterion;Student;Level;Points;Marker\r\nDocstrings;amy;FULL;;A\r\ndesign;ben;;0,5;A\r\n";
    project.write("out/rubric.csv", own);
    give(
        &project,
        "other.csv",
        "amy,ex,docstrings,some,,,,\namy,ex,design,good,,,,\nben,ex,docstrings,none,,,,\n",
    );
    for added in ["changed 3 marks", "changed 0 marks"] {
        let merged = project
            .fairmark("mark out --merge other.csv")
            .assert()
            .success()
            .stderr(contains(added));
        merged.stdout(contains("amy: ex: the markers disagree on docstrings, with "));
        assert_eq!(marks(&project, "total flags"), "amy=/unmarked ben=4.5/");
    }
    assert!(project.read("out/rubric.csv").contains("design,ben,,0.5,A,ex"));
}

#[test]
fn marks_given_in_shards_and_in_the_whole_all_count() {
    let project = marked_course();
    let (first, second) = MARKED.split_at(MARKED.find("ben,ex,design").unwrap());
    for part in 1..=2 {
        give(&project, &format!("part-{part}/rubric.csv"), first);
        let shard = format!("grade ex class --allow-unisolated --shard {part}/2 --out part-{part}");
        project.fairmark(&shard).assert().success();
    }
    give(&project, "out/rubric.csv", second);
    project.fairmark("merge part-1 part-2 --out out").assert().success();
    assert_eq!(marks(&project, "total flags"), "amy=16/ ben=6.5/");
    assert_eq!(project.read("out/sources/ben/ex.sh"), PARTLY);
}
