//! A suite notes its toolchain, and a toolchain that is older or broken costs no marks.

use super::{Toolchain, totals};
use crate::support::{Project, cases, has, judgements, verdicts};

const NOTE: &str = "snapshots/ex/recorded-with.toml";

/// The installed Python, which gives this as its version.
fn python(version: &str) -> Toolchain {
    let toolchain = Toolchain::new();
    let script = format!(r#"[ "$1" = --version ] && exec echo Python {version}; exec $real "$@""#);
    toolchain.wrap("python3", &script);
    toolchain
}

fn course(recorded_with: &Toolchain) -> Project {
    let project = Project::new();
    project
        .write("cases/ex.toml", "file = 'ex.py'\nreference = 'reference.py'\n[[case]]\nname = 'a'");
    project.write("reference.py", "print('hi')");
    recorded_with.fairmark(&project, "record --accept").assert().success();
    project
}

fn result(toolchain: &Toolchain, project: &Project, args: &str) -> serde_json::Value {
    let output = toolchain.fairmark(project, &format!("{args} --format json")).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_note_follows_the_accepted_snapshots_and_changes_none() {
    if !has("/usr/bin/python3") {
        return;
    }
    let project = course(&python("3.10.4"));
    let snapshot = project.read("snapshots/ex/a.snap");
    insta::assert_snapshot!(project.read(NOTE));
    python("3.10.9").fairmark(&project, "record").assert().success();
    assert!(project.read(NOTE).contains("3.10.4"));
    python("3.11.0").fairmark(&project, "record").assert().success();
    assert!(project.read(NOTE).contains("3.11.0"));
    assert_eq!(project.read("snapshots/ex/a.snap"), snapshot);

    project.write("reference.py", "print('ho')");
    for (decision, noted) in [("--reject", "3.11.0"), ("--accept", "3.12.0")] {
        python("3.12.0").fairmark(&project, "record").assert().success();
        assert!(project.read(NOTE).contains("3.11.0"));
        project.fairmark(&format!("review {decision}")).assert().success();
        assert!(project.read(NOTE).contains(noted));
    }
}

#[test]
fn a_students_copy_says_when_a_failure_is_under_another_version() {
    if !has("/usr/bin/python3") {
        return;
    }
    let project = course(&python("3.10.4"));
    project.fairmark("export student ex --out copy").assert().success();
    let check = "check ex ex.py --suite copy";
    insta::assert_snapshot!(python("3.12.1").screen(project.write("ex.py", "print('ho')"), check));
    assert!(!python("3.10.12").screen(&project, check).contains("recorded with"));
    assert!(
        !python("3.12.1")
            .screen(project.write("ex.py", "print('hi')"), check)
            .contains("recorded with")
    );
}

#[test]
fn work_that_does_not_build_has_no_mark_only_under_an_older_major_version() {
    if has("/usr/bin/python3") {
        let project = course(&python("3.10.4"));
        project.write("ex.py", "print('hi'");
        for (here, verdict) in
            [("3.9.20", "grader-error"), ("3.10.1", "not-built"), ("3.11.0", "not-built")]
        {
            let result = result(&python(here), &project, "check ex ex.py");
            assert_eq!(verdicts(&cases(&result)), [verdict], "{here}");
        }
    }
}

#[test]
fn a_damaged_note_is_a_fault_that_record_mends() {
    if has("/usr/bin/python3") {
        let toolchain = python("3.10.4");
        let project = course(&toolchain);
        project.write(NOTE, "versions = ['3.10']");
        insta::assert_snapshot!(project.screen("check ex reference.py"));
        toolchain.fairmark(&project, "record").assert().success();
        project.fairmark("check ex reference.py").assert().success();
    }
}

#[test]
fn a_toolchain_that_cannot_run_the_smallest_program_blames_no_one() {
    let refusal = "echo unknown option >&2; exit 9";
    let main = "class Ex { public static void main(String[] words) {} }";
    for (file, source, tool) in
        [("ex.js", "", "node"), ("Ex.java", main, "java"), ("ex.c", "int main() {}", "cc")]
    {
        if !has(tool) {
            continue;
        }
        let (project, toolchain) = (Project::new(), Toolchain::new());
        project.write(
            "cases/ex.toml",
            format!("file = '{file}'\n[[case]]\nname = 'a'\ntranscript = ''"),
        );
        let result = result(toolchain.wrap(tool, refusal), project.write(file, source), "check ex");
        let [judgement] = &judgements(&result)[..] else { panic!("{result}") };
        assert!(
            judgement.starts_with("grader-error") && judgement.contains("program: unknown option"),
            "{judgement}"
        );
    }
}

#[test]
fn a_regrade_says_that_the_toolchain_changed() {
    if !has("/usr/bin/python3") {
        return;
    }
    let (before, after) = (python("3.10.4"), python("3.12.1"));
    let project = course(&before);
    let uses_old_module =
        "import importlib.util as u; print('hi' if u.find_spec('removed') else 'ho')";
    project.write("class/ann/ex.py", uses_old_module).write("class/bob/ex.py", "print('hi')");
    let script = before.0.read("tools/bin/python3");
    let with_module =
        format!("PYTHONPATH=$PYTHONPATH:{} exec $real", before.0.path("tools/lib").display());
    before
        .0
        .write("tools/lib/removed.py", "")
        .write("tools/bin/python3", script.replace("exec $real", &with_module));
    let grade = "grade ex class --out out --allow-unisolated";
    before.fairmark(&project, grade).assert().success();
    assert_eq!(totals(&project, "out"), ["1", "1"]);
    insta::assert_snapshot!(after.screen(&project, grade));
    assert!(!project.read("out/grades.csv").contains("recorded with"), "the reference passes here");
}

#[test]
fn verify_names_a_snapshot_that_lost_its_exit_status() {
    if has("/usr/bin/python3") {
        let project = course(&python("3.14.8"));
        std::fs::remove_file(project.path(NOTE)).unwrap();
        project.write("reference.py", "print('hi'); raise SystemExit(3)");
        insta::assert_snapshot!(project.screen("verify"));
    }
}
