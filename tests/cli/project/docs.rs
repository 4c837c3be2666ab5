//! The commands that the docs show do work, and print what the docs say.
//!
//! Each page's `console` blocks run in order, in one shell, in a scratch copy of the repository.
//! A line that starts with `$ ` is a command. The lines after it must appear in its output, in
//! order; `…` stands for anything.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::support::{Project, has_junit, repository};

const SEPARATOR: &str = "@@@ status ";

/// `cargo run` stands for the binary that is already built.
const PRELUDE: &str =
    "exec 2>&1\ncargo() { while [ \"$1\" != -- ]; do shift; done; shift; fairmark \"$@\"; }\n";

struct Step {
    command: String,
    shown: Vec<String>,
}

fn steps(page: &str) -> Vec<Step> {
    let mut steps = Vec::<Step>::new();
    for block in page.split("```console\n").skip(1) {
        let mut lines = block.lines().take_while(|line| line.trim() != "```");
        while let Some(line) = lines.next() {
            let Some(command) = line.strip_prefix("$ ") else {
                steps
                    .last_mut()
                    .expect("a block starts with a command")
                    .shown
                    .push(line.to_owned());
                continue;
            };
            let mut command = command.to_owned();
            let is_open = |text: &str| {
                text.ends_with('\\') || (text.contains("<<'EOF'") && !text.ends_with("\nEOF"))
            };
            while is_open(&command) {
                command = format!("{command}\n{}", lines.next().expect("the command ends"));
            }
            steps.push(Step { command, shown: Vec::new() });
        }
    }
    steps
}

fn copy_of_repository() -> Project {
    let project = Project::new();
    for folder in ["cases", "snapshots", "statements", "starters", "samples", "examples"] {
        for entry in walkdir::WalkDir::new(repository(folder)).into_iter().flatten() {
            let path = entry.path().strip_prefix(repository("")).unwrap().to_str().unwrap();
            if entry.file_type().is_file() {
                project.copy(path, &format!("fairmark/{path}"));
            }
        }
    }
    project
}

fn run_page(path: &Path) -> usize {
    let steps = steps(&fs::read_to_string(path).unwrap());
    let needs_junit = steps.iter().any(|step| step.command.contains("Test.java"));
    if steps.is_empty() || (needs_junit && !has_junit()) {
        return 0;
    }
    let project = copy_of_repository();
    let script = steps.iter().map(|step| format!("{}\necho \"{SEPARATOR}$?\"\n", step.command));
    let binaries = Path::new(env!("CARGO_BIN_EXE_fairmark")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        &format!("PATH=\"{binaries}:$PATH\"\n{PRELUDE}{}", script.collect::<String>()),
    ]);
    shell.current_dir(project.path("fairmark")).env("FAIRMARK_CACHE", project.path("cache"));
    let output =
        String::from_utf8(shell.env_remove("GITHUB_STEP_SUMMARY").output().unwrap().stdout)
            .unwrap();
    let mut rest = output.as_str();
    for Step { command, shown } in &steps {
        let (printed, after) = rest.split_once(SEPARATOR).expect("the shell went on");
        let (status, after) = after.split_once('\n').unwrap();
        let place = format!(
            "{}: `{command}` exited with {status}, and printed:\n{printed}",
            path.display()
        );
        // A command that does not succeed has to show why.
        let shows_error = shown.iter().any(|line| line.starts_with("error"));
        assert!(status == "0" || (status == "1" && !shown.is_empty()) || shows_error, "{place}");
        let mut unread = printed;
        for piece in shown.iter().flat_map(|line| line.split('…')).map(str::trim) {
            unread =
                unread.split_once(piece).unwrap_or_else(|| panic!("{place}\nbut not: {piece}")).1;
        }
        rest = after;
    }
    steps.len()
}

#[test]
fn the_readme_is_true() {
    assert!(run_page(&repository("README.md")) > 0);
}

fn pages(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let files = walkdir::WalkDir::new(repository(folder)).into_iter();
    let files = files.map(|entry| entry.unwrap().into_path());
    files.filter(|path| path.extension().is_some_and(|end| end == "md"))
}

#[test]
fn the_manual_is_true() {
    let run = |page: PathBuf| std::panic::catch_unwind(|| run_page(&page)).map_err(|_| page);
    let (steps, untrue): (Vec<_>, Vec<_>) = pages("docs").map(run).partition(Result::is_ok);
    assert!(untrue.is_empty(), "{untrue:#?}");
    assert!(steps.into_iter().flatten().sum::<usize>() > 0);
}

/// The anchors that GitHub gives to a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    let prose = text.split("```").step_by(2).flat_map(str::lines);
    let headings = prose.filter_map(|line| line.strip_prefix('#')?.split_once(' '));
    let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
    headings.map(|(_, title)| title.replace(' ', "-").chars().filter(is_kept).collect()).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let link = regex::Regex::new(r"\]\(([\w./-]*)(?:#([\w-]+))?\)").unwrap();
    let mut broken = Vec::new();
    for page in
        pages("docs").chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(repository))
    {
        let text = fs::read_to_string(&page).unwrap();
        for found in text.split("```").step_by(2).flat_map(|prose| link.captures_iter(prose)) {
            let target = match &found[1] {
                "" => page.clone(),
                path => page.with_file_name("").join(path),
            };
            let has =
                |anchor: regex::Match| anchors(&target).iter().any(|own| own == anchor.as_str());
            if !target.exists() || !found.get(2).is_none_or(has) {
                broken.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_schema_is_current() {
    let stored = fs::read_to_string(repository("docs/case-file.schema.json")).unwrap();
    let printed = Project::new().fairmark("schema").output().unwrap().stdout;
    assert!(stored.as_bytes() == printed, "run `cargo run -- schema > docs/case-file.schema.json`");
}
