//! Python and Node give the same marks in every version. CI runs these with old and new ones.
#![cfg(target_os = "linux")]

use serde_json::Value;

use crate::sandbox::containment::levels;
use crate::support::{Project, cases, has, judgements, verdicts};

/// An exercise whose program must print `4`, with input piped and in a dialogue.
fn exercise(file: &str, reference: &str) -> Project {
    let project = Project::new();
    let each = "case = [{ name = 'piped', stdin = '' }, { name = 'typed', stdin = [] }]";
    let keys = format!("file = '{file}'\nreference = 'reference/{file}'\nlimits.time = '10s'");
    project.write("cases/ex.toml", format!("{keys}\n{each}"));
    project.write(&format!("reference/{file}"), reference);
    project.fairmark("record --accept").assert().success();
    project
}

fn check(project: &Project, file: &str, source: &str, level: &str) -> Value {
    let args = format!("check ex {file} --isolation {level} --format json");
    let mut check = project.write(file, source).fairmark(&args);
    if level == "user" {
        // Only the system's interpreters are sure to be open to another user.
        check.env("PATH", format!("/usr/bin:{}", std::env::var("PATH").unwrap()));
    }
    serde_json::from_slice(&check.output().unwrap().stdout).unwrap()
}

fn notes(result: &Value) -> String {
    result["exercises"][0]["notes"].to_string()
}

/// Each makes every supported Python warn, but for the last, whose lines make only newer ones do so.
const WARNED_OF: [(&str, &str); 5] = [
    ("n = 4\nprint(4 if n is 4 else 0)", "line 2 of ex.py: SyntaxWarning"),
    ("async def f(): pass\nf()\nprint(4)", "line 2 of ex.py: RuntimeWarning"),
    ("import re\nre.compile('[[a]')\nprint(4)", "line 2 of ex.py: FutureWarning"),
    (
        "import os, sys\nos.system(sys.executable + ' -c \"print(4 if 4 is 4 else 0)\"')",
        "SyntaxWarning",
    ),
    (
        "import datetime\ndatetime.datetime.utcnow()\ndef f():\n    try: '\\d'\n    finally: return 4\nprint(f())",
        "",
    ),
];

#[test]
fn pythons_own_warnings_are_notes() {
    if !has("python3") {
        return;
    }
    let project = exercise("ex.py", "print(4)");
    for level in levels() {
        for (source, note) in WARNED_OF {
            let result = check(&project, "ex.py", source, level);
            assert_eq!(judgements(&result), ["pass"; 2], "{level}: {source}");
            assert!(notes(&result).contains(note), "{level}: {result}");
        }
    }
}

#[test]
fn what_a_python_program_itself_says_on_stderr_counts() {
    if !has("python3") {
        return;
    }
    let project = exercise("ex.py", "print(4)");
    let own = [
        "warnings.warn('old', DeprecationWarning)",
        "(lambda: warnings.warn('odd', SyntaxWarning, stacklevel=2))()",
        "warnings.warn_explicit('odd', RuntimeWarning, 'ex.py', 1)",
        "print('ex.py:1: SyntaxWarning: invalid escape sequence', file=sys.stderr)",
    ];
    for line in own {
        let result = check(
            &project,
            "ex.py",
            &format!("import sys, warnings\n{line}\nprint(4)"),
            levels()[0],
        );
        assert_eq!(verdicts(&cases(&result)), ["wrong-output"; 2], "{line}");
    }

    // The text is Python's own, and a program that leaves it out is wrong.
    let warns = "import warnings\nwarnings.warn('old', DeprecationWarning)\nprint(4)";
    let project = exercise("ex.py", warns);
    assert!(project.read("snapshots/ex/piped.snap").contains("ex.py:2: DeprecationWarning: old|"));
    assert_eq!(judgements(&check(&project, "ex.py", warns, levels()[0])), ["pass"; 2]);
    let silent = check(&project, "ex.py", "print(4)", levels()[0]);
    assert_eq!(verdicts(&cases(&silent)), ["wrong-output"; 2]);
}

#[test]
fn nodes_own_warnings_are_notes_and_the_programs_count() {
    if !has("node") {
        return;
    }
    let project = exercise("ex.js", "console.log(4)");
    let warned_of = "new Buffer(1); require('url').parse('/a'); require('punycode');\n\
        for (let n = 0; n < 11; n++) process.on('x', () => {});\nconsole.log(4)";
    for level in levels() {
        let result = check(&project, "ex.js", warned_of, level);
        assert_eq!(judgements(&result), ["pass"; 2], "{level}");
        assert!(notes(&result).contains("Buffer() is deprecated"), "{result}");
    }
    let own = "process.emitWarning('old', 'DeprecationWarning'); console.log(4)";
    assert_eq!(verdicts(&cases(&check(&project, "ex.js", own, levels()[0]))), ["wrong-output"; 2]);
}

