//! `term`: late days, statements and one gradebook.

use insta::assert_snapshot;
use predicates::str::contains;

use super::course::{COURSE, three_weeks};
use super::*;

fn grade_weeks(project: &Project, weeks: &str, flags: &str) {
    for week in weeks.split(' ') {
        let command = format!("grade {week} {week} --out marks/{week} --allow-unisolated {flags}");
        project.fairmark(&command).output().unwrap();
    }
}

fn term(project: &Project, weeks: &str) -> Assert {
    project.fairmark(&format!("term --out out marks/{}", weeks.replace(' ', " marks/"))).assert()
}

const ALL: &str = "week1 week2 week10";
const COLUMNS: &str = "week1 week2 week10 late_days_used";
/// `a` is two days late twice. `b` misses the last late date, and is 76 hours late over the night
/// when the clocks go back, so that three days cover 73 of them.
const TIMES: &str = "student,assignment,submitted
a,week1,2026-09-16 10:00\na,week2,2026-09-23 10:00\na,week10,2026-10-31 17:00:30
b,week1,2026-09-21 00:00\nb,week2,2026-09-21 10:00\nb,week10,2026-11-03 20:00\n";

#[test]
fn late_days_go_in_the_order_of_the_due_dates_however_the_folders_come() {
    let project = three_weeks();
    project
        .write("times.csv", TIMES)
        .write("book.csv", "User name,Week 10,Essay,Week 1,Week 2\na,,=1,,\nb,,2,,\n");
    grade_weeks(&project, "week10 week2 week1", "");
    let screen =
        project.screen("term marks/week2 marks/week10 marks/week1 --out out --gradebook book.csv");
    assert_eq!(marks(&project, COLUMNS), "a=10/9/10/3 b=0/10/7/3");
    assert_eq!(
        project.read("out/gradebook.csv"),
        "User name,Week 10,Essay,Week 1,Week 2\na,10,=1,10,9\nb,7,2,0,10\n"
    );
    let written = || {
        ["grades.csv", "statements/a.txt", "statements/b.txt"]
            .map(|it| project.read(&format!("out/{it}")))
    };
    let first = written();
    assert_snapshot!(screen + &first[1..].join("\n"));
    term(&project, ALL).success();
    assert_eq!(written(), first);
    assert!(!project.path("out/gradebook.csv").exists());
    term(&project, "week2").success().stderr(contains("no folder was named for `week1`"));
    term(&project, "week1 week1").code(2).stderr(contains("both hold marks"));
}

#[test]
fn unknown_lateness_blanks_that_mark_and_those_that_depend_on_it() {
    let project = three_weeks();
    for week in ALL.split(' ') {
        std::fs::remove_dir_all(project.path(week)).unwrap();
        let late = if week == "week10" { "" } else { "LATE_" };
        project.write(&format!("{week}/one_{late}1_91_{week}.sh"), RIGHT);
        project.write(&format!("{week}/two_2_92_{week}.sh"), RIGHT);
    }
    let times = "student,assignment,submitted\n1,week2,2026-09-22 10:00\n";
    project
        .write("times.csv", times)
        .write("course.toml", COURSE.replace("late_until = \"2026-09-20\"", "penalty = '50%'"));
    grade_weeks(&project, ALL, "");
    term(&project, ALL).code(2);
    assert_eq!(marks(&project, COLUMNS), "1=//10/ 2=10/10/10/0");
    assert_eq!(marks(&project, "flags"), "1=week1:lateness-unknown week2:lateness-unknown 2=");
    project.write("times.csv", format!("{times}1,week1,2026-09-15 10:00\n"));
    term(&project, ALL).code(2).stderr(contains("since `week1` was graded"));
    grade_weeks(&project, "week1", "");
    term(&project, ALL).success();
    assert_eq!(marks(&project, COLUMNS), "1=10/10/10/2 2=10/10/10/0");
}

#[test]
fn work_with_no_time_is_not_taken_to_be_in_time() {
    let project = three_weeks();
    project.write("times.csv", "student,assignment,submitted\na,week1,2026-09-14 10:00\n");
    grade_weeks(&project, "week1", "");
    term(&project, "week1").code(2);
    assert_eq!(marks(&project, "week1 flags"), "a=10/ b=/week1:lateness-unknown");
}

#[test]
fn late_days_also_take_the_penalty_off_a_mark_that_was_kept() {
    let project = three_weeks();
    project
        .write("times.csv", TIMES)
        .write("marks/week1/adjustments.csv", "student,points,reason\na,0.5,Neat\n");
    grade_weeks(&project, "week1", "--keep-higher");
    grade_weeks(project.write("week1/a/week1.sh", PARTLY), "week1", "--keep-higher");
    term(&project, "week1").success();
    assert_eq!(marks(&project, "week1 late_days_used"), "a=10.5/2 b=0/0");
    project.write("course.toml", COURSE.replace("09-14", "09-15"));
    term(&project, "week1").code(2).stderr(contains("`due` in course.toml changed"));
}

#[test]
fn moodles_students_are_followed_by_name_since_their_numbers_change() {
    let project = three_weeks();
    let hand_in = |week: &str, students: &[(&str, u32)]| {
        std::fs::remove_dir_all(project.path(week)).unwrap();
        for (name, number) in students {
            project.write(
                &format!("{week}/Example {name}_{number}_assignsubmission_file/{week}.sh"),
                RIGHT,
            );
        }
    };
    hand_in("week1", &[("One", 11), ("Two", 12)]);
    hand_in("week2", &[("Two", 11), ("One", 22)]);
    let times = "student,assignment,submitted\n11,week1,2026-09-17 10:00\n12,week1,2026-09-01 10:00
        11,week2,2026-09-22 10:00\n22,week2,2026-09-22 10:00\n23,week2,2026-09-01 10:00\n";
    grade_weeks(project.write("times.csv", times), "week1 week2", "");
    term(&project, "week1 week2").success();
    assert_eq!(marks(&project, "name week1 week2"), "11=Example One/10/9 12=Example Two/10/10");
    hand_in("week2", &[("One", 22), ("One", 23)]);
    grade_weeks(&project, "week2", "");
    term(&project, "week1 week2").code(2).stderr(contains("a shared name"));
    assert_eq!(marks(&project, "week1 week2"), "11=/ 12=10/ 22=/ 23=/10");
}
