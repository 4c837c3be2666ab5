//! C and C++ get the same marks from every compiler. CI runs these with old and new gcc and clang.
#![cfg(target_os = "linux")]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::{Project, cases, has, verdicts};

#[test]
fn a_program_loads_the_libraries_of_a_compiler_that_lies_anywhere() {
    if !has("/usr/bin/gcc") {
        return;
    }
    // This installation has a library that the system lacks, and does not tell programs where.
    let project = Project::new();
    let lib = project.path("compiler/lib").display().to_string();
    project
        .write("compiler/bin/cc", format!("#!/bin/sh\nexec /usr/bin/gcc -B{lib} \"$@\" -lown\n"))
        .write("compiler/lib/own.c", "int own(void) { return 7; }");
    let executable = std::fs::Permissions::from_mode(0o755);
    std::fs::set_permissions(project.path("compiler/bin/cc"), executable).unwrap();
    let install =
        "gcc -shared -fPIC own.c -o libown.so && cp $(gcc -print-file-name=libgcc_s.so.1) .";
    let mut shell = Command::new("sh");
    shell.args(["-c", install]).env("PATH", "/usr/bin:/bin").current_dir(&lib);
    assert!(shell.status().unwrap().success());

    let source =
        "int own(void);\nint seven(void) { return own(); }\nint main(void) { return 7 - own(); }";
    let each =
        "case = [{ name = 'run', transcript = '' }, { name = 'call', repl = \">>> seven()\\n7\" }]";
    for build in ["", "build = \"sh -c 'cc ex.c -o ex'\""] {
        project.write("suite/cases/ex.toml", format!("file = 'ex.c'\n{build}\n{each}"));
        let mut check =
            project.write("ex.c", source).fairmark("check ex ex.c --suite suite --format json");
        check.env("PATH", format!("{}:/usr/bin:/bin", project.path("compiler/bin").display()));
        let result = serde_json::from_slice(&check.output().unwrap().stdout).unwrap();
        assert_eq!(verdicts(&cases(&result)), ["pass"; 2], "{build}: {result}");
    }
}

/// Each is a whole program that prints nothing.
const OLD_HABITS: [&str; 11] = [
    "int same();\nint main(void) { return same(0); }\nint same(int n) { return n; }",
    "typedef enum { false, true } bool;\nint main(void) { bool no = false; return no; }",
    "int main(void) { int nullptr = 0, constexpr = 0; return nullptr + constexpr; }",
    "int same(n) int n; { return n; }\nint main(void) { return same(0); }",
    "int same(n) { return n; }\nint main(void) { return same(0); }",
    "main() { static n; return n; }",
    "int main(void) { return abs(0) + later(); }\nint later() { return 0; }",
    "int main(void) { long n = 0; char *p = n; return p != 0; }",
    "int main(void) { long n = 0; int *p = &n; return p == 0; }",
    "int by(int *a) { return 0; }\nint main(void) { int (*f)(void *) = by; return f(0); }",
    "void one(void) { return 1; }\nint none(void) { return; }\nint main(void) { one(); none(); }",
];

fn verdict(flags: &str, source: &str) -> String {
    let project = Project::new();
    let keys = format!("file = 'ex.c'\nflags = {flags}\n[[case]]\nname = 'a'\ntranscript = ''");
    project.write("cases/ex.toml", keys).write("ex.c", source);
    verdicts(&cases(&project.json("check ex ex.c").1)).concat()
}

#[test]
fn old_habits_build() {
    for source in OLD_HABITS.into_iter().filter(|_| has("cc")) {
        assert_eq!(verdict("[]", source), "pass", "{source}");
    }
}

#[test]
fn the_standard_is_c17_unless_flags_name_another() {
    let version = |wanted| format!("int main(void) {{ return __STDC_VERSION__ != {wanted}; }}");
    if has("cc") {
        assert_eq!(verdict("[]", &version(201_710)), "pass");
        assert_eq!(verdict("['-std=c99']", &version(199_901)), "pass");
    }
}

#[test]
fn flags_can_still_make_an_old_habit_an_error() {
    let strict =
        ["['-Werror']", "['-pedantic-errors']", "['-Werror=implicit-function-declaration']"];
    for flags in strict.into_iter().filter(|_| has("cc")) {
        assert_eq!(verdict(flags, OLD_HABITS[6]), "not-built", "{flags}");
    }
}
