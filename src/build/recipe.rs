//! The commands that build and run one submission: the suite's own, or its language's.

use bstr::ByteSlice;

use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::language::{self, ToolCommand, find_tool};
use crate::model::{Exercise, File};
use crate::run::Tool;

pub struct Recipe {
    pub build: Option<ToolCommand>,
    pub run: ToolCommand,
}

impl Recipe {
    /// The exercise's commands and flags apply to its own kind of file. Another gets the defaults.
    pub fn new(exercise: &Exercise, files: &[File]) -> Result<Self> {
        let main = &files[0];
        let (language, executable) = (language::of(&main.path), executable_name(exercise));
        let is_own_kind =
            main.path == exercise.file || language.is_some_and(|own| own.owns(&exercise.file));
        let flags = if is_own_kind { &exercise.flags[..] } else { &[] };
        let build = match (exercise.build.as_ref().filter(|_| is_own_kind), language) {
            (Some(words), _) => Some(declared(words, "build", main)?),
            (None, Some(language)) => Some(language.build(files, &executable, flags)?),
            (None, None) => None,
        };
        let run = match (exercise.run.as_ref().filter(|_| is_own_kind), language) {
            (Some(words), _) => declared(words, "run", main)?,
            (None, Some(language)) => language.run(files, &executable)?,
            (None, None) if build.is_some() => ToolCommand::new(None, [format!("./{executable}")]),
            (None, None) => script(main)?,
        };
        Ok(Self { build, run })
    }
}

/// Names the installed programs that build and run an exercise's work, in their present versions.
pub fn toolchain(exercise: &Exercise) -> Vec<String> {
    let own = language::of(&exercise.file).and_then(|language| language.tool().ok());
    let declared = exercise.build.iter().chain(&exercise.run);
    let declared = declared.filter_map(|words| Tool::find(&[words.first()?]));
    own.into_iter().chain(declared).map(|tool| tool.identity).collect()
}

/// A suite's `build` or `run`. It may go on to start the language's own tools, as `make` does.
fn declared(words: &[String], key: &str, main: &File) -> Result<ToolCommand> {
    let find = |name: &str| find_tool(&[name], &format!("the exercise's `{key}`"));
    let mut command = ToolCommand::declared(words, main, find)?;
    if let Some(tool) = language::of(&main.path).and_then(|language| language.tool().ok()) {
        command.program.readable.extend(tool.readable);
        command.identity.push_str(&tool.identity);
    }
    Ok(command)
}

/// The `#!` line is the submission's own text, so it can only pick an interpreter from PATH.
fn script(main: &File) -> Result<ToolCommand> {
    let first_line = main.bytes.lines().next().and_then(|line| line.strip_prefix(b"#!"));
    let default = main.path.ends_with(".sh").then_some(&b"sh"[..]);
    let Some(line) = first_line.or(default).map(String::from_utf8_lossy) else {
        return Err(Fault::new(format!("there is no default way to run {}", main.path))
            .help("set `run`, and `build` if it needs one, in the case file"));
    };
    let mut words =
        line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    let name = paths::name(words.next().unwrap_or("sh"));
    let tool = find_tool(&[name], &main.path)?;
    if name.starts_with("fairmark") {
        let path = &main.path;
        return Err(Fault::new(format!(
            "the first line of {path} names {name} as its interpreter"
        )));
    }
    Ok(ToolCommand::new(Some(tool), words).args([format!("./{}", main.path)]))
}

/// Every submission's executable has the same name, so that `argv[0]` is the same too.
pub fn executable_name(exercise: &Exercise) -> String {
    let stem = paths::split(paths::name(&exercise.file)).0.trim_start_matches(['-', '@']);
    format!("{stem}{}", std::env::consts::EXE_SUFFIX)
}
