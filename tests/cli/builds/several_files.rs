//! Programs of several files build and run as they do by hand, and nothing is left out in silence.

use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, cases, has};

/// An exercise whose one case expects `hi`, and the files of a project around it.
fn project(keys: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    project.write("cases/ex.toml", format!("{keys}\n[[case]]\nname = 'a'\ntranscript = \"hi\\n\""));
    files.iter().fold(&project, |project, (path, text)| project.write(path, text));
    project
}

/// The verdict and the message of the one case, and the notes.
fn check(project: &Project, work: &str) -> (String, String, String) {
    let result = project.json(&format!("check ex {work}")).1;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let case = &cases(&result)[0];
    (text(&case["verdict"]), text(&case["message"]), result["exercises"][0]["notes"].to_string())
}

/// The notes, after a pass.
#[track_caller]
fn passes(project: &Project, work: &str) -> String {
    let (verdict, message, notes) = check(project, work);
    assert_eq!(verdict, "pass", "{message} {notes}");
    notes
}

const PACKAGE: [(&str, &str); 4] = [
    ("w/main.py", "from text.greet import word\nprint(word)"),
    ("w/text/greet.py", "from .deep import letters\nword = letters.H + 'i'"),
    ("w/text/deep/letters.py", "H = 'h'"),
    ("w/drafts/greet.py", "not Python at all"),
];

#[test]
fn a_package_comes_along_and_a_folder_of_drafts_is_named() {
    let project = project("file = 'main.py'\nextra_files = ['*.py']", &PACKAGE);
    for work in ["w", "w/main.py"] {
        assert!(passes(&project, work).contains("drafts/greet.py was left out"));
    }
}

#[test]
fn a_module_that_the_exercise_does_not_take_is_named() {
    let project = project("file = 'main.py'", &PACKAGE);
    for work in ["w", "w/main.py"] {
        let (verdict, _, notes) = check(&project, work);
        assert_ne!(verdict, "pass");
        assert!(notes.contains("text/greet.py was left out: this exercise takes only main.py"));
        assert!(!notes.contains("drafts"), "{notes}");
    }
    passes(&project, "-- python3 w/main.py");
}

#[test]
fn java_packages_beside_and_below_the_main_one_are_compiled() {
    if !has("javac") {
        return;
    }
    let main = "package org.app; import org.text.*;
        public class Main { public static void main(String[] a) { Out.say(org.app.bits.H.H + I.I); } }";
    let files = [
        ("w/src/org/app/Main.java", main),
        (
            "w/src/org/app/Out.java",
            "package org.app; class Out { static void say(String s) { System.out.println(s); } }",
        ),
        (
            "w/src/org/app/bits/H.java",
            "package org.app.bits; public class H { public static String H = \"h\"; }",
        ),
        (
            "w/src/org/text/I.java",
            "package org.text; public class I { public static String I = \"i\"; }",
        ),
        ("w/src/tests/MainTest.java", "import org.junit.Test;"),
    ];
    let project = project("file = 'Main.java'\nextra_files = ['*.java']", &files);
    passes(&project, "w");
    passes(&project, "w/src/org/app/Main.java");
}

#[test]
fn a_reference_inside_a_package_finds_its_neighbours() {
    let keys = "file = 'pkg/main.py'\nreference = 'sol/pkg/main.py'\nextra_files = ['pkg/*.py']";
    let files = [("sol/pkg/main.py", "import word"), ("sol/pkg/word.py", "print('hi')")];
    let project = project(&format!("{keys}\n[[case]]\nname = 'b'"), &files);
    project.fairmark("record --accept").assert().success();
    assert!(project.read("snapshots/ex/b.snap").contains("|hi|"));
}

#[test]
fn an_included_source_is_compiled_once_and_may_be_saved_on_windows() {
    let files = [
        ("w/m.c", "#include \"lib/say.h\"\nint main(void) { return say() < 0; }"),
        ("w/lib/say.h", "#include <stdio.h>\n#include \"say.c\""),
    ];
    let project = project("file = 'm.c'\nextra_files = ['*.c', '*.h']", &files);
    // The pound sign takes two bytes only in UTF-8.
    project.write("w/lib/say.c", b"int say(void) { return puts(\"\xa3hi\" + 2); }");
    assert!(passes(&project, "w").contains("read as Windows-1252"));
}

