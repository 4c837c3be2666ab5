//! Nobody in a download is lost or taken for somebody else.

use predicates::str::contains;

use super::*;

const BOOK: &str = "--gradebook book.csv --column Sums";

#[test]
fn blackboards_receipts_give_names_and_the_last_attempt_in_time_counts() {
    let project = course();
    let attempt = |user, day| format!("Lab_5_ex_{user}_attempt_2026-03-0{day}-16-00-00");
    for (day, work) in [(1, ""), (2, PARTLY), (9, RIGHT)] {
        project.write(&format!("class/{}_ex.sh", attempt("one", day)), work);
    }
    let two = attempt("two", 3);
    project.write(&format!("class/{two}_e20x.bin"), RIGHT).write(
        &format!("class/{two}.txt"),
        format!(
            "Name: Example Two (ex_two)\nAssignment: Lab_5\n\nFiles:\n\
             \tOriginal filename: ex.sh\n\tFilename: {two}_e20x.bin\n"
        ),
    );
    project
        .write(&format!("class/{}.txt", attempt("three", 1)), "Name: Example Three (ex_three)\n");
    grade(&project, "--due '2026-03-02 16:00 Asia/Tokyo' --late-until 2026-03-05 --penalty 1/day")
        .code(2)
        .stdout(contains("from a Blackboard download.\n2 of 3 students"));
    assert_eq!(
        marks(&project, "name total flags"),
        "ex_one=ex_one/4/ ex_three=Example Three//not-a-file ex_two=Example Two/9/"
    );
}

#[test]
fn brightspace_is_matched_by_name_and_two_alike_are_not_guessed() {
    let project = course();
    for (number, name) in [(501, "Example One"), (502, "Example Twin"), (503, "Example Twin")] {
        project.write(&format!("class/{number}-77 - {name} - Mar 1, 2026 926 PM/ex.sh"), RIGHT);
    }
    project.write("class/index.html", "").write(
        "book.csv",
        "OrgDefinedId,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:10>\n\
         #501,Absent,Somebody,\n#8,One,Example,\n#9,Twin,Example,\n#10,Twin,Example,\n",
    );
    grade(&project, BOOK)
        .code(2)
        .stderr(contains("cannot tell Example Twin (502) and Example Twin (503) apart"));
    assert!(
        project
            .read("out/gradebook.csv")
            .ends_with("Somebody,\n#8,One,Example,10\n#9,Twin,Example,\n#10,Twin,Example,\n")
    );
}

#[test]
fn a_dash_in_a_brightspace_name_is_part_of_it() {
    let project = course();
    for person in ["1-77 - Anne - Marie Example", "2-77 - n02 - Bo Example - Sample"] {
        project.write(&format!("class/{person} - Mar 1, 2026 926 PM/ex.sh"), RIGHT);
    }
    project.write("class/3-77 - Cy Example - Sample/ex.sh", RIGHT);
    grade(&project, "").success();
    let names = "1=Anne - Marie Example 2=Bo Example - Sample 3=Cy Example - Sample";
    assert_eq!(marks(&project, "name"), names);
}

#[test]
fn a_column_of_ids_tells_two_alike_apart() {
    let project = course();
    project.write("class/502-77 - Example Twin - Mar 1, 2026 926 PM/ex.sh", RIGHT);
    project.write("class/503-77 - Example Twin - Mar 1, 2026 926 PM/ex.sh", PARTLY);
    project.write(
        "book.csv",
        "OrgDefinedId,id,Name,Sums\n#9,503,Example Twin,\n#10,502,Example Twin,\n",
    );
    grade(&project, BOOK).success();
    assert_eq!(column(&project, "Sums"), "4 10");
}

#[test]
fn a_canvas_group_is_filled_by_a_column_of_groups_or_else_listed() {
    let project = course();
    project.write("class/team_1_101_9001_ex.sh", RIGHT);
    let book =
        "Student,ID,Section,Notes,Sums (8)\nAdmin,1,A,,\nOne,101,A,Team_1,\nTwo,102,A,Team_1,\n";
    grade(project.write("book.csv", book), BOOK)
        .success()
        .stdout(contains("Two (102)"))
        .stdout(contains("team_1, given to One (101)"));
    assert_eq!(column(&project, "Sums (8)"), " 10 ");
    grade(project.write("book.csv", book.replace("Notes", "Group")), BOOK).success();
    assert_eq!(column(&project, "Sums (8)"), " 10 10");
    // Canvas would read the group's number as a user's id.
    assert_eq!(
        feedback_zip(&project).into_keys().collect::<Vec<_>>(),
        ["team1_101_9001_feedback.txt"]
    );
}

#[test]
fn an_anonymous_canvas_id_is_never_taken_for_a_users() {
    let project = course();
    project.write("class/anon_12345_91_ex.sh", RIGHT);
    project.write("book.csv", "Student,ID,Section,Sums (8)\nOne,12345,A,\n");
    grade(&project, BOOK).code(2).stderr(contains("anonymous download cannot be matched"));
    assert_eq!(column(&project, "Sums (8)"), "");
}

#[test]
fn a_text_entry_is_blank_until_staff_mark_it() {
    let project = course();
    project.write("class/one_1_text.html", RIGHT).write("class/two_LATE_2_link.html", "");
    grade(&project, "").code(2).stdout(contains("one_1_text.html"));
    assert_eq!(marks(&project, "total flags"), "1=/not-a-file 2=/not-a-file");
    project.write("out/adjustments.csv", "student,total,reason\n1,9,Pasted\n2,0,Dead link\n");
    grade(&project, "").success();
    assert_eq!(marks(&project, "total"), "1=9 2=0");
}

