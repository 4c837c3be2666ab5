//! `-v` and `-vv` tell what was decided, and change nothing else.

use crate::support::{Project, has};

fn log_of(project: &Project, args: &str) -> String {
    let mut command = project.fairmark(args);
    let output = command.env("FAIRMARK_CACHE", project.path("cache")).output().unwrap();
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_log_names_each_decision() {
    if !has("cc") {
        return;
    }
    let project = Project::new();
    let case = "case = [{ name = 'a', transcript = '', limits.time = '50ms' }]";
    project.write("cases/ex.toml", format!("file = 'ex.c'\n{case}"));
    project.write("work/inner/Ex.c", "int main(void) { for (;;); }");
    let first = log_of(&project, "check ex work -v");
    for decision in ["chose the isolation", "inner/Ex.c", "building", "met a limit"] {
        assert!(first.contains(decision), "{decision}: {first}");
    }
    assert!(!first.contains("ran a program"), "{first}");
    project.write("work/inner/Ex.c", "int main(void) { return 0; }");
    assert!(log_of(&project, "check ex work -vv").contains("ran a program"));
    assert!(log_of(&project, "check ex work -v").contains("found the build in the cache"));
    assert!(!log_of(&project, "check ex work").contains("INFO"));
}

#[test]
fn the_log_reaches_no_feedback() {
    let project = Project::recorded("echo right", "case = [{ name = 'a' }]");
    project.write("class/example/ex.sh", "echo wrong");
    assert!(log_of(&project, "grade ex class --out logged -vv").contains("ran a program"));
    log_of(&project, "grade ex class --out plain");
    let feedback = |folder: &str| project.read(&format!("{folder}/feedback/example.txt"));
    assert_eq!(feedback("logged"), feedback("plain"));
    assert!(log_of(&project, "grade ex class --out logged -v").contains("to_run=0 settled=1"));
}
