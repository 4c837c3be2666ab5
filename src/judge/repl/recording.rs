//! What keeps the reference's run of a `repl` from becoming its snapshot.

use crate::base::text::clip;
use crate::model::{Outcome, Repl, Value, address_in};

const SHOW_PLAIN_VALUES: &str = "show something that has a value, such as `s.size()` or \
    `p != NULL`, or end the line with `;` to show nothing";

/// The problem and its cure.
pub fn unrecordable(repl: &Repl, outcome: &Outcome) -> Option<(String, String)> {
    let replies = outcome.replies();
    let mut all = replies.opening.iter().chain(&replies.lines);
    if let Some(misfit) = all.find_map(|reply| reply.misfit.as_ref()) {
        let code = brief(repl.lines.get(misfit.index)?);
        let problem = format!("`{code}` does not fit the reference: {}", clip(&misfit.reason, 300));
        return Some((problem, "mend the line or the reference".into()));
    }
    for (code, reply) in repl.lines.iter().zip(&replies.lines) {
        let shown = format!("{}{}", reply.printed, reply.result().unwrap_or_default());
        let problem = match (reply.returned.as_ref().and_then(Value::opaque), address_in(&shown)) {
            (Some(kind), _) => {
                format!("gives a `{}`, which has no value to compare", clip(kind, 60))
            }
            (_, Some(address)) => format!("shows an address, `{}`", clip(address, 60)),
            _ => continue,
        };
        return Some((format!("`{}` {problem}", brief(code)), SHOW_PLAIN_VALUES.into()));
    }
    let next = repl.lines.get(replies.lines.len());
    if replies.has_ended && next.is_some() {
        return Some(cut_short(&repl.lines[replies.lines.len().saturating_sub(1)]));
    }
    let place =
        next.map_or_else(|| "after the last line".into(), |code| format!("at `{}`", brief(code)));
    let problem = format!("the reference {} {place}", outcome.end);
    (!replies.has_ended).then(|| (problem, "mend the reference, the case or its limits".into()))
}

pub fn cut_short(declaration: &str) -> (String, String) {
    let problem = format!("no line can follow `{}`, a declaration that throws", brief(declaration));
    (problem, "make it the last line, or write it with no variable, as in `new Stack(-1)`".into())
}

/// A line's code, as a sentence names it.
pub fn brief(code: &str) -> String {
    let first = code.lines().next().unwrap_or_default().trim_end_matches(';');
    clip(first, 80) + if code.contains('\n') { " …" } else { "" }
}
