//! Exported suites, used as students would use them.

use std::fs;

use predicates::str::contains;

use crate::support::{Project, cases};

const REFERENCE: &str = "#!/bin/sh\n# SOLUTION\ncat - in.txt\n";
pub const RIGHT: &str = "#!/bin/sh\ncat - in.txt\n";

/// Everything that a student must not get holds SECRET or SOLUTION.
pub fn course() -> Project {
    let project = Project::new();
    project.write("solutions/ex.sh", REFERENCE).write("starters/ex.sh", "#!/bin/sh\n");
    project.write("data/open", "open\n").write("data/SECRET", "SECRET\n");
    project.write(
        "cases/ex.toml",
        "file = 'ex.sh'\nreference = 'solutions/ex.sh'\nstarter = 'starters/ex.sh'\npoints = 10
        [[case]]\nname = 'open'\nstdin = \"a\\r\\n\\u0000\"\nfiles.'in.txt'.path = './data/open'
        [[case]]\nname = 'other'\nstdin_file = 'data/open'\nfiles.'in.txt' = 'data/open'
        # SECRET
        [[case]]\nname = 'SECRET'\nhidden = true\nhint = 'SECRET'\nstdin_file = 'data/SECRET'
        files.'in.txt' = 'SECRET'
        [[sample]]\npath = 'starters/ex.sh'\nfails = ['SECRET']",
    );
    project.fairmark("record --accept").assert().success();
    project
}

/// The names and contents of the files in a folder, but for the binary.
pub fn everything_in(project: &Project, folder: &str) -> String {
    let entries = walkdir::WalkDir::new(project.path(folder)).into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| entry.path().is_file() && entry.file_name() != "fairmark");
    files.map(|file| format!("{file:?}\n{}", fs::read_to_string(file.path()).unwrap())).collect()
}

#[test]
fn a_student_suite_grades_the_public_cases_and_holds_nothing_else() {
    let project = course();
    project.fairmark("export student ex --out handout").assert().success();
    let handout = everything_in(&project, "handout");
    assert!(!handout.contains("SECRET") && !handout.contains("SOLUTION"), "{handout}");
    let (status, result) = project.write("ex.sh", RIGHT).json("check ex ex.sh --suite handout");
    assert_eq!((status, cases(&result).len()), (0, 2));
    assert_eq!([&result["max"], &result["hidden_points"]], [10.0, 3.333333]);
    project.fairmark("show ex --starter --suite handout").assert().success().stdout("#!/bin/sh\n");
}

#[test]
fn each_built_in_assignment_exports_with_its_points() {
    let project = Project::new();
    for assignment in ["a5", "hw4"] {
        project
            .fairmark(&format!("export student {assignment} --out {assignment}"))
            .assert()
            .success();
        let (_, result) = project.json(&format!("check {assignment} . --suite {assignment}"));
        let (_, public) = project.json(&format!("check {assignment} . --public"));
        assert_eq!(result["max"], 100.0);
        assert_eq!(result["hidden_points"], public["hidden_points"]);
        assert_eq!(cases(&result).len(), cases(&public).len());
    }
}

#[test]
fn an_export_never_replaces_work_or_hands_out_a_solution() {
    let project = course();
    let before = project.read("cases/ex.toml");
    project.fairmark("export student ex --out .").assert().code(2).stderr(contains("exists"));
    assert_eq!(project.read("cases/ex.toml"), before);
    project
        .write("notes.zip", "my notes")
        .fairmark("export student ex --out notes.zip")
        .assert()
        .code(2);
    assert_eq!(project.read("notes.zip"), "my notes");
    project.write("starters/ex.sh", REFERENCE);
    project.fairmark("export student ex --out new").assert().code(2).stderr(contains("a solution"));
    assert!(!project.path("new").exists());
}

#[test]
fn a_file_from_outside_the_suite_stays_inside_the_export() {
    let project = Project::new();
    project.write("common/data", "shared\n");
    project.write(
        "course/cases/ex.toml",
        "file = 'ex.sh'\nsupport = ['../common/data']\n[[case]]\nname = 'a'\ntranscript = \"shared\\n\"",
    );
    project.fairmark("export student ex --suite course --out deep/out").assert().success();
    assert!(!project.path("deep/common").exists());
    project.write("ex.sh", "#!/bin/sh\ncat data\n");
    project.fairmark("check ex ex.sh --suite deep/out").assert().success();
}

#[test]
fn a_binary_that_cannot_run_on_gradescope_is_refused_with_the_command_that_builds_one() {
    let project = course();
    let whole = fs::read(env!("CARGO_BIN_EXE_fairmark")).unwrap();
    project.write("cut-short", &whole[..5000]);
    for binary in ["starters/ex.sh", "/bin/sh", "cut-short"] {
        let mut export =
            project.fairmark(&format!("export gradescope ex --out a.zip --binary {binary}"));
        export.assert().code(2).stderr(contains("-C target-feature=+crt-static"));
    }
    assert!(!project.path("a.zip").exists());
}

#[test]
fn a_handout_survives_a_clone_that_changes_line_ends() {
    if !crate::support::has("git") {
        return;
    }
    let project = course();
    project.write("handout/.gitattributes", "*.png binary");
    project.fairmark("export student ex --out handout").assert().success();
    assert!(project.read("handout/.gitattributes").starts_with("*.png binary\n"));
    for (folder, words) in [
        ("handout", "init -q"),
        ("handout", "add -A"),
        ("handout", "-c user.name=Example -c user.email=example@example.org commit -qm handout"),
        ("", "-c core.autocrlf=true clone -q handout clone"),
    ] {
        let mut git = assert_cmd::Command::new("git");
        git.args(words.split(' ')).current_dir(project.path(folder)).assert().success();
    }
    project.write("ex.sh", RIGHT).fairmark("check ex ex.sh --suite clone").assert().success();
}
