//! What an interactor or a Kattis output validator is given, and how such a program is built.

use std::sync::PoisonError;

use super::Engine;
use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::judge::{Run, explain, ruling};
use crate::language;
use crate::model::{
    Case, Collect, File, Job, Judgement, Limits, Program, Runnable, Stdin, Verdict,
};

/// The arguments and files of one run.
pub struct Brief {
    pub args: Vec<String>,
    pub files: Vec<File>,
    /// The files or folders in which it answers.
    pub answers: Vec<String>,
}

impl Engine {
    /// `expected` is the answer for a Kattis validator that names no other.
    pub(super) fn brief(&self, program: &Runnable, case: &Case, expected: &[u8]) -> Result<Brief> {
        let mut files = case.input.files.clone();
        files.push(File::new("case.stdin", case.input.stdin.bytes()));
        let Runnable::Kattis { args, answer, .. } = program else {
            let args = ["case.stdin", ruling::REASON].map(String::from).into();
            return Ok(Brief { args, files, answers: vec![ruling::REASON.into()] });
        };
        let answer = answer.as_ref().map_or(Ok(expected.to_vec()), |path| self.suite.read(path))?;
        let folder = format!("{}/", ruling::FEEDBACK);
        files.extend([File::new("case.ans", answer), File::new(format!("{folder}.keep"), [])]);
        let args = [&["case.stdin".into(), "case.ans".into(), folder], &args[..]].concat();
        Ok(Brief { args, files, answers: vec![ruling::FEEDBACK.into()] })
    }

    /// Asks a Kattis validator about a program's stdout.
    pub(super) fn validate(
        &self,
        named: &Runnable,
        built: &Program,
        run: &Run,
    ) -> Result<Judgement> {
        let Brief { args, files, answers } = &self.brief(named, run.case, &run.expected.stdout)?;
        let (stdin, collect) = (&Stdin::Piped(run.actual.stdout.clone()), Collect::Named(answers));
        let job = Job { args, files, stdin, collect, ..Job::new(built, Limits::TOOL) };
        Ok(match ruling::rejection(named, &self.runner.run(&job)?, "checker")? {
            Some(why) => explain::with_transcript(run, Judgement::new(Verdict::WrongOutput, why)),
            None => Judgement::pass(),
        })
    }

    /// As [`Self::tool`], but it is built once for all cases, and may be a Kattis validator.
    pub(super) fn shared_tool(&self, runnable: &Runnable, role: &str) -> Result<Program> {
        let mut built = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(program) = built.get(runnable.words()) {
            return Ok(program.clone());
        }
        let program = match runnable {
            Runnable::Kattis { kattis, .. } => self.validator(kattis, role)?,
            _ => self.tool(runnable, role)?,
        };
        built.insert(runnable.words().to_vec(), program.clone());
        Ok(program)
    }

    /// It is one file, or a folder with sources or with its own `build` and `run` scripts.
    fn validator(&self, path: &str, role: &str) -> Result<Program> {
        let mut files = self.suite.files(path.trim_end_matches('/'))?;
        for file in &mut files {
            let inside = file.path.strip_prefix(path).filter(|rest| !rest.is_empty());
            file.path = inside.unwrap_or(paths::name(path)).trim_start_matches('/').to_owned();
            // An archive or a checkout may have lost the mode.
            file.executable |= file.path == "build" || file.path == "run";
        }
        let rank = |file: &File| match paths::split(&file.path) {
            ("build" | "run", "") => Some(0),
            _ if language::of(&file.path).is_none() => None,
            ("__main__", _) => Some(1),
            ("main" | "Main", _) => Some(2),
            (_, ".h" | ".hh" | ".hpp") => None,
            _ => Some(3),
        };
        let main = files.iter().zip(0..).filter_map(|(file, nth)| Some((rank(file)?, nth))).min();
        let (rank, main) = main.ok_or_else(|| {
            Fault::new(format!("the {role} {path} holds no source that Fairmark can build"))
        })?;
        files.swap(0, main);
        let keys = match rank {
            0 if files.iter().any(|file| file.path == "build") => {
                "build = 'sh build'\nrun = './run'"
            }
            0 => "run = './run'",
            _ => "",
        };
        self.build_tool(files, keys, &format!("{role} {path}"))
    }
}
