//! `course.toml`, the tables of a term, and the slips that must not reach a gradebook.

use std::time::{Duration, SystemTime};

use insta::assert_snapshot;
use predicates::prelude::*;
use predicates::str::contains;

use super::*;
use crate::support::has;

pub const COURSE: &str = r#"time_zone = "America/Toronto"
penalty = "10%/day"
late_days = 3
times = "times.csv"

[[assignment]]
name = "week1"
due = "2026-09-14 23:59"
late_until = "2026-09-20"
column = "Week 1"

[[assignment]]
name = "week2"
due = 2026-09-21
column = "Week 2"

[[assignment]]
name = "week10"
due = "31 October 2026, 5:00 PM"
penalty = "1/hour"
column = "Week 10"
"#;

/// Three assignments out of 10, each with a download in which `a` and `b` are right.
pub fn three_weeks() -> Project {
    let project = Project::new();
    project.write("reference.sh", RIGHT).write("course.toml", COURSE);
    project.write("times.csv", "student,assignment,submitted\n");
    for week in ["week1", "week2", "week10"] {
        let heading =
            format!("file = '{week}.sh'\nreference = 'reference.sh'\nassignment = '{week}'");
        project.write(&format!("cases/sum-{week}.toml"), heading + CASES);
        for id in ["a", "b"] {
            project.write(&format!("{week}/{id}/{week}.sh"), RIGHT);
        }
    }
    project.fairmark("record --accept").assert().success();
    project
}

fn week(project: &Project, name: &str, flags: &str) -> Assert {
    project.fairmark(&format!("grade {name} {name} --out out --allow-unisolated {flags}")).assert()
}

const TIMES: &str = "student,assignment,submitted\na,week1,2026-09-14 23:59:30\nb,week1,2026-09-16 10:00\nb,week2,2026-09-29 10:00\n";

#[test]
fn the_course_gives_the_dates_and_an_option_wins_over_it() {
    let project = three_weeks();
    project.write("times.csv", TIMES).write("book.csv", "User name,Week 1,Week 2\na,,1\nb,,2\n");
    week(&project, "week1", "--gradebook book.csv").success();
    assert_eq!([column(&project, "Week 1"), column(&project, "Week 2")], ["10 8", "1 2"]);
    project.write("course.toml", COURSE.replace("10%/day", "20%/day"));
    week(&project, "week1", "--as-before").success().stderr(contains("warning").not());
    assert_eq!(marks(&project, "total"), "a=10 b=6");
    week(&project, "week1", "--as-before --due '2026-09-16 09:00'").success();
    assert_eq!(marks(&project, "total late"), "a=10/ b=8/1 day");
    week(&project, "week1", "").success().stderr(contains("had --due"));
}

#[test]
fn students_are_told_the_due_date_and_nothing_of_staffs() {
    let project = three_weeks();
    project.fairmark("export student week1 --out handout").assert().success();
    let handed_out = project.read("handout/course.toml");
    assert!(!handed_out.contains("week2") && !handed_out.contains("csv"), "{handed_out}");
    let check = "check week1 week1/a --suite handout";
    assert_snapshot!(project.screens(["list", check, "show week1 --suite handout"]));
    assert_eq!(project.json("list week2").1["exercises"][0]["due"], "2026-09-21T23:59:59-04:00");
    project.write("handout/course.toml", "late_days = ").fairmark(check).assert().success();
}

#[test]
fn verify_finds_each_mistake_in_the_course() {
    let project = three_weeks();
    let mistakes = [
        ("", ""),
        ("2026-09-14 23:59", "09/10/2026"),
        ("2026-09-14 23:59", "09.10.2026 23:59"),
        ("2026-09-14 23:59", "26-09-14"),
        ("2026-09-20", "2026-11-01 01:30"),
        ("2026-09-20", "2026-09-13"),
        ("time_zone = \"America/Toronto\"", ""),
        ("America/Toronto", "EST"),
        ("10%/day", "10% a week"),
        ("late_days", "latedays"),
        ("\"week2\"", "\"wek2\""),
        ("\"week2\"", "\"week1\""),
        ("Week 2", "Week 1"),
        ("2026-09-21", "2025-09-21"),
        ("times.csv", "reference.sh"),
    ];
    let verify = |(right, wrong): (&str, &str)| {
        let screen =
            project.write("course.toml", COURSE.replacen(right, wrong, 1)).screen("verify week1");
        format!("{wrong}:{}", screen.split_once("course.toml").unwrap().1)
    };
    assert_snapshot!(mistakes.map(verify).join("\n"));
    project.write("course.toml", COURSE.replace("\"week2\"", "\"wek2\""));
    week(&project, "week2", "").code(2).stderr(contains("`wek2`"));
}

