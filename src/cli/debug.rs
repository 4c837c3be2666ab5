//! `fairmark debug`: starts one case under a debugger, or saves it as a folder.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::json;

use super::global::Global;
use super::output::{Status, columns, print, print_json, remark};
use super::source::SourceArgs;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::visible;
use crate::engine::{Engine, Grading};
use crate::export::{StagedCase, free_name, one_case};
use crate::language::{self, Language};
use crate::model::{Case, CaseResult, Exercise, Runnable};
use crate::report::human::page::{PLAIN, Page};
use crate::report::{self, human};
use crate::run::Tool;
use crate::submission::{Submission, Work};
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct DebugArgs {
    /// The exercise. Without --case, its simplest failing case is taken
    exercise: String,
    /// A source file, a folder or a zip [default: .]
    path: Option<PathBuf>,
    /// Start nothing, and leave a folder with the case's files, run.sh and a launch file for VS Code
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
    /// For C, C++ and Rust [default: whichever is installed]
    #[arg(long, value_name = "NAME", value_parser = ["gdb", "lldb"])]
    debugger: Option<String>,
    /// Do not ask before running somebody else's work with no sandbox
    #[arg(long, short)]
    yes: bool,
}

pub fn run(args: &DebugArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    if global.cases.len() > 1 || (as_json && args.save.is_none()) {
        return Err(Fault::new("`debug` takes one --case, and prints JSON only with --save"));
    }
    let engine = global.engine(global.suite()?, Vec::new())?;
    let exercise = global.pick_cases(vec![engine.suite.exercise(&args.exercise)?])?.remove(0);
    let source = SourceArgs { path: args.path.clone(), command: Vec::new() };
    let submission = source.submission(source.tree()?.as_ref(), &exercise)?;
    if let Work::Missing(why) | Work::Ambiguous(why) = &submission.work {
        return Err(Fault::new(why));
    }
    let main_file = source.main_file(&submission, &exercise);
    let is_anothers = is_anothers(&main_file, &exercise, &engine.suite);
    let (case, result) = choose(&engine, &exercise, &submission, global.cases.first())?;
    let opening = match result.judgement.verdict.is_failure() {
        true => human::in_brief(&case.name, &result.judgement, columns()),
        false => format!("`{}` does not fail here.\n", case.name),
    };
    let Ok(subject) = engine.build(&exercise, &submission.work)? else {
        print(human::judgement(&result.judgement))?;
        remark("There is nothing to debug until the program builds.");
        return Ok(Status::Failed);
    };
    let staged = StagedCase::new(&engine, &exercise, &subject, case, args.debugger.as_deref())?;
    let title = format!("the case {} of {}", visible(&case.name), visible(&exercise.id));
    drop(engine);
    let warning = format!(
        "{} may be somebody else's work. Outside `check` and `grade` it runs with no sandbox, and \
         can read and change all that you can.",
        visible(main_file.to_string_lossy().as_bytes())
    );
    if is_anothers {
        remark(format_args!("warning: {warning}"));
    }
    let Some(out) = &args.save else {
        print(opening)?;
        return start(&staged, &title, is_anothers && !args.yes);
    };
    one_case(&staged, &title).write_folder(out)?;
    if as_json {
        let about = json!({ "format": report::json::FORMAT, "case": case.name, "path": out });
        return print_json(&about).map(|()| Status::Success);
    }
    print(opening + &saved(&staged, &title, out)).map(|()| Status::Success)
}

/// The exercise's id with the name of each case that a debugger can start on this work.
pub fn debuggable_cases((exercise, found): &(Exercise, Submission)) -> Vec<(String, String)> {
    let files = if let Work::Files(files) = &found.work { &files[..] } else { &[] };
    let has_debugger =
        files.iter().any(|it| language::of(&it.path).and_then(Language::debugging).is_some());
    let cases = exercise.cases.iter().filter(|case| has_debugger && case.is_one_process());
    cases.map(|case| (exercise.id.clone(), case.name.clone())).collect()
}

/// The case that is named, or else the first failure that a report would show, with its result.
fn choose<'a>(
    engine: &Engine,
    exercise: &'a Exercise,
    submission: &Submission,
    named: Option<&String>,
) -> Result<(&'a Case, CaseResult)> {
    let result = engine.grade(&engine.plan(exercise.clone())?, submission, Grading::default());
    let pairs = exercise.cases.iter().zip(result.cases);
    let mut pairs = pairs.filter(|(case, result)| match named {
        Some(name) => case.name == *name,
        None => case.is_one_process() && result.judgement.verdict.is_failure(),
    });
    match if named.is_some() { pairs.next() } else { pairs.min_by_key(|(_, own)| own.rank()) } {
        Some((case, _)) if !case.is_one_process() => {
            Err(Fault::new(format!("`{}` is not a run, a call or a `repl` case", case.name))
                .help("`debug` takes only those; `fairmark check --case` shows all of any case"))
        }
        Some(chosen) => Ok(chosen),
        None => Err(Fault::new(format!("no run, call or `repl` case of `{}` fails", exercise.id))
            .help("name one with --case to step through it all the same")),
    }
}

