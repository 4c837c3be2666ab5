//! Builds the programs that answer a subject's function cases, each one once.

use std::sync::PoisonError;

use super::Builder;
use super::subject::{Calls, Subject};
use crate::base::fault::{Fault, Result};
use crate::language::Host;
use crate::model::{Call, CallMismatch, Program, protocol};

impl Builder<'_> {
    /// The program that answers a call.
    pub fn driver(&self, subject: &Subject, call: &Call) -> Result<Result<Program, CallMismatch>> {
        let Subject { program, sources, calls: Calls { speaks, flags, built }, .. } = subject;
        if *speaks {
            return Ok(Ok(protocol::connect(program.clone())));
        }
        let driver = subject.driver().ok_or_else(|| {
            Fault::new("only a Python or C source file has functions to call")
                .help("pass --calls if this program speaks the call protocol")
        })?;
        let key = driver.key(&sources[0], call)?;
        let mut built = built.lock().unwrap_or_else(PoisonError::into_inner);
        if !built.contains_key(&key) {
            let compile = |command, files: &[_]| self.compile(command, files);
            let host = Host { program, sources, flags, compile: &compile };
            built.insert(key.clone(), driver.program(&host, call)?.map(protocol::connect));
        }
        Ok(built[&key].clone())
    }
}
