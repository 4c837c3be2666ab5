//! Puts a failure into words, and gathers what a report shows under them.
//!
//! `output` explains a wrong output, `ending` a crash or a limit, and `compiler` a failed build.
//! What they return is bounded in size and safe to print, whatever the program printed.

mod character;
mod compiler;
mod difference;
mod ending;
mod excerpt;
mod flaw;
mod layout;
mod limit;
mod misplaced;
mod naming;
mod number;
mod output;
mod reconcile;
mod repetition;
mod sanitizer;
mod sides;
mod source;
mod spacing;
#[cfg(test)]
mod tests;
mod traceback;
mod transcript;
mod unbuilt;
mod wording;

#[cfg(test)]
pub use compiler::not_built;
pub use traceback::has_python_traceback;
use transcript::Transcript;
pub use unbuilt::failed_build;

use super::{Mismatch, Run, Stream};
use crate::base::digest::Digest;
use crate::base::text;
use crate::model::{End, File, Judgement, Outcome};

pub fn wrong_output(run: &Run, mismatch: &Mismatch) -> Judgement {
    let transcript = Transcript::new(run);
    let (judgement, place) = output::explain(run, mismatch, &transcript);
    show(run, &transcript, place, judgement)
}

/// A run that did not end as expected. The verdict follows from how it ended.
pub fn ending(run: &Run) -> Judgement {
    let transcript = Transcript::new(run);
    show(run, &transcript, transcript.end(), ending::explain(run, &transcript))
}

/// The name of the exception that ended a run, and where on stderr its report starts.
pub fn uncaught(run: &Run) -> Option<(String, usize)> {
    Some((traceback::Traceback::read(run)?.name, traceback::start(run)?))
}

/// Adds the end of the transcript to a failure that already has its sentence.
pub fn with_transcript(run: &Run, judgement: Judgement) -> Judgement {
    let transcript = Transcript::new(run);
    show(run, &transcript, transcript.end(), judgement)
}

/// Shows the whole transcript and all that was expected, unless they are very long.
pub fn in_full(run: &Run, mut judgement: Judgement) -> Judgement {
    if let Some(whole) = Transcript::new(run).whole() {
        judgement.evidence.transcript = whole;
    }
    let files = run.case.input.writes.iter().cloned().map(Stream::File);
    let differs = |stream: &Stream| {
        judgement.evidence.difference.as_ref().is_some_and(|found| found.stream == stream.name())
    };
    if let Some(stream) = [Stream::Stdout, Stream::Stderr].into_iter().chain(files).find(differs) {
        judgement.evidence.expected = excerpt::all_lines(stream.text(run.expected));
    }
    judgement
}

/// Names the student's line, if the sanitizers' `report` on the same case does.
pub fn with_sanitizer(run: &Run, judgement: Judgement, report: &[u8]) -> Judgement {
    sanitizer::add(judgement, report, run.sources)
}

/// A note, if the main file is still the starter. An editor may have changed its whitespace.
pub fn untouched(files: &[File], starter: &File) -> Option<String> {
    let main =
        files.first().filter(|main| sides::ink(&main.bytes).eq(sides::ink(&starter.bytes)))?;
    Some(format!(
        "{} is still the starter file, unchanged. Write your code in it and save it; if you have, \
         check that this is the copy that you edited.",
        text::visible(&main.path)
    ))
}

fn show(run: &Run, transcript: &Transcript, place: usize, mut judgement: Judgement) -> Judgement {
    let Outcome { stdout, stderr, end, .. } = run.actual;
    judgement.evidence.transcript = transcript.around(place);
    // How much an endless loop had printed when it was stopped is a matter of chance.
    let digest = match end {
        End::Exceeded(_) => Digest::default().part(format!("{end:?}")),
        _ => Digest::default().part(stdout).part(stderr),
    };
    let files =
        run.case.input.writes.iter().map(|path| Stream::File(path.clone()).text(run.actual));
    judgement.evidence.output_digest = digest.parts(files).finish();
    judgement
}
