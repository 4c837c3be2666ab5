//! What a suite of one's own can declare: written files, dependent cases, checkers, builds from
//! several files; and case files as other editors save them.

use insta::assert_snapshot;
use predicates::str::contains;

use crate::support::{Project, cases, has, judgements, verdicts};

const WRITES: &str = "[[case]]\nname = 'a'\nfiles = { 'in.txt' = '7' }\nwrites = ['out/a.txt']";

#[test]
fn a_written_file_is_compared_like_a_stream() {
    let right = "mkdir out; cat in.txt > out/a.txt";
    let project = Project::recorded(right, WRITES);
    assert_eq!(verdicts(&project.check_script(right)), ["pass"]);
    let check = |wrong| project.write("ex.sh", wrong).screen("check ex");
    let failures = ["", "mkdir out; echo 8 > out/a.txt", "mkdir out; : > out/a.txt"].map(check);
    assert_snapshot!([project.screen("show ex"), failures.join("\n")].join("\n"));
}

#[cfg(unix)]
#[test]
fn a_link_or_a_fifo_is_not_a_written_file() {
    let project = Project::recorded("mkdir out; cat in.txt > out/a.txt", WRITES);
    for wrong in [
        "mkdir out; ln -s ../in.txt out/a.txt",
        "mkdir real; cp in.txt real/a.txt; ln -s real out",
        "mkdir out; mkfifo out/a.txt",
        "mkdir -p out/a.txt",
    ] {
        assert_eq!(verdicts(&project.check_script(wrong)), ["wrong-output"], "{wrong}");
    }
}

#[test]
fn a_case_earns_nothing_when_one_that_it_needs_has_failed() {
    let project = Project::recorded(
        "cat",
        "case = [{ name = 'a', stdin = '1' }, { name = 'b', stdin = '2', needs = ['a'] },
                 { name = 'c', stdin = '2', needs = ['b'] }, { name = 'd', stdin = '2' }]",
    );
    let results = project.check_script("printf 2");
    assert_eq!(
        results.iter().map(|case| case["score"].as_f64()).collect::<Vec<_>>(),
        [0., 0., 0., 1.].map(Some)
    );
    assert!(results[1]["message"].as_str().unwrap().contains("`a`"), "{}", results[1]);
    assert_eq!(verdicts(&project.check_script("cat")), ["pass"; 4]);
}

fn with_checker(checker: &str) -> Project {
    let project = Project::new();
    project.write("factor.sh", checker).write("ex.sh", "echo 3");
    let keys = "file = 'ex.sh'\nreference = 'ex.sh'\nchecker = 'factor.sh'";
    project.write("cases/ex.toml", format!("{keys}\n[[case]]\nname = 'a'\nstdin = '15'"));
    project.fairmark("record --accept").assert().success();
    project
}

#[test]
fn a_checker_accepts_any_right_answer_and_explains_a_wrong_one() {
    let project = with_checker(
        "n=$(cat $1) f=$(cat $3)\n[ $((n % f)) = 0 ] || { echo $f does not divide $n.; exit 1; }",
    );
    assert_eq!(verdicts(&project.check_script("echo 5")), ["pass"]);
    assert_eq!(project.check_script("echo 4")[0]["message"], "4 does not divide 15.");
    assert_eq!(verdicts(&project.check_script("echo 5; exit 3")), ["wrong-status"]);
}

#[test]
fn a_checker_that_gives_no_verdict_is_a_grader_error() {
    for checker in ["kill -SEGV $$", "exit 1", "echo no; exit 2"] {
        let (status, result) = with_checker(checker).json("check ex ex.sh");
        assert_eq!((status, verdicts(&cases(&result))), (2, vec!["grader-error"]), "{checker}");
    }
}

fn hand_in_twice(project: &Project, folder: &str, body: &str) {
    let main =
        "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { printf(\"%d\", twice(4)); }";
    project.write(&format!("{folder}/main.c"), main);
    project.write(&format!("{folder}/twice.h"), "int twice(int n);");
    project.write(&format!("{folder}/twice.c"), format!("int twice(int n) {{ return {body}; }}"));
    project.write(&format!("{folder}/Makefile"), "game: main.o twice.o\n\t$(CC) -o $@ $^\n");
}

#[test]
fn several_files_are_built_together_by_default_or_by_a_makefile() {
    if !has("cc") || !has("make") {
        return;
    }
    for build in ["", "build = 'make'\nrun = './game'"] {
        let project = Project::new();
        let keys = "file = 'main.c'\nreference = 'ours'\nextra_files = ['Makefile', '*.c', '*.h']";
        project.write("cases/ex.toml", format!("{keys}\n{build}\n[[case]]\nname = 'a'"));
        for (folder, body) in [("ours", "2 * n"), ("right/hw", "n + n"), ("wrong", "n * n")] {
            hand_in_twice(&project, folder, body);
        }
        project.fairmark("record --accept").assert().success();
        project.fairmark("check ex right").assert().success();
        project.fairmark("check ex right/hw/main.c").assert().success();
        project.fairmark("check ex wrong").assert().code(1);
        assert!(!project.path("wrong/main.o").exists());
    }
}

