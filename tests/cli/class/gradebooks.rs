//! Filling in each LMS's export, and staff's adjustments.

use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;

use super::*;

const BOOK: &str = "--gradebook book.csv --column";

#[test]
fn a_canvas_export_saved_by_a_spreadsheet_comes_back_ready_to_upload() {
    let project = course();
    project.write("class/one_1_91_ex.sh", RIGHT).write("class/two_2_92_ex.sh", PARTLY);
    project.write("class/three_3_93_ex.sh", RIGHT).write("class/stranger_9_99_ex.sh", RIGHT);
    project.write(
        "book.csv",
        b"Student;ID;SIS User ID;Section;Quiz (7);Sums (8)\r\n  Points Possible;;;;5,00;10,00\r\n\
          Example, Zo\xeb;1;00123;A;4,5;\r\n;;;;;\r\n=1+1;2;9;A;;3\r\nExample, Three;3;;A;;EX\r\n\
          Example, Four;4;;A;;\r\n",
    );
    grade(&project, &format!("{BOOK} Sums"))
        .success()
        .stdout(contains("not in the gradebook: 1\n  stranger (9)"))
        .stdout(contains("not in the download: 1\n  Example, Four (4)"));
    assert_eq!(
        std::fs::read(project.path("out/gradebook.csv")).unwrap(),
        b"Student,ID,SIS User ID,Section,Quiz (7),Sums (8)\n  Points Possible,,,,\"5,00\",\"10,00\"\n\
         \"Example, Zo\xeb\",1,00123,A,\"4,5\",10\n=1+1,2,9,A,,4\n\"Example, Three\",3,,A,,EX\n\
         \"Example, Four\",4,,A,,\n"
    );
    grade(&project, &format!("{BOOK} Summs")).code(2).stderr(contains("Quiz (7), Sums (8)"));
}

#[test]
fn moodles_worksheet_gives_the_times_and_takes_a_groups_mark() {
    let project = course();
    project.write("class/Example One_11_assignsubmission_file/ex.sh", RIGHT);
    project.write("class/Team B_14_assignsubmission_file/ex.sh", PARTLY);
    project.write(
        "book.csv",
        "\u{feff}Identifier,Full name,Group,Grade,Last modified (submission)\n\
         Participant 11,Example One,,,\"Tuesday, 3 March 2026, 1:00 AM\"\n\
         Participant 12,Example Two,Team B,,\"Monday, 2 March 2026, 11:59 PM\"\n\
         Participant 13,Example Three,Team B,,\"Monday, 2 March 2026, 11:59 PM\"\n\
         Participant 14,Example Four,,,-\n",
    );
    grade(&project, &format!("{BOOK} Grade --due '2026-03-02 UTC' --penalty 1/hour")).success();
    let grades = table(&project, "out/gradebook.csv").into_values().map(|row| row["Grade"].clone());
    assert_eq!(grades.collect::<Vec<_>>(), ["8", "4", "4", ""]);
}

#[test]
fn markus_is_matched_by_user_name_and_a_shared_name_matches_nobody() {
    let project = course();
    project.write("class/exone/ex.sh", RIGHT).write("class/Example Twin/ex.sh", RIGHT);
    project.write(
        "book.csv",
        "User name,Last name,First name,Section,Id number,Email,Sums\n,,,,,Out of,10\n\
         exone,One,Example,,007,,\ntwin1,Twin,Example,,008,,\ntwin2,Twin,Example,,009,,\n",
    );
    grade(&project, &format!("{BOOK} Sums"))
        .success()
        .stdout(contains("gradebook: 1\n  Example Twin"))
        .stdout(contains("several rows could be theirs: 1\n  Example Twin"));
    let filled = project.read("out/gradebook.csv");
    assert!(filled.ends_with(
        "10\nexone,One,Example,,007,,10\ntwin1,Twin,Example,,008,,\ntwin2,Twin,Example,,009,,\n"
    ));
}

#[test]
fn a_column_of_groups_fills_every_member_in_brightspace_and_blackboard() {
    let brightspace = [
        "1-500 - Team_1 - Example Two - Mar 1, 2026 926 PM - ex.sh",
        "1-500 - Team_1 - Example One - Mar 2, 2026 926 PM - ex.sh",
        "70-500 - Team_2 - B - Mar 1, 2026 926 PM - ex.sh",
    ];
    let blackboard = [
        "Lab_Team_1_attempt_2026-03-01-21-26-00_ex.sh",
        "Lab_Team_1_attempt_2026-03-02-21-26-00_ex.sh",
        "Lab_Team_2 - B_attempt_2026-03-01-21-26-00_ex.sh",
    ];
    for (files, id, heading) in [
        (brightspace, "OrgDefinedId", "Sums Points Grade"),
        (blackboard, "Username", "Sums [Total Pts: 10 Score] |55"),
    ] {
        let project = course();
        for (file, work) in files.into_iter().zip([PARTLY, RIGHT, PARTLY]) {
            project.write(&format!("class/{file}"), work);
        }
        let rows = "Idle,Example,1,Team_3,\nOne,Example,2,Team_1,\nTwo,Example,3,Team_1,\n\
                    Three,Example,4,Team_2 - B,\nAlone,Example,5,,\n";
        project.write("book.csv", format!("Last Name,First Name,{id},Group,{heading}\n{rows}"));
        grade(&project, &format!("{BOOK} Sums")).success();
        assert_eq!(column(&project, heading), " 10 10 4 ", "{id}");
    }
}

