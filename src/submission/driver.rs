//! Gives a Python or C submission the code that makes it speak the call protocol.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::recipe::Command;
use super::{Builder, Language, Subject, c_stub};
use crate::base::fault::{Fault, Result};
use crate::model::Action;
use crate::model::{Call, Case, Exercise, File, Inspection, Judgement, Program, protocol};

/// A program that answers a call, or the compiler's reason why there is none.
pub type Driver = std::result::Result<Program, Judgement>;

/// How one subject answers function cases.
#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// The program itself speaks the protocol, and needs no driver.
    pub speaks: bool,
    flags: Vec<String>,
    /// In C, each function and set of argument types has its own, so that one which does not
    /// compile costs only its cases.
    drivers: Arc<Mutex<HashMap<String, Arc<Driver>>>>,
}

impl Calls {
    pub fn new(exercise: &Exercise) -> Self {
        Self { flags: exercise.flags.clone(), ..Self::default() }
    }
}

impl Subject {
    pub fn has_driver(&self) -> bool {
        matches!(self.language, Some(Language::Python | Language::C))
    }

    /// Why a case cannot be checked on this kind of submission, if it cannot.
    pub fn cannot_take(&self, exercise: &Exercise, case: &Case) -> Option<String> {
        let file = &exercise.file;
        let is_source = !self.sources.is_empty() && self.language == Language::of(file);
        Some(match &case.action {
            Action::Inspect(Inspection::Source(_)) if self.language != Some(Language::Python) => {
                format!("Source rules are read from a Python file, such as {file}.")
            }
            Action::Inspect(Inspection::Style(_)) if !is_source => {
                format!("Style is read from {file} itself.")
            }
            Action::Call(_) if !self.calls.speaks && !self.has_driver() => {
                format!(
                    "A function case needs {file}, or --calls for a program that answers calls."
                )
            }
            _ => return None,
        })
    }

    /// The contents of the request's file. The C driver has no JSON reader, so it gets plainer text.
    pub fn request(&self, case: &Case, call: &Call) -> String {
        match self.language {
            Some(Language::C) if !self.calls.speaks => c_stub::request(call),
            _ => protocol::request(call, self.sources.first(), case.limits.time),
        }
    }
}

impl Builder<'_> {
    pub fn driver(&self, subject: &Subject, call: &Call) -> Result<Arc<Driver>> {
        let Calls { speaks, drivers, .. } = &subject.calls;
        let is_c = !speaks && subject.language == Some(Language::C);
        let key = if is_c { c_stub::source(&subject.sources[0], call, 0)? } else { String::new() };
        let mut drivers = drivers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(driver) = drivers.get(&key) {
            return Ok(Arc::clone(driver));
        }
        let driver = match subject.language {
            _ if *speaks => Ok(subject.program.clone()),
            Some(Language::Python) => Ok(python(subject)?),
            Some(Language::C) => self.c(subject, call)?,
            _ => {
                return Err(Fault::new("only a Python or C source file has functions to call")
                    .help("pass --calls if this program speaks the call protocol"));
            }
        };
        Ok(Arc::clone(drivers.entry(key).or_insert(Arc::new(driver.map(protocol::connect)))))
    }

    /// Tries the usual types for the arguments, and then the less usual.
    fn c(&self, subject: &Subject, call: &Call) -> Result<Driver> {
        let [usual, other] = [0, 1].map(|choice| c_stub::source(&subject.sources[0], call, choice));
        let (usual, other) = (usual?, other?);
        match self.link(subject, &usual)? {
            Err(failure) if other != usual => Ok(self.link(subject, &other)?.or(Err(failure))),
            driver => Ok(driver),
        }
    }

    fn link(&self, subject: &Subject, stub: &str) -> Result<Driver> {
        let main = &subject.sources[0];
        let driver = [
            File::new("fairmark-stub.c", stub),
            File::new("fairmark-call.c", include_str!("drivers/call.c")),
            File::new("fairmark-call.h", include_str!("drivers/call.h")),
        ];
        let built = subject.program.command[0].to_string_lossy();
        let given = subject.program.files.iter().filter(|file| built != format!("./{}", file.path));
        let mut files: Vec<_> = driver.into_iter().chain(given.cloned()).collect();
        let units: Vec<_> = files.iter().filter(|file| file.path != main.path).cloned().collect();
        // The student's own code has passed the suite's warnings already. Ours need not.
        let flags = subject.calls.flags.iter().filter(|flag| !is_strict(flag)).cloned();
        let name = format!("fairmark-call{}", std::env::consts::EXE_SUFFIX);
        let step = Language::C.build(&units, &name, &flags.collect::<Vec<_>>());
        let products = self.compile(Command::step(step, Language::C)?, &files, &subject.sources)?;
        Ok(products.map(|products| {
            files.extend(products);
            let command = vec![format!("./{name}").into()];
            Program { command, files: files.into(), ..subject.program.clone() }
        }))
    }
}

fn is_strict(flag: &str) -> bool {
    ["-Werror", "-pedantic", "-ansi", "-std=c89", "-std=c90", "-std=gnu89"]
        .iter()
        .any(|start| flag.starts_with(start))
}

/// The driver has a folder of its own, so that a student's `json.py` is not what it imports.
fn python(subject: &Subject) -> Result<Program> {
    let driver = File::new(".fairmark/call.py", include_str!("drivers/call.py"));
    let mut program = Command::new(Some(Language::Python.tool()?), [&driver.path]).program;
    program.readable.extend(subject.program.readable.iter().cloned());
    // Importing these takes longer than all the rest of a call, so a warm interpreter does it once.
    program.env.push(("FAIRMARK_PRELOAD".into(), "__future__ ast json signal".into()));
    let files = subject.program.files.iter().cloned().chain([driver]).collect();
    Ok(Program { files, forkable_python: true, ..program })
}

/// Lets a C file of functions alone be linked, when no case runs it as a program.
pub fn spare_main(exercise: &Exercise, language: Option<Language>) -> Option<File> {
    let runs_main = |case: &Case| matches!(case.action, Action::Run);
    let is_library = !exercise.cases.is_empty() && !exercise.cases.iter().any(runs_main);
    let source = "__attribute__((weak)) int main(void) { return 0; }\n";
    (is_library && language == Some(Language::C)).then(|| File::new("fairmark-main.c", source))
}
