//! Judges what a function gave back: its result, and what it did to its arguments.

use bstr::ByteSlice;

use super::values::{self, Divergence};
use super::{Run, Stream, demands};
use crate::base::text::clip;
use crate::model::{Blame, Call, CallContext, Judgement, Outcome, Value, Verdict, protocol};

/// The most characters of a call or a value that a sentence shows.
pub const LONGEST: usize = 120;

pub fn judge(run: &Run, call: &Call, shown: &str, context: &CallContext) -> Judgement {
    if let Some(kind) = protocol::opaque_result(run.case, run.expected) {
        let message = format!(
            "This could not be graded: the snapshot of {shown} holds only a type ({}), and no \
             value. The suite's author must run `fairmark record` again.",
            clip(kind, 60)
        );
        return Judgement::new(Verdict::GraderError, message);
    }
    let leniency = &run.case.compare.stdout;
    let (want, got) = (first_line(run.expected), first_line(run.actual));
    let banned = demands::unmet(run.actual, &Stream::Stdout, &run.actual.stdout, leniency);
    let (fault, is_of_result) = if !run.case.compares_values() {
        (banned.map(|_| not_accepted(run, call)), true)
    } else if let Some(divergence) = values::difference(want, got, leniency) {
        (Some(wrong_result(want, got, call, divergence)), true)
    } else {
        (wrong_change(run).or_else(|| banned.map(|_| not_accepted(run, call))), false)
    };
    let Some(fault) = fault.filter(|_| run.case.statistics().is_none()) else {
        return the_rest(run);
    };
    // The comparison of the two texts still decides a near miss, and draws where they part.
    let mut judgement = Some(super::program(run))
        .filter(|judgement| judgement.verdict == Verdict::WrongOutput)
        .unwrap_or_else(|| Judgement::new(Verdict::WrongOutput, ""));
    let evidence = &mut judgement.evidence;
    evidence.transcript.clear();
    evidence.difference.take_if(|_| !fault.ends_with("starts right and then differs"));
    evidence.cause.clone_from(&call.name);
    evidence.advice = is_of_result.then(|| advice(run, call, context)).flatten();
    evidence.blame = if evidence.advice.is_some() { Blame::Known } else { Blame::Unknown };
    Judgement { message: format!("{shown} {fault}."), ..judgement }
}

/// Written files, and a statistical test, are judged as for any program.
fn the_rest(run: &Run) -> Judgement {
    let is_settled = run.case.compares_values() && run.actual.stdout != run.expected.stdout;
    let settled =
        is_settled.then(|| Outcome { stdout: run.expected.stdout.clone(), ..run.actual.clone() });
    let mut judgement =
        super::program(&Run { actual: settled.as_ref().unwrap_or(run.actual), ..*run });
    judgement.evidence.transcript.clear();
    judgement
}

fn verb(call: &Call) -> &'static str {
    if call.arguments.is_some() { "returned" } else { "is" }
}

fn kind(text: &[u8]) -> Option<String> {
    values::parse(text).as_ref().map(Value::kind)
}

/// The case has a pattern or a list of texts, so the recorded result is only one right answer.
fn not_accepted(run: &Run, call: &Call) -> String {
    let (want, got) = (first_line(run.expected), first_line(run.actual));
    let (verb, given) = (verb(call), clip(got, LONGEST));
    match kind(want).filter(|wanted| Some(wanted) != kind(got).as_ref()) {
        Some(wanted) => format!("{verb} {given}; expected {wanted}"),
        None => format!("{verb} {given}, which this case does not accept"),
    }
}

fn wrong_result(want: &[u8], got: &[u8], call: &Call, divergence: Divergence) -> String {
    let (verb, [wanted, given]) = (verb(call), [want, got].map(|text| clip(text, LONGEST)));
    let is_short = want.len().max(got.len()) <= LONGEST / 2;
    match kind(want).zip(kind(got)) {
        _ if want.starts_with(b"raised ") => format!("{verb} {given}; it should have {wanted}"),
        Some((kind, other)) if kind != other && kind != "None" && other != "None" => {
            format!("{verb} {given}, {other}; expected {wanted}, {kind}")
        }
        Some((kind, _)) if !is_short && !divergence.path.is_empty() => {
            let whole = if call.arguments.is_some() { "result" } else { &call.name };
            format!("{verb} {kind} in which {whole}{} {}", divergence.path, divergence.fault)
        }
        Some((kind, _)) if !is_short && !divergence.fault.starts_with("is ") => {
            format!("{verb} {kind} that {}", divergence.fault)
        }
        _ if wanted == given => format!("{verb} a long value that starts right and then differs"),
        _ => format!("{verb} {given}; expected {wanted}"),
    }
}

fn changes(outcome: &Outcome) -> Vec<(&str, &str)> {
    protocol::changed_arguments(outcome.stdout.to_str().unwrap_or_default())
}

fn wrong_change(run: &Run) -> Option<String> {
    let (wants, gots) = (changes(run.expected), changes(run.actual));
    wants.iter().chain(&gots).find_map(|(number, _)| {
        let [want, got] = [&wants, &gots].map(|changes| {
            changes.iter().find(|(other, _)| other == number).map(|(_, value)| value.as_bytes())
        });
        let short = |value| clip(value, LONGEST);
        Some(match (want, got) {
            (Some(want), Some(got)) => {
                let found = values::difference(want, got, &run.case.compare.stdout)?;
                if want.len().max(got.len()) <= LONGEST {
                    format!("changed {number} to {}; expected {}", short(got), short(want))
                } else {
                    format!("changed {number} so that {number}{} {}", found.path, found.fault)
                }
            }
            (Some(want), None) => {
                format!("left {number} as it was; it should have become {}", short(want))
            }
            (None, got) => {
                format!("changed {number} to {}; it should be left as it was", short(got?))
            }
        })
    })
}

/// Names a mix-up of printing, returning and changing, where the run shows that it took place.
fn advice(run: &Run, call: &Call, context: &CallContext) -> Option<String> {
    let CallContext { printed, has_no_return, .. } = context;
    call.arguments.as_ref()?;
    let (want, got) = (first_line(run.expected), first_line(run.actual));
    let is_same = |a: &[u8], b: &[u8]| values::difference(a, b, &run.case.compare.stdout).is_none();
    if got == b"None" && !want.starts_with(b"raised ") {
        let last = printed.trim_end().lines().next_back().unwrap_or_default();
        let is_it = |text: &str| {
            is_same(want, text.as_bytes())
                || is_same(want, Value::Str(text.into()).to_string().as_bytes())
        };
        if let Some(text) =
            [printed.trim_end(), last].into_iter().find(|t| !t.is_empty() && is_it(t))
        {
            let text = clip(text, 60);
            return Some(format!(
                "It printed {text} instead of returning it. Printing is not returning: use `return`."
            ));
        }
        let holder = changes(run.actual).into_iter().find(|(_, now)| is_same(want, now.as_bytes()));
        return match holder {
            Some((number, _)) => {
                Some(format!("It left the right value in {number}, but did not return it."))
            }
            None => has_no_return
                .then(|| format!("{} has no `return` with a value, so it gives None.", call.name)),
        };
    }
    let (number, _) =
        changes(run.expected).into_iter().find(|(_, now)| is_same(now.as_bytes(), got))?;
    let is_untouched = !changes(run.actual).iter().any(|(other, _)| *other == number);
    (want == b"None" && is_untouched)
        .then(|| format!("It returned a new value, where it should change {number} itself."))
}

pub fn first_line(outcome: &Outcome) -> &[u8] {
    outcome.stdout.lines().next().unwrap_or_default()
}
