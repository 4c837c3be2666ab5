//! Tells a failed build that is the machine's fault from one that is the source's.
//!
//! A compiler's words cannot settle it, since `#error` or a Makefile can print anything, and a huge
//! array really does fill the disk. They only decide whether to make the experiment: the machine is
//! at fault if it cannot build the smallest program either.

use bstr::ByteSlice;

use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::language::{self, Language};
use crate::model::{End, File, Job, Limits, Outcome, Program};
use crate::run::Runner;

pub const FULL_DISK: &str = "No space left on device";

const SIGNS: [&str; 8] = [
    FULL_DISK,
    "Resource temporarily unavailable",
    "cannot execute",
    "error while loading shared libraries",
    "internal compiler error",
    "linker `cc` not found",
    "Error occurred during initialization of VM",
    // make's words for a program that is not installed.
    "] Error 127",
];

/// What suggests that the machine failed, and not the source.
pub fn sign(outcome: &Outcome) -> Option<String> {
    let mut lines = outcome.stderr.lines().chain(outcome.stdout.lines());
    match outcome.end {
        End::Exit(0) => None,
        End::Signal(_) => Some(format!("it {}", outcome.end)),
        _ => lines.find(|line| SIGNS.iter().any(|sign| line.contains_str(sign))).map(visible),
    }
}

/// Fails unless the build's own program starts, and the language's compiler works.
pub fn rule_out(runner: &Runner, build: &Program, sign_seen: &str) -> Result<()> {
    let command = vec![build.name().into(), "--version".into()];
    let bare = Program { command, readable: build.readable.clone(), ..Program::default() };
    let is_installed = build.name().is_absolute();
    let mut works = !is_installed || sign(&runner.run(&Job::new(&bare, Limits::TOOL))?).is_none();
    if let Some(language) = build.files.iter().find_map(|file| language::of(&file.path)) {
        let (files, executable) = smallest(language);
        let control = language.build(&files, &executable, &[])?.program;
        let control = Program { files: files.into(), ..control };
        works &= runner.run(&Job::build(&control))?.end == End::Exit(0);
    }
    let fault = Fault::new(format!("the compiler could not do its work: {sign_seen}"));
    if works { Ok(()) } else { Err(fault.help("run `fairmark doctor`")) }
}

/// The source of a language's smallest program, and the name of its executable.
pub fn smallest(language: &dyn Language) -> ([File; 1], String) {
    let name = format!("smallest{}", language.profile().extensions[0]);
    let executable = format!("smallest{}", std::env::consts::EXE_SUFFIX);
    ([File::new(name, language.smallest_program())], executable)
}
