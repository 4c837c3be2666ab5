//! A build that failed: the first error, once, with advice on the common causes.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::naming::sentence;
use super::source::{self, pattern};
use crate::base::text;
use crate::language::DIAGNOSTICS;
use crate::model::{File, Judgement, Location, Verdict};

const MOST_LINES: usize = 8;

/// The first line that speaks of an error, in the words of a tool that no language knows.
static ANY_ERROR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?<text>.*(?:(?i)error|\*\*\*).*)"));

/// What a word processor puts in place of what was typed.
const PASTED: [(&str, &str); 3] = [
    ("\u{201c}\u{201d}\u{201e}\u{2018}\u{2019}", "curly quotes; retype them"),
    ("\u{2013}\u{2014}\u{2212}", "a long dash in place of a minus sign; retype it"),
    ("\u{a0}\u{202f}\u{200b}", "a non-breaking or invisible space; retype the line"),
];

/// Words in an error, and what they usually mean.
const ADVICE: [(&str, &str); 13] = [
    ("expected ';'", "A semicolon is missing, often at the end of the line before."),
    ("expected ',' or ';'", "A semicolon is missing, often at the end of the line before."),
    ("';' expected", "A semicolon is missing."),
    ("at end of input", "A closing brace } is missing somewhere above."),
    ("reached end of file", "A closing brace } is missing somewhere above."),
    ("reference to 'main'", "A program needs a function named main. Check its spelling."),
    (
        "undefined reference",
        "This name is used but never defined. Check its spelling in both places.",
    ),
    (
        "implicit declaration",
        "Check the name's spelling, add the #include for it, or define it above its first use.",
    ),
    ("conio.h", "That header is only on Windows. Remove it, and use those of standard C."),
    ("windows.h", "That header is only on Windows. Remove it, and use those of standard C."),
    ("TabError", "This file mixes tabs and spaces. Indent it with spaces only."),
    ("missing separator", "In a Makefile, each command must start with a tab, not spaces."),
    ("no makefile found", "Hand in your Makefile too, in the same folder as your source files."),
];

pub fn not_built(output: &[u8], sources: &[File]) -> Judgement {
    let mut known = DIAGNOSTICS.iter().flat_map(|language| &language.errors);
    let error =
        known.find_map(|error| error.captures(output)).or_else(|| ANY_ERROR.captures(output));
    let group = |name| Some(error.as_ref()?.name(name)?.as_bytes());
    let line = group("line").and_then(|digits| digits.to_str().ok()?.parse().ok());
    let location =
        group("file").zip(line).and_then(|(file, line)| source::locate(sources, file, line));
    let said = group("text").or_else(|| output.trim_ascii().lines().next()).unwrap_or_default();
    // gcc's own quotation marks must not be taken for the curly quotes that it may be reporting.
    let said =
        text::clip(said.replace("\u{2018}", "'").replace("\u{2019}", "'").replace("`", "'"), 160);
    let pasted = location.as_ref().and_then(|at| pasted(sources, at, &said));
    let name = location.as_ref().map(|at| at.file.clone());
    let name = name.or_else(|| Some(text::visible(sources.first()?.path.as_bytes())));
    let reason = match (&location, pasted) {
        _ if sources.first().is_some_and(|file| is_document(&file.bytes)) => {
            "it is a word processor's document; save it as plain text".to_owned()
        }
        (Some(at), Some(pasted)) => format!("line {} has {pasted}", at.line),
        (Some(at), None) => format!("line {}: {said}", at.line),
        _ if said.is_empty() => "the build failed without a message".to_owned(),
        _ => said.clone(),
    };
    let name = name.unwrap_or_else(|| "Your program".to_owned());
    let message = sentence(&format!("{name} does not compile: {reason}"));
    let mut judgement = Judgement::new(Verdict::NotBuilt, message);
    let whole = error
        .as_ref()
        .filter(|_| line.is_some())
        .map_or(output.trim_ascii(), |e| e.get_match().as_bytes());
    let lines = whole.lines().filter(|line| !line.trim_ascii().is_empty()).take(MOST_LINES);
    judgement.evidence.details = lines.map(|line| text::on_terminal(line, &mut 0, 160)).collect();
    let advice = ADVICE.iter().find(|(words, _)| said.contains(words)).map(|(_, advice)| *advice);
    let pasted =
        pasted.map(|_| "Text pasted from a handout or a web page often brings such characters.");
    judgement.evidence.advice = pasted.or(advice).map(str::to_owned);
    judgement.evidence.location = location;
    judgement
}

/// A curly apostrophe inside a string is harmless, so the error must also be about a character.
fn pasted(sources: &[File], at: &Location, said: &str) -> Option<&'static str> {
    let stumbled = ["stray", "character", "token", "identifier", "non-printable"];
    let line = source::line(sources, at)?.to_str_lossy();
    let code: String = line.split('"').step_by(2).collect();
    let is_blamed = stumbled.iter().any(|word| said.contains(word));
    let is_in = |text: &str, set: &str| text.contains(|c| set.contains(c));
    let is_unclosed = line.matches('"').count() % 2 == 1;
    let found =
        PASTED.iter().find(|(set, _)| is_in(&code, set) || (is_unclosed && is_in(&line, set)));
    found.filter(|_| is_blamed || is_unclosed || !said.is_ascii()).map(|(_, words)| *words)
}

fn is_document(bytes: &[u8]) -> bool {
    use infer::archive::{is_msi as is_old_office, is_pdf, is_rtf, is_zip};
    [is_rtf, is_zip, is_pdf, is_old_office].iter().any(|is_kind| is_kind(bytes))
}
