//! A build that failed: the first error, once, with advice on the common causes.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::mistake::{MistakeClues, Recognised, recognise};
use super::naming::sentence;
use super::source::{self, pattern};
use crate::base::text;
use crate::language::DIAGNOSTICS;
use crate::language::diagnostics::Symptom;
use crate::model::{Evidence, File, Judgement, Location, Verdict};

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

pub fn not_built(output: &[u8], sources: &[File]) -> Judgement {
    let language = source::diagnostics(sources);
    let mut known = language.into_iter().chain(DIAGNOSTICS.iter()).flat_map(|own| &own.errors);
    let error = known.find_map(|own| own.captures(output)).or_else(|| ANY_ERROR.captures(output));
    let group = |name| Some(error.as_ref()?.name(name)?.as_bytes());
    let line = group("line").and_then(|digits| digits.to_str().ok()?.parse().ok());
    let blamed =
        group("file").zip(line).and_then(|(file, line)| source::locate(sources, file, line));
    let said = group("text").or_else(|| output.trim_ascii().lines().next()).unwrap_or_default();
    let said = text::clip(plainly_quoted(said), 160);
    let report = error.as_ref().map_or(output, |error| error.get_match().as_bytes());
    let clues = MistakeClues {
        symptoms: &[Symptom::NotBuilt],
        said: &plainly_quoted(report),
        blamed: blamed.as_ref(),
        sources,
        ..MistakeClues::default()
    };
    let found =
        not_source(sources, blamed.as_ref(), &said).or_else(|| recognise(language?, &clues));
    let (what, advice, location) = match found {
        Some(found) => (found.what, Some(found.fix), found.location),
        None => (None, None, blamed.clone()),
    };
    let reason = what.unwrap_or_else(|| match &blamed {
        Some(at) => format!("line {}: {said}", at.line),
        None if said.is_empty() => "the build failed without a message".to_owned(),
        None => said.clone(),
    });
    let name = location.as_ref().map(|at| at.file.clone());
    let name = name.or_else(|| Some(text::visible(sources.first()?.path.as_bytes())));
    let name = name.unwrap_or_else(|| "Your program".to_owned());
    let message = sentence(&format!("{name} does not compile: {reason}"));
    let mut evidence = Evidence { cause: said, advice, ..Evidence::default() };
    // A linker's own lines say little, once the line of source is found.
    let shown = if line.is_some() || location.is_some() { report } else { output.trim_ascii() };
    let lines = shown.lines().filter(|line| !line.trim_ascii().is_empty()).take(MOST_LINES);
    evidence.details = lines.map(|line| text::on_terminal(line, &mut 0, 160)).collect();
    match location {
        Some(location) if line.is_none() => source::point_at(&mut evidence, sources, location),
        location => evidence.location = location,
    }
    Judgement { evidence, ..Judgement::new(Verdict::NotBuilt, message) }
}

/// gcc's own quotation marks must not be taken for the curly quotes that it may be reporting.
fn plainly_quoted(words: &[u8]) -> Vec<u8> {
    words.replace("\u{2018}", "'").replace("\u{2019}", "'").replace("`", "'")
}

/// What came into a file from a word processor or a web page, whatever its language.
fn not_source(sources: &[File], blamed: Option<&Location>, said: &str) -> Option<Recognised> {
    let line = blamed.and_then(|at| source::line(sources, at)).unwrap_or_default();
    let number = blamed.map_or(0, |at| at.line);
    let (what, fix) = if is_document(&sources.first()?.bytes) {
        (
            "it is a word processor's document; save it as plain text".to_owned(),
            "Write programs in a code editor.",
        )
    } else if line.trim_ascii().starts_with(b"```") {
        (format!("line {number} has ```, which marks code on a web page"), "Remove each such line.")
    } else {
        let fix = "Text pasted from a handout or a web page often brings such characters.";
        (format!("line {number} has {}", pasted(line, said)?), fix)
    };
    Some(Recognised {
        what: Some(what),
        cause: None,
        is_in_source: true,
        fix: fix.to_owned(),
        location: blamed.cloned(),
    })
}

/// A curly apostrophe inside a string is harmless, so the error must also be about a character.
fn pasted(line: &[u8], said: &str) -> Option<&'static str> {
    let stumbled = ["stray", "character", "token", "identifier", "non-printable"];
    let line = line.to_str_lossy();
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
