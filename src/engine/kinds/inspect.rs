//! Reads a submission's source, by the rules or with a linter.

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge::suppression;
use crate::language::{self, ToolCommand, find_tool};
use crate::model::{Case, DriverResult, File, Inspection, Job, Linter, Outcome, Program};

impl Engine {
    pub(super) fn inspect(
        &self,
        subject: &Subject,
        case: &Case,
        how: &Inspection,
    ) -> Result<Outcome> {
        let program = match how {
            Inspection::Source(rules) => return self.check_source(subject, rules),
            Inspection::Style(linter) => match linter_program(subject, linter) {
                Some(program) => program,
                None => return Ok(DriverResult::NoLinter.into()),
            },
        };
        self.runner.run(&Job { files: &case.input.files, ..Job::new(&program, case.limits) })
    }
}

/// Of the student's files it sees only the main one and headers, so none can be its settings.
fn linter_program(subject: &Subject, linter: &Linter) -> Option<Program> {
    let (main, others) = subject.sources.split_first()?;
    // A linter that is a library must be run by the interpreter that runs submissions.
    let find = |name: &str| {
        let mut interpreters = language::ALL.into_iter().filter(|it| it.is_interpreted());
        match interpreters.find(|it| it.profile().tools.contains(&name)) {
            Some(language) => language.tool(),
            None => find_tool(&[name], "the linter"),
        }
    };
    let program = ToolCommand::declared(&linter.command.0, main, find).ok()?.program;
    let is_shown = |file: &&File| {
        file.path != main.path && (file.path.ends_with(".h") || !others.contains(file))
    };
    let disarmed = File::new(&main.path, suppression::disarm(&main.bytes, linter));
    let files = subject.program.files.iter().filter(is_shown).cloned().chain([disarmed]).collect();
    Some(Program { files, ..program })
}
