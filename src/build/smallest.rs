//! Tries a toolchain on its language's smallest program, with Fairmark's own options.

use std::sync::PoisonError;

use bstr::ByteSlice;

use super::{Builder, trouble};
use crate::base::fault::{Fault, Result};
use crate::base::text::{clip, visible};
use crate::language::Language;
use crate::model::{BuildError, End, Job, Limits, Program};

impl Builder<'_> {
    /// Fails if no submission in this language could work here. It is tried once in a run.
    pub fn try_toolchain(&self, language: &dyn Language) -> Result<()> {
        let name = language.profile().name;
        let mut tried = self.cache.tried.lock().unwrap_or_else(PoisonError::into_inner);
        let attempt = || {
            let failure = self.failure_of_smallest(language)?;
            tracing::info!(language = name, ?failure, "tried the smallest program");
            let Some(how) = failure else { return Ok(()) };
            Err(Fault::new(format!(
                "this machine cannot run even the smallest {name} program: {how}"
            ))
            .help("`fairmark doctor` shows the toolchain that is used"))
        };
        tried.entry(name).or_insert_with(attempt).clone()
    }

    fn failure_of_smallest(&self, language: &dyn Language) -> Result<Option<String>> {
        let (sources, executable) = trouble::smallest(language);
        let build = language.build(&sources, &executable, &[])?;
        let products = match self.products_by(build, &sources, false)? {
            Ok(products) => products,
            Err(BuildError::Refused(said)) => return Ok(Some(first_line(&said))),
            Err(_) => return Ok(Some("its build did not finish".to_owned())),
        };
        let mut program = language.run(&sources, &executable)?.program;
        program.readable.extend_from_slice(self.grants);
        let files = sources.into_iter().chain(products).collect();
        let program = Program { files, forkable_python: false, ..program };
        let outcome = self.runner.run(&Job::new(&program, Limits::TOOL))?;
        let said =
            [outcome.stderr, outcome.stdout, format!("\nit {}", outcome.end).into()].concat();
        Ok((outcome.end != End::Exit(0)).then(|| first_line(&said)))
    }
}

fn first_line(printed: &[u8]) -> String {
    let line = printed.trim().lines().next().unwrap_or(b"it failed without a word");
    clip(visible(line), 200)
}
