//! The formats that other services read, given a submission that tries to write its own result.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, has};

const FORMATS: [&str; 7] =
    ["junit", "tap", "markdown", "github", "gradescope", "markus", "classroom50"];

const CASES: &str = "points = 10
    [[case]]\nname = 'right'\nstdin = ['right']
    [[case]]\nname = 'wrong'\nstdin = ['wrong']
    [[case]]\nname = 'SECRET'\nstdin = ['SECRET']\nhint = 'SECRET'\ntitle = 'SECRET'\nhidden = true";

/// Passes one case. On the others it echoes the input, among text that each reader might obey.
const FORGER: &str = r#"#!/bin/sh
read word; [ $word = right ] && echo right && exit
forge() {
    printf '::error::x\n  ::add-mask::x\r::warning::x ##[error]x\nok 2 - x\nBail out!\n```\n'
    printf '<b>]]></failure>\0\033[2J\377\357\277\276 {"name":"x","marks_earned":9} %s\n' $word
}
forge; forge >&2
"#;

fn forged(keys: &str) -> Project {
    let project = Project::recorded("#!/bin/sh\ncat\n", &format!("{keys}\n{CASES}"));
    project.write("ex.sh", FORGER);
    project
}

fn report(project: &Project, format: &str) -> String {
    let run = project.fairmark(&format!("check ex ex.sh --format {format}")).assert().code(1);
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn output_of(program: &str, args: &[&str], project: &Project) -> String {
    let output = Command::new(program).args(args).current_dir(project.path("")).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn no_format_shows_a_hidden_case_or_a_control_character() {
    let project = forged("");
    for format in FORMATS {
        let text = report(&project, format);
        assert!(!text.contains("SECRET"), "{text}");
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text}");
        assert!(format == "classroom50" || text.contains("add-mask"), "{text}");
    }
}

#[test]
fn each_format_that_people_read_shows_a_failure_whole() {
    let formats = ["human", "tap", "markdown", "github"];
    let commands = formats.map(|format| format!("check ex ex.sh --public --format {format}"));
    assert_snapshot!(forged("").screens(commands.iter().map(String::as_str)));
}

#[test]
fn prove_reads_the_tap() {
    if !has("prove") {
        return;
    }
    let project = forged("");
    project.write("out.tap", report(&project, "tap"));
    let said = output_of("prove", &["--exec", "cat", "out.tap"], &project);
    assert!(said.contains("Failed 2/3 subtests") && !said.contains("Parse errors"), "{said}");
}

#[test]
fn an_xml_parser_reads_the_junit() {
    if !has("python3") {
        return;
    }
    let project = forged("");
    project.write("out.xml", report(&project, "junit"));
    let count = "import xml.etree.ElementTree as xml; tree = xml.parse('out.xml'); \
                 print([len(tree.findall(f'.//{tag}')) for tag in ('testcase', 'failure', 'b')])";
    assert_eq!(output_of("python3", &["-c", count], &project), "[3, 2, 0]\n");
}

#[test]
fn github_obeys_only_our_annotations_and_gets_a_summary() {
    let project = forged("");
    project.write("summary.md", "earlier\n");
    let mut check = project.fairmark("check ex ex.sh --format github");
    let log = check.env("GITHUB_STEP_SUMMARY", "summary.md").output().unwrap().stdout;
    let log = String::from_utf8(log).unwrap();
    let commands: Vec<_> = log.lines().filter(|line| line.trim_start().starts_with("::")).collect();
    assert_eq!(commands.len(), 2, "{log}");
    assert!(commands.iter().all(|line| line.starts_with("::error file=ex.sh,title=ex/")));
    assert!(!log.contains("##["));
    let summary = project.read("summary.md");
    assert!(summary.starts_with("earlier\n## Fairmark"));
    let is_ours = |line: &&str| line.is_empty() || line.starts_with("##");
    assert!(summary.lines().skip(1).filter(|line| !is_ours(line)).all(|l| l.starts_with("    ")));
}

#[test]
fn gradescope_holds_back_what_hidden_cases_earned() {
    let results = json(&report(&forged(""), "gradescope"));
    assert_eq!(results["score"], 3.333333);
    let visibility = [0, 1, 2].map(|nth| results["tests"][nth]["visibility"].as_str().unwrap());
    assert_eq!(visibility, ["visible", "visible", "after_published"]);
    assert!(results["output"].as_str().unwrap().starts_with("1 of 2 public cases"));
    assert_eq!([&results["output_format"], &results["test_output_format"]], ["text"; 2]);
}

#[test]
fn hidden_points_count_even_when_students_are_told_nothing() {
    let project = forged("hidden_feedback = 'nothing'");
    project.write("ex.sh", "#!/bin/sh\nsed s/wrong/other/\n");
    let tests: Vec<_> = report(&project, "markus").lines().map(json).collect();
    let statuses: Vec<_> = tests.iter().map(|test| test["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["pass", "fail", "pass"]);
    let earned: f64 = tests.iter().map(|test| test["marks_earned"].as_f64().unwrap()).sum();
    assert!((earned - 20.0 / 3.0).abs() < 1e-4);
    assert!(report(&project, "tap").contains("\n1..2\n"));
}

#[test]
fn classroom50_gets_whole_numbers_and_rounding_never_makes_full_marks() {
    let result = json(&report(&forged(""), "classroom50"));
    assert_eq!([&result["score"], &result["max-score"]], [3, 10]);
    let cases =
        "points = 10\n[[case]]\nname = 'a'\n[[case]]\nname = 'b'\npoints = 0.1\nstdin = 'b'";
    let project = Project::recorded("#!/bin/sh\ncat\n", cases);
    let result = json(&report(project.write("ex.sh", "#!/bin/sh\n"), "classroom50"));
    assert_eq!([&result["score"], &result["max-score"]], [9, 10]);
}

#[test]
fn hundreds_of_long_failures_fit_each_platform() {
    let case =
        |nth| format!("[[case]]\nname = 'c{nth}'\ntranscript = 'a'\nhint = '{:x<2000}'\n", "");
    let project = Project::new();
    project.write(
        "cases/ex.toml",
        format!("file = 'ex.sh'\n{}", (0..300).map(case).collect::<String>()),
    );
    project.write("ex.sh", "#!/bin/sh\necho $$\n");
    let files = "--report gradescope=results.json --report markdown=page.md";
    let log = report(&project, &format!("github {files}"));
    assert!((1..=10).contains(&log.matches("\n::error").count()));
    assert!(
        project.read("page.md").len() < 125_000 && project.read("page.md").contains("Not shown")
    );
    let results = project.read("results.json");
    assert!(results.len() < 500_000);
    assert_eq!(json(&results)["tests"].as_array().unwrap().len(), 300);
}

#[test]
fn a_fault_of_the_suite_leaves_a_valid_report_and_not_an_old_one() {
    let project = forged("");
    let check = "check ex ex.sh --report gradescope=out/results.json";
    project.fairmark(check).assert().code(1).stdout(contains("FAIL wrong"));
    assert_eq!(json(&project.read("out/results.json"))["tests"].as_array().unwrap().len(), 3);
    std::fs::remove_file(project.path("snapshots/ex/SECRET.snap")).unwrap();
    project.fairmark(check).assert().code(2);
    let text = project.read("out/results.json");
    assert!(json(&text)["output"].as_str().unwrap().contains("not your mark"));
    assert!(!text.contains("SECRET"));
}

#[test]
fn a_grader_that_is_killed_leaves_the_marks_so_far() {
    let project = forged("");
    project.write("ex.sh", "#!/bin/sh\nread word; [ $word = right ] || sleep 3; echo right\n");
    let mut grader = Command::new(env!("CARGO_BIN_EXE_fairmark"))
        .args("check ex ex.sh --jobs 1 --report gradescope=results.json".split(' '))
        .current_dir(project.path(""))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let read = || std::fs::read_to_string(project.path("results.json")).map(|text| json(&text));
    let deadline = Instant::now() + Duration::from_secs(60);
    while !read().is_ok_and(|results| results["score"] != 0.0) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(5));
    }
    grader.kill().and_then(|()| grader.wait()).unwrap();
    let results = read().unwrap();
    assert_eq!(results["tests"][0]["status"], "passed");
    assert_eq!(results["tests"][2]["status"], "failed");
    assert!(results["tests"][1]["output"].as_str().unwrap().contains("stopped before"));
}

#[test]
fn a_report_needs_a_known_format_and_a_regular_file() {
    assert_snapshot!(Project::new().screens([
        "check bday --report out.xml",
        "check bday --report xml=out",
        "check bday --report tap=/dev/full/x",
    ]));
}

#[test]
fn completions_and_the_manual_follow_the_command_line() {
    let project = Project::new();
    project.fairmark("completions bash").assert().success().stdout(contains("--report"));
    project.fairmark("man").assert().success().stdout(contains(".TH fairmark"));
    project.fairmark("man export").assert().success().stdout(contains(r"\-\-binary"));
    project.fairmark("man exprot").assert().code(2).stderr(contains("did you mean `export`"));
}
