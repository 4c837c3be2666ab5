//! A program that turns down input which the reference takes, most often because it misreads it.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::flaw::Flaw;
use super::sides::{Sides, first_line, is_blank};
use super::source::pattern;
use crate::base::text::quote;
use crate::judge::Run;
use crate::model::{Blame, End};

/// Words that are found only in a refusal.
static SURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)invalid|illegal|not (?:a )?(?:valid|number)|try again|(?:bad|wrong) (?:input|format)",
    )
});
/// Words that may be a refusal. With one of these in the expected text, the input may be bad.
static POSSIBLE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)\b(?:not?|must|please|again|error|sorry|only|bad|wrong|cannot|in(?:valid|correct)|illegal|too|need|expected|unknown|out of|taken|already)\b|n't",
    )
});

/// `typed` is the input that came just before the difference, where that is known.
pub fn find(run: &Run, sides: &Sides, typed: Option<&[u8]>) -> Option<Flaw> {
    if run.case.input.stdin.bytes().is_empty() {
        return None;
    }
    let (prompt, start) = last_prompt(sides);
    let (want, got) = (&sides.want[start..], &sides.got[start..]);
    let answer = first_line(want.trim_ascii_start());
    // The colon in a time such as 12:30 ends no prompt.
    let is_prompt = prompt.iter().any(|c| c.is_ascii_alphabetic() || b"?>".contains(c));
    let asks = |text: &[u8]| is_prompt && text.trim_ascii_start().starts_with(prompt);
    if is_blank(answer) || asks(want) {
        return None;
    }
    let on_stdout = Some(first_line(got.trim_ascii_start()))
        .filter(|line| SURE.is_match(line) && !run.expected.stdout.contains_str(line));
    let on_stderr =
        unexpected_error(run).filter(|line| asks(got) || (is_blank(got) && SURE.is_match(line)));
    let is_good = !POSSIBLE.is_match(answer)
        && (asks(got) || (run.expected.stderr.is_empty() && run.expected.end == End::Exit(0)));
    let Some(complaint) = on_stderr.or(on_stdout).filter(|_| is_good) else {
        let detail = format!(", {}, where {} belongs", quote(prompt), quote(answer));
        return asks(got).then(|| Flaw::line("repeats the text before it").detail(detail));
    };
    let after = typed.map_or_else(String::new, |typed| format!("after {} ", quote(typed)));
    let again = if asks(got) { ", and asked again" } else { "" };
    let flaw = Flaw::program("refused good input")
        .detail(format!(": {after}it said {}{again}", quote(complaint.trim_ascii())));
    Some(flaw.blaming(Blame::Known).advice("Look at how it reads the input, and how it checks it."))
}

/// The prompt that comes last before the difference, and where the answer to it starts. With no
/// prompt on that line or at the end of the one before, the answer starts with the line.
fn last_prompt<'a>(sides: &Sides<'a>) -> (&'a [u8], usize) {
    let before = &sides.got[..sides.at];
    let line_start = before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    let mark = before.rfind_byteset(":?>");
    let Some(mark) = mark.filter(|mark| is_blank(&before[mark + 1..line_start.max(mark + 1)]))
    else {
        return (b"", line_start);
    };
    let start = before[..mark].rfind_byteset(":?>\n").map_or(0, |earlier| earlier + 1);
    (before[start..=mark].trim_ascii(), mark + 1)
}

/// The first line on stderr that the reference does not print there.
fn unexpected_error<'a>(run: &Run<'a>) -> Option<&'a [u8]> {
    let mut wanted = run.expected.stderr.lines();
    let printed = run.actual.stderr.lines().filter(|line| !is_blank(line));
    // Where it has no more messages than the reference, it may only word them differently.
    let has_more = printed.clone().count() > wanted.clone().count();
    let mut others = printed.filter(|line| wanted.next() != Some(line));
    others.next().filter(|_| has_more)
}
