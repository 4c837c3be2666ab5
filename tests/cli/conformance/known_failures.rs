//! `--known-failures` and `--retries`.

use std::process::Command;

use insta::assert_snapshot;
use predicates::str::contains;

use super::{screens, suite};
use crate::support::{Project, cases, has};

const CHECK: &str = "check ex ex.sh --known-failures known";

/// `a` passes, and `b` and `c` fail.
fn project(list: impl AsRef<[u8]>) -> Project {
    let case = |name| format!("[[case]]\nname = '{name}'\nstdin = '{name}'\nexpected_text = 'a'\n");
    let project = suite(&["a", "b", "c"].map(case).concat(), "cat");
    project.write("known", list);
    project
}

fn status(project: &Project, flags: &str) -> i32 {
    project.json(&format!("{CHECK} {flags}")).0
}

#[test]
fn the_run_succeeds_when_exactly_the_listed_cases_fail() {
    let wide: Vec<_> = "\u{feff}b\r\nc".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for list in [&b"b\nc\n"[..], b"\xef\xbb\xbf# why\r\n\r\n ex/c  # later\r\nb\r\nb", &wide] {
        assert_eq!(status(&project(list), ""), 0);
    }
    for list in ["", "b", "a\nb\nc"] {
        assert_eq!(status(&project(list), ""), 1);
    }
    assert_eq!(status(&project("a\nb"), "--case b"), 0);
}

#[test]
fn no_list_excuses_a_program_that_is_missing() {
    let project = project("a\nb\nc\n");
    project.write("empty/notes.txt", "");
    project.fairmark("check ex empty --known-failures known").assert().code(1);
    project.write("known", "b\n");
    project
        .fairmark("check ex empty --known-failures known --update-known-failures")
        .assert()
        .code(1);
    assert_eq!(project.read("known"), "b\n");
}

#[test]
fn each_format_shows_a_known_failure_and_a_listed_pass_in_its_own_way() {
    let formats = ["human", "junit", "tap", "github", "markdown"];
    let commands = formats.map(|format| format!("{CHECK} --format {format}"));
    let project = project("a\nb\n");
    assert_snapshot!(screens(&project, commands.iter().map(String::as_str)));
    let listed =
        cases(&project.json(CHECK).1).into_iter().map(|case| case["known_failure"] == true);
    assert_eq!(listed.collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn prove_agrees_with_the_exit_status() {
    if !has("prove") {
        return;
    }
    for list in ["b\nc", "b", "a\nb\nc"] {
        let project = project(list);
        let ours = status(&project, "--report tap=out.tap");
        let theirs =
            Command::new("prove").args(["-e", "cat"]).arg(project.path("out.tap")).output();
        assert_eq!(theirs.unwrap().status.code(), Some(ours));
    }
}

#[test]
fn an_update_keeps_comments_and_the_cases_that_were_not_run() {
    let project = project("# Why.\r\nc # later\r\na\r\ngone\r\n");
    assert_eq!(status(&project, "--update-known-failures --case b"), 0);
    assert_eq!(project.read("known"), "# Why.\r\nc # later\r\na\r\nb\r\n");
    assert_eq!(status(&project, "--update-known-failures"), 0);
    assert_eq!(project.read("known"), "# Why.\r\nc # later\r\nb\r\n");
    assert_eq!(status(project.write("known", "gone\n"), "--update-known-failures"), 0);
    assert_eq!(project.read("known"), "b\nc\n");
    std::fs::remove_file(project.path("known")).unwrap();
    project.write("cases/other.toml", "file = 'o.sh'\n[[case]]\nname = 'b'");
    assert_eq!(status(&project, "--update-known-failures"), 0);
    assert_eq!(project.read("known"), "ex/b\nc\n");
}

#[test]
fn a_list_that_names_no_case_is_refused_and_never_overwritten() {
    let project = project("b\nex/cc\nd\n");
    let other_file = "check ex ex.sh --known-failures cases/ex.toml --update-known-failures";
    let before = project.read("cases/ex.toml");
    assert_snapshot!(screens(
        &project,
        [CHECK, "check ex ex.sh --known-failures none", other_file]
    ));
    assert_eq!(project.read("cases/ex.toml"), before);
}

/// With no sandbox, the program can count its runs. `flaky` fails the first two.
fn flaky() -> Project {
    let keys = "[[case]]\nname = 'flaky'\nargs = ['2']\nexpected_text = \"ok\\n\"
        [[case]]\nname = 'after'\nargs = ['0']\nneeds = ['flaky']\nexpected_text = \"ok\\n\"";
    let project = suite(keys, "");
    let runs = project.path("runs-").display().to_string();
    let program = format!("echo >> {runs}$1; [ $(wc -l < {runs}$1) -gt $1 ] && echo ok || echo no");
    project.write("ex.sh", format!("#!/bin/sh\n{program}"));
    project
}

#[test]
fn a_case_that_passes_only_sometimes_is_flaky() {
    let check = |flags: &str| format!("check ex ex.sh --isolation portable --retries {flags}");
    flaky().fairmark(&check("1")).assert().code(1);
    let shown = ["human", "junit", "tap", "github"]
        .map(|format| screens(&flaky(), [check(&format!("5 --format {format}")).as_str()]));
    assert_snapshot!(shown.join("\n"));
    let marked = cases(&flaky().json(&check("2")).1).into_iter().map(|case| case["flaky"] == true);
    assert_eq!(marked.collect::<Vec<_>>(), [true, false]);
    flaky().fairmark("grade ex . --retries 1").assert().code(2).stderr(contains("--retries"));
}
