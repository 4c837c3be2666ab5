//! Starting an exercise with `new`, and giving it cases with `add`.

use std::fs;

use insta::assert_snapshot;
use predicates::str::contains;

use crate::support::{Project, cases, has, verdicts};

const SUM: &str = "read a b\necho $((a + b))\n";

fn with_new(solution: &str) -> Project {
    let project = Project::new();
    project.write("ex.sh", solution).fairmark("new ex --reference ex.sh").assert().success();
    project
}

fn without_reference() -> Project {
    let project = Project::new();
    project.fairmark("new ex --file ex.sh").assert().success();
    project
}

#[test]
fn a_new_exercise_tells_right_from_wrong_once_it_is_recorded() {
    let project = with_new(SUM);
    project.fairmark("record --accept").assert().success();
    assert_eq!(verdicts(&project.check_script(SUM)), ["pass"]);
    assert_eq!(verdicts(&project.check_script("echo 0")), ["wrong-output"]);
}

#[test]
fn every_commented_key_of_a_new_case_file_is_valid() {
    let project = with_new(SUM);
    let text = project.read("cases/ex.toml");
    let keys = regex::Regex::new(r"(?m)^# ([\w.]+ = )").unwrap();
    assert!(keys.is_match(&text));
    project.write("cases/ex.toml", &*keys.replace_all(&text, "$1"));
    project.fairmark("list").assert().success();
}

#[test]
fn new_overwrites_nothing() {
    let project = with_new(SUM);
    project.write("Cargo.toml", "mine").write("cases/ex.toml", "file = 'mine.sh'");
    project.fairmark("new ex --reference ex.sh").assert().code(2).stderr(contains("already there"));
    project.fairmark("new other --reference ex.sh").assert().success();
    assert_eq!(project.read("cases/ex.toml"), "file = 'mine.sh'");
    assert_eq!(project.read("Cargo.toml"), "mine");
}

#[test]
fn a_solution_from_outside_is_copied_into_the_suite() {
    let project = Project::new();
    project.write("my sum.sh", SUM);
    project.fairmark("new ex --reference 'my sum.sh' --file ex.sh --suite a/b").assert().success();
    fs::remove_file(project.path("my sum.sh")).unwrap();
    project
        .fairmark("record --suite a/b")
        .assert()
        .success()
        .stdout(contains("1 snapshot pending"));
}

