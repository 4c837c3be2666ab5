//! The same Python under Fairmark and under plain `python3`, as a program and as a module.
#![cfg(unix)]

use std::fmt::Write;
use std::process::Output;

use assert_cmd::Command;

use crate::support::{Project, cases, has, judgements, verdicts};

const STDIN: &str = "1 2\n3\n";

/// What Python does with these arguments in the project's folder, with no Fairmark about.
fn python(project: &Project, arguments: &[&str]) -> Output {
    let mut python = Command::new("python3");
    python.arg("-B").args(arguments).current_dir(project.path("")).env("PYTHONUTF8", "1");
    python.write_stdin(STDIN).output().unwrap()
}

const PROGRAMS: [&str; 16] = [
    "print(__name__, __spec__, sys.argv, os.path.basename(__file__), sys.flags.optimize)",
    "import argparse; argparse.ArgumentParser().parse_args()",
    "print(input('? '), repr(sys.stdin.read()), sys.stdin.isatty())",
    "print(open(0).read().split())",
    "import fileinput; print(list(fileinput.input([])))",
    "import own; print(own.VALUE)",
    "import random; print(random.VALUE)",
    "sys.exit(3)",
    "sys.exit('no')",
    "print('é', end=''); exit(256 + 7)",
    "print('kept', flush=True); os._exit(4)",
    "import atexit; atexit.register(print, 1); atexit.register(print, 2)",
    "import threading; threading.Timer(0.02, print, ['late']).start()",
    "x = type('X', (), {'__del__': lambda self: print('gone')})()",
    "import logging; logging.warning('seen'); logging.info('unseen')",
    "f = lambda n: n and f(n - 1); print(f(990))",
];

#[test]
fn a_program_ends_as_it_does_when_python_runs_the_file() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let mut source = "import os, sys\n".to_owned();
    for (nth, code) in PROGRAMS.iter().enumerate() {
        writeln!(source, "if sys.argv[1] == '{nth}':\n    {code}").unwrap();
    }
    project.write("ex.py", &source).write("own.py", "VALUE = 1").write("random.py", "VALUE = 2");

    // The reference only repeats what plain Python did.
    let mut table = "file = 'ex.py'\nextra_files = ['*.py']\nreference = 'replay.sh'\n".to_owned();
    let mut replay = "case $1 in\n".to_owned();
    for nth in 0..PROGRAMS.len() {
        let plain = python(&project, &["ex.py", &nth.to_string()]);
        let quoted = |bytes| shlex::try_quote(str::from_utf8(bytes).unwrap()).unwrap().into_owned();
        let (stdout, stderr) = (quoted(&plain.stdout), quoted(&plain.stderr));
        let status = plain.status.code().unwrap();
        writeln!(replay, "{nth}) printf %s {stdout}; printf %s {stderr} >&2; exit {status};;")
            .unwrap();
        writeln!(table, "[[case]]\nname = 'c{nth}'\nargs = ['{nth}']\nstdin = {STDIN:?}").unwrap();
        writeln!(table, "status = {status}").unwrap();
    }
    project.write("cases/ex.toml", table).write("replay.sh", replay + "esac");
    project.fairmark("record --accept").assert().success();
    assert_eq!(judgements(&project.json("check ex").1), ["pass"; PROGRAMS.len()]);

    project.write("ex.py", format!("print(end='!', flush=True)\n{source}"));
    assert!(!verdicts(&cases(&project.json("check ex").1)).contains(&"pass"));
}

fn with_calls(reference: &str, settings: &str, calls: &[&str]) -> Project {
    let mut table = format!("file = 'ex.py'\nreference = 'right.py'\n{settings}\n");
    for (nth, call) in calls.iter().enumerate() {
        writeln!(table, "[[case]]\nname = 'c{nth}'\ncall = '{call}'\nstdin = {STDIN:?}").unwrap();
    }
    let project = Project::new();
    project.write("cases/ex.toml", table).write("right.py", reference);
    project.fairmark("record --accept").assert().success();
    project
}

fn check(project: &Project, source: &str) -> Vec<String> {
    judgements(&project.write("ex.py", source).json("check ex").1)
}

#[test]
fn a_call_sees_what_a_plain_run_would() {
    if !has("python3") {
        return;
    }
    let project = with_calls("def f(): return '1 2'", "extra_files = ['*.py']", &["f()"]);
    for own in ["json", "ast", "values"] {
        project.write(&format!("{own}.py"), "TEXT = '1 2'");
    }
    for source in [
        "from sys import stdin\ndef f(): return stdin.readline().strip()",
        "import sys\nread = sys.stdin.buffer.readline\ndef f(): return read().decode().strip()",
        "import sys\nlines = iter(sys.stdin)\ndef f(): return next(lines).strip()",
        "import sys\nrows = sys.stdin.read().splitlines()\ndef f(): return rows[0]",
        "source = open(0)\ndef f(): return source.readline().strip()",
        "import sys\ndef f(write=sys.stdout.write): return '1 2'[: 3 + write('')]",
        "import argparse\ndef f(): return argparse.ArgumentParser().prog.replace('ex.py', '1 2')",
        "import json\ndef f(): return json.TEXT",
        "def f():\n    import ast, values\n    return ast.TEXT and values.TEXT",
    ] {
        project.write("ex.py", format!("{source}\nprint(f())"));
        assert_eq!(python(&project, &["ex.py"]).stdout, b"1 2\n", "{source}");
        assert_eq!(check(&project, source), ["pass"], "{source}");
    }
}

#[test]
fn a_leftover_variable_gives_way_to_what_it_hides() {
    if !has("python3") {
        return;
    }
    let project = with_calls("def f(xs): return 3", "", &["f([1, 2])"]);
    for source in [
        "def f(xs): return sum(xs)\nsum = f([4])",
        "def f(xs): return sum(xs)\nf = f([4])",
        "from math import fsum\ndef f(xs): return int(fsum(xs))\nfsum = f([4])",
        "import math\ndef f(xs): return int(math.fsum(xs))\nmath = f([4])",
        // These variables are part of the work.
        "max = 3\ndef f(xs): return max",
        "import string\nstring = 'a b c'\ndef f(xs): return len(string.split())",
        "from math import e\ne = 3\ndef f(xs): return e.real",
    ] {
        assert_eq!(check(&project, source), ["pass"], "{source}");
    }
}

#[test]
fn an_endless_iterator_is_read_only_as_far_as_it_can_go() {
    if !has("python3") {
        return;
    }
    let reference = "import itertools\ndef f(): return (3**n for n in itertools.count())";
    let project = with_calls(reference, "", &["f()"]);
    let recursive = "def f(n=1):\n    yield n\n    yield from f(3 * n)";
    assert_eq!(check(&project, recursive), ["pass"]);
    let overflowing = "def f(n=1):\n    while float(n):\n        yield n\n        n *= 3";
    assert_eq!(check(&project, overflowing), ["pass"]);
    for wrong in ["def f(): return (3**n for n in range(500))", &recursive.replace("3 *", "2 *")] {
        assert!(check(&project, wrong)[0].starts_with("wrong-output"), "{wrong}");
    }
}

#[test]
fn any_order_frees_the_items_of_a_result() {
    if !has("python3") {
        return;
    }
    let project = with_calls("def f(): return [1, 2, 2]", "compare.any_order = true", &["f()"]);
    assert_eq!(check(&project, "def f(): return [2, 1, 2]"), ["pass"]);
    assert!(check(&project, "def f(): return [2, 1, 1]")[0].starts_with("wrong-output"));
}
