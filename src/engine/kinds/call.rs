//! Runs a function case: one process for one call, so that a crash costs only its own case.

use crate::base::fault::Result;
use crate::base::text::count;
use crate::build::Subject;
use crate::engine::Engine;
use crate::model::{Call, CallMismatch, Case, Collect, File, Job, Outcome, protocol};

impl Engine {
    pub(super) fn call(&self, subject: &Subject, case: &Case, call: &Call) -> Result<Outcome> {
        let program = match self.builder().driver(subject, call)? {
            Ok(program) => program,
            Err(mismatch) => return Ok(uncallable(subject, call, mismatch)),
        };
        let request = File::new(protocol::REQUEST, subject.request(case, call));
        let files = [&case.input.files[..], &[request]].concat();
        let wanted = [&case.input.writes[..], &[protocol::ANSWER.to_owned()]].concat();
        let job = Job { files: &files, collect: Collect::Named(&wanted), ..case.job(&program) };
        Ok(protocol::present(case, call, self.runner.run(&job)?))
    }
}

fn uncallable(subject: &Subject, call: &Call, mismatch: CallMismatch) -> Outcome {
    let (file, name) = (&subject.sources[0].path, &call.name);
    protocol::missing(&match (&call.arguments, mismatch) {
        (None, _) if call.defines => format!("{file} has no function named {name}."),
        (None, _) => format!("{file} has no constant named {name} that is a number or a string."),
        (_, CallMismatch::Absent) => format!("{file} has no function named {name}."),
        (Some(arguments), CallMismatch::ArgumentCount) => {
            format!("{name} does not take {}, as {call} needs.", count(arguments.len(), "argument"))
        }
        _ => format!("The types of {name}'s parameters or result do not fit {call}."),
    })
}
