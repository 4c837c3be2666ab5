//! Judges a script that was run once for each test value, by the meaning of each run's last line.

use bstr::ByteSlice;

use super::{Run, explain, matcher};
use crate::base::text::{clip, quote};
use crate::model::script::ScriptForm;
use crate::model::{Blame, DriverResult, End, Judgement, Outcome, Stdin, Verdict};

/// `None` for an ordinary run.
pub fn judge(run: &Run) -> Option<Judgement> {
    let runs = match run.actual.result()? {
        DriverResult::NotGiven(why) => {
            return Some(
                Judgement::new(Verdict::WrongOutput, clip(why, 400)).blaming(Blame::Known),
            );
        }
        DriverResult::ScriptRuns(runs) => runs,
        _ => return None,
    };
    let form = run.case.script_form.as_ref()?;
    if run.actual.end != End::Exit(0) {
        let mut case = run.case.clone();
        case.input.stdin = Stdin::Piped(Vec::new());
        let mut judgement = explain::ending(&Run { case: &case, ..*run });
        let last = clip(runs.last()?, 200);
        judgement.evidence.details.push(format!("Your script was run with {last}"));
        return Some(judgement);
    }
    if run.expected.stdout.lines().count() != runs.len() {
        let why = "This could not be graded: `[script]` needs a reference that prints one line for \
                   each line of input.";
        return Some(Judgement::new(Verdict::GraderError, why));
    }
    let mut lines = runs.iter().zip(run.expected.stdout.lines().zip(run.actual.stdout.lines()));
    let failure = lines.find_map(|(given, (want, got))| wrong_line(run, form, given, want, got));
    Some(failure.unwrap_or_else(|| {
        let as_meant = Outcome { stdout: run.expected.stdout.clone(), ..run.actual.clone() };
        super::program(&Run { actual: &as_meant, ..*run })
    }))
}

/// The values of `given` are a failing case's input, and the student's file does not show them.
pub fn with_given(run: &Run, mut judgement: Judgement) -> Judgement {
    let given = run.case.input.given.iter().filter(|_| judgement.verdict.is_failure());
    let lines =
        given.take(10).map(|(name, value)| format!("The case sets {name} = {}", clip(value, 200)));
    judgement.evidence.details.extend(lines.into_iter().collect::<Vec<_>>());
    judgement
}

fn wrong_line(
    run: &Run,
    form: &ScriptForm,
    given: &str,
    want: &[u8],
    got: &[u8],
) -> Option<Judgement> {
    let is_right = |line: &[u8]| matcher::accepts(want, line, &run.case.compare.stdout);
    let (wanted, printed) = (quote(want), quote(got));
    let (cause, fault) = match form.read(got) {
        reading if is_right(got) || reading.as_deref().is_some_and(is_right) => return None,
        _ if got.is_empty() => ("silent", format!("printed nothing; expected {wanted}")),
        None => (
            "unclear",
            format!(
                "printed {printed} last, whose meaning is unclear; the statement's wording is {wanted}"
            ),
        ),
        Some(same) if same == got => {
            ("wrong", format!("printed {printed} last; expected {wanted}"))
        }
        Some(reading) => (
            "wrong",
            format!("printed {printed} last, which means {}; expected {wanted}", quote(reading)),
        ),
    };
    let message = format!("With {}, your script {fault}.", clip(given, 120));
    let mut judgement = Judgement::new(Verdict::WrongOutput, message);
    judgement.evidence.cause = format!("{cause} script");
    if cause != "wrong" {
        judgement.evidence.blame = Blame::Known;
    }
    judgement.evidence.details.push(
        "It reads no input, so it was run with each test value in place of its first list.".into(),
    );
    Some(judgement)
}
