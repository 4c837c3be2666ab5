//! The commands that build and run one submission: the suite's own, or its language's.

use std::ffi::OsString;
use std::path::Path;

use bstr::ByteSlice;

use super::language::{self, Language, Step};
use super::names;
use crate::base::fault::{Fault, Result};
use crate::model::{Exercise, File, Program};
use crate::run::Tool;

/// A command whose program has been found. It has no files yet.
pub struct Command {
    pub program: Program,
    /// Changes when the installed program does.
    pub identity: String,
}

impl Command {
    pub fn new(tool: Option<Tool>, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let (path, readable, identity) =
            tool.map_or_else(Default::default, |t| (Some(t.path), t.readable, t.identity));
        let command =
            path.map(OsString::from).into_iter().chain(args.into_iter().map(Into::into)).collect();
        Self { program: Program { command, readable, ..Program::default() }, identity }
    }

    pub fn step(step: Step, language: Language) -> Result<Self> {
        let tool = (!step.tools.is_empty()).then(|| language::find(step.tools, language.name()));
        Ok(Self::new(tool.transpose()?, step.args))
    }

    /// A suite's `build` or `run`. It may go on to start the language's own tools, as `make` does.
    fn declared(words: &[String], key: &str, main: &File) -> Result<Self> {
        let mut words = words.iter().map(|word| word.replace("{file}", &main.path)).peekable();
        let name = words.next_if(|first| !first.starts_with("./"));
        let purpose = format!("the exercise's `{key}`");
        let mut command =
            Self::new(name.map(|name| language::find(&[&name], &purpose)).transpose()?, words);
        if let Some(tool) = Language::of(&main.path).and_then(|language| language.tool().ok()) {
            command.program.readable.extend(tool.readable);
            command.identity.push_str(&tool.identity);
        }
        Ok(command)
    }

    /// The `#!` line is the submission's own text, so it can only pick an interpreter from PATH.
    fn script(main: &File) -> Result<Self> {
        let first_line = main.bytes.lines().next().and_then(|line| line.strip_prefix(b"#!"));
        let default = main.path.ends_with(".sh").then_some(&b"sh"[..]);
        let Some(line) = first_line.or(default).map(String::from_utf8_lossy) else {
            return Err(Fault::new(format!("there is no default way to run {}", main.path))
                .help("set `run`, and `build` if it needs one, in the case file"));
        };
        let mut words =
            line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
        let path = words.next().unwrap_or("sh");
        let name = Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path);
        let tool = language::find(&[name], &main.path)?;
        if name.starts_with("fairmark") {
            return Err(Fault::new(format!(
                "the first line of {} names {name} as its interpreter",
                main.path
            )));
        }
        Ok(Self::new(Some(tool), words.chain([format!("./{}", main.path).as_str()])))
    }
}

pub struct Recipe {
    pub build: Option<Command>,
    pub run: Command,
}

impl Recipe {
    /// The exercise's own commands and flags are for its own kind of file. Another gets the defaults.
    pub fn new(exercise: &Exercise, files: &[File]) -> Result<Self> {
        let main = &files[0];
        let (language, executable) = (Language::of(&main.path), executable_name(exercise));
        let is_own_kind = main.path == exercise.file
            || language.is_some_and(|l| Some(l) == Language::of(&exercise.file));
        let flags = if is_own_kind { &exercise.flags[..] } else { &[] };
        let build = match (exercise.build.as_ref().filter(|_| is_own_kind), language) {
            (Some(words), _) => Some(Command::declared(words, "build", main)?),
            (None, Some(language)) => {
                Some(Command::step(language.build(files, &executable, flags), language)?)
            }
            (None, None) => None,
        };
        let run = match (exercise.run.as_ref().filter(|_| is_own_kind), language) {
            (Some(words), _) => Command::declared(words, "run", main)?,
            (None, Some(language)) => {
                let mut run = Command::step(language.run(main, &executable), language)?;
                run.program.forkable_python = language == Language::Python;
                run
            }
            (None, None) if build.is_some() => Command::new(None, [format!("./{executable}")]),
            (None, None) => Command::script(main)?,
        };
        Ok(Self { build, run })
    }
}

/// The same for every submission, so that `argv[0]` is too.
pub fn executable_name(exercise: &Exercise) -> String {
    let name = exercise.file.rsplit('/').next().unwrap_or_default();
    let stem = names::split(name).0.trim_start_matches(['-', '@']);
    format!("{stem}{}", std::env::consts::EXE_SUFFIX)
}
