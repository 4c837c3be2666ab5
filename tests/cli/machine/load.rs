//! A failure by the clock on a busy machine is not kept as a mark.
//!
//! The work here sleeps, so it fails on any machine, and the test itself makes the machine busy.

use std::process::{Child, Command};

use super::totals;
use crate::support::{Project, has};

/// Programs that only compute, all on one processor. They end by themselves if the test is killed.
struct Load {
    processor: String,
    programs: Vec<Child>,
}

impl Load {
    fn start() -> Self {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let allowed = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:"));
        let processor = allowed.unwrap().trim().split(['-', ',']).next().unwrap().to_owned();
        let spin = ["-c", &processor, "sh", "-c", "ulimit -t 20; while :; do :; done"];
        let programs =
            (0..2).map(|_| Command::new("taskset").args(spin).spawn().unwrap()).collect();
        Self { processor, programs }
    }

    /// What `fairmark` prints when it shares that processor.
    fn screen(&self, project: &Project, args: &str) -> String {
        let mut command = assert_cmd::Command::new("taskset");
        command.args(["-c", &self.processor, env!("CARGO_BIN_EXE_fairmark")]).args(args.split(' '));
        command.current_dir(project.path("")).env("FAIRMARK_CACHE", project.path("cache"));
        project.screen_of(args, &mut command)
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        for program in &mut self.programs {
            program.kill().and_then(|()| program.wait()).unwrap();
        }
    }
}

#[test]
fn a_class_gets_no_mark_from_it_and_a_student_is_told_to_try_again() {
    if !has("taskset") {
        return;
    }
    let project = Project::new();
    let cases = "[[case]]\nname = 'a'\ntranscript = ''\n[[case]]\nname = 'b'\ntranscript = ''\nneeds = ['a']";
    project.write("cases/ex.toml", format!("file = 'ex.sh'\nlimits.wall = '0.2s'\n{cases}"));
    project.write("class/ann/ex.sh", "sleep 30");
    let load = Load::start();
    // Only at this level does the wall limit count the time for which a program queues.
    let grade = "grade ex class --out out --allow-unisolated --isolation portable";
    load.screen(&project, grade);
    assert_eq!(totals(&project, "out"), [""]);
    let again = load.screen(&project, grade);
    assert!(again.contains("Judged 2 cases, and used 0 stored results"), "{again}");
    let check = load.screen(&project, "check ex class/ann --isolation portable");
    insta::assert_snapshot!(check);
}
