//! Explains a wrong output.
//!
//! It is compared with the nearest acceptable text, which the matcher found on the way to the
//! verdict. Each kind of difference has a function that recognises it, and the first that does
//! gives the sentence. None takes more than a few passes over the text.

use bstr::ByteSlice;

use super::ending::{ON_ITS_OWN, lacks_file};
use super::flaw::Flaw;
use super::naming::is_prompt;
use super::sides::{self, Sides, is_blank};
use super::transcript::{Transcript, Turn};
use super::{character, difference, layout, misplaced, reconcile, spacing, wording};
use crate::base::text::{self, quote};
use crate::judge::matcher::{self, Comparison};
use crate::judge::{Mismatch, Run, Stream};
use crate::model::{Channel, End, Judgement, Verdict};

/// The judgement, and the place in the transcript where the output goes wrong.
pub fn explain(run: &Run, mismatch: &Mismatch, transcript: &Transcript) -> (Judgement, usize) {
    let Mismatch { stream, closest } = mismatch;
    let nearest = Sides::new(closest, stream.text(run.actual), stream.leniency(run.case));
    let want = reconcile::reconcile(&nearest);
    let mut sides = Sides::new(&want, nearest.got, nearest.leniency);
    let channel = match stream {
        Stream::Stdout => Some(Channel::Stdout),
        Stream::Stderr => Some(Channel::Stderr),
        Stream::File(_) => None,
    };
    let turn = channel.and_then(|channel| turn_of(&sides, channel, transcript));
    if let Some(turn) = &turn {
        sides.start_line_at(turn.resumes_at);
    }
    let misplaced = misplaced::find(run, stream, &sides);
    let across = misplaced.or_else(|| gave_up(run, &sides).filter(|_| *stream == Stream::Stdout));
    let also = (across.is_none() && *stream == Stream::Stdout).then(|| stderr_too(run)).flatten();
    let prompt = turn.as_ref().and_then(|turn| wrong_prompt(&sides, turn));
    let shift = if prompt.is_some() { (0, 0) } else { layout::shift(&sides) };
    let flaw = across
        .or_else(|| ended_too_soon(run, &sides, turn.as_ref()?))
        .or(prompt)
        .unwrap_or_else(|| diagnose(&sides));
    // With no prompts to go by, whether the reference read on is not known.
    let is_silent = turn.as_ref().is_none_or(|turn| is_blank(turn.prompt));
    let unread = first_unread(run).filter(|_| is_silent && *stream == Stream::Stdout).map(|line| {
        format!("Your program ended without reading {line}. Should it have asked again?")
    });
    let has_choice = run.case.input.stdin.bytes().lines().nth(1).is_some();
    let typed = turn.filter(|_| has_choice).map(|turn| quote(turn.typed));
    let sentence = flaw.sentence(stream, sides.line_number(), typed);
    let mut judgement = Judgement::new(Verdict::WrongOutput, sentence);
    judgement.evidence.cause = flaw.cause(stream);
    let own = flaw.advice.or_else(|| never_starts(run)).map(str::to_owned);
    let advice = also.or(own).into_iter().chain(unread).chain(status_too(run));
    judgement.evidence.advice = advice.reduce(|first, second| format!("{first} {second}"));
    judgement.evidence.difference = Some(difference::draw(stream.name(), &sides, shift));
    (judgement, channel.map_or(transcript.end(), |channel| transcript.place(channel, sides.at)))
}

/// The input that the wrong output answers. An error message that was never printed has none.
fn turn_of<'a>(sides: &Sides, channel: Channel, transcript: &'a Transcript) -> Option<Turn<'a>> {
    if channel == Channel::Stderr && sides.at == sides.got.len() {
        return None;
    }
    // A prompt that lacks its last space is wrong before the line that is typed at it.
    let is_in_prompt = sides.lead().last().is_some_and(|last| *last != b' ')
        && sides.want[sides.at..].starts_with(b" ");
    transcript.turn_before(channel, sides.at - usize::from(is_in_prompt))
}