#[test]
fn canvass_test_student_gets_its_mark_and_is_never_missed() {
    let project = course();
    project.write(
        "book.csv",
        "Student,ID,Section,Sums (8)\n\"One, Example\",1,A,\n\"Student, Test\",9,A,\n",
    );
    project.write("class/oneexample_1_91_ex.sh", RIGHT);
    grade(&project, &format!("{BOOK} Sums")).success().stdout(contains("Student, Test").not());
    project.write("class/studenttest_9_92_ex.sh", PARTLY);
    grade(&project, &format!("{BOOK} Sums")).success();
    assert_eq!(column(&project, "Sums (8)"), "10 4");
}

#[test]
fn staff_are_told_of_a_total_above_the_full_mark() {
    let project = course();
    project.write("class/a/ex.sh", RIGHT).write("book.csv", "id,Name,Sums\na,Example,\n");
    project.write("out/adjustments.csv", "student,points,reason\na,15,Meant as 1.5\n");
    grade(&project, &format!("{BOOK} Sums"))
        .success()
        .stdout(contains("Above the full mark: 1\n  a\n"));

    project
        .write("book.csv", "id,Name,Sums\na,Dvořák,\n")
        .write("out/adjustments.csv", "student,points,reason\n");
    grade(&project, &format!("{BOOK} Sums"))
        .success()
        .stdout(contains("Warning").or(contains("Above")).not());
}

#[test]
fn a_quote_left_open_is_refused_and_swallows_no_row() {
    let project = course();
    project.write("class/a/ex.sh", RIGHT).write("class/b/ex.sh", RIGHT);
    let adjust = |rows: &str| {
        project.write("staff.csv", format!("student,points,reason\r\n{rows}"));
        grade(&project, "--adjustments staff.csv")
    };
    for rows in ["a,-1,\"Style\nb,-5,Copied\n", "a,-1,\"Style\r\nb,-5,\"Copied\""] {
        adjust(rows).code(2).stderr(contains("staff.csv:2: a cell opens a double quote"));
    }
    adjust("a,-1,\"Style,\r\nand \"\"x\"\"\" \r\nb,-5,A 5\" margin\r\n").success();
    assert_eq!(marks(&project, "total"), "a=9 b=5");
}

#[test]
fn an_excused_student_stays_so_however_it_is_spelled() {
    let project = course();
    for student in ["a", "b", "c", "d"] {
        project.write(&format!("class/{student}/ex.sh"), RIGHT);
    }
    project.write("book.csv", "id,Sums\na,ex\nb,Excused\nc,EXEMPT\nd,Needs Grading\n");
    grade(&project, &format!("{BOOK} Sums")).success().stdout(contains("and left so: 3"));
    assert_eq!(column(&project, "Sums"), "ex Excused EXEMPT 10");
}

#[test]
fn ids_match_as_macos_and_spreadsheets_respell_them() {
    let project = course();
    project.write("class/zoe\u{308}/ex.sh", RIGHT).write("class/00123/ex.sh", PARTLY);
    project.write("book.csv", "User name,Id number,Sums\nzoë,1,\nother,123.0,\n");
    grade(&project, &format!("{BOOK} Sums")).success();
    assert!(project.read("out/gradebook.csv").ends_with("zoë,1,10\nother,123.0,4\n"));
    grade(&project, "--gradebook out/gradebook.csv --column Sums").code(2);
}

#[test]
fn adjustments_survive_a_regrade_that_forgets_them() {
    let project = course();
    project.write("class/a/ex.sh", PARTLY).write("class/b/ex.sh", RIGHT);
    project.write(
        "staff.csv",
        "student;points;total;reason\na;1,5;;Docstrings\na;-1;;Style\nb;;0;Copied\n",
    );
    for flags in ["--adjustments staff.csv", "--rerun"] {
        grade(&project, flags).success();
        assert_eq!(marks(&project, "raw adjustment total"), "a=4/0.5/4.5 b=10/-10/0");
    }
    assert!(project.read("out/feedback/a.txt").contains("+1.5: Docstrings"));
    for (row, why) in [("z,1,x", "nobody"), ("a,1,", "no reason"), ("a,1,5,x", "more cells")] {
        project.write("staff.csv", format!("student,points,reason\n{row}\n"));
        grade(&project, "").code(2).stderr(contains("staff.csv:2:")).stderr(contains(why));
    }
}
