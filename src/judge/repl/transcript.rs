//! The lines of a `repl` case and what each showed, as far as the first wrong one.

use super::matching::LineJudge;
use crate::base::text::{count, on_terminal};
use crate::model::replies::Replies;
use crate::model::{Channel, Passage, Repl};

const MOST_LINES: usize = 30;
/// Of one line's code, and of what it showed.
const MOST_ROWS: usize = 12;
const WIDEST: usize = 160;

pub fn up_to(last: usize, repl: &Repl, replies: &Replies, lines: &LineJudge) -> Vec<Passage> {
    let first = (last + 1).saturating_sub(MOST_LINES);
    let mut passages: Vec<_> =
        (first > 0).then(|| remark(count(first, "earlier line"))).into_iter().collect();
    for index in first..=last {
        let code = Repl { lines: vec![repl.lines[index].clone()] }.text();
        push(&mut passages, Channel::Typed, &code);
        if let Some(reply) = replies.lines.get(index) {
            push(&mut passages, Channel::Stdout, &reply.printed);
            push(
                &mut passages,
                Channel::Stdout,
                &lines.spelled(&reply.result().unwrap_or_default()),
            );
        } else if index == replies.lines.len() && replies.opening.is_some() {
            push(&mut passages, Channel::Stdout, &replies.unfinished);
        }
    }
    if replies.opening.as_ref().is_some_and(|opening| opening.misfit.is_some()) {
        passages.push(remark("no line was run, because this one does not compile".into()));
    }
    passages
}

fn push(passages: &mut Vec<Passage>, channel: Channel, text: &str) {
    let row = |row: &str| on_terminal(row.as_bytes(), &mut 0, WIDEST) + "\n";
    let rows: String = text.lines().take(MOST_ROWS).map(row).collect();
    passages.extend((!rows.is_empty()).then_some(Passage { channel: Some(channel), text: rows }));
    // How much an endless loop had printed is a matter of chance, so the lines are not counted.
    passages.extend(text.lines().nth(MOST_ROWS).map(|_| remark("more lines".into())));
}

fn remark(text: String) -> Passage {
    Passage { channel: None, text }
}
