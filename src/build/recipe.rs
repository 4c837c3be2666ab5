//! The commands that build and run one submission: the suite's own, or its language's.

use std::ffi::OsString;

use bstr::ByteSlice;

use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::language::{self, ToolCommand, find_tool};
use crate::model::{BuildError, Exercise, File, Runnable};
use crate::run::Tool;

pub struct Recipe {
    /// Each of these is given what the earlier ones made.
    pub build: Vec<ToolCommand>,
    pub run: Result<ToolCommand, BuildError>,
}

impl Recipe {
    /// The exercise's commands and flags apply to its own kind of file. Another gets the defaults.
    pub fn new(exercise: &Exercise, files: &[File]) -> Result<Self> {
        let main = &files[0];
        let language = language::of_files(files, &exercise.flags);
        let executable = executable_name(exercise);
        let is_own_kind =
            main.path == exercise.file || language.is_some_and(|own| own.owns(&exercise.file));
        let flags = if is_own_kind { &exercise.flags[..] } else { &[] };
        let mut build = match (exercise.build.as_ref().filter(|_| is_own_kind), language) {
            (Some(steps), _) => declared_steps(steps, main)?,
            (None, Some(language)) => vec![language.build(files, &executable, flags)?],
            (None, None) => Vec::new(),
        };
        let mut run = match (exercise.run.as_ref().filter(|_| is_own_kind), language) {
            (Some(words), _) => declared(words, "run", main)?,
            (None, Some(language)) => language.run(files, &executable)?,
            (None, None) if !build.is_empty() => {
                ToolCommand::new(None, [format!("./{executable}")])
            }
            (None, None) => return Ok(Self { build, run: script(exercise, main)? }),
        };
        if let Some(language) = language {
            let variables = language.environment(files)?;
            for command in build.iter_mut().chain([&mut run]) {
                command.program.env.extend_from_slice(&variables);
            }
        }
        // A program loads the runtime libraries of the compiler that built it.
        for path in build.iter().flat_map(|step| &step.program.readable) {
            if !run.program.readable.contains(path) {
                run.program.readable.push(path.clone());
            }
        }
        Ok(Self { build, run: Ok(run) })
    }
}

/// Names the installed programs that build and run an exercise's work, in their present versions.
pub fn toolchain(exercise: &Exercise) -> Vec<String> {
    let own = language::of_exercise(exercise).and_then(|language| language.tool().ok());
    let declared = exercise.build.iter().flatten().chain(&exercise.run);
    let declared = declared.filter_map(|words| Tool::find(&[words.first()?]));
    own.into_iter().chain(declared).map(|tool| tool.identity).collect()
}

/// On Unix the steps become one shell script, so that they share a real folder, with its empty
/// folders and its files' times, and so that `*.c` stands for the files that are there by then.
fn declared_steps(steps: &[Vec<String>], main: &File) -> Result<Vec<ToolCommand>> {
    let commands = steps.iter().map(|words| declared(words, "build", main));
    let commands = commands.collect::<Result<Vec<_>>>()?;
    let is_plain = steps.len() == 1 && !steps[0].iter().any(|word| is_pattern(word));
    if is_plain || cfg!(windows) {
        return Ok(commands);
    }
    let quoted = |word: &OsString| match word.to_string_lossy() {
        word if is_pattern(&word) => word.into_owned(),
        word => format!("'{}'", word.replace('\'', r"'\''")),
    };
    let line =
        |step: &ToolCommand| step.program.command.iter().map(quoted).collect::<Vec<_>>().join(" ");
    let script = commands.iter().map(line).collect::<Vec<_>>().join(" && ");
    let mut shell = ToolCommand::new(Some(Tool::at("/bin/sh".into())), ["-c", &script]);
    for step in commands {
        shell.program.readable.extend(step.program.readable);
        shell.identity.push_str(&step.identity);
    }
    Ok(vec![shell])
}

/// Whether a word is like `src/*.c`, and holds nothing else that a shell would act on.
fn is_pattern(word: &str) -> bool {
    word.contains('*') && word.chars().all(|c| c.is_alphanumeric() || "*/._-+".contains(c))
}

