//! `[[folder]]`, nested names, and `status = "failure"`.

use insta::assert_snapshot;
use predicates::str::contains;

use super::{outcomes, screens, suite};
use crate::support::Project;

const PAIRS: &str =
    "[[folder]]\neach = 't/**/*.in'\nstdin_file = '{path}'\nexpected_file = '{stem}.out'\n";

fn pairs(keys: &str, pairs: &[(&str, &str, &str)]) -> Project {
    let project = suite(keys, "cat");
    for (stem, input, output) in pairs {
        project.write(&format!("{stem}.in"), input).write(&format!("{stem}.out"), output);
    }
    project
}

#[test]
fn each_file_is_a_case_that_a_name_a_folder_or_a_pattern_picks() {
    let files = [
        ("t/a", "1", "1"),
        ("t/deep/er/b.c", "2", "3"),
        ("t/deep/it's [1] {path}#", "", ""),
        ("t/slow/x", "", ""),
        ("t/._a", "", ""),
    ];
    let project = pairs(&format!("{PAIRS}exclude = ['./t/slow/']"), &files);
    let [a, b, odd] =
        ["t/a.in pass", "t/deep/er/b.c.in wrong-output", "t/deep/it's [1] {path}#.in pass"];
    let picked = |word: &str| outcomes(&project, &format!("check ex ex.sh --case \"{word}\""));
    assert_eq!(outcomes(&project, "check ex ex.sh"), [a, b, odd]);
    assert_eq!(picked("t/deep/"), [b, odd]);
    assert_eq!(picked("t/d*"), [b, odd]);
    assert_eq!(picked("**/{a,b.c}.in"), [a, b]);
    assert_eq!(picked("t/deep/it's [1] {path}#.in"), [odd]);
    project.fairmark("check ex ex.sh --case 't/z*'").assert().code(2).stderr(contains("no case"));
}

#[test]
fn a_program_gets_the_file_that_its_arguments_name_and_not_the_answer() {
    let keys = "[[folder]]\neach = '../t/*'\nname = 'n/{name}'\nargs = ['{path}']
        expected_file = '{stem}.out'";
    let project = suite("", "cat $1; ls t");
    project.write("s/cases/ex.toml", format!("file = 'ex.sh'\n{keys}"));
    project.write("t/a.in", "1\n").write("t/a.out", "1\na.in\n");
    assert_eq!(outcomes(&project, "check ex ex.sh --suite s"), ["n/a pass"]);
}

#[test]
fn comments_give_the_lines_and_a_files_text_chooses_its_folder() {
    let keys = "[[folder]]\neach = 't'\nargs = ['{path}']\nunless_matches = '^# error$'
        expected_comment = '# expect: ?(.*)'
        [[folder]]\neach = 't'\nargs = ['{path}']\nif_matches = '^# error$'\nstatus = 'failure'";
    let project = suite(keys, "tr -d '\\r' < $1 | sh");
    project.write("t/crlf", "echo a # expect: a\r\necho # expect:\r\n").write("t/quiet", "true");
    project.write("t/wrong", "echo a # expect: b").write("t/error", "# error\r\nnonesuch");
    assert_eq!(
        outcomes(&project, "check ex ex.sh"),
        ["t/crlf pass", "t/quiet pass", "t/wrong wrong-output", "t/error pass"]
    );
}

#[test]
fn an_answer_that_was_saved_on_windows_counts_as_clean_unless_line_ends_do() {
    let project = pairs(PAIRS, &[("t/bom", "é\n", "\u{feff}é\n"), ("t/crlf", "a\n", "a\r\n")]);
    project.write("t/wide.in", "a\n").write("t/wide.out", b"\xff\xfea\0\r\0\n\0");
    project.fairmark("check ex ex.sh").assert().success();
    let exact = format!("{}compare.ignore_line_endings = false", project.read("cases/ex.toml"));
    project.write("cases/ex.toml", exact);
    assert!(outcomes(&project, "check ex ex.sh").iter().all(|it| it.ends_with("wrong-output")));
}

#[test]
fn a_failure_is_any_status_but_0_and_no_signal() {
    let case =
        |name: &str| format!("[[case]]\nname = '{name}'\nargs = ['{name}']\nstatus = 'failure'\n");
    let keys = ["0", "1", "2", "255", "signal"].map(case).concat();
    let project = suite(&keys, "echo no >&2; [ $1 = signal ] && kill -SEGV $$; exit $1");
    assert_eq!(
        outcomes(&project, "check ex ex.sh"),
        ["0 wrong-status", "1 pass", "2 pass", "255 pass", "signal crash"]
    );
}

