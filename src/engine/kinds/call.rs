//! Runs a function case: one process for one call, so that a crash costs only its own case.

use crate::base::fault::Result;
use crate::base::text::{clip, count};
use crate::build::Subject;
use crate::engine::Engine;
use crate::language::compiled::names;
use crate::model::replies::MisfitCause;
use crate::model::{Call, Case, Misfit, Outcome, protocol};

impl Engine {
    pub(super) fn call(&self, subject: &Subject, case: &Case, call: &Call) -> Result<Outcome> {
        let program = match self.builder().driver(subject, case)? {
            Ok(program) => program,
            Err(misfit) => return Ok(uncallable(subject, call, &misfit)),
        };
        self.drive_case(subject, case, &program, |outcome| protocol::present(case, call, outcome))
    }
}

fn uncallable(subject: &Subject, call: &Call, misfit: &Misfit) -> Outcome {
    let (file, name) = (&subject.sources[0].path, &call.name);
    let is_defined = || names::defines(&subject.program.files, name);
    let is_absent = || misfit.absent.as_ref() == Some(name) || !is_defined();
    protocol::missing(match &call.arguments {
        None if !call.defines => format!("{file} has no constant named {name}."),
        Some(arguments) if misfit.cause == MisfitCause::ArgumentCount => {
            format!("{name} does not take {}, as {call} needs.", count(arguments.len(), "argument"))
        }
        Some(_)
            if !is_absent()
                && (misfit.absent.is_some() || misfit.cause == MisfitCause::InsideIt) =>
        {
            format!("{call} does not compile: {}.", clip(&misfit.reason, 240))
        }
        Some(_) if !is_absent() => format!("The parameters of {name} do not fit {call}."),
        _ => format!("{file} has no function named {name}."),
    })
}
