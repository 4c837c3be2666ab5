//! A command that a user or a suite gives, as a program that may reach what the command names.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::named;
use crate::base::disk::is_executable;
use crate::base::fault::{Fault, Result};
use crate::language;
use crate::model::Program;
use crate::run::Tool;

/// Relative paths are taken from `base`. The word `not_a_path`, an exercise's id, stays as it is
/// even if a file has that name: `fairmark-reference ttt4a` must work beside a compiled `ttt4a`.
pub fn program(words: &[impl AsRef<OsStr>], base: &Path, not_a_path: &str) -> Result<Program> {
    let Some((name, args)) = words.split_first() else {
        return Err(Fault::new("the command is empty"));
    };
    let name = Path::new(name);
    let Tool { path, mut readable, .. } = tool(name, base).ok_or_else(|| not_found(name, base))?;
    // `fairmark-reference` is hidden even inside a folder that is granted, as a virtual environment is.
    readable.push(path.clone());
    let mut command = vec![path.into_os_string()];
    for arg in args.iter().map(AsRef::as_ref) {
        let path = existing(arg, base).filter(|_| arg != not_a_path);
        command.push(path.clone().map_or_else(|| arg.to_owned(), OsString::from));
        // What `sh -c` or `env` will start is named too, only inside an argument.
        let inner =
            arg.to_str().and_then(shlex::split).filter(|_| path.is_none() && arg != not_a_path);
        for word in inner.iter().flatten().map(Path::new) {
            readable.extend(tool(word, base).into_iter().flat_map(|tool| tool.readable));
            readable.extend(
                existing(word.as_os_str(), base).filter(|_| word.is_absolute() && word.is_file()),
            );
        }
        readable.extend(path.iter().flat_map(|path| Tool::at(path.clone()).readable));
    }
    Ok(Program { command, readable, ..Program::default() })
}

/// As [`program`], for a submission. A script that imports modules from around it cannot see them
/// where they lie, so it runs in the job's folder, among copies of them.
pub fn submission(words: &[OsString], not_a_path: &str) -> Result<Program> {
    let mut program = program(words, Path::new("."), not_a_path)?;
    let is_script = |word: &&mut OsString| {
        Path::new(word).is_file() && language::of(&word.to_string_lossy()).is_some()
    };
    if let Some(script) = program.command.iter_mut().skip(1).find(is_script)
        && let Some(files) = named::with_modules(Path::new(script))
    {
        *script = format!("./{}", files[0].path).into();
        program.files = files.into();
    }
    Ok(program)
}

/// A bare name is looked for beside the harness, and then on PATH.
fn tool(name: &Path, base: &Path) -> Option<Tool> {
    let candidate = match name.components().count() {
        0 | 1 if !name.starts_with(".") => {
            let mut file = name.as_os_str().to_owned();
            file.push(env::consts::EXE_SUFFIX);
            let beside = env::current_exe().ok().map(|harness| harness.with_file_name(file));
            match beside.filter(|path| is_executable(path)) {
                Some(path) => path,
                None => return Tool::find(&[name.to_str()?]),
            }
        }
        _ => direct(&base.join(name))?,
    };
    is_executable(&candidate).then(|| Tool::at(candidate))
}

/// The root is no one's path argument: in `calc 6 / 3` it is a word like any other.
fn existing(word: &OsStr, base: &Path) -> Option<PathBuf> {
    let path = direct(&base.join(word)).filter(|_| !word.is_empty())?;
    fs::canonicalize(&path).ok()?.parent()?;
    Some(path)
}

/// An absolute path with no `..`, which would lead through a folder that the sandbox hides.
fn direct(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let Some(up) = path.ancestors().find(|part| part.ends_with("..")) else { return Some(path) };
    let mut direct = fs::canonicalize(up).ok()?;
    direct.extend(path.strip_prefix(up).ok()?);
    Some(direct)
}

fn not_found(name: &Path, base: &Path) -> Fault {
    let shown = name.display();
    match base.join(name) {
        path if is_executable(&path) => Fault::new(format!("`{shown}` is not on PATH"))
            .help(format!("write ./{shown} for the file of that name")),
        path if path.is_file() => Fault::new(format!("{shown} is not executable"))
            .help("put its interpreter first, or give a source file as PATH, with no `--`"),
        _ => Fault::new(format!("the program `{shown}` was not found"))
            .help("check its spelling, or install it on PATH or beside fairmark"),
    }
}