#[test]
fn a_recorded_failure_keeps_its_words_and_not_its_number() {
    let keys = "[[case]]\nname = 'a'\nstatus = 'failure'
        [[case]]\nname = 'b'\n[[case.step]]\nstatus = 'failure'\n[[case.step]]\nrun = 'true'";
    let project = Project::recorded("#!/bin/sh\necho no; exit 3", keys);
    project.fairmark("export student ex --out copy").assert().success();
    for (program, verdict) in [("echo no; exit 2", "pass"), ("echo yes; exit 3", "wrong-output")] {
        project.write("ex.sh", format!("#!/bin/sh\n{program}"));
        for suite in [".", "copy"] {
            let found = outcomes(&project, &format!("check ex ex.sh --suite {suite}"));
            assert_eq!(found, [format!("a {verdict}"), format!("b {verdict}")]);
        }
    }
}

#[test]
fn every_case_of_a_folder_has_its_leniency_and_the_next_folder_does_not() {
    let keys = format!("{PAIRS}compare.ignore_case = true\n{}", PAIRS.replace("'t/", "'u/"));
    let project = pairs(&keys, &["t/1", "t/2", "u/1", "u/2"].map(|stem| (stem, "a", "A")));
    assert_eq!(
        outcomes(&project, "check ex ex.sh"),
        ["t/1.in pass", "t/2.in pass", "u/1.in wrong-output", "u/2.in wrong-output"]
    );
}

#[test]
fn a_suite_with_no_reference_verifies_and_exports_without_its_hidden_folder() {
    let keys = format!("points = 9\n{PAIRS}{}hidden = true", PAIRS.replace("'t/", "'SECRET/"));
    let project = pairs(&keys, &[("t/1", "a", "a"), ("t/2", "b", "b"), ("SECRET/1", "c", "c")]);
    project.fairmark("verify").assert().success();
    project.fairmark("export student ex --out copy").assert().success();
    assert!(!project.path("copy/SECRET").exists());
    assert!(!project.read("copy/cases/ex.toml").contains("SECRET"));
    let (status, result) = project.json("check ex ex.sh --suite copy");
    assert_eq!((status, &result["score"], &result["max"]), (0, &6.0.into(), &9.0.into()));
}

#[test]
fn a_large_suite_is_summed_up_by_folder_and_by_cause() {
    let project = suite(PAIRS, "read line; [ $line = crash ] && kill -SEGV $$; echo $line");
    for (folder, file) in (0..14).flat_map(|folder| (0..3).map(move |file| (folder, file))) {
        let input = match (folder, file) {
            (2, _) | (9, 0) => "crash\n",
            (9 | 11, 1) => "Yes\n",
            _ => "yes\n",
        };
        let stem = format!("t/part-{folder:02}/{file}");
        project.write(&format!("{stem}.in"), input).write(&format!("{stem}.out"), "yes\n");
    }
    assert_snapshot!(screens(&project, ["check ex ex.sh"]));
}

#[test]
fn a_folder_that_cannot_work_is_refused_at_its_line() {
    let refusal =
        |(command, keys): (&str, String)| screens(&pairs(&keys, &[("t/a", "1", "1")]), [command]);
    let mistakes = [
        ("list", PAIRS.replace("t/**", "tests/**")),
        ("list", PAIRS.replace(".out", ".ans")),
        ("list", PAIRS.replace("stdin_file = '{path}'\n", "")),
        ("list", format!("{PAIRS}exlude = ['t/a.in']")),
        ("list", format!("{PAIRS}exclude = ['t']")),
        ("list", format!("{PAIRS}status = 'fail'")),
        ("list", format!("{PAIRS}stdin = 'a'")),
        ("list", format!("{PAIRS}expected_comment = '# (.*)'")),
        ("list", PAIRS.replace("expected_file = '{stem}.out'", "expected_comment = '# .*'")),
        ("list", PAIRS.repeat(2)),
        ("list", format!("compare.ignore = true\n{PAIRS}")),
        ("record", format!("{PAIRS}exclude = ['slow/**']")),
        ("record", format!("{PAIRS}compare.files.json = true")),
    ];
    assert_snapshot!(mistakes.map(refusal).join("\n"));
}
