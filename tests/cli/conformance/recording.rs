//! `record -- COMMAND` and `record --check`.

use insta::assert_snapshot;
use predicates::str::contains;

use super::{screens, suite};
use crate::support::Project;

const FOLDER: &str = "[[folder]]\neach = 't/**/*.in'\nstdin_file = '{path}'\n";

#[test]
fn a_tool_is_recorded_as_it_is_built_and_a_change_fails_the_check() {
    let project = suite(FOLDER, "cat");
    project.write("t/a.in", "same\n").write("t/deep/b.in", "one\ntwo\n");
    let steps = [
        "record --check -- cat",
        "record -- cat",
        "review --accept --case t/deep",
        "review --accept",
        "record --check -- cat",
        "record --check -- sed s/two/2/",
    ];
    assert_snapshot!(screens(&project, steps));
    assert!(!project.path("snapshots/ex/t/deep/b.in.snap.new").exists());
    project.fairmark("check ex ex.sh").assert().success();
    std::fs::remove_file(project.path("t/deep/b.in")).unwrap();
    project.fairmark("verify").assert().failure().stdout(contains("t/deep/b.in.snap is orphaned"));
}

#[test]
fn the_tool_may_be_built_beside_the_suite() {
    let project = Project::new();
    project.write("suite/cases/ex.toml", format!("file = 'tool'\n{FOLDER}"));
    project.write("suite/t/a.in", "a\n").write("build/tool.sh", "cat");
    std::fs::copy("/bin/cat", project.path("build/cat")).unwrap();
    for args in ["record --accept -- ../build/cat", "check ex -- sh ../build/tool.sh"] {
        project.fairmark(args).current_dir(project.path("suite")).assert().success();
    }
}

#[test]
fn output_that_is_meant_to_vary_changes_no_snapshot() {
    let keys = "[[case]]\nname = 'a'\ncompare.mask = ['pid']";
    let project = Project::recorded("#!/bin/sh\necho pid 1", keys);
    project.fairmark("record --check -- echo pid 2").assert().success();
    project.fairmark("record --check -- echo PID 2").assert().code(1);
}