#[test]
fn support_files_keep_their_folders_and_cannot_be_replaced() {
    let keys = "file = 'm.py'\nextra_files = ['**/*.py']
        support = [{ path = 'given/lib' }, { path = 'given/i.py', as = 'vowel.py' }]";
    let files = [
        ("given/lib/deep/h.py", "H = 'h'"),
        ("given/i.py", "I = 'i'"),
        ("w/m.py", "from lib.deep.h import H\nfrom vowel import I\nprint(H + I)"),
        ("w/lib/deep/h.py", "H = 'mine'"),
        ("w/lib.py", "raise SystemExit"),
        ("w/vowel/__init__.py", "I = 'mine'"),
    ];
    let project = project(keys, &files);
    assert_eq!(passes(&project, "w").matches("the course's own").count(), 3);
    project.fairmark("export student ex --out handout").assert().success();
    passes(&project, "w --suite handout");
}

#[test]
fn an_error_in_a_support_file_says_what_the_work_lacks() {
    let mut trials = vec![
        (
            "box.c",
            "int size;",
            "try.c",
            "int peek(void); int main(void) { return peek(); }",
            "`peek`, which box.c lacks",
        ),
        (
            "box.c",
            "int n = 1;",
            "try.c",
            "#include \"box.c\"\nchar n = 2;",
            "does not compile together with box.c",
        ),
    ];
    if has("javac") {
        let driver = "class Try { int n = new Box().peek(); }";
        trials.push((
            "Box.java",
            "class Box {}",
            "Try.java",
            driver,
            "a method `peek()`, which Box lacks",
        ));
    }
    for (file, work, given, text, cause) in trials {
        let keys = format!("file = '{file}'\nsupport = ['given/{given}']");
        let project = project(&keys, &[(file, work), (&format!("given/{given}"), text)]);
        let (verdict, message, _) = check(&project, file);
        assert_eq!(verdict, "not-built");
        assert!(
            message.contains(&format!("course's {given}")) && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn every_file_of_a_list_is_required_and_a_slip_is_pointed_out() {
    let files = [("w/m.sh", ". ./greeting.sh"), ("w/greting.sh", "echo hi")];
    let project = project("file = ['m.sh', 'greeting.sh']", &files);
    let (verdict, message, _) = check(&project, "w");
    assert_eq!(verdict, "missing");
    assert!(message.contains("If greting.sh is your work, rename it to greeting.sh"), "{message}");
    passes(project.write("w/greeting.sh", "echo hi"), "w");
    project.fairmark("show ex").assert().stdout(contains("hand in m.sh and greeting.sh"));
}

#[test]
fn a_slip_in_a_name_gets_the_name_that_was_meant() {
    let project = Project::new();
    project.write("wordlock_fuctions.py", "");
    for args in ["check", "check wordlock_fuctions.py"] {
        project
            .fairmark(args)
            .assert()
            .code(2)
            .stderr(contains("rename it to wordlock_functions.py"));
    }
    project.fairmark("check a5p1v1").assert().code(2).stderr(contains("did you mean `ttt-winner`"));
}

#[test]
fn check_says_what_grade_will_make_of_another_language() {
    let project = project("file = 'ex.c'", &[("w/ex.py", "print('hi')")]);
    assert!(passes(&project, "w/ex.py").contains("would get no marks: `grade` takes only ex.c"));
    assert!(check(&project, "w").1.contains("says Python, and this exercise is in C"));
}

#[cfg(unix)]
#[test]
fn build_steps_share_a_folder_and_stop_at_the_first_failure() {
    let steps = "['mkdir bin', 'cc -c *.c', 'cc *.o -o bin/m']";
    let files = [
        ("w/m.c", "int say(void); int main(void) { return say() < 0; }"),
        ("w/say.c", "int puts(const char *); int say(void) { return puts(\"hi\"); }"),
    ];
    let keys = format!("file = ['m.c', 'say.c']\nbuild_steps = {steps}\nrun = './bin/m'");
    let project = project(&keys, &files);
    passes(&project, "w");
    assert!(check(project.write("w/say.c", "oops"), "w").1.starts_with("say.c does not compile"));
}

#[test]
fn a_build_line_that_needs_a_shell_is_refused() {
    for (keys, cause) in [
        ("build = 'cc -c m.c && cc m.o -o m'", "build_steps = ["),
        ("build = 'cc -c m.c; cc m.o -o m'", "so `;` would be an argument"),
        ("build = ['cc -c m.c', 'cc m.o -o m']", "name the key `build_steps`"),
        ("build = 'make'\nbuild_steps = ['make']", "cannot go together"),
        ("build_steps = []", "has no step"),
    ] {
        let project = project(&format!("file = 'm.c'\n{keys}"), &[]);
        project.fairmark("list").assert().code(2).stderr(contains(cause));
    }
}

#[cfg(unix)]
#[test]
fn no_source_can_put_its_failure_on_the_machine() {
    let by_make = "file = 'm.c'\nextra_files = ['Makefile']\nbuild = 'make'";
    for (keys, files) in [
        ("file = 'm.c'", &[("w/m.c", "#error internal compiler \\\nerror")][..]),
        (by_make, &[("w/m.c", ""), ("w/Makefile", "m:\n\t@echo cannot  execute; false")]),
        (by_make, &[("w/m.c", ""), ("w/Makefile", "m:\n\tno-such-compiler m.c")]),
        ("file = 'm'", &[("w/m", "#!/bin/no-such-shell\necho hi")]),
        ("file = 'm'", &[("w/m", "echo hi")]),
        ("file = 'm.awk'\nreference = 'r.awk'", &[("w/m.awk", "BEGIN { print 1 }")]),
    ] {
        let (status, result) = project(keys, files).json("check ex w");
        assert_eq!(
            (status, crate::support::verdicts(&cases(&result))),
            (1, vec!["not-built"]),
            "{result}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_absent_interpreter_is_the_machines_fault_only_if_the_exercise_calls_for_it() {
    let script = "#!/bin/zsh\necho hi";
    for (keys, status) in
        [("file = 'm.sh'", 1), ("file = 'm.zsh'", 2), ("file = 'm.sh'\nstarter = 's.sh'", 2)]
    {
        let project = project(keys, &[("w/m.sh", script), ("w/m.zsh", script), ("s.sh", "#!zsh")]);
        project.fairmark("check ex w").env("PATH", project.path("w")).assert().code(status);
    }
}

#[cfg(unix)]
#[test]
fn a_broken_compiler_is_still_the_machines_fault() {
    use std::os::unix::fs::PermissionsExt;
    let broken = "#!/bin/sh\necho \"cc: fatal error: cannot execute 'cc1'\" >&2; exit 1";
    let project = project("file = 'm.c'", &[("m.c", "int main(void) {}"), ("bin/cc", broken)]);
    std::fs::set_permissions(project.path("bin/cc"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut check = project.fairmark("check ex m.c");
    check
        .env("PATH", project.path("bin"))
        .assert()
        .code(2)
        .stderr(contains("could not do its work"));
}

#[test]
fn headers_may_lie_in_a_folder_beside_the_sources() {
    let files = [
        ("w/src/m.c", "#include \"../include/say.h\"\nint main(void) { return say() < 0; }"),
        ("w/src/say.c", "#include \"../include/say.h\"\nint say(void) { return puts(\"hi\"); }"),
        ("w/include/say.h", "#include <stdio.h>\nint say(void);"),
    ];
    let project = project("file = 'm.c'\nextra_files = ['*.c', '*.h']", &files);
    passes(&project, "w");
    passes(&project, "w/src/m.c");
}

#[test]
fn an_exception_in_a_support_file_is_placed_there() {
    let files = [("m.py", "import given\ngiven.f()"), ("g/given.py", "def f():\n    return 1 / 0")];
    let project = project("file = 'm.py'\nsupport = ['g/given.py']", &files);
    project.fairmark("check ex m.py").assert().stdout(contains("line 2 of given.py, which is not"));
}
