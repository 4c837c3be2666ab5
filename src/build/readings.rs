//! Reads a subject's source as its compiler does, for the source rules.

use super::{Builder, Subject};
use crate::base::fault::Result;
use crate::language::{Host, Language, Reading};

impl Builder<'_> {
    pub fn readings(&self, subject: &Subject, language: &dyn Language) -> Result<Vec<Reading>> {
        let Subject { program, sources, calls, .. } = subject;
        let compile = &|command, files: &[_]| self.compile(command, files);
        let (wanted_name, flags, runner) = (&calls.wanted_name, &calls.flags, self.runner);
        language.readings(&Host { program, sources, wanted_name, flags, compile, runner })
    }
}
