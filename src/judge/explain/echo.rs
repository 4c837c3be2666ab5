//! Flaws that show when the output is set beside the input or the exit status.

use bstr::ByteSlice;

use super::flaw::Flaw;
use super::naming::has_words;
use super::sides::{Sides, Token, TokenKind, first_line, is_blank, tokens};
use crate::base::text::quote;
use crate::judge::Run;
use crate::model::{Blame, End};

/// More input than this is not searched.
const MOST_LINES: usize = 200;

/// The answer is in the exit status: `return sum;` at the end of main.
pub fn returned_answer(run: &Run, sides: &Sides) -> Option<Flaw> {
    let End::Exit(status @ 2..) = run.actual.end else { return None };
    let mut numbers = tokens(sides.want).filter(|token| token.kind == TokenKind::Number);
    let is_answer =
        numbers.next()?.text == status.to_string().as_bytes() && numbers.next().is_none();
    (is_answer && is_blank(sides.got) && run.actual.end != run.expected.end).then(|| {
        Flaw::program("returned its answer as its exit status, and did not print it")
            .detail(format!(": {status}"))
            .advice("Returning is not printing. Print the answer, and end with status 0.")
            .blaming(Blame::Known)
    })
}

/// Two numbers of the input stand side by side where their sum belongs: 34 for 3 + 4.
pub fn joined_numbers(input: &[u8], sides: &Sides) -> Option<Flaw> {
    let (want, got) = sides.lines();
    let start = tokens(want).zip(tokens(got)).find(|(a, b)| a != b)?;
    let value = |text: &[u8]| text.to_str().ok()?.parse::<i64>().ok();
    let sum = value(start.0.text)?;
    let numbers = tokens(input).filter(|token| token.kind == TokenKind::Number).take(MOST_LINES);
    let is_joined = |(a, b): &(Token, Token)| {
        // With a zero among them, the sum and the joined digits agree by chance too often.
        let [a_value, b_value] = [a, b].map(|number| value(number.text).filter(|own| *own != 0));
        a_value.zip(b_value).and_then(|(a, b)| a.checked_add(b)) == Some(sum)
            && got[start.1.start..]
                .strip_prefix(&[a.text, b.text].concat()[..])
                .is_some_and(|rest| !rest.first().is_some_and(u8::is_ascii_digit))
    };
    let (a, b) = numbers.clone().zip(numbers.skip(1)).find(is_joined)?;
    let [a, b] = [a, b].map(|number| number.text.as_bstr());
    let flaw = Flaw::line("has two numbers joined as text, and not added")
        .detail(format!(": {a}{b} where {a} + {b} = {sum} belongs"))
        .advice("With text on either side, + joins. Make numbers of both, and add them in brackets of their own.");
    Some(flaw.blaming(Blame::Known))
}

/// Advice for a line of input that was printed back with too much or too little of it.
pub fn advice(input: &[u8], sides: &Sides) -> Option<String> {
    let (before, want, got) =
        (&sides.got[..sides.at], &sides.want[sides.at..], &sides.got[sides.at..]);
    input.lines().take(MOST_LINES).filter(|line| has_words(line)).find_map(|line| {
        if before.ends_with(line) && got.starts_with(b"\n") && !is_blank(first_line(want)) {
            return Some(format!(
                "A newline follows the input {}. Functions such as fgets and readline keep the one \
                 that ends the line, so remove it after reading.",
                quote(line)
            ));
        }
        let (word, rest) = line.split_at(line.find_byte(b' ')?);
        let is_cut = |(word, rest): (&[u8], &[u8])| {
            before.ends_with(word)
                && want.starts_with(rest)
                && !got.trim_ascii_start().starts_with(rest.trim_ascii())
        };
        let parts = [(word, rest), line.split_at(word.len() + 1)];
        (has_words(word) && parts.into_iter().any(is_cut)).then(|| {
            format!(
                "Only the first word of the input {} is there. Read the whole line.",
                quote(line)
            )
        })
    })
}
