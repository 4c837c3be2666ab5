//! The machine's trouble is never charged to the student, and a student cannot pass for it.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::sandbox::containment::{SETUPS, eventually, sandboxes, say_skipped};
use crate::support::{Project, cases, has, verdicts};

/// An exercise whose one case passes if `file` prints `done`.
fn expecting_done(file: &str, settings: &str) -> Project {
    let project = Project::recorded("echo done", &format!("{settings}\n[[case]]\nname = 'a'"));
    let case = project.read("cases/ex.toml").replace("'ex.sh'", &format!("'{file}'"));
    project.write("cases/ex.toml", case);
    project
}

fn check(file: &str, settings: &str, source: &str) -> Value {
    let project = expecting_done(file, settings);
    cases(&project.write(file, source).json(&format!("check ex {file}")).1).remove(0)
}

/// `fairmark` in a shell that has run `prelude` first.
fn after(prelude: &str, project: &Project, args: &str) -> Command {
    let mut shell = Command::new("bash");
    shell.args(["-c", &format!("{prelude} \"$0\" --format json {args}")]);
    shell.arg(env!("CARGO_BIN_EXE_fairmark")).current_dir(project.path(""));
    shell.env("FAIRMARK_CACHE", project.path("cache")).stdout(Stdio::piped());
    shell
}

fn verdict(stdout: &[u8]) -> String {
    verdicts(&cases(&serde_json::from_slice(stdout).unwrap())).concat()
}

#[test]
fn short_lived_children_are_not_charged_for_queueing() {
    if !has("python3") || !has("taskset") || sandboxes().next().is_none() {
        return;
    }
    let project = expecting_done("ex.py", "limits.wall = '600ms'");
    let source = "import os, time\nfor _ in range(10):\n    if not os.fork():\n        \
                  while time.process_time() < 0.03: pass\n        os._exit(0)\n    os.wait()\nprint('done')";
    // Four loops share one processor with the program, which so needs 1.5 s on the clock.
    let prelude = r#"taskset -cp "$(cut -d' ' -f39 /proc/$$/stat)" $$ > /dev/null
        for n in 1 2 3 4; do timeout 60 setsid sh -c 'while :; do :; done' > /dev/null & done
        trap 'kill $(jobs -p)' EXIT;"#;
    let output = after(prelude, project.write("ex.py", source), "check ex ex.py").output().unwrap();
    assert_eq!(verdict(&output.stdout), "pass");
}

#[test]
fn children_that_nobody_waits_for_still_use_up_the_time() {
    let source = "import os, signal, time\nsignal.signal(signal.SIGCHLD, signal.SIG_IGN)\n\
                  for _ in range(12):\n    r, w = os.pipe()\n    if not os.fork():\n        \
                  while time.process_time() < 0.1: pass\n        os._exit(0)\n    \
                  os.close(w); os.read(r, 1)\nprint('done')";
    if has("python3") && sandboxes().next().is_some() {
        assert_eq!(check("ex.py", "limits.time = '300ms'", source)["verdict"], "timeout");
    }
}

#[test]
fn a_soft_ulimit_is_lifted_and_a_hard_one_gives_no_mark() {
    let project = expecting_done("ex.c", "");
    let source =
        "#include <stdio.h>\nint main() { volatile char a[3 << 20]; a[0] = 0; puts(\"done\"); }";
    project.write("ex.c", source);
    for level in SETUPS.iter().map(|setup| setup.level).take(4).filter(|_| has("cc")) {
        for (ulimit, wanted) in [("-Ss 2048", "pass"), ("-s 2048", "grader-error")] {
            let args = format!("check ex ex.c --isolation {level}");
            let output = after(&format!("ulimit {ulimit};"), &project, &args).output().unwrap();
            assert_eq!(verdict(&output.stdout), wanted, "{level}: {ulimit}");
        }
    }
}

