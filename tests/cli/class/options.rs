//! The options that a results folder keeps, and a folder that was moved.

use std::fs;

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

const LATE: &str = "--due '2026-03-02 UTC' --penalty 1/day --times times.csv";
const BOOK: &str = "--gradebook book.csv --column Sums";

/// `b` is two days late.
fn late_class() -> Project {
    let project = course();
    project.write("class/a/ex.sh", RIGHT).write("class/b/ex.sh", RIGHT);
    project.write("times.csv", "student,submitted\na,2026-03-01 09:00\nb,2026-03-04 09:00\n");
    project.write("book.csv", "User name,Sums\na,\nb,\n");
    project
}

#[test]
fn as_before_repeats_the_options_and_one_given_now_wins() {
    let project = late_class();
    grade(&project, "--as-before").code(2).stderr(contains("no options of an earlier run"));
    grade(&project, &format!("{LATE} {BOOK}")).success();
    grade(&project, "--as-before").success().stderr(contains("--times times.csv"));
    assert_eq!(column(&project, "Sums"), "10 8");
    grade(&project, "--as-before --penalty 2/day").success().stderr(contains("warning").not());
    assert_eq!(column(&project, "Sums"), "10 6");
    grade(&project, "--as-before --late-until 2026-03-03").success();
    assert_eq!(column(&project, "Sums"), "10 0");
}

#[test]
fn an_option_that_is_left_out_is_named_with_the_marks_that_it_alone_moves() {
    let project = late_class();
    grade(&project, LATE).success();
    project.write("class/a/ex.sh", PARTLY);
    grade(&project, &LATE.replace("--penalty 1/day", ""))
        .success()
        .stderr(contains("had --penalty 1/day, and this one does not. That moves 1 mark."))
        .stdout(contains("1 up, 1 down"));
    assert_eq!(marks(&project, "total"), "a=4 b=10");
}

#[test]
fn a_mark_that_was_kept_and_let_go_can_be_had_back_in_the_next_run() {
    let project = late_class();
    grade(&project, "").success();
    project.write("class/a/ex.sh", PARTLY);
    for (flags, total) in [
        ("--keep-higher", 10),
        ("", 4),
        ("--keep-higher", 10),
        ("", 4),
        ("", 4),
        ("--keep-higher", 4),
    ] {
        grade(&project, flags).success();
        assert_eq!(marks(&project, "total"), format!("a={total} b=10"));
    }
}

#[test]
fn a_course_that_was_copied_uses_its_own_files() {
    let (project, copy) = (late_class(), Project::new());
    project.write("out/adjustments.csv", "student,points,reason\na,1,Neat\n");
    grade(&project, &format!("{LATE} {BOOK}")).success();
    for file in walkdir::WalkDir::new(project.path("")).into_iter().flatten() {
        let name = file.path().strip_prefix(project.path("")).unwrap().to_str().unwrap();
        if let Ok(bytes) = fs::read(file.path()) {
            copy.write(name, bytes);
        }
    }
    copy.write("out/adjustments.csv", "student,points,reason\na,2,Neater\n");
    copy.write("times.csv", "student,submitted\na,2026-03-01 09:00\nb,2026-03-03 09:00\n");
    grade(&copy, "--as-before").success().stderr(contains("Judged 0"));
    assert_eq!(column(&copy, "Sums"), "12 9");
    fs::remove_file(copy.path("out/adjustments.csv")).unwrap();
    grade(&copy, "--as-before").success();
    assert_eq!(column(&copy, "Sums"), "10 9");
}

#[test]
fn a_folder_that_was_moved_alone_finds_its_files_or_has_copies() {
    let project = late_class();
    project.write("staff.csv", "student,points,reason\na,1,Neat\n");
    grade(&project, &format!("{LATE} {BOOK} --adjustments staff.csv")).success();
    fs::create_dir(project.path("old")).unwrap();
    fs::rename(project.path("out"), project.path("old/marks")).unwrap();
    fs::rename(project.path("class"), project.path("old/work")).unwrap();
    fs::remove_file(project.path("times.csv")).unwrap();
    project.write("staff.csv", "student,points,reason\na,2,Neater\n");
    project
        .fairmark("grade ex old/work --out old/marks --allow-unisolated --as-before")
        .assert()
        .success()
        .stderr(contains("Judged 0").and(contains("the file for --times is gone")));
    assert_eq!(project.read("old/marks/gradebook.csv"), "User name,Sums\na,12\nb,8\n");
}

/// The fixture remembers its adjustments at a path that is no longer there.
#[test]
fn a_folder_of_the_first_release_regrades_after_a_move() {
    let project = course();
    for name in ["class.json", "students/1.json", "students/2.json"] {
        project.copy(&format!("tests/fixtures/store-1/{name}"), &format!("out/store/{name}"));
    }
    project.write("class/one_1_91_ex.sh", RIGHT).write("class/two_LATE_2_92_ex.sh", PARTLY);
    project.write("staff.csv", "student,points,reason\n2,1.5,Neat\n");
    grade(&project, "--as-before").code(2).stderr(contains("no options"));
    grade(&project, "")
        .success()
        .stdout(contains("other files").not())
        .stderr(contains("had --penalty, and this one does not."));
    assert_eq!(marks(&project, "total"), "1=10 2=5.5");
}

#[test]
fn a_new_case_is_not_reported_as_a_change_in_an_old_one() {
    let case = |name, input| format!("[[case]]\nname = '{name}'\nstdin = ['{input}']\n");
    let project = Project::recorded(
        RIGHT,
        &format!("points = 12\n{}{}", case("zero", "5 0"), case("one", "5 1")),
    );
    grade(project.write("class/a/ex.sh", PARTLY), "").success();
    let before = project.read("cases/ex.toml");
    project.write("cases/ex.toml", before.clone() + &case("more", "7 0"));
    project.fairmark("record --accept").assert().success();
    grade(&project, "").stdout(contains("a: 6 to 8 (new case ex/more, 4 of 4)"));
    grade(project.write("cases/ex.toml", before), "")
        .stdout(contains("8 to 6 (ex/more was removed)"));
}

#[test]
fn an_extension_that_ends_before_the_due_date_is_refused() {
    let project = late_class();
    for extension in ["2025-03-05", "-2 days"] {
        project.write("more.csv", format!("student,extension\nb,{extension}\n"));
        grade(&project, &format!("{LATE} --extensions more.csv"))
            .code(2)
            .stderr(contains("more.csv:2:").and(contains("ends before the due date")));
    }
}
