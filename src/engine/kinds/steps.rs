//! Runs a case's steps one after another, in one folder.

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::language::{ToolCommand, find_tool};
use crate::model::{Case, File, Job, Outcome, Program, Purpose, Step};

impl Engine {
    pub(super) fn run_steps(
        &self,
        subject: &Subject,
        case: &Case,
        expected: Option<&Outcome>,
    ) -> Result<Outcome> {
        let steps = case.steps();
        let programs = steps.iter().map(|step| program(subject, step));
        let mut programs = programs.collect::<Result<Vec<_>>>()?;
        // The steps share one sandbox, so each may read what any of them needs.
        let readable =
            programs.iter().chain([&subject.program]).flat_map(|program| program.readable.clone());
        let readable: Vec<_> = readable.into_iter().collect();
        for program in programs.iter_mut() {
            program.readable.clone_from(&readable);
        }

        let job = |(step, program)| job(step, program);
        let mut jobs: Vec<Job> = steps.iter().zip(&programs).map(job).collect();
        for (job, (_, recorded)) in
            jobs.iter_mut().zip(expected.iter().flat_map(|all| case.runs(all)))
        {
            job.may_read_past_end = recorded.read_past_end;
        }
        // Only the first step is given files. A later one would otherwise get back those that
        // `make clean` has deleted.
        let files = [&subject.program.files, &case.input.files[..]].concat();
        jobs[0].files = &files;
        let (last, earlier) = jobs.split_last().expect("a case of steps has at least one");
        self.runner.run(&Job { earlier, ..*last })
    }
}

fn job<'a>(step: &'a Step, program: &'a Program) -> Job<'a> {
    // Another command is the suite's own, and may well be `make`.
    let purpose = if step.command.is_some() { Purpose::Build } else { Purpose::Run };
    Job { env: &[], purpose, background: step.background, ..step.case.job(program) }
}

fn program(subject: &Subject, Step { command, case, .. }: &Step) -> Result<Program> {
    let mut program = match command {
        Some(words) => {
            let main = subject.sources.first().cloned().unwrap_or(File::new("", []));
            let command =
                ToolCommand::declared(words, &main, |name| find_tool(&[name], "a step's `run`"))?;
            // The command may start the submission itself.
            Program { env: subject.program.env.clone(), ..command.program }
        }
        None => Program { files: [].into(), forkable_python: false, ..subject.program.clone() },
    };
    program.launcher.clone_from(&subject.program.launcher);
    program.env.extend(case.input.env.iter().map(|(name, value)| (name.clone(), value.into())));
    Ok(program)
}
