//! Runs a function case: one process for one call, so that a crash costs only its own case.

use crate::base::fault::Result;
use crate::base::text::{clip, count};
use crate::build::Subject;
use crate::engine::Engine;
use crate::language::compiled::names;
use crate::model::{Call, Case, Collect, File, Job, Misfit, Outcome, protocol};

impl Engine {
    pub(super) fn call(&self, subject: &Subject, case: &Case, call: &Call) -> Result<Outcome> {
        let program = match self.builder().driver(subject, case)? {
            Ok(program) => program,
            Err(misfit) => return Ok(uncallable(subject, call, &misfit)),
        };
        let request = File::new(protocol::REQUEST, subject.request(case));
        let files = [&case.input.files[..], &[request]].concat();
        let wanted = [&case.input.writes[..], &[protocol::ANSWER.to_owned()]].concat();
        let mut job = Job { files: &files, ..case.job(&program) };
        // For a pattern, every new file is collected, and the answer is one of them.
        if let Collect::Named(names) = &mut job.collect {
            *names = &wanted;
        }
        Ok(protocol::present(case, call, self.runner.run(&job)?))
    }
}

fn uncallable(subject: &Subject, call: &Call, misfit: &Misfit) -> Outcome {
    let (file, name) = (&subject.sources[0].path, &call.name);
    let is_about = |signs: &[&str]| signs.iter().any(|sign| misfit.reason.contains(sign));
    let is_defined = || names::defines(&subject.program.files, name);
    let is_absent = || misfit.absent.as_ref() == Some(name) || !is_defined();
    protocol::missing(match &call.arguments {
        None if !call.defines => format!("{file} has no constant named {name}."),
        Some(arguments) if is_about(&["too many", "too few"]) => {
            format!("{name} does not take {}, as {call} needs.", count(arguments.len(), "argument"))
        }
        Some(_) if !is_absent() && (misfit.absent.is_some() || misfit.reason.starts_with(file)) => {
            format!("{call} does not compile: {}.", clip(&misfit.reason, 240))
        }
        Some(_) if !is_absent() => format!("The parameters of {name} do not fit {call}."),
        _ => format!("{file} has no function named {name}."),
    })
}
