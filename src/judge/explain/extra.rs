//! Output that is right but for extra lines, such as those printed for debugging.
//!
//! The claim is proved and not guessed: the lines are taken out, and the case's own comparison
//! must accept what is left.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::flaw::Flaw;
use super::naming::{extra, has_words, is_prompt};
use super::sides::{Sides, ink, is_blank, parting};
use super::source::pattern;
use super::wording::ONLY_WHAT_IS_ASKED;
use crate::base::text::quote;
use crate::judge::matcher;
use crate::model::Blame;

/// The proof copies the expected text, so it is not tried on a larger one.
const LARGEST: usize = 1 << 20;
/// The search for the next expected line ends after this many extra ones.
const MOST_SKIPPED: usize = 50_000;

#[derive(Default)]
pub struct ExtraLines<'a> {
    /// The output without them.
    pub rest: Vec<u8>,
    /// Where the first one starts in the output. It may follow a prompt.
    pub start: usize,
    pub count: usize,
    /// How many stand together with the first.
    pub together: usize,
    first: &'a [u8],
    /// The start that all of them share.
    shared: &'a [u8],
}

/// `recorded` is the snapshot's text, which decides whether the rest is right.
pub fn find<'a>(sides: &Sides<'a>, recorded: &[u8]) -> Option<ExtraLines<'a>> {
    let is_proved = |found: &ExtraLines| matcher::accepts(recorded, &found.rest, sides.leniency);
    let is_worth_a_try = sides.want.len() <= LARGEST && !is_blank(sides.want);
    let mut ways = [false, true].into_iter().filter(|_| is_worth_a_try);
    let found = ways.find_map(|after_prompts| take_out(sides, after_prompts).filter(is_proved))?;
    // Blank lines and unwanted prompts have sentences of their own.
    let is_question = is_prompt(found.first) && !is_debugging(found.first);
    // Among many unlike lines, the expected ones may stand by chance.
    let is_telling = found.count == found.together
        || has_words(found.shared)
        || found.count <= 2 * found.rest.lines().count();
    (!is_blank(found.first) && !is_question && is_telling).then_some(found)
}

/// Keeps each printed line that could be the next expected one. With `after_prompts`, an extra
/// line may start after a prompt, since a prompt has no newline of its own.
fn take_out<'a>(sides: &Sides<'a>, after_prompts: bool) -> Option<ExtraLines<'a>> {
    let (mut found, mut offset) = (ExtraLines::default(), 0);
    let mut lines = sides.want.lines_with_terminator();
    let mut wanted = lines.next();
    for line in sides.got.lines_with_terminator() {
        let is_right = |wanted| ink(wanted).eq(ink(line)) || sides.tolerates(wanted, line);
        let kept = match wanted {
            Some(own) if is_right(own) => line.len(),
            Some(own) if after_prompts => prompts_len(&line[..parting(own, line)]),
            _ => 0,
        };
        found.rest.extend(&line[..kept]);
        if kept == line.len() {
            wanted = lines.next();
        } else {
            wanted = wanted.map(|own| &own[kept..]);
            found.add(&line[kept..], offset + kept);
        }
        offset += line.len();
        if found.rest.len() > 2 * LARGEST || (found.count > MOST_SKIPPED && wanted.is_some()) {
            return None;
        }
    }
    (found.count > 0).then_some(found)
}

/// The length of the longest start of a text that ends with a prompt and its space.
fn prompts_len(text: &[u8]) -> usize {
    let end = text.rfind_byteset(":?>").map_or(0, |mark| mark + 1);
    end + usize::from(end > 0 && text.get(end) == Some(&b' '))
}

fn is_debugging(line: &[u8]) -> bool {
    static SIGNS: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)\b(?:debug\w*|dbg|trace|here)\b"));
    SIGNS.is_match(line)
}

impl<'a> ExtraLines<'a> {
    fn add(&mut self, line: &'a [u8], start: usize) {
        let line = line.trim_ascii_end();
        if self.count == 0 {
            (self.start, self.first, self.shared) = (start, line, line);
        }
        self.shared = &self.shared[..parting(self.shared, line)];
        self.count += 1;
        self.together += usize::from(self.rest.len() == self.start);
    }

    pub fn flaw(&self, sides: &Sides) -> Flaw {
        let (lines, first) = (extra(self.count, "line"), quote(self.first));
        let label = self.shared.split(u8::is_ascii_digit).next().unwrap_or_default().trim_ascii();
        let is_foreign = has_words(label) && !self.rest.contains_str(label);
        let detail = match (self.count, sides.line_number()) {
            (1, _) if self.start == self.rest.len() => format!(" at the end: {first}"),
            (1, line) => format!(" at line {line}: {first}"),
            _ if is_foreign && self.shared.starts_with(label) => {
                format!(" that start with {}", quote(label))
            }
            _ if self.start == self.rest.len() => format!(" at the end, starting with {first}"),
            (_, line) => format!(", the first at line {line}: {first}"),
        };
        let flaw = Flaw::output("is right apart from").detail(format!(" {lines}{detail}"));
        let flaw = flaw.with_cause("has extra lines").about_text(self.first);
        let word = self.first.fields().next().filter(|word| has_words(word));
        let is_familiar = word.is_some_and(|word| self.rest.fields().any(|other| other == word));
        match is_foreign && is_debugging(self.first) {
            true => flaw.blaming(Blame::Known).advice("Remove what you print for debugging."),
            false if is_familiar => flaw.of_form().advice(
                "Look for a print that is inside a loop, or outside the if or else that it belongs to.",
            ),
            false => flaw.blaming(Blame::Form).advice(ONLY_WHAT_IS_ASKED),
        }
    }
}
