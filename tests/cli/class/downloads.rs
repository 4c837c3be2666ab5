//! Each layout, and what students do to their files.

use predicates::str::contains;

use super::*;

#[test]
fn a_canvas_zip_is_graded_and_each_repair_is_logged() {
    let wide: Vec<_> = "\u{feff}read a b\r\necho $((a + b))\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let nested = zipped(&[("hw/hw/ex.sh", PARTLY.as_bytes()), ("__MACOSX/hw/._ex.sh", b"junk")]);
    let project = course();
    project.write(
        "class",
        zipped(&[
            ("one_1_91_ex-2.sh", RIGHT.as_bytes()),
            ("two_LATE_2_92_EX.sh.txt", &wide),
            ("de_three_3_93_hw.zip", &nested),
            ("four_4_94_main.sh", RIGHT.as_bytes()),
            ("five_5_95_ex.pdf", b"%PDF-1.4"),
            ("notes.txt", b""),
        ]),
    );
    grade(&project, "").success().stdout(contains("Canvas")).stdout(contains("notes.txt"));
    assert_eq!(
        marks(&project, "total late flags"),
        "1=10// 2=10/yes/ 3=4// 4=10//misnamed 5=0//missing"
    );
    let grades = table(&project, "out/grades.csv");
    for (id, repair) in [("1", "ex-2.sh"), ("2", "UTF-16"), ("2", "CRLF"), ("3", "hw.zip/hw/hw")] {
        assert!(grades[id]["notes"].contains(repair), "{:?}", grades[id]);
    }
}

#[test]
fn moodle_has_three_spellings() {
    let project = course();
    project.write("class/EX-Sums-7/Example One_11_assignsubmission_file/ex.sh", RIGHT);
    project.write("class/EX-Sums-7/Example Two_12_assignsubmission_file_/ex.sh", PARTLY);
    project.write("class/EX-Sums-7/Example Three_13_assignsubmission_file_ex.sh", RIGHT);
    grade(&project, "").success();
    assert_eq!(
        marks(&project, "name total"),
        "11=Example One/10 12=Example Two/4 13=Example Three/10"
    );
}

#[test]
fn a_folder_around_a_class_is_told_from_a_lone_student() {
    let project = course();
    project.write("class/a/src/ex.sh", RIGHT).write("class/a/copy/ex.sh", RIGHT);
    grade(&project, "").success();
    assert_eq!(marks(&project, "total"), "a=10");
    std::fs::remove_dir_all(project.path("class")).unwrap();
    let files = [("hw/all/a/ex.sh", RIGHT.as_bytes()), ("hw/all/b/ex.sh", PARTLY.as_bytes())];
    project.write("class", zipped(&files));
    grade(&project, "").success();
    assert_eq!(marks(&project, "total"), "a=10 b=4");
}

#[test]
fn a_bad_archive_affects_its_student_alone() {
    let project = course();
    project.write("class/bomb.zip", zipped(&[("ex.sh", &vec![b' '; 17 << 20])]));
    project.write("class/corrupt/work.zip", "PK\x03\x04 and no more");
    project.write("class/escape.zip", zipped(&[("../../ex.sh", RIGHT.as_bytes())]));
    project.write("class/fine/old.zip", "");
    project.write("class/fine/ex.sh", RIGHT).write("class/none/.git/HEAD", "");
    grade(&project, "").success();
    assert_eq!(marks(&project, "total"), "bomb=0 corrupt=0 escape=0 fine=10 none=");
    let grades = table(&project, "out/grades.csv");
    assert!(grades["fine"]["notes"].contains("Left out: old.zip is damaged"));
    for (id, note) in [("bomb", "limit of 16 MB"), ("corrupt", "damaged"), ("escape", "leads out")]
    {
        assert!(grades[id]["notes"].contains(note), "{:?}", grades[id]);
    }
}

#[test]
fn two_candidates_have_no_mark_until_staff_choose() {
    let project = course();
    project.write("class/a/old/ex.sh", PARTLY).write("class/a/new/ex.sh", RIGHT);
    project.write("class/b/ex.sh", RIGHT);
    grade(&project, "").code(2).stdout(contains("new/ex.sh and old/ex.sh"));
    assert_eq!(marks(&project, "total flags"), "a=/ambiguous b=10/");
    project.write("out/adjustments.csv", "student,file,reason\na,new/ex.sh,Asked the student\n");
    grade(&project, "").success();
    assert_eq!(marks(&project, "total flags"), "a=10/ b=10/");
}

#[test]
fn an_exact_name_costs_the_points_but_staff_see_them() {
    let project = Project::recorded(RIGHT, &format!("exact_name = true\n{CASES}"));
    project.write("class/one_1_91_Ex.sh", RIGHT).write("class/two_2_92_ex-1.sh", RIGHT);
    grade(&project, "").success();
    assert_eq!(marks(&project, "total raw misnamed"), "1=0/10/10 2=10/10/0");
    assert!(project.read("out/feedback/one_1.txt").contains("must be named exactly ex.sh"));
}

#[test]
fn feedback_holds_nothing_of_a_hidden_case() {
    let project = course();
    project.write("class/a/ex.sh", "read a b\necho $a\necho $a $b >&2\n");
    grade(&project, "").success();
    for format in ["txt", "html"] {
        let feedback = project.read(&format!("out/feedback/a.{format}"));
        assert!(feedback.contains("5 0") && feedback.contains("hidden-1"), "{feedback}");
        assert!(!feedback.contains("secret") && !feedback.contains("777"), "{feedback}");
    }
    assert!(project.read("out/report.html").contains("secret-name"));
}

#[test]
fn it_refuses_what_it_cannot_do_well() {
    let project = course();
    project.write("class/a/ex.sh", RIGHT);
    let refuses = |args, why| project.fairmark(args).assert().code(2).stderr(contains(why));
    refuses("grade ex class --out out --isolation portable", "--allow-unisolated");
    refuses("grade ex class/a --out out", "fairmark check");
    refuses("grade ex class/a/ex.sh --out out", "name the zip as it was downloaded");
    assert!(!project.path("out/grades.csv").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn no_student_reads_another_or_the_results() {
    let project = course();
    let [other, out] =
        ["class/a/ex.sh", "out/store/students/a.json"].map(|path| project.path(path));
    project.write("class/a/ex.sh", RIGHT).write("class/b/ex.sh", format!(". {}", other.display()));
    project.write("class/c/ex.sh", format!("cat {} >/dev/null || exit\n{RIGHT}", out.display()));
    grade(&project, "--jobs 1 --isolation portable").success();
    assert_eq!(marks(&project, "total"), "a=10 b=10 c=10", "the copying works when it may");
    project.fairmark("grade ex class --out out").assert().success();
    assert_eq!(marks(&project, "total"), "a=10 b=0 c=0");
}
