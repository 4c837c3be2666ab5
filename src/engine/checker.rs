//! Asks a suite's own checker whether an answer is right.

use bstr::ByteSlice;

use super::Engine;
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::judge::{Run, explain};
use crate::model::{End, File, Job, Judgement, Limits, Program, Runnable, Verdict};

const LONGEST_MESSAGE: usize = 500;

impl Engine {
    pub(super) fn check(
        &self,
        named: &Runnable,
        checker: &Program,
        run: &Run,
    ) -> Result<Judgement> {
        if let Runnable::Kattis { .. } = named {
            return self.validate(named, checker, run);
        }
        let streams = [
            File::new("case.stdin", run.case.input.stdin.bytes()),
            File::new("expected.stdout", &run.expected.stdout[..]),
            File::new("actual.stdout", &run.actual.stdout[..]),
        ];
        let args = streams.each_ref().map(|file| file.path.clone());
        let written = run.actual.clone().into_files().into_iter();
        let written = written.map(|file| File::new(format!("written/{}", file.path), file.bytes));
        let files: Vec<_> =
            run.case.input.files.iter().cloned().chain(streams).chain(written).collect();
        let said = self.runner.run(&Job {
            args: &args,
            files: &files,
            ..Job::new(checker, Limits::TOOL)
        })?;
        let sentence = |line: &[u8]| visible(&line[..line.len().min(LONGEST_MESSAGE)]);
        // A Python checker that prints and then fails by accident also exits with 1.
        let has_crashed = explain::has_traceback(&said.stderr);
        match (said.end, said.stdout.trim().lines().next()) {
            (End::Exit(0), _) => Ok(Judgement::pass()),
            (End::Exit(1), Some(reason)) if !has_crashed => Ok(explain::with_transcript(
                run,
                Judgement::new(Verdict::WrongOutput, sentence(reason)),
            )),
            (end, _) => {
                let last_words = said.stderr.trim().lines().next_back().map(sentence);
                let last_words = last_words.map_or_else(String::new, |words| format!(": {words}"));
                Err(Fault::new(format!("the checker {end} and gave no verdict{last_words}")))
            }
        }
    }
}
