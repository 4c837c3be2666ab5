//! Builds a C or C++ submission again with more flags for its compiler, whatever starts that.
//!
//! Where the suite or the language names the compiler, the flags are added to its words. Where
//! `make` or a script starts it, a small script of the same name comes first on PATH and adds them.

use std::sync::{Mutex, PoisonError};

use super::compile::PRINTED;
use super::{Builder, Subject};
use crate::base::fault::Result;
use crate::language::{self, ToolCommand};
use crate::model::{BuildError, Exercise, File};
use crate::run::{Tool, compiler};

const WRAPPERS: &str = ".fairmark/bin";

/// The state of one such build.
pub struct CheckingBuild {
    /// These are given to every command, if any command may start a compiler itself.
    wrappers: Vec<File>,
    printed: Mutex<Vec<u8>>,
}

impl Builder<'_> {
    /// The new subject, if it builds with these flags, and what its build printed.
    pub fn rebuild(
        &self,
        exercise: &Exercise,
        subject: &Subject,
        flags: &[&str],
    ) -> (Option<Subject>, Vec<u8>) {
        let Some(File { path: main, .. }) = subject.sources.first() else {
            return (None, Vec::new());
        };
        let mut exercise = exercise.clone();
        if language::of(main) != language::of(&exercise.file) {
            // The suite's flags and commands are for another language, and were not used before.
            (exercise.file, exercise.flags) = (main.clone(), Vec::new());
            (exercise.build, exercise.run) = (None, None);
        }
        let words = || flags.iter().map(|flag| flag.to_string());
        exercise.flags.extend(words());
        let mut wrappers = Vec::new();
        for step in exercise.build.iter_mut().flatten() {
            match step.first() {
                Some(program) if compiler::is_named(program) => step.extend(words()),
                _ if cfg!(unix) => {
                    wrappers = compiler::NAMES.iter().flat_map(wrapper(flags)).collect()
                }
                _ => {}
            }
        }
        let checking = CheckingBuild { wrappers, printed: Mutex::default() };
        let builder = Builder { checking: Some(&checking), ..*self };
        let rebuilt = builder.build(&exercise, subject.sources.clone()).ok().and_then(Result::ok);
        let rebuilt = rebuilt.map(|mut rebuilt| {
            rebuilt.program.readable.extend_from_slice(self.grants);
            rebuilt.calls.speaks = subject.calls.speaks;
            if cfg!(unix) && !exercise.test_lists.is_empty() {
                rebuilt.compilers = compiler::NAMES.iter().flat_map(wrapper(flags)).collect();
            }
            rebuilt
        });
        (rebuilt, checking.printed.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}

impl CheckingBuild {
    /// Runs a command with the wrappers first on its PATH, and keeps what it prints.
    pub(super) fn compile(
        &self,
        builder: &Builder,
        mut command: ToolCommand,
        files: &[File],
    ) -> Result<Result<Vec<File>, BuildError>> {
        if !self.wrappers.is_empty() {
            command.program.put_first_on_path(WRAPPERS);
        }
        let mut products = builder.products_of(command, &[files, &self.wrappers].concat())?;
        let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut products {
            Ok(made) => {
                printed.extend(made.extract_if(.., |f| f.path == PRINTED).flat_map(|f| f.bytes))
            }
            Err(BuildError::Refused(said)) => printed.extend_from_slice(said),
            Err(_) => {}
        }
        Ok(products)
    }
}

/// A compiler that is not installed gets no wrapper, because a Makefile may test for it.
fn wrapper(flags: &[&str]) -> impl Fn(&&str) -> Option<File> {
    let flags = flags.join(" ");
    move |name| {
        Tool::find(&[name])?;
        let script = format!("#!/bin/sh\nPATH=${{PATH#*{WRAPPERS}:}} exec {name} \"$@\" {flags}\n");
        Some(File { executable: true, ..File::new(format!("{WRAPPERS}/{name}"), script) })
    }
}
