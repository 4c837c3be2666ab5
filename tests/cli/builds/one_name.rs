//! A program has one name, whether it is given as source, as an executable or as a command.
#![cfg(target_os = "linux")]

use crate::sandbox::containment::levels;
use crate::support::{Project, has, judgements};

#[test]
fn an_installed_program_passes_its_own_snapshots_as_a_file() {
    let project = Project::new();
    let keys = "file = 'cat'\nreference.command = ['cat']\n[[case]]\nname = 'a'\nargs = ['absent']";
    project.write("cases/ex.toml", keys).fairmark("record --accept").assert().success();
    assert!(project.read("snapshots/ex/a.snap").contains("|./cat: absent"));
    for level in levels() {
        for given in ["/bin/cat", "-- cat", "-- /bin/cat"] {
            let result = project.json(&format!("--isolation {level} check ex {given}")).1;
            assert_eq!(judgements(&result), ["pass"], "{level}: {given}");
        }
    }
}

#[test]
fn a_compiled_program_and_a_script_have_the_exercises_name() {
    if !has("cc") || !has("python3") {
        return;
    }
    let project = Project::new();
    project
        .write("cases/c.toml", "file = 'ex.c'\ncase = [{ name = 'a', transcript = \"./ex\\n\" }]")
        .write(
            "cases/py.toml",
            "file = 'ex.py'\ncase = [{ name = 'a', transcript = \"ex.py\\n\" }]",
        )
        .write("mine.c", "#include <stdio.h>\nint main(int n, char **v) { puts(v[0]); }")
        .write("mine.py", "import sys\nprint(sys.argv[0])")
        .write("importer.py", "import mine");
    let mut cc = std::process::Command::new("cc");
    assert!(
        cc.args(["mine.c", "-o", "mine"]).current_dir(project.path("")).status().unwrap().success()
    );
    let ways = [
        "c mine.c",
        "c mine",
        "c -- ./mine",
        "py mine.py",
        "py -- python3 mine.py",
        "py -- python3 importer.py",
    ];
    for given in ways {
        assert_eq!(judgements(&project.json(&format!("check {given}")).1), ["pass"], "{given}");
    }
}
