//! Judges stdout, stderr and each written file.

use super::matcher::{self, Comparison};
use super::{Mismatch, Run, Stream, demands, explain};
use crate::base::text::visible;
use crate::model::{Judgement, Leniency, Outcome, Verdict, Written};

/// The first stream that is wrong. It earns a near miss's share only if no stream is worse.
pub fn failure(run: &Run) -> Option<Judgement> {
    let compare = &run.case.compare;
    let files =
        run.case.input.writes.iter().map(|name| (Stream::File(name.clone()), &compare.files));
    let streams = [(Stream::Stdout, &compare.stdout), (Stream::Stderr, &compare.stderr)];
    let mut failures =
        streams.into_iter().chain(files).filter_map(|(s, l)| judge_stream(run, s, l));
    let first = failures.next()?;
    if first.share > 0.0 {
        return failures.find(|other| other.share == 0.0).or(Some(first));
    }
    Some(first)
}

fn judge_stream(run: &Run, stream: Stream, leniency: &Leniency) -> Option<Judgement> {
    let wrong = |message| {
        Some(explain::with_transcript(run, Judgement::new(Verdict::WrongOutput, message)))
    };
    let name = visible(stream.to_string());
    let (expected, actual) = match (contents(run.expected, &stream), contents(run.actual, &stream))
    {
        (Some(expected), Some(actual)) => (expected, actual),
        (None, None) => return None,
        (None, Some(_)) => return wrong(format!("Your program wrote {name}; here it should not.")),
        (Some(_), None) if run.actual.files.contains_key(&stream.to_string()) => {
            return wrong(format!("{name} is not a regular file, so it was not read."));
        }
        (Some(_), None) => return wrong(format!("Your program did not write the file {name}.")),
    };
    if let Some(message) = demands::unmet(run.actual, &stream, actual, leniency) {
        return wrong(message);
    }
    let left_to_checker = run.case.checker().is_some() && stream != Stream::Stderr;
    if left_to_checker || !leniency.uses_snapshot() {
        return None;
    }
    match matcher::compare(expected, actual, leniency) {
        Comparison::Accepted => None,
        Comparison::TooManyReadings => Some(Judgement::new(
            Verdict::GraderError,
            format!(
                "The `also` rules allow too many readings of this {name}; make their patterns narrower."
            ),
        )),
        Comparison::Closest(closest) => {
            let near =
                run.case.near_miss > 0.0 && matcher::is_near_miss(expected, actual, leniency);
            let share = if near { run.case.near_miss } else { 0.0 };
            Some(Judgement { share, ..explain::wrong_output(run, &Mismatch { stream, closest }) })
        }
    }
}

pub fn contents<'a>(outcome: &'a Outcome, stream: &Stream) -> Option<&'a [u8]> {
    match stream {
        Stream::Stdout => Some(&outcome.stdout),
        Stream::Stderr => Some(&outcome.stderr),
        Stream::File(name) => match outcome.files.get(name)? {
            Written::Regular { bytes, .. } => Some(bytes),
            Written::NotRegular => None,
        },
    }
}
