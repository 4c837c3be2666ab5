//! A program that goes on after its input has ended.

use bstr::ByteSlice;

use super::flaw::Flaw;
use super::naming::is_prompt;
use super::sides::{Sides, first_line, is_blank};
use crate::base::text::quote;
use crate::judge::Run;
use crate::model::Blame;

pub const CHECK_EACH_READ: &str =
    "Check whether each read succeeded, and stop at the end of input (EOF).";
pub const REPEATED: &str = "Your program reached the end of its input, and its last answer is \
    repeated. Check whether each read succeeded, and stop at the end of input (EOF).";

/// The output is right up to the prompt at which the input ends. The reference gives up there, and
/// this program goes on and prompts again.
pub fn prompts_again(run: &Run, sides: &Sides) -> Option<Flaw> {
    let (before, lead) = (&sides.got[..sides.at], sides.lead());
    let (want, got) = (&sides.want[sides.at..], &sides.got[sides.at..]);
    let shown = &before[before.rfind_byte(b'\n').map_or(0, |newline| newline + 1)..];
    let ending = before.last_chunk::<2>().filter(|_| is_prompt(lead) && lead.ends_with(b" "))?;
    // "X's turn > " and "O's turn > " are one prompt.
    let word_end = shown.iter().rposition(u8::is_ascii_alphanumeric).unwrap_or(0);
    let prompt = &shown[shown[..word_end].rfind_byte(b' ').map_or(0, |space| space + 1)..];
    let has_read_all =
        before.find_iter(ending).count() > run.case.input.stdin.bytes().lines().count();
    let gives_up = is_blank(first_line(want))
        && want.trim_ascii().lines().count() <= 1
        && !want.contains_str(ending);
    (has_read_all && gives_up && got.contains_str(prompt)).then(|| {
        Flaw::program("does not stop at the end of its input")
            .detail(format!(": no line was left at {}, and it went on to ask again", quote(lead)))
            .advice(CHECK_EACH_READ)
            .blaming(Blame::Known)
    })
}

/// A read that fails leaves its variable as it was, so the last answer is printed again.
pub fn repeats_last_answer(run: &Run, right: &[u8]) -> bool {
    let Some(extra) = run.actual.stdout.strip_prefix(right) else { return false };
    let last = right.lines().next_back().unwrap_or_default();
    run.actual.read_past_end && !is_blank(last) && extra.lines().all(|line| line == last)
}