/// Tries each kind of flaw, starting with those that explain the most.
fn diagnose(sides: &Sides) -> Flaw {
    let is_spacing = sides::ink(sides.want).eq(sides::ink(sides.got));
    let kinds = [
        layout::absent,
        character::stray,
        character::placeholder,
        layout::length,
        layout::order,
        spacing::alone,
        layout::shifted,
        layout::preamble,
        character::lookalike,
        character::cell,
        wording::first_change,
        spacing::at_parting,
    ];
    // The rows of a triangle that is upside down also differ only in where the lines break.
    let spacing =
        is_spacing.then(|| layout::order(sides).or_else(|| spacing::at_parting(sides))).flatten();
    spacing.or_else(|| kinds.iter().find_map(|kind| kind(sides))).unwrap_or_else(|| {
        let (want, got) = (&sides.want[sides.at..], &sides.got[sides.at..]);
        Flaw::line(format!("has {}", wording::contrast(want, got)))
    })
}

/// The output is right as far as it goes, and then the program failed and said why.
fn gave_up(run: &Run, sides: &Sides) -> Option<Flaw> {
    let is_news = |line: &&[u8]| !is_blank(line) && !run.expected.stderr.contains_str(line);
    let complaint = run.actual.stderr.lines().find(is_news)?.trim_ascii();
    let has_stopped = sides.at == sides.got.len() && !is_blank(&sides.want[sides.at..]);
    if !has_stopped || [End::Exit(0), run.expected.end].contains(&run.actual.end) {
        return None;
    }
    let flaw = Flaw::program("stopped early with an error")
        .detail(format!(": {}", text::clip(complaint, 160)));
    Some(match lacks_file(complaint) {
        true => flaw.advice(ON_ITS_OWN),
        false => flaw,
    })
}

/// The program left a dialogue in which the reference went on to prompt again.
fn ended_too_soon(run: &Run, sides: &Sides, turn: &Turn) -> Option<Flaw> {
    let prompt = turn.prompt.trim_ascii();
    let is_asked_again = !is_blank(prompt) && sides.want[sides.at..].contains_str(prompt);
    (turn.is_last && first_unread(run).is_some() && is_asked_again)
        .then(|| Flaw::program("ended when it should have asked again").after_input())
}

/// The first line of a dialogue that the program left without reading.
fn first_unread(run: &Run) -> Option<String> {
    let typed = run.actual.events.iter().filter(|event| event.channel == Channel::Typed).count();
    run.case.input.stdin.bytes().lines().nth(typed).filter(|_| typed > 0).map(quote)
}

/// Both sides prompt again, in different words. What follows either prompt is left out of it.
fn wrong_prompt(sides: &Sides, turn: &Turn) -> Option<Flaw> {
    let ending = turn.prompt.last_chunk::<2>().filter(|_| is_prompt(turn.prompt))?;
    let (want, got) = sides.lines();
    let [want, got] = [want, got].map(|line| Some(&line[..line.find(ending)? + ending.len()]));
    let prompts = Sides::new(want?, got?, sides.leniency);
    if prompts.at != sides.lead().len() || prompts.want == prompts.got {
        return None;
    }
    character::lookalike(&prompts).or_else(|| wording::first_change(&prompts))
}

/// A silent Python file whose `main` is named only where it is defined.
fn never_starts(run: &Run) -> Option<&'static str> {
    let file = run.sources.first().filter(|file| file.path.ends_with(".py"))?;
    let is_uncalled =
        file.bytes.contains_str("def main(") && file.bytes.find_iter("main(").count() == 1;
    (is_uncalled && run.actual.stdout.is_empty())
        .then_some("Your file defines main, but never calls it. Add main() as its last line.")
}

fn status_too(run: &Run) -> Option<String> {
    let (End::Exit(wanted), End::Exit(status)) = (run.expected.end, run.actual.end) else {
        return None;
    };
    (status != wanted && !run.case.compare.ignore_status)
        .then(|| format!("The exit status was {status}, where {wanted} belongs."))
}

/// A missing or unwanted error message is often the reason for what went wrong on stdout.
fn stderr_too(run: &Run) -> Option<String> {
    let (got, leniency) = (&run.actual.stderr, &run.case.compare.stderr);
    let compared =
        leniency.uses_snapshot().then(|| matcher::compare(&run.expected.stderr, got, leniency));
    let Some(Comparison::Closest(closest)) = compared else { return None };
    let want = reconcile::reconcile(&Sides::new(&closest, got, leniency));
    let sides = Sides::new(&want, got, leniency);
    let sentence = diagnose(&sides).sentence(&Stream::Stderr, sides.line_number(), None);
    Some(format!("Also: {sentence}"))
}
