//! Deadlines, penalties and extensions.

use predicates::str::contains;

use super::*;

const DUE: &str = "--due '2026-03-02 17:00 -05:00'";

fn gradescope_record(folder: u32, sids: &[&str], time: &str, history: &str) -> String {
    let person = |sid| {
        format!("  - :name: Example {sid}\n    :sid: '{sid}'\n    :email: {sid}@example.org\n")
    };
    let people: String = sids.iter().map(person).collect();
    format!(
        "submission_{folder}:\n  :submitters:\n{people}  :created_at: 2026-03-{time}.000000000 Z\n  \
         :results:\n    tests: []\n  :history: [{history}]\n"
    )
}

#[test]
fn gradescope_counts_the_last_attempt_before_the_deadline() {
    let project = course();
    let metadata = [
        gradescope_record(1, &["001", "002"], "02 22:00:59", ""),
        gradescope_record(2, &["003"], "02 22:01:00", ""),
        gradescope_record(3, &["004"], "01 12:00:00", ""),
        gradescope_record(4, &["004"], "02 12:00:00", ""),
        gradescope_record(5, &["004"], "09 12:00:00", ""),
        gradescope_record(6, &["005"], "09 12:00:00", "{':created_at': '2026-03-01 12:00:00 Z'}"),
    ];
    project.write("class/assignment_7_export/submission_metadata.yml", metadata.concat());
    for number in 1..=6 {
        let work = if number == 4 { PARTLY } else { RIGHT };
        project.write(&format!("class/assignment_7_export/submission_{number}/ex.sh"), work);
    }
    grade(&project, &format!("{DUE} --late-until 2026-03-05 --penalty 10%/day")).success();
    assert_eq!(
        marks(&project, "raw penalty total flags"),
        "001=10/0/10/ 002=10/0/10/ 003=10/1/9/ 004=4/0/4/ 005=10/10/0/check-time"
    );
}

#[test]
fn an_extension_moves_both_dates() {
    let project = course();
    for id in ["a", "b", "c"] {
        project.write(&format!("class/{id}/ex.sh"), RIGHT);
    }
    project.write(
        "times.csv",
        "student,submitted\na,2026-03-05 09:00\nb,2026-03-05 09:00\nc,2026-03-05 09:00\n",
    );
    project.write("more.csv", "student,extension\nb,2 days\nc,2026-03-05\nabsent,1 day\n");
    let files = "--times times.csv --extensions more.csv";
    grade(&project, &format!("{DUE} --late-until '2026-03-04 17:00' --penalty 2/day {files}"))
        .success()
        .stdout(contains("absent"));
    assert_eq!(marks(&project, "late total"), "a=3 days/0 b=1 day/8 c=/10");
}

#[test]
fn canvas_says_only_that_work_is_late() {
    let project = course();
    project.write("class/one_1_91_ex.sh", RIGHT).write("class/two_LATE_2_92_ex.sh", RIGHT);
    grade(&project, &format!("{DUE} --penalty 10%/day")).code(2);
    assert_eq!(marks(&project, "raw total flags"), "1=10/10/ 2=10//lateness-unknown");
    grade(&project, "--penalty 25%").success();
    assert_eq!(marks(&project, "total"), "1=10 2=7.5");
}

#[test]
fn an_unclear_time_stops_the_run_at_its_line() {
    let project = course();
    project
        .write("class/a/ex.sh", RIGHT)
        .write("times.csv", "student,submitted\n\na,03/04/2026 09:00\n");
    grade(&project, &format!("{DUE} --times times.csv")).code(2).stderr(contains("times.csv:3:"));
    grade(&project, DUE).code(2).stderr(contains("--times"));
    grade(&project, "--due '2026-03-02 17:00'").code(2).stderr(contains("no time zone"));
}