#[test]
fn a_snapshot_that_holds_an_interpreters_warning_still_works() {
    let recorded = [
        "/job-folder/ex.py:2: SyntaxWarning: invalid escape sequence\n  re.match(DIGITS, line)\n",
        "(node:4) [DEP0005] DeprecationWarning: Buffer() is deprecated.\n\
         (Use `node --trace-deprecation ...` to show where the warning was created)\n",
    ];
    for warning in recorded {
        let reference = format!("cat >&2 <<'END'\n{warning}bad line\nEND");
        let project = Project::recorded(&reference, "[[case]]\nname = 'a'");
        assert_eq!(verdicts(&project.check_script("echo bad line >&2")), ["pass"]);
        assert_eq!(verdicts(&project.check_script("true")), ["wrong-output"]);
    }
}

#[test]
fn a_hidden_case_gives_no_note() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let hidden = "{ name = 'a', hidden = true, args = ['SECRET'], transcript = '' }";
    project.write("cases/ex.toml", format!("file = 'ex.py'\ncase = [{hidden}]"));
    let source = "import sys\nasync def f(): pass\nf.__qualname__ = sys.argv[1]\nf()";
    let result = check(&project, "ex.py", source, levels()[0]);
    assert_eq!(judgements(&result), ["pass"]);
    assert!(!notes(&result).contains("SECRET"));
}

/// What `multiprocessing` does, and the levels that must refuse it.
const PROCESSES: [(&str, &[&str]); 5] = [
    ("a, b = Pipe(); p = Process(target=lambda: b.send(4)); p.start(); print(a.recv())", &[]),
    ("set_start_method('spawn'); p = Process(target=print, args=[4]); p.start()", &[]),
    ("print(Pool(2).map(abs, [-4])[0])", &["landlock"]),
    ("print(futures.ProcessPoolExecutor(2).submit(abs, -4).result())", &["landlock"]),
    ("print(Manager().list([4])[0])", &["landlock", "user"]),
];

#[test]
fn multiprocessing_works_or_gives_no_mark() {
    if !has("python3") {
        return;
    }
    let project = exercise("ex.py", "print(4)");
    let imports = "from multiprocessing import *\nfrom concurrent import futures";
    for level in levels() {
        for (line, refusing) in PROCESSES {
            let source = format!("{imports}\nif __name__ == '__main__':\n    {line}");
            let result = check(&project, "ex.py", &source, level);
            let wanted = if refusing.contains(&level) { "grader-error" } else { "pass" };
            assert_eq!(verdicts(&cases(&result)), [wanted; 2], "{level}: {line}: {result}");
        }
        let wrong = check(&project, "ex.py", "import multiprocessing.synchronize\nprint(5)", level);
        assert_eq!(verdicts(&cases(&wrong)), ["wrong-output"; 2], "{level}");
    }
}

#[test]
fn a_refusal_names_its_cause() {
    if !has("cc") || !crate::sandbox::containment::has_level("landlock") {
        return;
    }
    let project = Project::new();
    project.write("cases/ex.toml", "file = 'ex.c'\n[[case]]\nname = 'a'\ntranscript = ''");
    project.write("ex.c", "#include <stdio.h>\nint main(void) { return fclose(tmpfile()); }");
    insta::assert_snapshot!(project.screen("check ex ex.c --isolation landlock"));
}

#[test]
fn a_refusal_gives_no_mark_in_a_call_or_a_test() {
    if !has("python3") || !crate::sandbox::containment::has_level("landlock") {
        return;
    }
    let project = Project::new();
    let each =
        "case = [{ name = 'call', call = 'four()' }, { name = 'repl', repl = '>>> four()' }]";
    let tests = "[[tests]]\nframework = 'unittest'\nfiles = ['test_ex.py']";
    let test = "import ex, unittest\nclass T(unittest.TestCase):\n    def test(self): assert ex.four() == 4";
    project
        .write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'right.py'\n{each}\n{tests}"))
        .write("right.py", "def four(): return 4")
        .write("test_ex.py", test);
    project.fairmark("record --accept").assert().success();
    let source = "import multiprocessing\ndef four():\n    with multiprocessing.Lock(): return 4";
    assert_eq!(
        verdicts(&cases(&check(&project, "ex.py", source, "landlock"))),
        ["grader-error"; 3]
    );
    assert_eq!(judgements(&check(&project, "ex.py", source, "portable")), ["pass"; 3]);
}
