//! Other ways to run a workload. Each checks every output, as Fairmark does.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, thread};

use crate::timing::Entry;
use crate::workload::{WORKERS, Workload, input, output, succeed};

/// The least that any harness could do: spawn, write, read and compare, with nothing to load,
/// confine or report.
pub fn spawn_loop<'a>(
    name: &str,
    work: &'a Workload,
    cases: usize,
    words: Vec<OsString>,
) -> Entry<'a> {
    let run_case = move |case| {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(work.path("")).env_clear();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input(case).as_bytes()).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, output(case).as_bytes());
    };
    let run = move || {
        thread::scope(|scope| {
            for worker in 0..WORKERS {
                let run_case = &run_case;
                scope.spawn(move || {
                    for case in (worker..cases).step_by(WORKERS) {
                        run_case(case);
                    }
                });
            }
        });
    };
    Entry::new(name, cases, Some(run))
}

pub fn bubblewrap<'a>(work: &'a Workload, program: &Path) -> Entry<'a> {
    let options = "--unshare-all --die-with-parent --ro-bind /usr /usr --ro-bind /lib /lib \
        --ro-bind-try /lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp --ro-bind";
    let mut words: Vec<OsString> = vec!["/usr/bin/bwrap".into()];
    words.extend(options.split_whitespace().map(Into::into));
    words.extend([program.into(), "/sum".into(), "/sum".into()]);
    if !works(Command::new(&words[0]).args(&words[1..])) {
        return Entry::of_command("bubblewrap", 0, None);
    }
    spawn_loop("bubblewrap", work, work.cases / 4, words)
}

/// trycmd is a library. Its small host is built here, so that it is no dependency of Fairmark's.
pub fn trycmd<'a>(work: &'a Workload, program: &Path) -> Entry<'a> {
    let host = Path::new(env!("CARGO_TARGET_TMPDIR")).join("trycmd-host");
    let manifest = "package = { name = 'host', edition = '2021' }\ndependencies.trycmd = '=1.2.1'\n[workspace]";
    fs::create_dir_all(host.join("src")).unwrap();
    fs::write(host.join("Cargo.toml"), manifest).unwrap();
    fs::write(
        host.join("src/main.rs"),
        "fn main() { trycmd::TestCases::new().case(\"trycmd/*.toml\"); }",
    )
    .unwrap();
    let mut build = Command::new("cargo");
    let is_built =
        works(build.args(["build", "--release", "--target-dir", "target"]).current_dir(&host));

    for case in 0..work.cases {
        let text = format!(
            "bin.path = {program:?}\nstdin = {:?}\nstdout = {:?}\n",
            input(case),
            output(case)
        );
        work.write(&format!("trycmd/c{case}.toml"), &text);
    }
    let mut command = Command::new(host.join("target/release/host"));
    command.current_dir(work.path("")).env("RAYON_NUM_THREADS", WORKERS.to_string());
    let run = move || assert_eq!(succeed(&mut command).matches("... ok").count(), work.cases);
    Entry::new("trycmd, no sandbox", work.cases, is_built.then_some(run))
}

pub fn check50<'a>(work: &'a Workload, program: &Path) -> Entry<'a> {
    const CASES: usize = 40;
    let check = |case| {
        let (input, output) = (input(case), output(case));
        format!(
            "@check50.check()\ndef c{case}():\n    'adds'\n    \
             check50.run('./sum').stdin({:?}, prompt=False).stdout({output:?}).exit(0)\n",
            input.trim()
        )
    };
    work.write("check50/.cs50.yml", "check50: true\n");
    work.write(
        "check50/__init__.py",
        &format!("import check50\n{}", (0..CASES).map(check).collect::<String>()),
    );
    fs::create_dir(work.path("student")).unwrap();
    fs::copy(program, work.path("student/sum")).unwrap();

    let mut command = Command::new("check50");
    command.args(["--dev", "../check50", "-o", "json"]).current_dir(work.path("student"));
    command.env("CHECK50_WORKERS", WORKERS.to_string());
    let run = move || assert_eq!(succeed(&mut command).matches("\"passed\": true").count(), CASES);
    let is_installed = works(Command::new("check50").arg("--help"));
    Entry::new("check50, no sandbox", CASES, is_installed.then_some(run))
}

fn works(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}