#[test]
fn a_ulimit_that_leaves_room_excuses_nothing() {
    let project = expecting_done("ex.sh", "");
    project.write("ex.sh", "kill -SEGV $$");
    let prelude = "ulimit -v 8000000 -n 256 -t 600;";
    assert_eq!(
        verdict(&after(prelude, &project, "check ex ex.sh").output().unwrap().stdout),
        "crash"
    );
}

/// The verdict of a script that waits to be killed or let go on each run. The test kills as many
/// runs as it is told to.
fn killed_from_outside(kills: usize, answer: &str) -> String {
    let project = expecting_done("ex.sh", "limits.wall = '100s'");
    let mark = format!("90.{}{kills}{}", std::process::id(), answer.len());
    project.write("ex.sh", format!("sleep {mark} & wait; echo {answer}"));
    let mut harness = after("exec", &project, "check ex ex.sh").spawn().unwrap();
    let command = format!("sleep\0{mark}\0");
    let mut seen = Vec::new();
    eventually(&"the harness to end", || {
        for entry in fs::read_dir("/proc").unwrap().flatten() {
            let read = |file| fs::read_to_string(entry.path().join(file)).unwrap_or_default();
            let sleeper = entry.file_name().into_string().unwrap();
            if read("cmdline") == command && !seen.contains(&sleeper) {
                let script = read("stat").split(' ').nth(3).unwrap().to_owned();
                let target = if seen.len() < kills { &script } else { &sleeper };
                Command::new("sh").args(["-c", "kill -KILL $0", target]).status().unwrap();
                seen.push(sleeper);
            }
        }
        harness.try_wait().unwrap().is_some()
    });
    verdict(&harness.wait_with_output().unwrap().stdout)
}

#[test]
fn a_kill_from_outside_gives_no_mark_unless_the_work_is_wrong_anyway() {
    if sandboxes().next().is_some() {
        assert_eq!(killed_from_outside(1, "done"), "grader-error");
        assert_eq!(killed_from_outside(9, "done"), "grader-error");
        assert_eq!(killed_from_outside(1, "no"), "wrong-output");
    }
}

#[test]
fn a_program_that_kills_itself_has_crashed() {
    let project = expecting_done("ex.sh", "");
    for script in ["kill -KILL $$", "kill -TERM 0", "kill -INT $$"] {
        for setup in SETUPS.iter() {
            let result = setup.json(project.write("ex.sh", script), "check ex ex.sh");
            assert_eq!(verdicts(&cases(&result)), ["crash"], "{setup:?}: {script}");
        }
    }
    let by_timer = "struct sigevent e = {.sigev_signo = SIGKILL}; timer_t t;
        struct itimerspec s = {{0, 0}, {0, 1}};
        if (!timer_create(CLOCK_MONOTONIC, &e, &t)) { timer_settime(t, 0, &s, 0); for (;;); }";
    let source = format!("#include <signal.h>\n#include <time.h>\nint main() {{ {by_timer} }}");
    if has("cc") {
        assert_eq!(check("ex.c", "flags = ['-lrt']", &source)["verdict"], "crash");
    }
}

#[test]
fn a_program_cannot_spoil_its_surroundings_to_avoid_a_mark() {
    let deep = "for _ in range(3000): os.mkdir('d'); os.chdir('d')";
    let line_discipline = "fcntl.ioctl(0, termios.TIOCSETD, struct.pack('i', 27)); input()";
    for (settings, deed) in [
        ("", format!("{deep}\nos.kill(os.getppid(), 9)")),
        ("", "os.chmod('.', 0); os.chmod(os.environ['TMPDIR'], 0)".into()),
        ("terminal = true", line_discipline.into()),
        ("terminal = true", "os.close(0); os.close(1); time.sleep(0.05)".into()),
    ] {
        let project = expecting_done("ex.py", settings);
        project.write("ex.py", format!("import fcntl, os, struct, termios, time\n{deed}"));
        let holds = |level| level == "namespaces" || !deed.contains("kill");
        for setup in sandboxes().filter(|setup| holds(setup.level) && has("python3")) {
            let case = &cases(&setup.json(&project, "check ex ex.py"))[0];
            let verdict = case["verdict"].as_str().unwrap();
            assert!(!["pass", "grader-error"].contains(&verdict), "{setup:?}: {deed}: {case}");
        }
    }
}

