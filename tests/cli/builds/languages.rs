//! Source files in each language are built once, and left as they were.

use std::fs;

use predicates::str::contains;

use crate::support::{Project, cases, has, verdicts};

fn suite() -> Project {
    Project::recorded("echo hi", "[[case]]\nname = 'a'\n[[case]]\nname = 'b'")
}

/// A right program passes. With a fault of syntax after it, it is not built, and the line is named.
fn builds(tool: &str, name: &str, source: &str) {
    if !has(tool) {
        return;
    }
    let project = suite();
    project.write(name, source).fairmark(&format!("check ex {name}")).assert().success();
    let (status, result) =
        project.write(name, format!("{source}\n)\n")).json(&format!("check ex {name}"));
    let cases = cases(&result);
    assert_eq!((status, verdicts(&cases)), (1, vec!["not-built"; 2]), "{result}");
    assert_eq!(
        cases[0]["evidence"]["location"],
        serde_json::json!({"file": name, "line": 2}),
        "{result}"
    );
}

#[test]
fn c() {
    builds(
        "cc",
        "mine.c",
        "int puts(const char *); double sqrt(double); int main(int n, char **v) { puts(\"hi\"); return sqrt(n) - 1; }",
    );
}

#[test]
fn cpp() {
    builds(
        "c++",
        "mine.cpp",
        "extern \"C\" int puts(const char *); int main() { auto text = \"hi\"; puts(text); }",
    );
}

#[test]
fn python() {
    builds("python3", "mine.py", "print('hi')");
}

#[test]
fn rust() {
    builds("rustc", "mine-1.rs", "fn main() { println!(\"hi\"); }");
}

#[test]
fn java_under_any_file_name() {
    builds(
        "javac",
        "mine.java",
        "public class Hi { public static void main(String[] a) { System.out.println(\"hi\"); } }",
    );
}

#[test]
fn javascript() {
    builds("node", "mine.js", "console.log('hi');");
}

#[test]
fn scripts_and_executables_need_no_extension() {
    let project = suite();
    project
        .write("script", "#!/usr/bin/env python3\nprint('hi')")
        .fairmark("check ex script")
        .assert()
        .success();
    let project = Project::recorded("echo \"$@\"", "[[case]]\nname = 'a'\nargs = ['hi']");
    project.fairmark("check ex /bin/echo").assert().success();
}

#[test]
fn any_other_language_goes_through_the_suites_commands() {
    let project = Project::new();
    let commands = "build = \"sh -c 'rev {file} > made'\"\nrun = 'sh made'";
    project.write(
        "cases/ex.toml",
        format!("file = 'ex.rev'\nreference = 'sol.rev'\n{commands}\n[[case]]\nname = 'a'"),
    );
    project.write("sol.rev", "ih ohce\n").fairmark("record --accept").assert().success();
    project.write("work/ex.rev", "'ih' ohce\n").fairmark("check ex work").assert().success();
    assert_eq!(fs::read_dir(project.path("work")).unwrap().count(), 1, "nothing is built in place");
}

#[test]
fn unchanged_source_is_not_built_again() {
    let project = Project::new();
    // Each build leaves another number, which the program then prints.
    let commands = "build = \"sh -c 'od -An -N8 -tu8 /dev/urandom > n'\"\nrun = 'cat n'";
    project.write(
        "cases/ex.toml",
        format!("file = 'ex.txt'\nreference = 'ex.txt'\n{commands}\n[[case]]\nname = 'a'"),
    );
    project.write("ex.txt", "one").fairmark("record --accept").assert().success();
    project.fairmark("check ex").assert().success();
    project.write("ex.txt", "two").fairmark("check ex").assert().code(1);
}

#[test]
fn a_missing_compiler_is_no_fault_of_the_submission() {
    let project = suite();
    let mut check = project.write("a.c", "int main(void) {}").fairmark("check ex a.c");
    check.env("PATH", project.path("none")).assert().code(2).stderr(contains("C needs `cc`"));
}
