//! Finds out whether a program that ran out of time spent it on loading libraries.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use super::Engine;
use crate::base::text::clip;
use crate::build::Subject;
use crate::judge::Run;
use crate::language;
use crate::model::{Action, Blame, End, Judgement, Limit};

/// The share of a run that its imports must take to be named.
const MOST_OF_IT: f64 = 0.6;

impl Engine {
    /// Runs the first half of the case again, while the interpreter itself times each import.
    pub(super) fn with_slow_import(
        &self,
        subject: &Subject,
        run: &Run,
        mut judgement: Judgement,
    ) -> Judgement {
        let is_early = run.actual.end == End::Exceeded(Limit::Time) && run.actual.stdout.is_empty();
        let is_one_run = matches!(run.case.action, Action::Run | Action::Call(_) | Action::Repl(_));
        if let Some(module) =
            (is_early && is_one_run).then(|| self.slow_import(subject, run)).flatten()
        {
            judgement.evidence.advice = Some(format!(
                "Much of that time went on importing {module}. Remove the import if your program \
                 does not need it. If the exercise calls for it, tell the course's staff."
            ));
            judgement.evidence.blame = Blame::Known;
        }
        judgement
    }

    fn slow_import(&self, subject: &Subject, run: &Run) -> Option<String> {
        let language = subject.language?;
        let timer = language::diagnostics_of(language).import_timer.as_ref()?;
        subject.sources.iter().find(|file| !language::uses(file).is_empty())?;
        let mut case = run.case.clone();
        case.limits.time /= 2;
        case.input.env.push((timer.variable.clone(), "1".into()));
        let start = Instant::now();
        let outcome = self.run(subject, &case, Some(run.expected)).ok()?;
        // The interpreter reports time on the clock, so a busy machine stretches both alike.
        let whole = start.elapsed();
        let mut times = BTreeMap::<_, Duration>::new();
        for found in timer.line.captures_iter(&outcome.stderr) {
            let taken = Duration::from_micros(found["microseconds"].to_str().ok()?.parse().ok()?);
            *times.entry(clip(&found["module"], 60)).or_default() += taken;
        }
        let total: Duration = times.values().sum();
        tracing::debug!(?total, ?whole, "timed the imports");
        // A library's time may be that of those beneath it, so the student's own import is named.
        let is_named =
            |module: &String| subject.sources.iter().any(|it| it.bytes.contains_str(module));
        let slowest = times.into_iter().max_by_key(|(module, time)| (is_named(module), *time));
        slowest.filter(|_| total >= whole.mul_f64(MOST_OF_IT)).map(|(module, _)| module)
    }
}