#[test]
fn a_library_that_is_not_installed_is_flagged_and_tried_again() {
    if !has("python3") {
        return;
    }
    let project = expecting_done("ex.py", "");
    project.write("class/example/ex.py", "import no_such_library\nprint('done')");
    for _ in 0..2 {
        let output = project.fairmark("grade ex class --out marks").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("Judged 1 case"), "{output:?}");
    }
    let grades = project.read("marks/grades.csv");
    assert!(grades.contains("example,,0,") && grades.contains("missing-library"), "{grades}");
    let feedback = project.read("marks/feedback/example.txt");
    assert!(feedback.contains("no_such_library is not installed"), "{feedback}");

    // It is the machine that lacks it, if the reference needs it too.
    project.write("reference.py", "import no_such_library\nprint('done')");
    project.write("cases/ex.toml", project.read("cases/ex.toml").replace(".sh'", ".py'"));
    let (status, result) = project.json("check ex class/example/ex.py");
    assert_eq!((status, verdicts(&cases(&result))), (2, vec!["grader-error"]));
}

#[test]
fn java_can_put_most_of_its_memory_in_one_array() {
    let source = "public class Ex { public static void main(String[] a) {
        java.util.Arrays.fill(new long[20 << 20], 1); System.out.println(\"done\"); } }";
    if has("javac") {
        assert_eq!(check("Ex.java", "limits.time = '20s'", source)["verdict"], "pass");
    }
}

#[test]
fn python_may_raise_its_stack_limit_and_use_it() {
    let source = "import functools, resource, sys
resource.setrlimit(resource.RLIMIT_STACK, (1 << 29, -1)); sys.setrecursionlimit(10**6)
depth = functools.cache(lambda n: n and depth(n - 1) + 1)
depth(40000 if sys.version_info < (3, 12) else 100); print('done')";
    if has("python3") {
        assert_eq!(check("ex.py", "", source)["verdict"], "pass");
    }
}

#[test]
fn the_working_folder_has_one_path_at_every_level() {
    let case = "[[case]]\nname = 'a'\nwrites = ['out']";
    let project = Project::recorded("pwd -P; echo $TMPDIR >&2; echo $(pwd -P)/x > out", case);
    assert!(project.read("snapshots/ex/a.snap").contains("|/job-folder/x|"));
    for setup in SETUPS.iter() {
        let result = setup.json(&project, "check ex reference.sh");
        assert_eq!(verdicts(&cases(&result)), ["pass"], "{setup:?}");
    }
}

#[test]
fn addresses_are_the_same_in_every_run_but_cannot_be_recorded() {
    if !has("setarch") {
        return;
    }
    if !Command::new("setarch").args(["-R", "true"]).status().unwrap().success() {
        return say_skipped("this machine does not allow fixed addresses");
    }
    let c = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int a; printf(\"%p %p\", &a, malloc(1)); }";
    let python = "class A: pass\nprint(hash((id(A()), id([]), id(len(__file__) / 7))))";
    for (tool, file, source) in [("cc", "ex.c", c), ("python3", "ex.py", python)] {
        if !has(tool) {
            continue;
        }
        let case = |n| format!("[[case]]\nname = 'c{n}'\ntranscript = ''\n");
        let all: String = (0..6).map(case).collect();
        let project = Project::new();
        let start = format!("file = '{file}'\nreference = '{file}'\n");
        project.write("cases/ex.toml", format!("{start}{all}")).write(file, source);
        let cases = cases(&project.json(&format!("check ex {file} --jobs 3")).1);
        let message = cases[0]["message"].as_str().unwrap();
        assert!(message.matches(char::is_numeric).count() > 8, "{message}");
        assert!(cases.iter().all(|case| case["message"] == message), "{file}: {cases:?}");
        project.write("cases/ex.toml", format!("{start}[[case]]\nname = 'a'"));
        assert!(project.screen("record").contains("fails a second run"), "{file}");
    }
}
