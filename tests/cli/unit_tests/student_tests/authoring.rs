//! Recording, proposing faults, exporting and regrading.

use insta::assert_snapshot;

use super::{HANGS, RIGHT, ROUNDS, exercise, half};
use crate::support::{Project, cases, has, verdicts};

const ODD: &str = "from half import half\nassert half(3) == 1.5\n";

#[test]
fn record_checks_the_instructors_own_tests() {
    let project = half("program", &[("rounds", ROUNDS), ("hangs", HANGS)]);
    let own = ["assert half(2) == 1\nassert half(-2) == -1", "assert half(2) == 2"];
    let screen = |tests| {
        project
            .write("own/test_half.py", format!("from half import half\n{tests}\n"))
            .screen("record")
    };
    if has("python3") {
        assert_snapshot!(own.map(screen).join("\n"));
    }
}

#[test]
fn faults_are_proposed_from_the_mutants_that_a_test_tells_apart() {
    let right = "def larger(a, b):\n    if a > b:\n        return a\n    return b\n\ndef half(n):\n    return n / 2\n";
    let project = exercise("[student_tests]\nframework = 'program'", "t.py", "m.py", right, &[]);
    project.write("own/t.py", "from m import *\nassert larger(1, 2) == 2\nassert larger(4, 3) == 4\nassert half(3) == 1.5\n");
    if has("python3") {
        let screens =
            project.screens(["add ex --faults", "add ex --faults", "record", "check ex own"]);
        assert_snapshot!(screens + &project.read("cases/ex.toml"));
    }
}

#[test]
fn a_students_export_has_the_solutions_only_if_they_are_shared() {
    let export = |share: bool| {
        let keys = format!("[student_tests]\nframework = 'program'\nshare = {share}");
        let project = exercise(
            &keys,
            "test_half.py",
            "half.py",
            RIGHT,
            &[("rounds", ROUNDS), ("secret", HANGS)],
        );
        project.write("cases/ex.toml", project.read("cases/ex.toml") + "hidden = true\n");
        project
            .write("own/test_half.py", ODD)
            .fairmark("export student ex --out out")
            .assert()
            .success();
        let files =
            walkdir::WalkDir::new(project.path("out")).sort_by_file_name().into_iter().flatten();
        let files = files.filter(|entry| entry.path().is_file());
        let path = |entry: walkdir::DirEntry| {
            let inside = entry.path().strip_prefix(project.path("out")).unwrap();
            inside.to_string_lossy().replace('\\', "/") + "\n"
        };
        files.map(path).collect::<String>() + &project.screen("check ex own --suite out")
    };
    if has("python3") {
        assert_snapshot!([false, true].map(export).join("\n"));
    }
}

#[test]
fn a_class_is_graded_again_when_a_solution_changes() {
    if !has("python3") {
        return;
    }
    let project = half("program", &[("rounds", ROUNDS)]);
    project
        .write("own/test_half.py", format!("{ODD}assert half(-1) < 0\n"))
        .write("class/ann/test_half.py", ODD);
    let total = |fault| {
        project
            .write("rounds/half.py", fault)
            .fairmark("grade ex class --out marks")
            .assert()
            .success();
        let mut grades = csv::Reader::from_path(project.path("marks/grades.csv")).unwrap();
        let column = grades.headers().unwrap().iter().position(|name| name == "total").unwrap();
        grades.records().next().unwrap().unwrap()[column].to_owned()
    };
    assert_eq!([total(ROUNDS), total("def half(n):\n    return abs(n) / 2\n")], ["1", "0"]);
}

#[test]
fn a_solution_that_does_not_build_is_the_suites_fault() {
    let project = half("unittest", &[("broken", "def half(n) secret\n")]);
    let tests = "import unittest\nclass T(unittest.TestCase):\n  def test_a(self): pass\n";
    if has("python3") {
        let cases = cases(&project.write("test_half.py", tests).json("check ex test_half.py").1);
        assert_eq!(verdicts(&cases), ["grader-error"]);
        assert!(!cases[0].to_string().contains("secret"));
    }
}

#[test]
fn keys_that_cannot_work_are_refused() {
    let table =
        "[student_tests]\nframework = 'pytest'\nsubject = 'half.py'\nright = ['right.py']\n";
    let refused = [
        table.replace("half.py", "t.py"),
        table.replace("right.py", "absent.py"),
        table.replace("'right.py'", "") + "[[student_tests.fault]]\nname = 'a'\npath = 'right.py'",
        format!("{table}command = 'make test'"),
        format!("{table}[[case]]\nname = 'a'\ncall = 'half(2)'"),
    ];
    let screen = |text: String| {
        let project = Project::new();
        project
            .write("right.py", RIGHT)
            .write("cases/ex.toml", format!("file = 't.py'\n{text}\n"))
            .screen("list")
    };
    assert_snapshot!(refused.map(screen).join("\n"));
}
