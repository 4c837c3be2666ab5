//! Puts a failure into words, and gathers what a report shows under them.
//!
//! A wrong output is compared with the nearest acceptable text, which the matcher found while it
//! reached the verdict. Each kind of difference has a function that recognises it; the first that
//! does gives the sentence. No step takes more than a few passes over the text.

mod character;
mod compiler;
mod difference;
mod ending;
mod finding;
mod layout;
mod misplaced;
mod naming;
mod number;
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
mod wording;

use bstr::ByteSlice;
use finding::Finding;
use sides::{Sides, is_blank};
use transcript::Transcript;

use super::{Judgement, Mismatch, Run, Stream, Verdict};
use crate::digest::Digest;
use crate::run::{Channel, End, File, Outcome};
use crate::suite::Leniency;
use crate::text::{self, quote};

pub fn wrong_output(run: &Run, mismatch: &Mismatch) -> Judgement {
    let stream = &mismatch.stream;
    let sides = Sides::new(&mismatch.closest, printed(run.actual, stream), leniency(run, stream));
    let want = reconcile::reconcile(&sides);
    let sides = Sides::new(&want, sides.got, sides.leniency);
    let transcript = Transcript::new(run);
    let place = match stream {
        Stream::Stdout => transcript.place(Channel::Stdout, sides.at),
        Stream::Stderr => transcript.place(Channel::Stderr, sides.at),
        Stream::File(_) => transcript.end(),
    };
    let finding = misplaced::find(run, stream, sides.lines())
        .or_else(|| ended_too_soon(run, &sides, &transcript, place))
        .unwrap_or_else(|| diagnose(&sides));
    let typed = transcript.typed_before(place).filter(|_| !matches!(stream, Stream::File(_)));
    let sentence = finding.sentence(stream, sides.line_number(), typed.map(quote));
    let mut judgement = Judgement::new(Verdict::WrongOutput, sentence);
    judgement.evidence.cause = finding.cause(stream);
    judgement.evidence.advice = finding.advice.map(str::to_owned);
    judgement.evidence.difference = Some(difference::draw(name(stream), &sides));
    show(run, &transcript, place, judgement)
}

/// A run that did not end as expected. The verdict follows from how it ended.
pub fn ending(run: &Run) -> Judgement {
    let transcript = Transcript::new(run);
    show(run, &transcript, transcript.end(), ending::explain(run, &transcript))
}

/// Adds the end of the transcript to a failure that already has its sentence.
pub fn with_transcript(run: &Run, judgement: Judgement) -> Judgement {
    let transcript = Transcript::new(run);
    show(run, &transcript, transcript.end(), judgement)
}

/// Swaps in the whole transcript, unless it is very long.
pub fn in_full(run: &Run, mut judgement: Judgement) -> Judgement {
    if let Some(whole) = Transcript::new(run).whole() {
        judgement.evidence.transcript = whole;
    }
    judgement
}

/// Names the student's line, if the sanitizers' `report` on the same case does.
pub fn with_sanitizer(run: &Run, judgement: Judgement, report: &[u8]) -> Judgement {
    sanitizer::add(judgement, report, run.sources)
}

/// A note, if the main file is still the starter, however an editor has spaced it.
pub fn untouched(files: &[File], starter: &File) -> Option<String> {
    let main =
        files.first().filter(|main| sides::ink(&main.bytes).eq(sides::ink(&starter.bytes)))?;
    Some(format!(
        "{} is still the starter file, unchanged. Write your code in it and save it; if you have, \
         check that this is the copy that you edited.",
        text::visible(&main.path)
    ))
}

pub fn not_built(compiler_output: &[u8], sources: &[File]) -> Judgement {
    compiler::explain(compiler_output, sources)
}

/// From the kinds that explain the most to those that explain the least.
fn diagnose(sides: &Sides) -> Finding {
    let is_spacing = sides::ink(sides.want).eq(sides::ink(sides.got));
    let kinds = [
        layout::absent,
        character::stray,
        layout::length,
        layout::order,
        spacing::alone,
        layout::shifted,
        character::lookalike,
        character::cell,
        wording::first_change,
        spacing::at_parting,
    ];
    let spacing = is_spacing.then(|| spacing::at_parting(sides)).flatten();
    spacing.or_else(|| kinds.iter().find_map(|kind| kind(sides))).unwrap_or_else(|| {
        let (want, got) = (&sides.want[sides.at..], &sides.got[sides.at..]);
        Finding::line(format!("has {}", wording::contrast(want, got)))
    })
}

/// The program left a dialogue in which the reference went on to prompt again.
fn ended_too_soon(
    run: &Run,
    sides: &Sides,
    transcript: &Transcript,
    place: usize,
) -> Option<Finding> {
    let typed = run.actual.events.iter().filter(|event| event.channel == Channel::Typed);
    let has_unread =
        typed.map(|event| event.len).sum::<usize>() < run.case.input.stdin.bytes().len();
    let [prompt, typed, after] = transcript.last_turn()?;
    let is_asked_again =
        !is_blank(prompt) && sides.want[sides.at..].contains_str(prompt.trim_ascii());
    let is_last_turn = place + after.len() >= transcript.end();
    (has_unread && is_asked_again && is_last_turn).then(|| {
        Finding::program("ended when it should have asked again")
            .detail(format!(", after the input {}", quote(typed)))
    })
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
        run.case.input.writes.iter().map(|path| printed(run.actual, &Stream::File(path.clone())));
    judgement.evidence.output_digest = digest.parts(files).finish();
    judgement
}

fn name(stream: &Stream) -> String {
    text::visible(stream.to_string())
}

fn printed<'a>(outcome: &'a Outcome, stream: &Stream) -> &'a [u8] {
    super::streams::contents(outcome, stream).unwrap_or_default()
}

fn leniency<'a>(run: &Run<'a>, stream: &Stream) -> &'a Leniency {
    match stream {
        Stream::Stdout => &run.case.compare.stdout,
        Stream::Stderr => &run.case.compare.stderr,
        Stream::File(_) => &run.case.compare.files,
    }
}