#[test]
fn what_an_earlier_build_left_in_the_folder_is_not_graded() {
    if !has("cc") || !has("make") {
        return;
    }
    let project = Project::new();
    let keys = "file = 'main.c'\nreference = 'ours'\nextra_files = ['*']\nbuild = 'make'";
    project.write("cases/ex.toml", format!("{keys}\nrun = './game'\n[[case]]\nname = 'a'"));
    hand_in_twice(&project, "ours", "2 * n");
    project.fairmark("record --accept").assert().success();
    for (built, handed_in, status) in [("2 * n", "n * n", 1), ("n * n", "2 * n", 0)] {
        hand_in_twice(&project, "work", built);
        assert_cmd::Command::new("make")
            .arg("-B")
            .current_dir(project.path("work"))
            .assert()
            .success();
        hand_in_twice(&project, "work", handed_in);
        project.fairmark("check ex work").assert().code(status);
    }
}

#[test]
fn a_support_file_replaces_the_students_copy() {
    let project = Project::new();
    project.write("given/driver.sh", ". ./lib.sh; twice 4").write("ours.sh", "twice() { echo 8; }");
    project.write(
        "cases/ex.toml",
        "file = 'lib.sh'\nreference = 'ours.sh'\nextra_files = ['*.sh']\n\
         support = ['given/driver.sh']\nrun = 'sh driver.sh'\n[[case]]\nname = 'a'",
    );
    project.fairmark("record --accept").assert().success();
    project.write("work/driver.sh", "echo 8").write("work/lib.sh", "twice() { echo $1; }");
    project.fairmark("check ex work").assert().code(1);
    project.write("work/lib.sh", "twice() { echo $(($1 * 2)); }");
    project.fairmark("check ex work").assert().success();
}

#[test]
fn a_case_file_saved_on_windows_means_the_same() {
    let project =
        Project::recorded("cat", "[[case]]\nname = 'a'\nstdin = \"\"\"\ncafé\n2\n\"\"\"\n");
    let text = project.read("cases/ex.toml").replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    for saved in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
    ] {
        project.write("cases/ex.toml", saved);
        assert_eq!(verdicts(&project.check_script("cat")), ["pass"]);
    }
}

#[test]
fn a_case_file_from_a_word_processor_is_refused_with_the_cause() {
    let refusals = [
        "file = \u{201c}ex.sh\u{201d}",
        "file = \"ex.sh\u{201d}\ntitle = \"A\"",
        "file\u{a0}= 'ex.sh'",
        "File = 'ex.sh'",
        "```toml\nfile = 'ex.sh'\n```",
        "{\\rtf1 file = 'ex.sh'}",
    ]
    .map(|text| Project::new().write("cases/ex.toml", text).screen("list"));
    assert_snapshot!(refusals.join("\n"));
}

#[test]
fn a_case_file_past_its_limits_is_refused() {
    let many: String =
        (0..=20_000).map(|number| format!("[[case]]\nname = '{number}'\n")).collect();
    for (text, cause) in [(format!("flags = {}", "[".repeat(100_000)), "deep"), (many, "limit")] {
        let project = Project::new();
        project.write("cases/ex.toml", format!("file = 'ex.sh'\n{text}"));
        project.fairmark("list").assert().code(2).stderr(contains(cause));
    }
}

#[test]
fn a_folder_under_writes_is_compared_whole() {
    let right =
        "[ -n \"$1\" ] && exit; mkdir -p site/img site/a; echo 1 > site/a/1; echo 2 > site/2";
    let keys = "[[case]]\nname = 'a'\nwrites = ['site']\n[[case]]\nname = 'none'\nargs = ['-n']\nwrites = ['site']";
    let project = Project::recorded(right, keys);
    let judged =
        ["", "rm site/2", "echo 3 > site/a/1", ": > site/3", "rmdir site/img", "rm -r site"]
            .map(|then| format!("{right}; {then}"))
            .into_iter()
            .chain([format!("mkdir site; {right}")])
            .map(|script| {
                judgements(&project.write("ex.sh", script).json("check ex").1).join(" | ")
            });
    assert_snapshot!(judged.collect::<Vec<_>>().join("\n"));

    // A snapshot that does not hold the folder still grades, and `verify` asks for a new one.
    let snapshot = project.read("snapshots/ex/a.snap");
    project.write("snapshots/ex/a.snap", snapshot.split("file site/").next().unwrap());
    assert_eq!(verdicts(&project.check_script(right)), ["pass"; 2]);
    project.fairmark("verify --strict").assert().code(1).stdout(contains("never writes site"));
}

#[test]
fn only_what_this_run_wrote_counts() {
    for writes in [
        "writes = ['out.txt']",
        "writes = ['o*.txt']",
        "step = [{}, { run = 'true' }]\nwrites = ['out.txt']",
    ] {
        let keys = format!("extra_files = ['out.txt']\n[[case]]\nname = 'a'\n{writes}");
        let project = Project::recorded("echo 1 > out.txt", &keys);
        project.write("out.txt", "1\n");
        let judged = ["echo 1 > out.txt", "echo 1 >> out.txt", ":"]
            .map(|script| verdicts(&project.check_script(script)).concat());
        assert_eq!(judged, ["pass", "pass", "wrong-output"], "{writes}");
    }
}

#[test]
fn a_program_may_update_a_file_that_is_handed_in_with_it() {
    let (project, right) = (Project::new(), "echo 2 >> log.txt");
    project.write("ex.sh", right).write("log.txt", "1\n");
    let keys = "file = ['ex.sh', 'log.txt']\nreference = 'ex.sh'";
    project.write("cases/ex.toml", format!("{keys}\n[[case]]\nname = 'a'\nwrites = ['log.txt']"));
    project.fairmark("record --accept").assert().success();
    assert_eq!(verdicts(&project.check_script(right)), ["pass"]);
    assert_eq!(verdicts(&project.write("log.txt", "1\n2\n").check_script(":")), ["wrong-output"]);
}
