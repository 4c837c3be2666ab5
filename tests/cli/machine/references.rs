//! `grade` tries the reference before any student.

use super::totals;
use crate::support::Project;

const CASES: &str = "[[case]]\nname = 'open'\nstdin = 'a'\n[[case]]\nname = 'secret'\nstdin = 'treasure'\nhidden = true";

/// Its reference answers the hidden case from a file of the machine, which is outside the suite.
fn course() -> (Project, Project, String) {
    let (project, machine) = (Project::new(), Project::new());
    machine.write("library", "treasure");
    let reference =
        format!("[ \"$(cat)\" = a ] && printf a || cat {}", machine.path("library").display());
    project
        .write("reference.sh", reference)
        .write("class/ann/ex.sh", "cat")
        .write("class/bob/ex.sh", "echo");
    project.write("cases/ex.toml", format!("file = 'ex.sh'\nreference = 'reference.sh'\n{CASES}"));
    let options = format!("--allow-read {}", machine.path("").display());
    project.fairmark(&format!("record --accept {options}")).assert().success();
    (project, machine, format!("--allow-unisolated {options}"))
}

#[test]
fn a_case_that_the_reference_fails_gives_nobody_a_mark_until_the_machine_is_mended() {
    let (project, machine, options) = course();
    let grade = format!("grade ex class --out out {options}");
    machine.write("library", "moved");
    let screen = project.screen_of("grade ex class --out out", &mut project.fairmark(&grade));
    insta::assert_snapshot!(screen.split("[stderr]").next().unwrap());
    assert_eq!(totals(&project, "out"), ["", ""]);
    assert!(project.read("out/report.html").contains("treasure"));
    for file in std::fs::read_dir(project.path("out/feedback")).unwrap() {
        let feedback = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert!(!feedback.contains("treasure") && !feedback.contains("moved"), "{feedback}");
    }
    machine.write("library", "treasure");
    project.fairmark(&grade).assert().success();
    assert_eq!(totals(&project, "out"), ["2", "0"]);
}

#[test]
fn an_unchanged_regrade_does_not_run_the_reference() {
    let (project, machine, options) = course();
    let grade = format!("grade ex class --out out {options}");
    project.fairmark(&grade).assert().success();
    machine.write("library", "moved");
    project.fairmark(&grade).assert().success();
    project.fairmark(&format!("{grade} --rerun")).assert().code(2);
    assert_eq!(totals(&project, "out"), ["2", "0"], "earlier marks stand");
}

#[test]
fn a_merge_names_the_shard_whose_machine_failed() {
    let (project, machine, options) = course();
    let shard = |number| {
        project
            .fairmark(&format!("grade ex class --out s{number} --shard {number}/2 {options}"))
            .output()
            .unwrap()
    };
    shard(1);
    machine.write("library", "moved");
    shard(2);
    let merged = project.screen("merge s1 s2 --out out");
    assert!(
        merged.contains("shard 2/2, ex/secret: ") && !merged.contains("shard 1/2,"),
        "{merged}"
    );
}

#[test]
fn a_suite_without_its_solutions_still_grades() {
    let (project, _machine, options) = course();
    std::fs::remove_file(project.path("reference.sh")).unwrap();
    project.fairmark(&format!("grade ex class --out out {options}")).assert().success();
    assert_eq!(totals(&project, "out"), ["2", "0"]);
}

#[test]
fn a_reference_that_is_unlucky_once_costs_nobody_a_mark() {
    let (project, machine) = (Project::new(), Project::new());
    let case = "[[case]]\nname = 'coin'\nstatistics = { test = 'proportion', chance = 0.5, trials = 1000, false_failure_rate = 0.01 }";
    project.write("cases/ex.toml", format!("file = 'ex.sh'\nreference = 'reference.sh'\n{case}"));
    project.write("class/ann/ex.sh", "echo 0.5");
    // With no isolation, it can remember how often it has run.
    let runs = machine.path("runs").display().to_string();
    let grade = |unlucky_runs: u32| {
        let reference = format!(
            "echo >> {runs}; [ $(wc -l < {runs}) -gt {unlucky_runs} ] && echo 0.5 || echo 0.9"
        );
        machine.write("runs", "");
        let command = format!(
            "grade ex class --out out{unlucky_runs} --isolation portable --allow-unisolated"
        );
        project.write("reference.sh", reference).fairmark(&command).output().unwrap();
        totals(&project, &format!("out{unlucky_runs}"))
    };
    assert_eq!(grade(1), ["1"]);
    assert_eq!(grade(100), [""]);
}
