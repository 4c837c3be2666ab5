//! `fairmark fuzz`. benches/fuzz_samples.py tries every sample; these are a quick, seeded few.

use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, has};

/// Fuzzes a sample against the built-in suite.
fn fuzz_sample(sample: &str, flags: &str) -> (i32, Value) {
    let (exercise, _) = sample.split_once('/').unwrap();
    let project = Project::new();
    project.copy(&format!("samples/{sample}"), sample);
    project.json(&format!("fuzz {exercise} {sample} --seed 1 {flags}"))
}

fn shrunk(sample: &str) -> String {
    let (status, result) = fuzz_sample(sample, "");
    assert_eq!((status, &result["found"]), (1, &Value::Bool(true)), "{sample}");
    result["call"].as_str().or(result["stdin"].as_str()).unwrap().to_owned()
}

#[test]
fn a_dedup_fault_shrinks_to_a_handful_of_items() {
    if !has("python3") {
        return;
    }
    assert_eq!(shrunk("dedup/wrong/crashes-on-empty.py"), "[]\n");
    let list = shrunk("dedup/wrong/neighbours-only.py");
    assert_eq!((list.lines().count(), list.split(", ").count()), (1, 3), "{list}");
}

#[test]
fn a_tic_tac_toe_fault_shrinks_to_one_short_game() {
    if !has("gcc") || !has("python3") {
        return;
    }
    assert_eq!(shrunk("ttt4b/wrong/no-last-board.c").lines().count(), 5);
    assert!(shrunk("ttt4a/wrong/blames-the-mover.c").lines().count() <= 3);
    assert_eq!(shrunk("ttt-winner/wrong/one-diagonal.py").lines().count(), 1);
}

#[test]
fn faults_that_need_related_values_are_found() {
    if !has("python3") {
        return;
    }
    assert_eq!(shrunk("full-house/wrong/three-low-only.py").lines().count(), 1);
    assert_eq!(shrunk("password/wrong/forgets-reversed-login.py").lines().count(), 4);
    assert!(shrunk("wordlock/wrong/swap-reverses.py").starts_with("modify_section("));
}

#[test]
fn what_is_also_right_is_no_difference() {
    if !has("gcc") || !has("python3") {
        return;
    }
    for sample in ["ttt4b/right/combined.c", "password/right/own-wording.py"] {
        let (status, result) = fuzz_sample(sample, "--inputs 30");
        assert!(status == 0 && result["tried"].as_u64() > Some(20), "{result}");
    }
}

#[cfg(unix)]
mod own_suite {
    use super::*;

    const SUM: &str = "read a b; echo $((a + b))";
    const WRONG_FROM_50: &str = "read a b; [ $a -ge 50 ] && b=7; echo $((a + b))";
    const NUMBERS: &str = "stdin = ['{n} {n}']\nrules.n = { from = 0, to = 999 }";

    fn project(reference: &str, generator: &str) -> Project {
        let keys = format!("[generator]\n{generator}\n[[case]]\nname = 'a'\nstdin = ['1 2']\n");
        let project = Project::recorded(reference, &keys);
        project.write("ex.sh", WRONG_FROM_50);
        project
    }

    #[test]
    fn a_seed_gives_the_same_result_on_any_number_of_threads() {
        let project = project(SUM, NUMBERS);
        let (status, result) = project.json("fuzz ex --jobs 1");
        assert_eq!((status, &result["stdin"]), (1, &Value::from("50 0\n")));
        let again = format!("fuzz ex --jobs 4 --seed {} -- sh ex.sh", result["seed"]);
        assert_eq!(project.json(&again).1, result);
    }

    #[test]
    fn a_saved_find_is_a_case_that_the_program_fails() {
        let project = project(SUM, NUMBERS);
        project.fairmark("check ex").assert().success();
        for _ in 0..2 {
            project
                .fairmark("fuzz ex --seed 1 --save")
                .assert()
                .code(1)
                .stdout(contains("saved in"));
        }
        project.fairmark("check ex").assert().code(1).stdout(contains("1 of 2 cases"));
        project.fairmark("verify").assert().success();
    }

    #[test]
    fn a_student_can_compare_with_a_sample_program() {
        let project = project(SUM, NUMBERS);
        project.write("sample.sh", SUM).fairmark("export student ex --out kit").assert().success();
        let with_sample = "fuzz ex --seed 1 --reference sample.sh --suite kit";
        insta::assert_snapshot!(project.screens(["fuzz ex --suite kit", with_sample]));
    }

    #[test]
    fn arguments_and_files_are_generated_and_written_files_compared() {
        let keys =
            "args = ['{n}']\nfiles.in = '{n}'\nwrites = ['out']\nrules.n = { from = 0, to = 99 }";
        let project = project("echo $1 $(cat in) > out", keys);
        project.write("ex.sh", "echo $(($1 % 10)) $(cat in) > out");
        let (_, result) = project.json("fuzz ex --seed 1");
        assert_eq!((&result["args"][0], &result["files"]["in"]), (&"10".into(), &"0".into()));
    }

    #[test]
    fn a_generator_program_is_asked_for_smaller_inputs() {
        let project = project(SUM, "program = 'make-input.sh'");
        project.write("make-input.sh", "echo $((50 + $1 % 50)) $(($1 % 2 ? 1000 + $2 : $2))");
        let (_, result) = project.json("fuzz ex --seed 1");
        assert_eq!(result["stdin"].as_str().unwrap().len(), "50 1\n".len(), "{result}");
        project.write("make-input.sh", "echo no idea >&2; exit 3");
        insta::assert_snapshot!(project.screen("fuzz ex --seed 1"));
    }

    #[test]
    fn inputs_that_the_reference_refuses_are_discarded() {
        let picky = "read a b; [ $a -ge 50 ] && exit 1; echo $((a + b))";
        let (status, result) = project(picky, NUMBERS).json("fuzz ex --seed 1 --inputs 30");
        assert!(status == 0 && result["discarded"].as_u64() > Some(0), "{result}");
        let graded = project(picky, &format!("{NUMBERS}\nstatuses = [0, 1]"));
        assert_eq!(graded.json("fuzz ex --seed 1").1["stdin"], "50 0\n");
        let none = project(picky, "stdin = ['60 1']");
        none.fairmark("fuzz ex --inputs 5").assert().code(2).stderr(contains("took none of 1 "));
    }

    #[test]
    fn a_random_reference_is_a_fault_and_no_find() {
        let project = project(SUM, NUMBERS);
        project.write("reference.sh", "od -An -N8 -tx8 /dev/urandom");
        project.fairmark("fuzz ex").assert().code(2).stderr(contains("two different answers"));
    }
}

#[test]
fn an_exercise_with_no_generator_or_no_submission_says_so() {
    let project = Project::new();
    project.fairmark("fuzz bday").assert().code(2).stderr(contains("has no generator"));
    let (status, result) = project.json("fuzz dedup");
    assert_eq!(
        (status, &result["found"], &result["verdict"]),
        (1, &false.into(), &"missing".into())
    );
}