#[test]
fn bad_arguments_to_new_leave_nothing_behind() {
    let project = Project::new();
    project.write("ex.sh", SUM);
    for args in [
        "../ex --reference ex.sh",
        "ex --reference absent.sh",
        "ex --reference .",
        "ex --reference ex.sh --file ../ex.sh",
        "ex",
    ] {
        project.fairmark(&format!("new {args}")).assert().code(2);
    }
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_solution_that_no_guess_suits_starts_with_no_case() {
    let project = Project::new();
    project.write("ex.sh", "test \"$1\" = -n && echo yes");
    assert_snapshot!(project.screens(["new ex --reference ex.sh", "add ex flag -- -n"]));
    assert_eq!(verdicts(&project.check_script("echo yes")), ["pass"]);
}

#[test]
fn cargo_finds_a_package_without_a_binary_even_inside_a_workspace() {
    if !has("cargo") {
        return;
    }
    let project = Project::new();
    project.write("Cargo.toml", "[workspace]").write("suite/src/main.rs", "fn main() {}");
    project.fairmark("new ex --file main.rs --suite suite").assert().success();
    // This is how `cargo insta review` learns where to look for pending snapshots.
    let mut cargo = assert_cmd::Command::new("cargo");
    cargo.args(["metadata", "--format-version=1", "--offline"]).current_dir(project.path("suite"));
    let metadata: serde_json::Value =
        serde_json::from_slice(&cargo.assert().success().get_output().stdout).unwrap();
    let targets = metadata["packages"][0]["targets"].as_array().unwrap();
    assert_eq!(targets.iter().map(|target| &target["kind"][0]).collect::<Vec<_>>(), ["lib"]);
}

#[test]
fn add_records_piped_input_and_the_files_that_the_reference_writes() {
    let solution = "read a; echo $a > out.txt; echo saved";
    let project = Project::recorded(solution, "# My comment.\r\n");
    project.fairmark("add ex --hidden").write_stdin("7\n").assert().success();
    let added = "# My comment.\r\n\r\n[[case]]\r\nname = \"case-1\"\r\n";
    assert!(project.read("cases/ex.toml").contains(added));
    assert_eq!(verdicts(&project.check_script(solution)), ["pass"]);
    assert_eq!(verdicts(&project.check_script("echo saved")), ["wrong-output"]);
    project.fairmark("record").assert().stdout(contains("0 snapshots pending, 1 unchanged"));
    project.fairmark("add ex CASE-1").assert().code(2).stderr(contains("already has"));
}

#[test]
fn a_run_that_does_not_end_by_itself_adds_no_case() {
    let project = Project::recorded("kill -SEGV $$", "");
    let before = project.read("cases/ex.toml");
    assert_snapshot!(project.screen("add ex"));
    assert_eq!(project.read("cases/ex.toml"), before);
}

#[test]
fn output_that_depends_on_the_clock_makes_no_case() {
    let project = with_new("date +%s");
    project.fairmark("add ex").assert().code(2).stderr(contains("random output"));
    assert!(!project.read("cases/ex.toml").contains("\n[[case]]"));
}

#[cfg(target_os = "linux")]
#[test]
fn add_shows_each_prompt_before_its_answer_is_typed() {
    use std::io::{Read, Write};

    use rustix::pty;

    let solution = "printf 'Name? '; read a; printf 'Age of %s? ' $a; read b; echo $a is $b";
    let project = Project::recorded(solution, "");
    let master = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&master).unwrap();
    let flags = pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY | pty::OpenptFlags::CLOEXEC;
    let terminal = pty::ioctl_tiocgptpeer(&master, flags).unwrap();
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_fairmark"))
        .args(["add", "ex", "al"])
        .current_dir(project.path(""))
        .stdin(terminal.try_clone().unwrap())
        .stdout(terminal.try_clone().unwrap())
        .stderr(terminal)
        .spawn()
        .unwrap();
    let (mut master, mut screen) = (fs::File::from(master), String::new());
    for (prompt, answer) in [("Name? ", "Al\n"), ("Age of Al? ", "7\n"), ("Added al.", "")] {
        while !screen.ends_with(prompt) {
            let mut byte = [0];
            master.read_exact(&mut byte).unwrap_or_else(|_| panic!("{screen}"));
            screen.push(byte[0].into());
        }
        master.write_all(answer.as_bytes()).unwrap();
    }
    assert!(child.wait().unwrap().success());
    assert!(screen.contains("Name? Al\r\nAge of Al? 7\r\nAl is 7\r\n"), "{screen}");
    assert!(project.read("cases/ex.toml").contains(r#"stdin = ["Al", "7"]"#));
}

#[test]
fn an_import_needs_no_reference_and_loses_no_byte() {
    let project = without_reference();
    let every_byte: Vec<_> = (0..=u8::MAX).collect();
    let large = "0123456789 \n".repeat(100_000);
    let contents: [&[u8]; 6] = [
        b"",
        b"no newline ",
        b"a \r\n\n\t\"\\\n",
        b"\xef\xbb\xbf1\n",
        &every_byte,
        large.as_bytes(),
    ];
    for (number, bytes) in contents.iter().enumerate() {
        project.write(&format!("t/{number}.in"), bytes).write(&format!("t/{number}.out"), bytes);
    }
    let warned = project.fairmark("add ex --import t").assert().success();
    assert_snapshot!(String::from_utf8_lossy(&warned.get_output().stderr));
    fs::remove_dir_all(project.path("t")).unwrap();
    assert_eq!(verdicts(&project.check_script("cat")), ["pass"; 6]);
    assert_eq!(verdicts(&project.check_script("cat; echo")), ["wrong-output"; 6]);
}

#[test]
fn imported_cases_are_in_counting_order_and_a_second_import_adds_only_new_ones() {
    let project = without_reference();
    for name in ["t10.in", "t10.ans", "t2.IN", "t2.out", "._t2.in", "a.out", "notes.txt"] {
        project.write(&format!("t/{name}"), "1\n");
    }
    project.fairmark("add ex --import t").assert().success();
    project.write("t/one (b).in", "1\n").write("t/one (b).out", "1\n");
    project.fairmark("add ex --import t").assert().success();
    project.fairmark("add ex --import t").assert().success().stdout(contains("already there"));
    let result = project.write("ex.sh", "cat").json("check ex ex.sh").1;
    let names: Vec<_> = cases(&result).into_iter().map(|case| case["name"].clone()).collect();
    assert_eq!(names, ["t2", "t10", "one-b"]);
    project.write("t/t2.out", "2\n");
    project.fairmark("add ex --import t").assert().code(2).stderr(contains("named `t2`"));
}

#[test]
fn a_file_without_its_partner_stops_the_import() {
    let project = without_reference();
    let before = project.read("cases/ex.toml");
    project.write("t/a.in", "").write("t/a.out", "").write("t/b.in", "");
    assert_snapshot!(project.screen("add ex --import t"));
    assert_eq!(project.read("cases/ex.toml"), before);
}

#[test]
fn imported_input_is_piped_even_where_other_cases_are_typed() {
    let project = Project::new();
    project.write("cases/ex.toml", "file = 'ex.sh'\nterminal = true");
    project.write("t/a.in", "1").write("t/a.out", "1");
    project.fairmark("add ex --import t").assert().success();
    assert_eq!(verdicts(&project.check_script("cat")), ["pass"]);
}
