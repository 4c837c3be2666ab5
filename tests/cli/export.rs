//! Exported suites, used as their readers and services would use them.

use std::fs;
use std::process::{Command, Output};

use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, cases, has};

const REFERENCE: &str = "#!/bin/sh\n# SOLUTION\ncat - in.txt\n";
const RIGHT: &str = "#!/bin/sh\ncat - in.txt\n";

/// Everything that a student must not get holds SECRET or SOLUTION.
fn course() -> Project {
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
fn everything_in(project: &Project, folder: &str) -> String {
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
    for binary in ["starters/ex.sh", "/bin/sh"] {
        let mut export =
            project.fairmark(&format!("export gradescope ex --out a.zip --binary {binary}"));
        export.assert().code(2).stderr(contains("-C target-feature=+crt-static"));
    }
    assert!(!project.path("a.zip").exists());
}

/// The services run x86-64 Linux.
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod services {
    use super::*;

    /// Exports with a small static program that stands in for the static build of Fairmark.
    fn exported(platform: &str, out: &str) -> Project {
        let project = course();
        let real = env!("CARGO_BIN_EXE_fairmark");
        let source =
            format!("#include <unistd.h>\nint main(int n, char **v) {{ execv({real:?}, v); }}");
        project.write("stand-in.c", source);
        run(&project, "", "cc -static stand-in.c -o stand-in");
        project
            .fairmark(&format!("export {platform} ex --out {out} --binary stand-in"))
            .assert()
            .success();
        project
    }

    fn run(project: &Project, folder: &str, script: &str) -> Output {
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(project.path(folder));
        shell.env("FAIRMARK_CACHE", project.path("cache")).env_remove("GITHUB_STEP_SUMMARY");
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
        output
    }

    #[test]
    fn gradescope_runs_the_zip_in_its_layout() {
        if !has("cc") {
            return;
        }
        let project = exported("gradescope", "bundle.zip");
        let mut zip =
            zip::ZipArchive::new(fs::File::open(project.path("bundle.zip")).unwrap()).unwrap();
        zip.extract(project.path("autograder/source")).unwrap();
        assert!(!everything_in(&project, "autograder").contains("SOLUTION"));
        let grade = || {
            run(&project, "autograder", "AUTOGRADER_DIR=$PWD source/run_autograder");
            serde_json::from_str::<Value>(&project.read("autograder/results/results.json")).unwrap()
        };
        run(&project, "autograder", "AUTOGRADER_DIR=$PWD source/setup.sh");
        project.write("autograder/submission/my work/ex.sh", RIGHT);
        assert_eq!(grade()["score"], 10.0);
        run(
            &project,
            "autograder",
            "AUTOGRADER_DIR=$PWD FAIRMARK_ISOLATION=portable source/run_autograder",
        );
        assert!(project.read("autograder/results/results.json").contains("not your mark"));
        project.write("autograder/source/fairmark", "#!/bin/sh\nexit 127\n");
        assert!(grade()["output"].as_str().unwrap().contains("not your mark"));
    }

    #[test]
    fn markus_runs_the_script_among_the_students_files() {
        if !has("cc") {
            return;
        }
        let project = exported("markus", "tests");
        let statuses = || {
            let stdout = run(&project, "tests", "./run_fairmark.sh").stdout;
            let tests = serde_json::Deserializer::from_slice(&stdout).into_iter::<Value>();
            tests.map(|test| test.unwrap()["status"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(statuses(), ["fail"; 3]);
        project.write("tests/ex.sh", RIGHT);
        assert_eq!(statuses(), ["pass"; 3]);
    }

    #[test]
    fn classroom50_gets_public_cases_and_status_0_for_a_wrong_submission() {
        if !has("cc") || !has("python3") {
            return;
        }
        let project = exported("classroom50", "bundle");
        assert!(!everything_in(&project, "bundle").contains("SECRET"));
        project
            .write("checkout/ex.sh", "#!/bin/sh\necho no\n")
            .write("checkout/result.json", "forged");
        run(&project, "checkout", "SUBMISSION_TAG=submit/1 python3 ../bundle/autograder.py");
        let result: Value = serde_json::from_str(&project.read("checkout/result.json")).unwrap();
        assert_eq!((&result["score"], &result["submission"]), (&0.into(), &"submit/1".into()));
        assert!(project.read("checkout/release-body.md").contains("in hidden"));
    }

    #[test]
    fn the_github_workflow_is_valid_and_its_steps_run() {
        if !has("cc") || !has("actionlint") {
            return;
        }
        let project = exported("github", "repository");
        assert!(!everything_in(&project, "repository").contains("SECRET"));
        project.write("repository/ex.sh", RIGHT);
        run(&project, "repository", "actionlint .github/workflows/fairmark.yml");
        let workflow = project.read("repository/.github/workflows/fairmark.yml");
        let workflow = yaml_rust2::YamlLoader::load_from_str(&workflow).unwrap();
        let steps = workflow[0]["jobs"]["check"]["steps"].as_vec().unwrap();
        let scripts: Vec<_> = steps.iter().filter_map(|step| step["run"].as_str()).collect();
        let log = run(&project, "repository", &format!("TARGET=ex; {}", scripts.join(" && ")));
        assert!(String::from_utf8(log.stdout).unwrap().contains("2 of 2 public cases pass"));
    }
}
