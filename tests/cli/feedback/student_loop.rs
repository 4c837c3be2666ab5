//! Checking, mending and checking again.

use std::process::Command;

use insta::assert_snapshot;

use super::{DOUBLE, FOUR};
use crate::support::{Project, has};

fn three_cases() -> Project {
    let more = "[[case]]\nname = 'five'\nstdin = ['5']\n[[case]]\nname = 'six'\nstdin = ['6']";
    Project::recorded(DOUBLE, &format!("{FOUR}{more}"))
}

fn report_at(columns: usize, project: &Project, args: &str) -> String {
    let output = project.fairmark(args).env("COLUMNS", columns.to_string()).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_second_check_says_what_changed() {
    let project = three_cases();
    let check = |script| project.write("ex.sh", script).screen("check ex");
    let first = check("echo 'n: 8'");
    assert_eq!(check("echo 'n: 8'"), first);
    assert_snapshot!([first, check("echo 'n: 10'"), check(DOUBLE)].join("\n"));
}

#[test]
#[cfg(unix)]
fn each_failure_ends_with_a_command_that_a_shell_runs_at_any_width() {
    let project = three_cases();
    let script = "read n; case $n in 4) echo 'n: 9';; 5) exit 3;; 6) echo 'n: 12 ';; esac";
    project.write("Zoë's $work.sh", script);
    let folder = std::path::Path::new(env!("CARGO_BIN_EXE_fairmark")).parent().unwrap();
    for columns in [40, 80] {
        let text = report_at(columns, &project, r#"check ex "Zoë's \$work.sh""#);
        let failures: Vec<_> = text.split("\nFAIL ").skip(1).collect();
        assert!(failures.len() > 1, "{text}");
        for failure in failures {
            let command = &failure[failure.find("    fairmark ").expect(failure)..];
            let command = command.split("\n\n").next().unwrap();
            let script = format!("PATH='{}':$PATH\n{command}", folder.display());
            let mut shell = Command::new("sh");
            shell.args(["-c", &script]).env("FAIRMARK_CACHE", project.path(".cache"));
            let again = shell.current_dir(project.path("")).output().unwrap().stdout;
            let heading = format!("FAIL {}", failure.lines().next().unwrap());
            assert!(String::from_utf8(again).unwrap().contains(&heading), "{command}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_a_failure_while_another_case_still_runs() {
    use std::io::{BufRead, BufReader};

    use rustix::pty;

    let slow = "[[case]]\nname = 'slow'\nstdin = ['5']\nlimits.wall = '40s'";
    let project = Project::recorded(DOUBLE, &format!("{FOUR}{slow}"));
    project.write("ex.sh", "read n; [ $n = 5 ] && sleep 30; echo 'n: 9'");
    let flags = pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY | pty::OpenptFlags::CLOEXEC;
    let screen = pty::openpt(flags).unwrap();
    pty::unlockpt(&screen).unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_fairmark"))
        .args(["check", "ex", "--jobs", "1"])
        .current_dir(project.path(""))
        .env("FAIRMARK_CACHE", project.path(".cache"))
        .env("TERM", "xterm")
        .stdout(std::process::Stdio::null())
        .stderr(pty::ioctl_tiocgptpeer(&screen, flags).unwrap())
        .spawn()
        .unwrap();
    // A progress bar fills each line to the edge, and writes no newline.
    let mut pieces = BufReader::new(std::fs::File::from(screen)).split(b'.').map_while(Result::ok);
    let is_told = pieces.any(|piece| piece.ends_with(b"9 where 8 belongs"));
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_told && is_running);
}

#[test]
fn a_pipe_gets_each_failure_once() {
    let project =
        Project::recorded(DOUBLE, &format!("{FOUR}[[case]]\nname = 'slow'\nstdin = ['5']"));
    project.write("ex.sh", "read n; [ $n = 5 ] && sleep 0.5; echo 'n: 9'");
    let output = project.fairmark("check ex --jobs 1").output().unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(printed.matches("9 where 8 belongs").count(), 1, "{printed}");
}

#[test]
fn a_narrow_report_fits_and_still_shows_the_difference() {
    let long = "one two three four five six seven eight nine ten eleven";
    let project = Project::recorded(&format!("echo {long} 12; echo {long}"), FOUR);
    project.write("ex.sh", format!("echo {long} 13; echo {long}x; echo {long} >&2"));
    let mut pages = Vec::from(
        ["check ex", "check ex --case four", "list ex"].map(|args| report_at(40, &project, args)),
    );
    assert_snapshot!(pages.join("\n"));
    if has("cc") {
        project.write("mine.c", format!("int main(void) {{ /* {long} */ return nothing; }}\n"));
        pages.push(report_at(40, &project, "check ex mine.c"));
        let lines: Vec<_> = pages[3].lines().map(|line| line.replace(['│', '…'], " ")).collect();
        let marks = lines.iter().position(|line| line.contains('^')).unwrap();
        assert_eq!(lines[marks].find('^'), lines[marks - 1].find("nothing"), "{}", pages[3]);
    }
    pages.push(report_at(40, &Project::new(), "list"));
    for page in pages {
        assert!(page.lines().all(|line| line.chars().count() <= 40), "{page}");
    }
}

#[test]
fn show_gives_the_input_and_the_output_of_every_step() {
    let steps = "[[case]]\nname = 'a'\nenv = { MODE = 'loud' }
        [[case.step]]\nargs = ['first']\nstdin = ['typed']\n[[case.step]]\nargs = ['second']";
    assert_snapshot!(Project::recorded("echo got $1", steps).screen("show ex"));
}

#[test]
fn an_annotation_has_the_path_from_the_root_of_the_repository() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let case =
        "file = 'ex.py'\nextra_files = ['helper.py']\n[[case]]\nname = 'a'\ntranscript = 'a'";
    project.write("cases/ex.toml", case).write(".git/HEAD", "");
    project
        .write("labs/one/src/EX.py", "import helper\n")
        .write("labs/one/src/helper.py", "\n1 / 0\n");
    let annotation = |args: &str| {
        let mut check = project.fairmark(&format!("check ex {args} --format github"));
        let log = check.current_dir(project.path("labs")).output().unwrap().stdout;
        String::from_utf8(log)
            .unwrap()
            .lines()
            .find(|line| line.starts_with("::"))
            .unwrap()
            .to_owned()
    };
    assert!(annotation("one").starts_with("::error file=labs/one/src/helper.py,line=2,"));
    project.write("labs/one/src/EX.py", "1 / 0\n");
    for place in ["one", "one/src/EX.py"] {
        assert!(
            annotation(place).starts_with("::error file=labs/one/src/EX.py,line=1,"),
            "{place}"
        );
    }
}

#[test]
fn errors_and_a_compilers_labels_are_readable_in_a_narrow_terminal() {
    let project = three_cases();
    let error = |columns: &str| {
        let mut command = project.fairmark("check ex a-file-that-is-not-there.c");
        String::from_utf8(command.env("COLUMNS", columns).output().unwrap().stderr).unwrap()
    };
    let (narrow, wide) = (error("40"), error("100"));
    assert!(narrow.lines().all(|line| line.len() <= 40), "{narrow}");
    assert_snapshot!(format!("{narrow}\n{wide}"));
    if crate::support::has("c++") {
        project.write("mine.cpp", "struct A {};\nint main() { int number = 0; A a; a << number; }");
        let text = report_at(40, &project, "check ex mine.cpp");
        let mut under_marks = text.lines().skip_while(|line| !line.contains('^')).skip(1);
        assert!(text.contains('^') && !under_marks.any(|line| line.contains('|')), "{text}");
    }
}