/// A suite's `build` or `run`. It may go on to start the language's own tools, as `make` does.
fn declared(words: &[String], key: &str, main: &File) -> Result<ToolCommand> {
    let find = |name: &str| find_tool(&[name], &format!("the exercise's `{key}`"));
    let mut command = ToolCommand::declared(words, main, find)?;
    if let Some(tool) = language::of_any(&main.path).and_then(|language| language.tool().ok()) {
        command.program.readable.extend(tool.readable);
        command.identity.push_str(&tool.identity);
    }
    Ok(command)
}

/// Each extension of a script, with the interpreters that it stands for, the usual one first.
const INTERPRETERS: [(&str, &[&str]); 6] = [
    (".sh", &["sh", "bash"]),
    (".bash", &["bash"]),
    (".zsh", &["zsh"]),
    (".pl", &["perl"]),
    (".rb", &["ruby"]),
    (".R", &["Rscript"]),
];

/// The `#!` line is the submission's own text, so it can only pick an interpreter from PATH.
fn script(exercise: &Exercise, main: &File) -> Result<Result<ToolCommand, BuildError>> {
    let usual = || Some(interpreters(&main.path)?[0].to_owned());
    let Some(line) = shebang(main).or_else(usual) else {
        // A reference of this kind has a `#!` line, or it could not have been recorded.
        let is_usual = matches!(&exercise.reference, Some(Runnable::Path(path))
            if extension(path) == extension(&exercise.file));
        if is_usual || extension(&main.path).is_empty() {
            return Ok(Err(BuildError::NoInterpreter(None)));
        }
        return Err(Fault::new(format!("there is no default way to run {}", main.path))
            .help("set `run`, and `build` if it needs one, in the case file"));
    };
    let (name, arguments) = interpreter(&line);
    let is_sound = !name.starts_with("fairmark") && !line.contains('\0') && line.len() < 4096;
    Ok(match find_tool(&[name], &main.path) {
        Ok(tool) if is_sound => {
            Ok(ToolCommand::new(Some(tool), arguments).args([format!("./{}", main.path)]))
        }
        Err(fault) if is_called_for(name, exercise) => return Err(fault),
        _ => Err(BuildError::NoInterpreter(Some(name.to_owned()))),
    })
}

/// The machine is blamed only for lacking an interpreter that the exercise's file name or its
/// starter calls for. Where the name does not say, any well-known one may be meant.
fn is_called_for(name: &str, exercise: &Exercise) -> bool {
    let in_starter = exercise.starter.as_ref().and_then(shebang);
    let is_known = INTERPRETERS.iter().any(|(_, names)| names.contains(&name))
        || ["python3", "node"].contains(&name);
    in_starter.is_some_and(|line| interpreter(&line).0 == name)
        || interpreters(&exercise.file).map_or(is_known, |names| names.contains(&name))
}

fn shebang(file: &File) -> Option<String> {
    Some(file.bytes.lines().next()?.strip_prefix(b"#!")?.to_str_lossy().into_owned())
}

/// The program that a `#!` line names, and its arguments.
fn interpreter(line: &str) -> (&str, impl Iterator<Item = &str>) {
    let mut words =
        line.split_whitespace().skip_while(|word| word.ends_with("/env") || *word == "-S");
    (paths::name(words.next().unwrap_or("sh")), words)
}

fn interpreters(path: &str) -> Option<&'static [&'static str]> {
    INTERPRETERS.iter().find(|(own, _)| *own == extension(path)).map(|(_, names)| *names)
}

fn extension(path: &str) -> &str {
    paths::split(paths::name(path)).1
}

/// Every submission's executable has the same name, so that `argv[0]` is the same too.
pub fn executable_name(exercise: &Exercise) -> String {
    let stem = paths::split(paths::name(&exercise.file)).0.trim_start_matches(['-', '@']);
    format!("{stem}{}", std::env::consts::EXE_SUFFIX)
}
