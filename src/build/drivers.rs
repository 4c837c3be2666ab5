//! Builds the programs that answer a subject's `call` and `repl` cases, each one once.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use super::Builder;
use super::subject::{Calls, Subject};
use crate::base::fault::{Fault, Result};
use crate::language::{Driven, Host};
use crate::model::{Case, protocol};

impl Builder<'_> {
    /// The program that carries out a case. The first case to ask builds those of all the others.
    pub fn driver(&self, subject: &Subject, case: &Case) -> Result<Driven> {
        let Subject { program, sources, calls, .. } = subject;
        if calls.speaks && case.call().is_some() {
            return Ok(Ok(protocol::connect(program.clone())));
        }
        let driver = subject.driver().ok_or_else(|| {
            Fault::new("only a source file has functions to call")
                .help("pass --calls if this program speaks the call protocol")
        })?;
        let Calls { flags, wanted_name, batches, .. } = calls;
        let (key, batch) = (driver.key(&case.action)?, batches.of(case));
        let mut built = batch.built.lock().unwrap_or_else(PoisonError::into_inner);
        if !built.contains_key(&key) {
            let keyed =
                batch.actions.iter().filter_map(|other| Some((driver.key(other).ok()?, other)));
            let mut unbuilt: BTreeMap<_, _> =
                keyed.filter(|(key, _)| !built.contains_key(key)).collect();
            unbuilt.insert(key.clone(), &case.action);
            let compile = |command, files: &[_]| self.compile(command, files);
            let host = Host {
                program,
                sources,
                wanted_name,
                flags,
                compile: &compile,
                runner: self.runner,
            };
            let programs =
                driver.programs(&host, &unbuilt.values().copied().collect::<Vec<_>>())?;
            let programs = programs.into_iter().map(|driven| driven.map(protocol::connect));
            built.extend(unbuilt.into_keys().zip(programs));
        }
        Ok(built[&key].clone())
    }
}
