//! `--report`: files that hold the results so far, so that a grader that is stopped loses nothing.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Instant;

use anstream::adapter::strip_str;
use clap::ValueEnum;

use crate::base::disk;
use crate::base::fault::Result;
use crate::engine::Plan;
use crate::model::{CaseResult, ExerciseResult, Isolation, Judgement, Results, Verdict};
use crate::report::{self, Format, ReportOptions};
use crate::submission::Submission;

#[derive(clap::Args, Clone, Default)]
pub struct ReportArgs {
    /// Also write the results to a file, as in junit=results.xml; may be repeated
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = parse)]
    files: Vec<(Format, PathBuf)>,
}

/// Hears of a judgement, with the index of its exercise and of its case.
pub type ReportListener<'a> = &'a (dyn Fn(usize, usize, &Judgement) + Sync);

fn parse(text: &str) -> Result<(Format, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, path)| !path.is_empty());
    let (format, path) = parts.ok_or("expected a format and a file, as in junit=results.xml")?;
    let format = Format::from_str(format, true).map_err(|_| {
        let known = Format::value_variants().iter().filter_map(Format::to_possible_value);
        let names = known.map(|value| value.get_name().to_owned());
        format!("the formats are {}", crate::base::text::list(names))
    })?;
    // Each write replaces the file, which must never happen to a device.
    if path.starts_with("/dev/") && !path.starts_with("/dev/shm/") {
        return Err("a report goes to a regular file; --format prints one".into());
    }
    Ok((format, path.into()))
}

impl ReportArgs {
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files.iter().filter_map(|(_, path)| std::path::absolute(path).ok()).collect()
    }

    /// Replaces what an earlier run left, before anything can fail. The report names no cause,
    /// because a fault of the suite may quote a hidden case.
    pub fn begin(&self) -> Result<()> {
        let message = "Grading could not start, so this is not your mark. Tell your instructor.";
        let case = CaseResult::named("start", Judgement::new(Verdict::GraderError, message));
        let exercise = ExerciseResult {
            id: "fairmark".into(),
            notes: vec![message.into()],
            cases: vec![case],
            ..ExerciseResult::default()
        };
        self.write(&Results { isolation: Isolation::Portable, exercises: vec![exercise] })
    }

    /// Keeps the files up to date while `grade` runs, and ends with its results.
    pub fn follow(
        &self,
        work: &[(Plan, Submission)],
        isolation: Isolation,
        grade: impl FnOnce(ReportListener) -> Results,
    ) -> Result<Results> {
        if self.files.is_empty() {
            return Ok(grade(&|_, _, _| ()));
        }
        let so_far = Results { isolation, exercises: work.iter().map(unfinished).collect() };
        self.write(&so_far)?;
        let (sender, news) = mpsc::channel();
        let results = thread::scope(|scope| {
            scope.spawn(|| self.keep_writing(so_far, news));
            grade(&move |exercise, case, judgement| {
                let (plan, submission) = &work[exercise];
                if submission.forfeiting_name(&plan.exercise).is_none() {
                    let _ = sender.send((exercise, case, judgement.clone()));
                }
            })
        });
        self.write(&results).map(|()| results)
    }

    /// A fault here is left for the last write to report.
    fn keep_writing(&self, mut so_far: Results, news: Receiver<(usize, usize, Judgement)>) {
        while let Ok(first) = news.recv() {
            for (exercise, case, judgement) in [first].into_iter().chain(news.try_iter()) {
                so_far.exercises[exercise].cases[case].judgement = judgement;
            }
            for exercise in &mut so_far.exercises {
                exercise.settle_groups();
            }
            let start = Instant::now();
            let _ = self.write(&so_far);
            // Thousands of quick cases share a write, and leave the processor to the cases.
            thread::sleep(start.elapsed() * 3);
        }
    }

    fn write(&self, results: &Results) -> Result<()> {
        self.files.iter().try_for_each(|(format, path)| {
            let text = report::render(*format, results, ReportOptions::FULL);
            match format {
                Format::Human => disk::write(path, strip_str(&text).to_string()),
                _ => disk::write(path, text),
            }
        })
    }
}

fn unfinished((plan, _): &(Plan, Submission)) -> ExerciseResult {
    let waiting = Judgement::new(Verdict::GraderError, "Grading was stopped before this case.");
    let cases = plan.exercise.cases.iter().map(|case| CaseResult::new(case, waiting.clone()));
    ExerciseResult::new(&plan.exercise, Vec::new(), cases.collect())
}
