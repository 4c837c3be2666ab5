//! Programs as tools: several steps, the environment, and output that varies from run to run.
#![cfg(unix)]

use predicates::str::contains;
use serde_json::Value;

use crate::support::{Project, cases, repository, verdicts};

fn message(case: &Value) -> &str {
    case["message"].as_str().unwrap()
}

const STORE: &str = r#"case $1 in
    put) mkdir -p "$HOME/.store" empty; cat > "$HOME/.store/$KEY"; ln -s empty link; rm given ;;
    get) cat "$HOME/.store/$KEY" || exit 3 ;;
esac"#;

const STEPS: &str = "[[case]]\nname = 'a'\nenv.KEY = 'one'\nfiles.given = ''\ncompare.stderr.ignore = true
    [[case.step]]\nargs = ['put']\nstdin = ['milk']
    [[case.step]]\nargs = ['get']
    [[case.step]]\nargs = ['get']\nenv.KEY = 'two'\nstatus = 3
    [[case.step]]\nrun = 'ls -F | grep -v .sh'
    [[case]]\nname = 'starts-afresh'\nenv.KEY = 'one'\nargs = ['get']\ncompare.stderr.ignore = true";

#[test]
fn steps_share_one_folder_at_every_level_of_isolation() {
    let project = Project::recorded(STORE, STEPS);
    let snapshot = project.read("snapshots/ex/a.snap");
    assert!(snapshot.contains("|milk|") && snapshot.contains("|empty/|\n|link@|"), "{snapshot}");
    assert!(!snapshot.contains("given"), "{snapshot}");
    let (_, doctor) = project.write("ex.sh", STORE).json("doctor");
    for level in doctor["levels"].as_array().unwrap().iter().filter(|level| level["works"] == true)
    {
        let level = level["level"].as_str().unwrap();
        project.fairmark(&format!("check ex ex.sh -j1 --isolation {level}")).assert().success();
    }
}

#[test]
fn the_first_wrong_step_is_named() {
    let project = Project::recorded(STORE, STEPS);
    for (old, new, verdict, start) in [
        ("cat >", "tr k x >", "wrong-output", "Step 2 of 4, `PROGRAM get`: "),
        ("exit 3", "exit 4", "wrong-status", "Step 3 of 4"),
        ("rm given", "true", "wrong-output", "Step 4 of 4, `ls -F | grep -v .sh`"),
        ("rm given", "kill -SEGV $$", "crash", "Step 1 of 4"),
    ] {
        let case = &project.check_script(&STORE.replace(old, new))[0];
        assert!(case["verdict"] == verdict && message(case).starts_with(start), "{case}");
    }
}

#[test]
fn a_changed_step_or_variable_makes_the_snapshot_stale() {
    let project = Project::recorded(STORE, STEPS);
    let text = project.write("ex.sh", STORE).read("cases/ex.toml");
    for (old, new) in [("'two'", "'three'"), ("milk", "eggs"), ("ls -F", "ls")] {
        project.write("cases/ex.toml", text.replace(old, new));
        project.fairmark("check ex ex.sh").assert().code(2).stderr(contains("another input"));
    }
}

#[test]
fn a_snapshot_of_steps_stored_in_format_2_still_grades() {
    let mut check = Project::new().fairmark("check");
    check
        .current_dir(repository("tests/fixtures/suite-2"))
        .assert()
        .success()
        .stdout(contains("1 of 1 case"));
}

#[test]
fn lines_may_come_in_any_order_but_each_as_often_as_recorded() {
    let keys = "compare.stdout.any_order = true\n[[case]]\nname = 'a'";
    let project = Project::recorded("printf 'a\\nb\\nb\\n'", keys);
    for (printed, words) in [
        ("b\\na\\nb\\n", ""),
        ("b\\na\\n", r#"has the line "b" too few times"#),
        ("b\\nc\\nb\\n", r#"lacks the line "a", and has "c" on line 2"#),
        ("b\\na\\nb\\na\\n", r#"has the line "a" too many times"#),
        ("b\\na\\nb", "lacks the newline"),
    ] {
        let case = &project.check_script(&format!("printf '{printed}'"))[0];
        assert!(
            message(case).contains(words) && (case["verdict"] == "pass") == words.is_empty(),
            "{case}"
        );
    }
}

#[test]
fn a_mask_frees_only_what_it_names() {
    let keys = r"compare.mask = ['time', 'date', 'pid', 'address', { pattern = 'job-\d+' }]";
    let recorded = "2026-01-02 09:15:00 PID: 41 has 3 items at 0x7ffd10, job-1 took 0.25 s";
    let project =
        Project::recorded(&format!("echo '{recorded}'"), &format!("{keys}\n[[case]]\nname = 'a'"));
    let other = "2027-11-30 23:01:59 PID: 12345 has 3 items at 0xabc, job-22 took 12 ms";
    for (printed, verdict) in [
        (other.to_owned(), "pass"),
        (other.replace("3 items", "4 items"), "wrong-output"),
        (other.replace("12345", "none"), "wrong-output"),
    ] {
        assert_eq!(
            verdicts(&project.check_script(&format!("echo '{printed}'"))),
            [verdict],
            "{printed}"
        );
    }
}

#[test]
fn a_binary_file_differs_by_offset() {
    let write = |last| format!(r"printf 'BM\000\001\002\003\004\005\006{last}' > out.bin");
    let project = Project::recorded(&write(r"\377"), "[[case]]\nname = 'a'\nwrites = ['out.bin']");
    let case = &project.check_script(&write(r"\376"))[0];
    assert_eq!(message(case), "out.bin has the byte 0xfe at offset 9 (0x9), where 0xff belongs.");
    assert_eq!(case["evidence"]["details"][1], "expected  06 ff");
    assert!(message(&project.check_script(&write(""))[0]).contains("ends too early, at offset 9"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_transcript_can_end_the_input() {
    let project = Project::new();
    let script = "while printf '> '; read n; do echo $((n * 2)); done; echo bye";
    let check = |end: &str| {
        let file =
            format!("file = 'ex.sh'\n[[case]]\nname = 'a'\ntranscript = \"> <<2>>\\n4\\n> {end}\"");
        project.write("cases/ex.toml", file).check_script(script).remove(0)
    };
    assert!(message(&check("")).contains("<<^D>>"));
    assert_eq!(check("<<^D>>\\nbye\\n")["verdict"], "pass");
}

#[test]
fn a_long_chain_of_needs_fails_from_its_first_case() {
    let case =
        |n: usize| format!("[[case]]\nname = 'c{}'\nneeds = ['c{n}']\ntranscript = ''\n", n + 1);
    let chain: String = (0..10_000).map(case).collect();
    let project = Project::new();
    project.write(
        "cases/ex.toml",
        format!("file = 'ex.sh'\n[[case]]\nname = 'c0'\ntranscript = ''\n{chain}"),
    );
    let (_, result) = project.write("ex.sh", "echo wrong").json("check ex ex.sh");
    assert_eq!((result["score"].as_f64(), cases(&result).len()), (Some(0.0), 10_001));
}
