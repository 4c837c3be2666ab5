//! Runs the program that reads a submission's source: the rules' checker, or a linter.

use crate::base::fault::{Context, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::judge::suppression;
use crate::language::{self, ToolCommand, find_tool, python};
use crate::model::{
    Case, DriverResult, File, Inspection, Job, Linter, Outcome, Program, SourceRules,
};

impl Engine {
    pub(super) fn inspect(
        &self,
        subject: &Subject,
        case: &Case,
        how: &Inspection,
    ) -> Result<Outcome> {
        let program = match how {
            Inspection::Source(rules) => rules_checker(subject, rules)?,
            Inspection::Style(linter) => match linter_program(subject, linter) {
                Some(program) => program,
                None => return Ok(DriverResult::NoLinter.into()),
            },
        };
        self.runner.run(&Job { files: &case.input.files, ..Job::new(&program, case.limits) })
    }
}

fn rules_checker(subject: &Subject, rules: &SourceRules) -> Result<Program> {
    let script = File::new(".fairmark/source.py", python::RULES_CHECKER);
    let rules = serde_json::to_string(rules).context(|| "cannot pass on the source rules")?;
    let paths = subject
        .sources
        .iter()
        .map(|file| file.path.as_str())
        .filter(|path| language::named("Python").owns(path));
    let args = ["-I", "-S", "-Xutf8", &script.path, &rules].into_iter().chain(paths);
    let program = ToolCommand::new(Some(language::named("Python").tool()?), args).program;
    Ok(Program { files: subject.sources.iter().cloned().chain([script]).collect(), ..program })
}

/// Of the student's files it sees only the main one and headers, so none can be its settings.
fn linter_program(subject: &Subject, linter: &Linter) -> Option<Program> {
    let (main, others) = subject.sources.split_first()?;
    let find = |name: &str| match name {
        "python" | "python3" => language::named("Python").tool(),
        _ => find_tool(&[name], "the linter"),
    };
    let program = ToolCommand::declared(&linter.command.0, main, find).ok()?.program;
    let is_shown = |file: &&File| {
        file.path != main.path && (file.path.ends_with(".h") || !others.contains(file))
    };
    let disarmed = File::new(&main.path, suppression::disarm(&main.bytes, linter));
    let files = subject.program.files.iter().filter(is_shown).cloned().chain([disarmed]).collect();
    Some(Program { files, ..program })
}
