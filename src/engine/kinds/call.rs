//! Runs a function case: one process for one call, so that a crash costs only its own case.

use crate::base::fault::Result;
use crate::base::text::count;
use crate::engine::Engine;
use crate::model::{Call, Case, Collect, File, Job, Judgement, Outcome, protocol};
use crate::submission::Subject;

impl Engine {
    pub(super) fn call(&self, subject: &Subject, case: &Case, call: &Call) -> Result<Outcome> {
        let driver = self.builder().driver(subject, call)?;
        let program = match &*driver {
            Ok(program) => program,
            Err(failure) => return Ok(uncallable(subject, call, failure)),
        };
        let request = File::new(protocol::REQUEST, subject.request(case, call));
        let files = [&case.input.files[..], &[request]].concat();
        let wanted = [&case.input.writes[..], &[protocol::ANSWER.to_owned()]].concat();
        let job = Job { files: &files, collect: Collect::Named(&wanted), ..case.job(program) };
        Ok(protocol::present(call, self.runner.run(&job)?))
    }
}

/// The C file compiles alone, so the fault is in how the call fits it.
fn uncallable(subject: &Subject, call: &Call, failure: &Judgement) -> Outcome {
    let said = failure.evidence.details.concat() + &failure.message;
    let says = |signs: [&str; 2]| signs.iter().any(|sign| said.contains(sign));
    let (file, name) = (&subject.sources[0].path, &call.name);
    protocol::missing(&match &call.arguments {
        None => format!("{file} has no constant named {name} that is a number or a string."),
        Some(_) if says(["undeclared", "ndefined"]) => {
            format!("{file} has no function named {name}.")
        }
        Some(arguments) if says(["too many", "too few"]) => {
            format!("{name} does not take {}, as {call} needs.", count(arguments.len(), "argument"))
        }
        Some(_) => format!("The types of {name}'s parameters or result do not fit {call}."),
    })
}
