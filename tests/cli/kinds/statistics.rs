//! Random programs, run for real.

use crate::support::{Project, cases, has, repository, verdicts};

const TABLE: [&str; 4] = ["format", "stop", "accuracy", "trials"];

/// The cases of bday's table that a sample fails. Its clock is fixed, and so its seed.
fn failed(sample: &str) -> Vec<String> {
    let source = std::fs::read_to_string(repository(&format!("samples/bday/{sample}.c"))).unwrap();
    let project = Project::new();
    project.write("bday.c", source.replace("time(NULL)", "1700000000"));
    let only = TABLE.map(|name| format!("--case {name}")).join(" ");
    let cases = cases(&project.json(&format!("check bday bday.c {only}")).1);
    assert_eq!(cases.len(), TABLE.len());
    let failures = cases.iter().filter(|case| case["verdict"] != "pass");
    failures.map(|case| case["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_birthday_fault_costs_its_own_case() {
    if !has("cc") {
        return;
    }
    assert_eq!(failed("right/combined"), [""; 0]);
    assert_eq!(failed("wrong/wrong-format"), ["format"]);
    assert_eq!(failed("wrong/stops-too-early"), ["stop"]);
    assert_eq!(failed("wrong/one-person-too-few"), ["accuracy"]);
    assert_eq!(failed("wrong/rounded-formula"), ["trials"]);
}

#[test]
fn a_program_that_prints_nothing_earns_nothing() {
    let (status, result) =
        Project::new().write("quiet.sh", "#!/bin/sh\n").json("check bday quiet.sh");
    assert_eq!((status, result["score"].as_f64()), (1, Some(0.0)));
}

#[test]
fn cases_with_one_input_are_judged_on_one_run() {
    let case = |name| format!("[[case]]\nname = '{name}'\nstatistics = {{ test = 'mean' }}\n");
    let project = Project::new();
    let shared = "file = 'ex.sh'\nstatistics = { mean = -1, range = [-2, 0] }\n";
    project.write("cases/ex.toml", format!("{shared}{}{}", case("a"), case("b")));
    let cases = project.check_script("#!/bin/sh\nod -An -N4 -tu4 /dev/urandom\n");
    assert_eq!(verdicts(&cases), ["wrong-output"; 2]);
    assert_eq!(cases[0]["message"], cases[1]["message"]);
}

#[test]
fn right_numbers_do_not_excuse_a_bad_ending() {
    let project = Project::new();
    let case = "[[case]]\nname = 'a'\nstatistics = { test = 'mean', mean = 1, range = [0, 2] }";
    project.write("cases/ex.toml", format!("file = 'ex.sh'\n{case}"));
    for (ending, verdict) in [("", "pass"), ("exit 3", "wrong-status"), ("kill -SEGV $$", "crash")]
    {
        let cases = project.check_script(&format!("#!/bin/sh\necho 1\n{ending}\n"));
        assert_eq!(verdicts(&cases), [verdict]);
    }
}