#[test]
fn gradescopes_metadata_is_read_as_ruby_writes_it() {
    let project = course();
    project.write(
        "class/submission_metadata.yml",
        "---
submission_1:
  :submitters:
  - :name: !binary |-
      Wm/Dqw==
    :sid: 00123
    :email: one@example.org
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-03-01 02:52:07.938335000 Z
    zone: &2 !ruby/object:ActiveSupport::TimeZone
      name: America/Los_Angeles
    time: 2026-02-28 18:52:07.938335000 Z
  :results: !ruby/hash:ActiveSupport::HashWithIndifferentAccess
    score: .nan
    extra: &3 {1: [2], ~: x}
    output: |+
      \"\\e[1m\" ...

...
submission_2:
  :submitters:
  - :name: No
    :sid: '00123'
    :email: two@example.org
  - :name: Example Three
    :sid:
  :created_at: *1
  :results: *3
  :history:
...
",
    );
    project.write("class/submission_1/ex.sh", RIGHT).write("class/submission_2/ex.sh", PARTLY);
    // The first student typed the second one's number.
    project.write("book.csv", "SID,Email,Sums\n00123,two@example.org,\n00999,one@example.org,\n");
    grade(&project, BOOK).success();
    let time = "2026-03-01 02:52:07 +00:00";
    assert_eq!(
        marks(&project, "name total submitted"),
        format!(
            "00123=Zoë/10/{time} Example Three=Example Three/4/{time} two@example.org=No/4/{time}"
        )
    );
    assert_eq!(column(&project, "Sums"), "4 10");
}

#[test]
fn work_that_is_nobodys_is_shown_and_the_rest_is_graded() {
    let project = course();
    project.write("class/export/one_1_91_ex.sh", RIGHT).write("class/export/notes.txt", "");
    grade(&project, "").success();
    project.write("class/export/emailed.zip", "").write("class/late ex.sh", RIGHT);
    grade(&project, "").code(2).stderr(contains("emailed.zip and late ex.sh"));
    assert_eq!(marks(&project, "total"), "1=10");
}

#[test]
fn a_layout_or_a_pattern_overrides_the_detection() {
    let project = course();
    project.write("class/lab_5_1001_ex.sh", RIGHT).write("class/lab_5_1002_ex.sh", PARTLY);
    let refuses = |flags, why| grade(&project, flags).code(2).stderr(contains(why));
    refuses("", "one student, lab (5), with ex.sh twice");
    refuses("--layout moodle", "does not look like a Moodle download");
    refuses("--layout sakai", "canvas");
    refuses("--pattern 'lab_5_(.*)'", "no group `id`");
    refuses("--pattern 'lab_(?<id>5)_(?<name>[0-9]+)_.*'", "would be mixed");
    grade(&project, "--layout folders").success();
    assert_eq!(marks(&project, "total"), "lab_5_1001_ex=10 lab_5_1002_ex=4");
    grade(&project, "--as-before --pattern 'lab_5_(?<id>[0-9]+)_(?<file>.+)'").success();
    assert_eq!(marks(&project, "total flags"), "1001=10/ 1002=4/");
}

#[test]
fn a_patterns_time_parts_the_attempts() {
    let project = course();
    project
        .write("class/a@20260301_0900/ex.sh", PARTLY)
        .write("class/a@20260309_0900/ex.sh", RIGHT);
    grade(&project, "--pattern '(?<id>.+)@(?<time>.+)' --due '2026-03-02 UTC'").success();
    assert_eq!(marks(&project, "total submitted"), "a=4/2026-03-01 09:00:00 +00:00");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf_8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;

    let project = course();
    let mut tar = tar::Builder::new(Vec::new());
    for (name, work) in [(b"Ren\xe9e", RIGHT), (b"Ren\xebe", PARTLY)] {
        let name = std::ffi::OsStr::from_bytes(name);
        let folder = project.path("class").join(name);
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join("ex.sh"), work).unwrap();
        tar.append_dir_all(name, folder).unwrap();
    }
    grade(&project, "").success();
    assert_eq!(marks(&project, "total"), "Renée=10 Renëe=4");
    std::fs::remove_dir_all(project.path("class")).unwrap();
    grade(project.write("class", tar.into_inner().unwrap()), "").success();
    assert_eq!(marks(&project, "total"), "Renée=10 Renëe=4");
}

#[test]
fn a_name_that_a_zip_garbled_is_still_matched_by_its_number() {
    let project = course();
    project.write("class/Zoδ Mⁿller_11_assignsubmission_file/ex.sh", RIGHT);
    project.write("book.csv", "Identifier,Full name,Sums\nParticipant 11,Zoë Müller,\n");
    grade(&project, BOOK).success();
    assert_eq!(column(&project, "Sums"), "10");
}

#[test]
fn a_gradebook_from_a_czech_windows_machine_comes_through() {
    let project = course();
    project.write("class/Example Dvořák/ex.sh", RIGHT);
    project.write("book.csv", b"Student;Sums\r\nDvo\xf8\xe1k, Example;\r\n");
    grade(&project, BOOK).success();
    let filled = std::fs::read(project.path("out/gradebook.csv")).unwrap();
    assert_eq!(filled, b"Student,Sums\n\"Dvo\xf8\xe1k, Example\",10\n");
}
