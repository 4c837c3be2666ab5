//! Judges a function case. The verdict comes from the usual comparison of the answer's text with
//! the snapshot; this module speaks of the call where that would speak of a program's output.

use bstr::ByteSlice;

use super::matcher::{self, Comparison};
use super::{Run, explain};
use crate::base::text::{clip, quote};
use crate::model::protocol::{Answer, CallContext, CallResult};
use crate::model::{Call, End, Evidence, Judgement, Location, Outcome, Value, Verdict};

/// The most characters of a call or a value that a sentence shows.
const LONGEST: usize = 120;

pub fn judge(run: &Run, call: &Call) -> Judgement {
    let shown = clip(call.to_string(), LONGEST);
    let judgement = match Answer::of(run.actual) {
        Some(Ok(answer)) => answered(run, call, &shown, &answer),
        Some(Err(error)) => {
            let message = format!("The answer to {shown} breaks the call protocol: {error}.");
            Judgement::new(Verdict::WrongOutput, clip(message, 400))
        }
        None => unanswered(run, call, &shown),
    };
    if call.optional && judgement.verdict.is_failure() {
        let message = format!("Not graded, and only for your information: {}", judgement.message);
        return Judgement { verdict: Verdict::Skipped, message, ..judgement };
    }
    judgement
}

fn answered(run: &Run, call: &Call, shown: &str, answer: &Answer) -> Judgement {
    let Answer { result, context, .. } = answer;
    let is_wanted = |name: &String| first_line(run.expected) == format!("raised {name}").as_bytes();
    let mut judgement = match result {
        CallResult::Missing(why) => Judgement::new(Verdict::WrongOutput, clip(why, 400)),
        CallResult::Returned(_) => compare(run, call, shown),
        CallResult::Raised(name) if context.bases.iter().chain([name]).any(is_wanted) => {
            let (own, wanted) = (first_line(run.actual), first_line(run.expected));
            let stdout = run.actual.stdout.replacen(own, wanted, 1);
            let as_wanted = Outcome { stdout, ..run.actual.clone() };
            compare(&Run { actual: &as_wanted, ..*run }, call, shown)
        }
        CallResult::Raised(name) => raised(run, shown, name, context),
    };
    if judgement.verdict.is_failure() {
        let details = &mut judgement.evidence.details;
        details.extend(context.notes.iter().take(3).map(|note| clip(note, 200)));
        if !context.printed.is_empty() {
            details.push(format!("It printed {}.", quote(context.printed.trim_end())));
        }
    }
    judgement
}

fn compare(run: &Run, call: &Call, shown: &str) -> Judgement {
    let mut judgement = super::program(run);
    let Evidence { transcript, difference, cause, advice, .. } = &mut judgement.evidence;
    transcript.clear();
    let is_about_a_file = difference.as_ref().is_some_and(|lines| lines.stream != "stdout");
    let is_explained = run.case.statistics().is_some() || is_about_a_file;
    if judgement.verdict != Verdict::WrongOutput
        || is_explained
        || run.actual.stdout == run.expected.stdout
    {
        return judgement;
    }
    let (want, got) = (first_line(run.expected), first_line(run.actual));
    let leniency = &run.case.compare.stdout;
    let is_accepted = matches!(matcher::compare(want, got, leniency), Comparison::Accepted);
    let fault = if is_accepted { wrong_change(run) } else { wrong_result(run, call) };
    // The picture of the place where two texts part is needed only if the sentence cuts them.
    if [run.expected, run.actual].iter().all(|outcome| outcome.stdout.len() <= LONGEST) {
        *difference = None;
    }
    *cause = call.name.clone();
    *advice = (got == b"None" && !is_accepted && call.arguments.is_some()).then(|| {
        "A function that ends without `return` gives None. Printing is not returning.".to_owned()
    });
    Judgement { message: format!("{shown} {fault}."), ..judgement }
}

