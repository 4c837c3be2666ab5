//! The portable runner. The other levels need the real binary, and are tested in tests/cli.

use std::time::Duration;

use super::*;
use crate::model::{Collect, File, Isolation, Job, Limit, Limits, Stdin, Written};

fn script(source: &str) -> Program {
    let file = File { executable: true, ..File::new("main", format!("#!/bin/sh\n{source}")) };
    Program { command: vec!["./main".into()], files: [file].into(), ..Program::default() }
}

fn run(job: &Job) -> Outcome {
    Runner::new(Some(Isolation::Portable), Vec::new()).unwrap().run(job).unwrap()
}

fn run_script(source: &str, limits: Limits) -> Outcome {
    run(&Job::new(&script(source), limits))
}

#[test]
fn streams_and_status_come_back() {
    let (program, stdin) = (script("cat; echo $1 >&2; exit 3"), Stdin::Piped(vec![0xff; 300_000]));
    let outcome =
        run(&Job { stdin: &stdin, args: &["a".into()], ..Job::new(&program, Limits::CASE) });
    assert_eq!((outcome.end, &outcome.stderr[..]), (End::Exit(3), &b"a\n"[..]));
    assert!(outcome.stdout == stdin.bytes());
}

#[test]
fn a_stray_child_does_not_hold_the_job_open() {
    let outcome = run_script("sleep 100 & echo foo", Limits::CASE);
    assert_eq!((outcome.end, &outcome.stdout[..]), (End::Exit(0), &b"foo\n"[..]));
}

#[test]
fn each_limit_has_its_own_end() {
    let short = Duration::from_millis(50);
    for (source, limits, limit) in [
        ("yes", Limits::CASE, Limit::Output),
        ("while :; do :; done", Limits { time: short, ..Limits::CASE }, Limit::Time),
        ("sleep 100 & wait", Limits { wall: short, ..Limits::CASE }, Limit::Wall),
        ("exec yes > big", Limits { disk: 1000, ..Limits::CASE }, Limit::Disk),
    ] {
        assert_eq!(run_script(source, limits).end, End::Exceeded(limit), "{source}");
    }
}

#[test]
fn links_and_fifos_are_not_opened() {
    let program = script("echo x > plain; ln -s plain link; mkfifo fifo; ln -s /etc folder");
    let names = ["plain", "link", "fifo", "folder/passwd", "absent"].map(String::from);
    let job = Job::new(&program, Limits::CASE);
    let files = run(&Job { collect: Collect::Named(&names), ..job }).files;
    let odd: Vec<_> = files.keys().filter(|&name| files[name] == Written::NotRegular).collect();
    assert_eq!(odd, ["fifo", "folder/passwd", "link"]);
    assert_eq!(
        run(&Job { collect: Collect::New, ..job }).into_files(),
        [File::new("plain", "x\n")]
    );
}

#[test]
fn a_submitted_file_that_cannot_start_is_its_own_failure() {
    let file = File { executable: true, ..File::new("main", "#!/no/such/shell\n") };
    let program = Program { files: [file].into(), ..script("") };
    assert_eq!(run(&Job::new(&program, Limits::CASE)).end, End::Exit(127));

    let compiler = Program { command: vec!["/no/such/cc".into()], ..Program::default() };
    let runner = Runner::new(Some(Isolation::Portable), Vec::new()).unwrap();
    assert!(runner.run(&Job::new(&compiler, Limits::TOOL)).is_err());
}

#[test]
fn a_tool_is_found_past_its_shim() {
    let rustc = Tool::find(&["no-such-compiler", "rustc"]).unwrap();
    let command = vec![rustc.path.into(), "--version".into()];
    let program = Program { command, readable: rustc.readable, ..Program::default() };
    assert!(run(&Job::new(&program, Limits::TOOL)).stdout.starts_with(b"rustc 1."));
}