#[test]
fn one_table_of_extensions_and_one_of_adjustments_serve_the_term() {
    let project = three_weeks();
    let tables = "extensions = 'more.csv'\nadjustments = 'staff.csv'\n";
    project.write("course.toml", tables.to_owned() + COURSE).write("times.csv", TIMES);
    let extensions =
        "student,assignment,extension\nb,Week 1,1 day\nb,week2,9 days\nb,sum-week1,2026-09-15\n";
    project.write("more.csv", extensions);
    project.write(
        "staff.csv",
        "student,assignment,points,reason\na,week1,-1,Style\nleft,week2,5,Gone\n",
    );
    week(&project, "week1", "").success();
    assert_eq!(marks(&project, "total extension"), "a=9/ b=9/2026-09-15 23:59:59 -04:00");
    assert!(
        project
            .read("out/feedback/b.txt")
            .contains("An extension moved the due date to 2026-09-15")
    );
    assert!(project.read("out/report.html").contains("Given an extension"));
    for (row, why) in [
        ("b,week1,2 days", "more.csv:5: this extension ends 2026-09-16"),
        ("b,,2 days", "names no assignment"),
        ("b,wek1,2 days", "no assignment `wek1`"),
    ] {
        week(project.write("more.csv", format!("{extensions}{row}\n")), "week1", "")
            .code(2)
            .stderr(contains(why));
    }
    project.write("more.csv", "student,extension\nb,1 day\n");
    week(&project, "week1", "").code(2).stderr(contains("has no column `assignment`"));
    project
        .write("more.csv", extensions)
        .write("out/adjustments.csv", "student,points,reason\na,1,Neat\n");
    week(&project, "week1", "").code(2).stderr(contains("both out/adjustments.csv"));
}

#[test]
fn a_row_for_a_whole_assignment_is_not_given_to_each_of_its_exercises() {
    let project = three_weeks();
    project.write(
        "cases/other.toml",
        "file = 'other.sh'\nassignment = 'week1'\n[[case]]\nname = 'a'\ntranscript = 'a'",
    );
    project.write("staff.csv", "student,assignment,points,reason\na,week1,1,Neat\n");
    let part = "grade sum-week1 week1 --out part --allow-unisolated --adjustments staff.csv";
    project.fairmark(part).assert().code(2).stderr(contains("more exercises than `sum-week1`"));
}

#[test]
fn student_regrades_some_and_leaves_the_others_as_they_were() {
    let project = course();
    project
        .write("class/a/ex.sh", PARTLY)
        .write("class/b/ex.sh", PARTLY)
        .write("class/c/ex.sh", RIGHT);
    project.write("out/adjustments.csv", "student,points,reason\nb,1,Neat\n");
    grade(&project, "--student a").code(2);
    grade(&project, "--keep-higher").success();
    let feedback = project.read("out/feedback/b.txt");
    project.write("class/a/ex.sh", RIGHT).write("class/b/ex.sh", RIGHT);
    grade(&project, "--student nobody").code(2).stderr(contains("`nobody`"));
    grade(&project, "--student a").success().stdout(contains("1 up, 0 down"));
    assert_eq!(
        (marks(&project, "total"), project.read("out/feedback/b.txt")),
        ("a=10 b=5 c=10".into(), feedback)
    );

    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("'zero'", "'nought'"));
    project.fairmark("record --accept").assert().success();
    let alone = "grade ex late --out out --allow-unisolated --student d";
    project.write("late/d/ex.sh", PARTLY).fairmark(alone).assert().success();
    assert_eq!(marks(&project, "total"), "a=10 b=5 c=10 d=4");
    project
        .write("cases/ex.toml", project.read("cases/ex.toml").replace("points = 4", "points = 5"));
    project.fairmark(alone).assert().code(2).stderr(contains("full mark"));
}

