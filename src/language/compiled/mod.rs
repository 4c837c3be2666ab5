//! What C, C++, Java and Rust share: each case becomes a unit of source code, and one build holds all of
//! a submission's units.
//!
//! If that build fails, the units that the compiler blames are taken out and the rest are built
//! again. So a missing method costs only the cases that use it.

pub mod diagnostics;
pub mod line;
pub mod names;
pub(super) mod native;
pub mod notation;
mod request;
pub(super) mod unit;

use bstr::ByteSlice;
pub(super) use diagnostics::Diagnostic;
use line::Line;
use unit::Unit;

use super::{Driven, Driver, Host, Notation};
use crate::base::fault::{Fault, Result};
use crate::model::protocol::Request;
use crate::model::{Action, BuildError, Call, Misfit, Program};

/// The errors of one unit in one build.
pub(super) type Rejection = Vec<Diagnostic>;

pub(super) trait Compiled: Notation + Sync {
    /// Fails for a call that the language cannot make.
    fn check_call(&self, _call: &Call) -> Result<()> {
        Ok(())
    }

    /// For each unit of a linked program, a function that the submission lacks and for which the
    /// language's library would answer.
    fn stand_ins(&self, _host: &Host, _linked: &Program, units: &[Unit]) -> Vec<Option<Misfit>> {
        units.iter().map(|_| None).collect()
    }

    /// Writes the code that makes a call. Each failed attempt may be followed by another way to
    /// write it. Returns false if there is none left.
    fn write_call(&self, unit: &mut Unit, host: &Host, call: &Call, attempt: usize) -> bool;

    /// As [`Self::write_call`], for lines at a prompt.
    fn write_lines(
        &self,
        unit: &mut Unit,
        host: &Host,
        lines: &[Line],
        earlier: &[Rejection],
    ) -> bool;

    /// Builds the units with the submission. Returns the program, and the value of `FAIRMARK_CASE`
    /// that makes it run each unit.
    fn link(&self, host: &Host, units: &[&Unit]) -> Result<Result<Linked, BuildError>>;
}

pub(super) type Linked = (Program, Vec<String>);

impl<T: Compiled> Driver for T {
    /// A call's code depends on the types of its arguments. Their values come in the request.
    fn key(&self, action: &Action) -> Result<String> {
        if let Action::Call(call) = action {
            self.check_call(call)?;
            let types = call
                .arguments
                .as_ref()
                .map(|all| all.iter().map(|argument| self.type_of(argument)).collect::<Vec<_>>());
            return Ok(format!("{} {} {types:?}", call.name, call.defines));
        }
        let Action::Repl(repl) = action else { return Ok(String::new()) };
        // Such a line would break the cases that follow it in the shared file.
        match repl.lines.iter().find(|line| Line::new(self, line).kind().is_none()) {
            Some(line) => Err(Fault::new(format!("the brackets of `{line}` do not pair up"))
                .help("if the statement goes on, start each further line with `... `")),
            None => Ok(repl.text()),
        }
    }

    fn programs(&self, host: &Host, actions: &[&Action]) -> Result<Vec<Driven>> {
        let attempt = |&action| Attempts { action, rejections: Vec::new(), result: None };
        let attempts = actions.iter().map(attempt).collect();
        let mut build = SharedBuild { language: self, host, attempts };
        build.settle(&(0..actions.len()).collect::<Vec<_>>())?;
        Ok(build.attempts.into_iter().filter_map(|attempts| attempts.result).collect())
    }

    fn request(&self, request: &Request) -> String {
        request::text(&request.case.action)
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Some(self)
    }
}

struct SharedBuild<'a> {
    language: &'a dyn Compiled,
    host: &'a Host<'a>,
    attempts: Vec<Attempts<'a>>,
}

struct Attempts<'a> {
    action: &'a Action,
    rejections: Vec<Rejection>,
    result: Option<Driven>,
}

impl SharedBuild<'_> {
    /// Builds until each of these actions has its result.
    fn settle(&mut self, numbers: &[usize]) -> Result<()> {
        loop {
            let units: Vec<_> =
                numbers.iter().filter_map(|&number| self.next_unit(number)).collect();
            if units.is_empty() {
                return Ok(());
            }
            let said = match self.language.link(self.host, &units.iter().collect::<Vec<_>>())? {
                Ok((program, selectors)) => {
                    let stand_ins = self.language.stand_ins(self.host, &program, &units);
                    for ((unit, selector), stand_in) in units.iter().zip(selectors).zip(stand_ins) {
                        let mut program = program.clone();
                        program.env.push(("FAIRMARK_CASE".into(), selector.into()));
                        self.attempts[unit.number].result = Some(stand_in.map_or(Ok(program), Err));
                    }
                    return Ok(());
                }
                Err(BuildError::Refused(said)) => said.to_str_lossy().into_owned(),
                Err(_) => {
                    self.give_up(&units, "the build passed its limits".into());
                    return Ok(());
                }
            };
            let blamed = diagnostics::by_unit(&said, &units);
            if blamed.is_empty() {
                return self.search(&units, &said);
            }
            for (number, rejection) in blamed {
                self.attempts[number].rejections.push(rejection);
            }
        }
    }

    /// The errors name no unit, so each half is built by itself, unless none at all can be built.
    fn search(&mut self, units: &[Unit], said: &str) -> Result<()> {
        let numbers: Vec<_> = units.iter().map(|unit| unit.number).collect();
        if let [only] = units {
            self.attempts[only.number].rejections.push(diagnostics::unplaced(said, only));
            self.settle(&numbers)
        } else if self.language.link(self.host, &[])?.is_err() {
            self.give_up(units, diagnostics::first_error(said));
            Ok(())
        } else {
            numbers.chunks(numbers.len().div_ceil(2)).try_for_each(|half| self.settle(half))
        }
    }

    fn give_up(&mut self, units: &[Unit], reason: String) {
        for unit in units {
            let misfit = Misfit { reason: reason.clone(), ..Misfit::default() };
            self.attempts[unit.number].result = Some(Err(misfit));
        }
    }

    /// The next way to write an action. If there is none, its last errors become its result.
    fn next_unit(&mut self, number: usize) -> Option<Unit> {
        let Self { language, host, attempts } = self;
        let Attempts { action, rejections, result: result @ None } = &mut attempts[number] else {
            return None;
        };
        let mut unit = Unit::new(number);
        let is_written = match action {
            // No build is needed to see that it is missing.
            Action::Call(call) if !is_mentioned(&call.name, host) => {
                *result =
                    Some(Err(Misfit { absent: Some(call.name.clone()), ..Misfit::default() }));
                return None;
            }
            Action::Call(call) => {
                let is_absent = rejections.iter().flatten().any(|error| error.absent().is_some());
                !is_absent && language.write_call(&mut unit, host, call, rejections.len())
            }
            Action::Repl(repl) => {
                language.write_lines(&mut unit, host, &Line::all(*language, repl), rejections)
            }
            _ => false,
        };
        if !is_written {
            let errors = rejections.last().into_iter().flatten();
            let first = errors
                .min_by_key(|error| (error.is_about_void(), error.index, !error.is_about_count()));
            *result = Some(Err(first.map(Diagnostic::misfit).unwrap_or_default()));
        }
        is_written.then_some(unit)
    }
}

fn is_mentioned(name: &str, host: &Host) -> bool {
    let texts = host.program.files.iter().filter(|file| !file.executable);
    host.sources.iter().chain(texts).any(|file| names::mentions(file, name))
}
