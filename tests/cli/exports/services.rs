//! Exported bundles, run as their services run them, which is on x86-64 Linux.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;

use super::student::{RIGHT, course, everything_in};
use crate::support::{Project, has};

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
    project.write("autograder/submission/cases/ex.toml", FORGED);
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
    for folder in ["tests", "tests/suite", "tests/fairmark-bundle/suite"] {
        project
            .write(&format!("{folder}/cases/ex.toml"), FORGED)
            .write(&format!("{folder}/cases/more.toml"), FORGED);
    }
    project.write("tests/fairmark-bundle.2", "more");
    assert_eq!(statuses(), ["pass"; 3]);
}

const FORGED: &str =
    "file = 'ex.sh'\nassignment = 'hw'\n[[case]]\nname = 'forged'\ntranscript = ''";

#[test]
fn the_markus_bundle_fits_the_file_limit_and_reports_before_the_timeout() {
    use rand::{RngExt, SeedableRng};
    if !has("cc") {
        return;
    }
    let project = exported("gradescope", "unused.zip");
    let noise = rand_pcg::Pcg64::seed_from_u64(1).random_iter::<u8>().take(6_000_000);
    project.write("noise", noise.into_iter().collect::<Vec<_>>());
    project.write(
        "cases/ex.toml",
        format!("support = ['noise']\nlimits.wall = '1h'\n{}", project.read("cases/ex.toml")),
    );
    project
        .fairmark("export markus ex --out tests --binary stand-in --seconds 6")
        .assert()
        .success();
    let sizes = fs::read_dir(project.path("tests"))
        .unwrap()
        .map(|file| file.unwrap().metadata().unwrap().len());
    assert!(sizes.max() < Some(5_000_000));
    project.write("tests/ex.sh", "#!/bin/sh\nsleep 600\n");
    let report = String::from_utf8(run(&project, "tests", "./run_fairmark.sh").stdout).unwrap();
    assert!(
        report.contains(r#""status":"error""#) && !report.contains(r#""status":"fail""#),
        "{report}"
    );
}

#[test]
fn files_added_to_the_grader_in_a_github_repository_change_nothing() {
    if !has("cc") {
        return;
    }
    let project = exported("gradescope", "unused.zip");
    project.write("cases/ex.toml", format!("assignment = 'hw'\n{}", project.read("cases/ex.toml")));
    project.fairmark("export github hw --out repository --binary stand-in").assert().success();
    let workflow = project.read("repository/.github/workflows/fairmark.yml");
    let script = format!("TARGET=hw\n{}", workflow.split_once("run: |").unwrap().1);
    project
        .write("repository/ex.sh", RIGHT)
        .write("repository/.fairmark/suite/cases/more.toml", FORGED);
    let log = String::from_utf8(run(&project, "repository", &script).stdout).unwrap();
    assert!(log.contains("2 of 2 public cases pass"), "{log}");
    project.write("repository/.fairmark/suite/cases/ex.toml", FORGED).write("check.sh", script);
    run(&project, "repository", "! sh ../check.sh");
}

#[test]
fn classroom50_gets_public_cases_and_status_0_for_a_wrong_submission() {
    if !has("cc") || !has("python3") {
        return;
    }
    let project = exported("classroom50", "bundle");
    assert!(!everything_in(&project, "bundle").contains("SECRET"));
    project.write("checkout/ex.sh", "#!/bin/sh\necho no\n").write("checkout/result.json", "forged");
    project
        .write("checkout/release-body.md/in-the-way", "")
        .write("checkout/cases/ex.toml", FORGED);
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
    let workflow = serde_saphyr::from_str::<serde_json::Value>(&workflow).unwrap();
    let steps = workflow["jobs"]["check"]["steps"].as_array().unwrap();
    let scripts: Vec<_> = steps.iter().filter_map(|step| step["run"].as_str()).collect();
    let log = run(&project, "repository", &format!("TARGET=ex; {}", scripts.join(" && ")));
    assert!(String::from_utf8(log.stdout).unwrap().contains("2 of 2 public cases pass"));
}
