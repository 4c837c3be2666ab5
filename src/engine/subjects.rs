//! Makes submissions, references and a suite's own tools ready to run.

use std::path::Path;

use super::Engine;
use super::kinds::without_lookalikes;
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::build::Subject;
use crate::judge::explain;
use crate::model::{Exercise, File, Judgement, Program, Runnable, Verdict};
use crate::submission::{Submission, Tree, Work, command, named, repair_source};

/// A subject, or the one judgement that all its cases get.
pub type Built = Result<Subject, Box<Judgement>>;

impl Engine {
    pub fn build(&self, exercise: &Exercise, work: &Work) -> Result<Built> {
        let refusal = |verdict, why: &String| Err(Box::new(Judgement::new(verdict, visible(why))));
        let mut built = match work {
            Work::Files(files) if let Some(tests) = &exercise.student_tests => {
                self.take_tests(exercise, tests, files)?
            }
            Work::Files(files) => {
                let built = self.builder().build(exercise, without_lookalikes(files, exercise))?;
                built.map_err(|failure| explain::failed_build(failure, &exercise.support).into())
            }
            Work::Command(words) => {
                let program = command::submission(words, &exercise.id)?;
                Ok(Subject::of_command(program, exercise))
            }
            Work::Missing(why) => refusal(Verdict::Missing, why),
            Work::Ambiguous(why) => refusal(Verdict::GraderError, why),
        };
        if let Ok(subject) = &mut built {
            subject.program.readable.extend(self.grants.iter().cloned());
            subject.calls.speaks = self.calls || exercise.calls;
        }
        Ok(built)
    }

    /// A reference that no driver fits is taken to answer function cases itself.
    pub fn reference(&self, exercise: &Exercise) -> Result<Subject> {
        let mut reference = self.build_reference(exercise)?;
        reference.calls.speaks = exercise.calls || reference.driver().is_none();
        Ok(reference)
    }

    fn build_reference(&self, exercise: &Exercise) -> Result<Subject> {
        let id = &exercise.id;
        let work = match &exercise.reference {
            None => {
                return Err(Fault::new(format!("`{id}` has no reference, and this needs one"))
                    .help(format!("set `reference` in cases/{id}.toml")));
            }
            Some(Runnable::Command { command }) => {
                return Ok(Subject::of_command(self.command(command, id, "reference")?, exercise));
            }
            Some(Runnable::Kattis { .. }) => return Err(only_a_judge("reference")),
            Some(Runnable::Path(path)) => {
                self.stored(exercise, path).map_err(|fault| about("reference", fault))?.work
            }
        };
        let has_no_recipe = crate::language::of_any(&exercise.file).is_none()
            && exercise.build.is_none()
            && exercise.run.is_none();
        let help = "a file of this kind needs a `#!` line, or `run` in the case file";
        self.build(exercise, &work)?.map_err(|failure| Fault {
            help: has_no_recipe.then(|| help.to_owned()),
            ..unusable(&format!("reference of `{id}`"), &failure)
        })
    }

    /// A solution in a file or a folder. A relative path is taken from the suite.
    pub fn stored(&self, exercise: &Exercise, path: &str) -> Result<Submission> {
        let path = match Path::new(path) {
            path if path.is_absolute() => path.to_owned(),
            path => self.suite.folder()?.join(path),
        };
        if path.is_dir() {
            Tree::open(&path).map(|tree| tree.find(exercise))
        } else {
            named::file(&path, exercise)
        }
    }

    /// A checker or a generator, built with its language's defaults. `role` is for errors.
    pub fn tool(&self, runnable: &Runnable, role: &str) -> Result<Program> {
        let path = match runnable {
            Runnable::Command { command } => return self.command(command, "", role),
            Runnable::Path(path) => path,
            Runnable::Kattis { .. } => return Err(only_a_judge(role)),
        };
        let mut file = self.suite.file(path).map_err(|fault| about(role, fault))?;
        repair_source(&mut file);
        self.build_tool(vec![file], "", &format!("{role} {path}"))
    }

    /// The main file comes first. `keys` are those of an exercise that would build the files.
    pub(super) fn build_tool(&self, files: Vec<File>, keys: &str, what: &str) -> Result<Program> {
        let main = toml::Value::from(&*files[0].path);
        let alone = self.suite.parse("tool", &format!("file = {main}\n{keys}"))?;
        let built = self.builder().build(&alone, files)?.map(|subject| subject.program);
        built.map_err(|failure| unusable(what, &explain::failed_build(failure, &[])))
    }

    fn command(&self, words: &[String], id: &str, role: &str) -> Result<Program> {
        let base = self.suite.root().unwrap_or(Path::new("."));
        command::program(words, base, id).map_err(|fault| about(role, fault))
    }
}

fn only_a_judge(role: &str) -> Fault {
    Fault::new(format!("the {role} cannot be a Kattis validator"))
        .help("`kattis` is for a `checker` or an `interactor`")
}

fn about(role: &str, fault: Fault) -> Fault {
    Fault { cause: format!("the {role} cannot be used: {}", fault.cause), ..fault }
}

fn unusable(what: &str, failure: &Judgement) -> Fault {
    let lines = [&failure.message].into_iter().chain(&failure.evidence.details);
    Fault::new(format!(
        "the {what} cannot be used: {}",
        lines.cloned().collect::<Vec<_>>().join("\n")
    ))
}
