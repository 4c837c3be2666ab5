//! Gives a command the name that the same program has when it is handed in as a file, since
//! programs print their name in usage and error messages.

use std::path::Path;

use super::recipe::executable_name;
use super::subject::Subject;
use crate::base::paths;
use crate::language;
use crate::model::{Exercise, File, Program};
use crate::submission::named;

impl Subject {
    pub fn of_command(mut program: Program, exercise: &Exercise) -> Self {
        rename(&mut program, exercise);
        Self::ready(program, exercise)
    }
}

fn rename(program: &mut Program, exercise: &Exercise) {
    if !program.name().is_absolute() {
        return;
    }
    let executable = executable_name(exercise);
    if may_be_called(program, &executable) {
        program.alias = Some(format!("./{executable}").into());
    } else if let [_interpreter, script] = &mut program.command[..]
        && paths::split(&script.to_string_lossy()).1 == paths::split(&exercise.file).1
        && language::of(&exercise.file).is_some()
        && (Path::new(script).is_absolute() || !program.files.is_empty())
        && paths::folder(&exercise.file).is_empty()
    {
        let copied = Some(program.files.to_vec()).filter(|files| !files.is_empty());
        let alone = || Some(vec![File::new("", std::fs::read(&script).ok()?)]);
        let files = copied.or_else(|| named::with_modules(Path::new(&script))).or_else(alone);
        let Some(mut files) = files else { return };
        if files[1..].iter().all(|module| module.path != exercise.file) {
            files[0].path.clone_from(&exercise.file);
            (*script, program.files) = ((&exercise.file).into(), files.into());
        }
    }
}

/// An interpreter finds its installation by its name, and BusyBox and its like choose by it what
/// to do. Those are reached through a link or given arguments, and they keep their names.
fn may_be_called(program: &Program, executable: &str) -> bool {
    let name = program.name().file_name().unwrap_or_default();
    let mut tools = language::ALL.iter().flat_map(|language| language.profile().tools);
    let is_toolchain = tools.any(|tool| {
        let rest = name.to_str().and_then(|name| name.strip_prefix(tool));
        rest.is_some_and(|version| !version.contains(char::is_alphabetic))
    });
    let is_itself = || program.name().canonicalize().is_ok_and(|real| real.ends_with(name));
    !is_toolchain && (name == executable || (program.command.len() == 1 && is_itself()))
}