/// Staff are known by a suite that has its reference. Their own work is what the suite names, or
/// lies right in its folder. A file of another user's, or in a results folder, is nobody's own.
fn is_anothers(file: &Path, exercise: &Exercise, suite: &Suite) -> bool {
    #[cfg(unix)]
    if file.metadata().is_ok_and(|about| {
        std::os::unix::fs::MetadataExt::uid(&about) != rustix::process::getuid().as_raw()
    }) {
        return true;
    }
    if file.ancestors().any(|it| it.ends_with("sources") && it.with_file_name("store").is_dir()) {
        return true;
    }
    let Some(root) = suite.root().filter(|_| exercise.reference.is_some()) else { return false };
    let references = exercise.reference.iter().flat_map(Runnable::words);
    let mut named = references.chain(exercise.samples.iter().map(|sample| &sample.path));
    let holds_it = |path: &String| file.ancestors().any(|it| disk::is_same(it, &root.join(path)));
    let is_packed = crate::submission::archive::stem(&file.to_string_lossy()).is_some();
    (is_packed || !disk::is_same(disk::folder_of(file), root)) && !named.any(holds_it)
}

fn ask() -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Err(Fault::new("nothing was started, since there is no terminal to ask at")
            .help("read the code first; then pass --yes"));
    }
    remark("Run it all the same? [y/N]");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).context(|| "cannot read the answer")?;
    Ok(["y", "yes"].contains(&&*answer.trim().to_lowercase()))
}

fn start(staged: &StagedCase, title: &str, must_ask: bool) -> Result<Status> {
    let Some(session) = &staged.session else {
        return Err(Fault::new(
            "there is no debugger for a program that is started as this one is",
        )
        .help("--save OUT leaves the case's files and run.sh, to run it by hand"));
    };
    let tool = Tool::find(&[&session.command[0]]).ok_or_else(|| {
        Fault::new(format!("this needs `{}`, which is not on PATH", session.command[0]))
            .help("install it; or pass --save OUT, and open that folder in VS Code")
    })?;
    if must_ask && !ask()? {
        return Err(Fault::new("nothing was started"));
    }
    // The usual temporary folder may not let programs run.
    let cache = disk::cache_folder().and_then(|builds| Some(builds.parent()?.to_owned()));
    let folder = tempfile::tempdir_in(cache.unwrap_or_else(std::env::temp_dir));
    let folder = folder.context(|| "cannot make a folder for the case")?;
    one_case(staged, title).write_folder(folder.path())?;
    let name = session.name;
    print(paragraph(&format!(
        "Starting {title} under {name}, with its input. {}",
        session.primer
    )))?;
    let mut command = removing_afterwards(folder.path(), &tool.path);
    command.args(&session.command[1..]).current_dir(folder.path());
    command.envs(staged.env.iter().cloned()).envs(session.env.iter().copied());
    #[cfg(unix)]
    let ended = Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let ended = command.status().map(|_| Status::Success);
    ended.context(|| format!("cannot start {name}"))
}

/// Ctrl-C is for the debugger, and would end Fairmark. So on Unix a shell waits in its place.
fn removing_afterwards(folder: &Path, debugger: &Path) -> Command {
    if cfg!(not(unix)) {
        return Command::new(debugger);
    }
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"trap : INT HUP TERM; "$@"; cd / && rm -rf -- "$0""#]);
    shell.args([folder, debugger]);
    shell
}

fn saved(staged: &StagedCase, title: &str, out: &Path) -> String {
    let script = |name| {
        let path = out.join(free_name(name, &staged.files));
        format!("sh {}", language::debugging::shell_words([path.to_string_lossy()]))
    };
    let mut text = format!("Saved {title} in {}. `{}` runs it", out.display(), script("run.sh"));
    if let Some(session) = &staged.session {
        text += &format!(", and `{}` starts it under {}", script("debug.sh"), session.name);
    }
    paragraph(&format!(
        "{text}. In VS Code, open that folder and press F5. It holds a copy of the work, so save \
         again after each change."
    ))
}

fn paragraph(text: &str) -> String {
    let mut page = Page::new(columns());
    page.prose("", PLAIN, text);
    format!("\n{}", page.finish())
}