#[test]
fn results_note_the_commit_of_the_suite() {
    if !has("git") {
        return;
    }
    let project = course();
    let git = |words: &str| {
        let mut git = std::process::Command::new("git");
        git.args(["-c", "user.name=Example", "-c", "user.email=example@example.org"]);
        let output = git.args(words.split(' ')).current_dir(project.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    let commit =
        || project.json("grade ex class --out out --allow-unisolated").1["suite_commit"].clone();
    project.write("class/a/ex.sh", RIGHT);
    git("init -q");
    git("commit -q --allow-empty -m nothing");
    assert!(commit().is_null());
    git("add cases snapshots reference.sh");
    git("commit -qm suite");
    let head = git("rev-parse HEAD");
    assert_eq!(commit(), head);
    assert!(project.read("out/report.html").contains(&head[..12]));
    project.write("cases/ex.toml", project.read("cases/ex.toml") + "\n");
    assert_eq!(commit(), head + "-dirty");
}

#[test]
fn a_download_in_which_nobody_has_the_work_writes_no_zeros() {
    let project = three_weeks();
    week(&project, "week2", "").success();
    let before = project.read("out/grades.csv");
    let from = |download: &str| format!("grade week2 {download} --out out --allow-unisolated");
    project.write("essays/a/essay.sh", "echo words").write("essays/b/essay.sh", "echo words");
    assert_snapshot!(project.screens([&*from("week1"), &*from("essays")]));
    assert_eq!(project.read("out/grades.csv"), before);
    project.write("essays/b/essay.sh", RIGHT).fairmark(&from("essays")).assert().success();

    for id in ["a", "b", "c", "d", "e"] {
        project.write(&format!("same-name/{id}/week2.sh"), "echo last week");
    }
    project.write("book.csv", "User name,Week 2\na,7\n");
    project
        .fairmark(&(from("same-name") + " --gradebook book.csv"))
        .assert()
        .code(2)
        .stderr(contains("earned a point"));
    assert!(!project.path("out/gradebook.csv").exists());
}

#[test]
fn a_column_out_of_another_total_takes_marks_only_when_they_are_scaled() {
    let project = course();
    project.write("class/a/ex.sh", RIGHT).write("class/b/ex.sh", PARTLY);
    let book = |out_of: &str| {
        project.write("book.csv", format!("Student,Sums\nPoints Possible,{out_of}\na,\nb,\n"))
    };
    let flags = "--gradebook book.csv --column Sums";
    grade(book("2.5"), &format!("{flags} --scale"))
        .success()
        .stdout(contains("scaled to be out of 2.5"));
    assert_eq!(
        (column(&project, "Sums"), marks(&project, "total")),
        ("2.5 2.5 1".into(), "a=10 b=4".into())
    );
    for out_of in ["2.5", "30"] {
        grade(book(out_of), flags)
            .code(2)
            .stderr(contains(format!("out of {out_of}, and these marks are out of 10")));
        assert!(!project.path("out/gradebook.csv").exists());
    }
    grade(book(""), &format!("{flags} --scale")).code(2).stderr(contains("does not say"));
}

#[test]
fn as_before_does_not_fill_in_an_old_export() {
    let project = course();
    project.write("class/a/ex.sh", RIGHT).write("book.csv", "User name,Sums,Next\na,,\n");
    let export = std::fs::File::options().write(true).open(project.path("book.csv")).unwrap();
    export.set_modified(SystemTime::now() - Duration::from_secs(21 * 86_400 + 60)).unwrap();
    grade(&project, "--gradebook book.csv --column Sums").success();
    // A copy of the course has the same export under a new date.
    export.set_modified(SystemTime::now()).unwrap();
    for _ in 0..2 {
        grade(&project, "--as-before").success().stderr(contains("21 days old"));
        assert!(!project.path("out/gradebook.csv").exists());
    }
    grade(project.write("book.csv", "User name,Sums,Next\na,,7\n"), "--as-before").success();
    assert_eq!(project.read("out/gradebook.csv"), "User name,Sums,Next\na,10,7\n");
}

#[test]
fn the_schema_of_the_course_is_current() {
    let stored = std::fs::read(crate::support::repository("docs/course.schema.json")).unwrap();
    let printed = Project::new().fairmark("schema course").output().unwrap().stdout;
    assert!(stored == printed, "run `cargo run -- schema course > docs/course.schema.json`");
}