fn wrong_result(run: &Run, call: &Call) -> String {
    let verb = if call.arguments.is_some() { "returned" } else { "is" };
    let (want, got) = (first_line(run.expected), first_line(run.actual));
    let kind = |text: &[u8]| text.to_str().ok()?.parse().ok().as_ref().map(Value::kind);
    let [wanted, given] = [want, got].map(|text| clip(text, LONGEST));
    let is_exact = run.case.compare.stdout.uses_snapshot();
    match (kind(want), kind(got)) {
        _ if want.starts_with(b"raised ") => format!("{verb} {given}; it should have {wanted}"),
        (Some(kind), other) if other != Some(kind) && !is_exact => {
            format!("{verb} {given}; expected {kind}")
        }
        _ if !is_exact => format!("{verb} {given}, which this case does not accept"),
        (Some(kind), Some(other)) if kind != other && ![kind, other].contains(&"None") => {
            format!("{verb} {given}, {other}; expected {wanted}, {kind}")
        }
        _ if wanted == given => format!("{verb} a long value that starts right and then differs"),
        _ => format!("{verb} {given}; expected {wanted}"),
    }
}

/// The result is right, so a later line differs: `argument N is now VALUE`.
fn wrong_change(run: &Run) -> String {
    let (wants, gots) = (changes(run.expected), changes(run.actual));
    let find = |changes: &[(&str, &str)], number| {
        changes.iter().find(|(other, _)| *other == number).map(|(_, value)| clip(value, LONGEST))
    };
    let differing =
        wants.iter().chain(&gots).find(|one| !wants.contains(one) || !gots.contains(one));
    let Some(&(number, _)) = differing else { return "gave the wrong result".into() };
    match (find(&wants, number), find(&gots, number)) {
        (Some(want), Some(got)) if want != got => {
            format!("changed {number} to {got}; expected {want}")
        }
        (Some(want), None) => format!("left {number} as it was; it should have become {want}"),
        (None, Some(got)) => format!("changed {number} to {got}; it should be left as it was"),
        _ => format!("changed {number} to a long value that starts right and then differs"),
    }
}

fn changes(outcome: &Outcome) -> Vec<(&str, &str)> {
    let lines = outcome.stdout.lines().skip(1);
    lines.filter_map(|line| line.to_str().ok()?.split_once(" is now ")).collect()
}

fn raised(run: &Run, shown: &str, name: &str, context: &CallContext) -> Judgement {
    let source = run.sources.iter().find(|file| file.path == context.file);
    let place = context.line.map_or_else(String::new, |line| format!(" on line {line}"));
    let cause = format!("raised {}{place}", clip(name, 60));
    let mut message = format!("{shown} {cause}");
    if let Some(wanted) = first_line(run.expected).strip_prefix(b"raised ") {
        message += &format!("; expected {}", clip(wanted, 60));
    } else if !context.message.is_empty() {
        message += &format!(": {}", clip(context.message.trim_end_matches('.'), 200));
    }
    let mut judgement = Judgement::new(Verdict::Crash, message + ".");
    judgement.evidence.cause = cause;
    if let Some((file, line)) = source.zip(context.line) {
        let code = file.bytes.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        judgement.evidence.details.push(format!("line {line}: {}", clip(code.trim(), 68)));
        judgement.evidence.location = Some(Location { file: clip(&file.path, 200), line });
    }
    judgement
}

fn unanswered(run: &Run, call: &Call, shown: &str) -> Judgement {
    let mut judgement = explain::ending(run);
    if judgement.verdict == Verdict::WrongStatus && matches!(run.actual.end, End::Exit(_)) {
        let message = format!("{shown} never returned: the program {}.", run.actual.end);
        judgement = explain::with_transcript(run, Judgement::new(Verdict::Crash, message));
    }
    let who =
        if call.after_main { format!("main, or {shown} after it,") } else { shown.to_owned() };
    if judgement.verdict == Verdict::Timeout {
        judgement.evidence.advice = Some("Look for a loop that never ends.".into());
    }
    judgement.evidence.cause = format!("{} {:?}", call.name, run.actual.end);
    Judgement { message: judgement.message.replacen("Your program", &who, 1), ..judgement }
}

fn first_line(outcome: &Outcome) -> &[u8] {
    outcome.stdout.lines().next().unwrap_or_default()
}
