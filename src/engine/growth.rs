//! Runs a growth case at each of its sizes, in rounds, until its times decide.

use super::Engine;
use super::evaluate::{Candidate, Evaluation};
use crate::base::fault::Result;
use crate::build::Subject;
use crate::judge::growth::{self, Conclusion, FEWEST_ROUNDS, MOST_ROUNDS, Timings};
use crate::model::{Case, End, Growth, Judgement, Limit, MeantStatus, Outcome, SizedCase, Verdict};
use crate::run::TIMED;

const OUT_OF_TIME: End = End::Exceeded(Limit::Time);

impl Engine {
    /// The evaluation holds the last run, which is the one that failed if any did.
    pub fn time_growth(
        &self,
        candidate: &Candidate,
        case: &Case,
        growth: &Growth,
        expected: &Outcome,
    ) -> Result<(Evaluation, Timings)> {
        growth::too_close(growth).map_or(Ok(()), Err)?;
        // A checking build is too slow for more than the first run.
        let plain = self.candidate(candidate.plan, candidate.subject).without_memory_check();
        let mut timings = Timings::new(growth.at_most);
        let (mut last, mut near_miss) = (None, None);
        for round in 1..=MOST_ROUNDS {
            // The sizes take turns, so that a busy spell slows them all.
            for (sized, (_, expected)) in growth.sizes.iter().zip(case.runs(expected)) {
                let candidate = if last.is_none() { candidate } else { &plain };
                let run = self.run_and_assess(candidate, &timed(&sized.case), expected)?;
                timings.add(sized.size, run.actual.cpu);
                let judgement = growth::at_size(sized.size, run.judgement.clone());
                match judgement.verdict {
                    Verdict::Pass => {}
                    _ if judgement.share > 0.0 => near_miss = near_miss.or(Some(judgement)),
                    // It has kept to the limit once, so this run only shows noise.
                    _ if run.actual.end == OUT_OF_TIME && round > 1 => {}
                    _ if run.actual.end == OUT_OF_TIME => {
                        let explained = self.explain_timeout(&plain, growth, &mut timings)?;
                        let judgement = explained.unwrap_or(judgement);
                        return Ok((Evaluation { judgement, ..run }, timings));
                    }
                    _ => return Ok((Evaluation { judgement, ..run }, timings)),
                }
                last = Some(run);
            }
            self.time_start_up(candidate.subject, growth, &mut timings)?;
            let conclusion = timings.conclusion();
            tracing::debug!(case = case.name, round, ?conclusion, ?timings, "timed each size");
            if conclusion != Conclusion::Undecided {
                break;
            }
        }
        let timed = growth::judge(&timings);
        let judgement = near_miss.filter(|_| timed.verdict == Verdict::Pass).unwrap_or(timed);
        let (actual, wall) = last.map(|run| (run.actual, run.wall)).unwrap_or_default();
        Ok((Evaluation { actual, judgement, wall }, timings))
    }

    /// The case has failed. Only the two quickest runs are repeated, to give that its evidence.
    fn explain_timeout(
        &self,
        Candidate { subject, .. }: &Candidate,
        growth: &Growth,
        timings: &mut Timings,
    ) -> Result<Option<Judgement>> {
        if timings.sizes.len() < 2 {
            return Ok(None);
        }
        let SizedCase { size, case } = &growth.sizes[0];
        for _ in 0..FEWEST_ROUNDS {
            self.time_start_up(subject, growth, timings)?;
            timings.add(*size, self.run(subject, &timed(case), None)?.cpu);
        }
        Ok(growth::explain_timeout(timings))
    }

    /// The author did not choose this size, so the answer is not judged. But a run that fails
    /// takes another time to end than one that works, and is left out.
    fn time_start_up(&self, subject: &Subject, growth: &Growth, times: &mut Timings) -> Result<()> {
        let Some(SizedCase { size, case }) = &growth.baseline else { return Ok(()) };
        let run = self.run(subject, &timed(case), None)?;
        let has_raised = run.replies().lines.iter().any(|line| line.raised.is_some());
        if run.end == End::Exit(case.status.map_or(0, MeantStatus::code)) && !has_raised {
            times.add(*size, run.cpu);
        }
        Ok(())
    }

    /// One run of each size, as far as the first that does not end by itself.
    pub(super) fn run_sizes(&self, subject: &Subject, growth: &Growth) -> Result<Outcome> {
        let mut earlier = Vec::<Outcome>::new();
        for sized in &growth.sizes {
            if earlier.last().is_none_or(|run| matches!(run.end, End::Exit(_))) {
                earlier.push(self.run(subject, &timed(&sized.case), None)?);
            }
        }
        Ok(Outcome::of_runs(earlier))
    }
}

fn timed(case: &Case) -> Case {
    let mut case = case.clone();
    case.input.env.push((TIMED.into(), "1".into()));
    case
}
