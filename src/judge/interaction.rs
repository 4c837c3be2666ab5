//! Judges a conversation with an interactor.

use super::{Run, explain, flushing, ruling};
use crate::model::{
    Action, Blame, Case, Channel, End, Expect, Judgement, Limit, Outcome, Runnable, Stdin, Verdict,
};

pub fn judge(run: &Run, interactor: &Runnable) -> Judgement {
    let Some(said) = run.actual.interactor.as_deref() else {
        return Judgement::new(
            Verdict::WrongOutput,
            "Your program did not talk to the interactor.",
        );
    };
    let run = &Run { case: &as_typed(run, interactor, said), ..*run };
    if run.actual.end == End::WaitingForInput {
        return explain::with_transcript(run, stalled(run));
    }
    let rejection = ruling::rejection(interactor, said, "interactor");
    // An interactor that met the end of the output was only reacting to the program's own failure.
    let has_failed_first = match (run.actual.end, said.end) {
        (End::Exceeded(Limit::Wall), End::Exceeded(_)) => false,
        (end, _) => end != run.expected.end && (said.read_past_end || rejection == Ok(None)),
    };
    match rejection {
        _ if has_failed_first => explain::ending(run),
        Ok(None) => Judgement::pass(),
        Ok(Some(reason)) => {
            let mut judgement = Judgement::new(Verdict::WrongOutput, reason);
            // The numbers differ from case to case, where the mistake does not.
            judgement.evidence.cause = judgement.message.replace(|c: char| c.is_numeric(), "");
            explain::with_transcript(run, judgement)
        }
        Err(fault) => fault.into(),
    }
}

/// A plain case whose input is what the interactor sent, for the transcript and the sentences.
fn as_typed(run: &Run, interactor: &Runnable, said: &Outcome) -> Case {
    let typed = run.actual.events.iter().filter(|event| event.channel == Channel::Typed);
    let len = typed.map(|event| event.len).sum::<usize>().min(said.stdout.len());
    let expect = Expect::Snapshot { checker: Some(interactor.clone()) };
    let mut case = Case { action: Action::Run, expect, ..run.case.clone() };
    case.input.stdin = Stdin::Piped(said.stdout[..len].into());
    case
}

fn stalled(run: &Run) -> Judgement {
    let message = "Your program is waiting for input, while the interactor is waiting for its \
                   output. If it has printed its next line, it did not flush it.";
    let advice = format!(
        "{} Otherwise, look for a missing newline, or a read too many.",
        flushing::how_to_flush(run.sources)
    );
    Judgement::advised(Verdict::WaitingForInput, message, &advice).blaming(Blame::Form)
}
