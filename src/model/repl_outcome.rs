//! Makes the outcome of a `repl` case from what its driver sent.

use super::driver_result::DriverResult;
use super::outcome::Outcome;
use super::repl::{Exchange, PRINTED, Repl};
use super::replies::{LineReply, Misfit, Replies};

/// Puts the lines and what each showed in place of the driver's output. `spell` turns a value from
/// Python's notation into the language's.
pub fn present(repl: &Repl, outcome: Outcome, spell: impl Fn(&str) -> String) -> Outcome {
    let exchange = |(code, reply): (&String, &LineReply)| {
        let printed = reply.printed_lines().map(|line| format!("{PRINTED}{line}"));
        let shown = printed.chain(reply.result().map(|result| spell(&result))).collect();
        Exchange { code: code.clone(), shown }.text()
    };
    let replies = Replies::read(&outcome.stdout);
    let text: String = repl.lines.iter().zip(&replies.lines).map(exchange).collect();
    Outcome { stdout: text.into(), ..outcome }.with_result(DriverResult::Lines(Box::new(replies)))
}

/// Leaves only what a snapshot holds. Nothing compares stderr, so it is not kept.
pub fn keep_for_snapshot(outcome: &mut Outcome) {
    outcome.result = None;
    outcome.stderr.clear();
}

/// The outcome of a case whose lines cannot be compiled with the submission.
pub fn refusal(misfit: Misfit) -> Outcome {
    let opening = Some(LineReply { misfit: Some(misfit), ..LineReply::default() });
    DriverResult::Lines(Box::new(Replies { opening, ..Replies::default() })).into()
}
