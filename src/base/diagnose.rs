//! Errors in a TOML file, shown at their line with the likely cure.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::de::DeserializeOwned;

use super::fault::{Fault, Result};
use super::text::suggestion;

/// What a word processor puts in place of what was typed.
const LOOKALIKES: [(&str, &str); 3] = [
    ("\u{201c}\u{201d}\u{201e}\u{2018}\u{2019}\u{ab}\u{bb}", "curly quotes"),
    ("\u{a0}\u{202f}\u{200b}\u{feff}", "a non-breaking or invisible space"),
    ("\u{2013}\u{2014}\u{2212}", "a long dash"),
];

/// The parser's words for Rust's types, and an author's.
const PLAIN_WORDS: [(&str, &str); 7] = [
    ("missing field", "missing key"),
    ("expected f64", "expected a number"),
    ("expected i32", "expected a whole number"),
    ("expected i64", "expected a whole number"),
    ("expected u32", "expected a whole number, 0 or more"),
    ("expected u64", "expected a whole number, 0 or more"),
    ("expected usize", "expected a whole number, 0 or more"),
];

/// Parses a file that a person wrote. `path` is only for the error.
pub fn parse_toml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    if text.starts_with("{\\rtf") || text.contains('\0') {
        return Err(Fault::new(format!("{path} is not plain text"))
            .help("a word processor may have saved it; save it as plain text in UTF-8"));
    }
    toml::from_str(text).map_err(|error| {
        let span = error.span().unwrap_or_default();
        let Fault { cause, help } = in_plain_words(error.message());
        at(
            path,
            text,
            std::slice::from_ref(&span),
            Fault { cause, help: help.or_else(|| lookalike(text, span.start)) },
        )
    })
}

/// The parser's message, in an author's words.
pub fn in_plain_words(message: &str) -> Fault {
    if let Some(fault) = unknown_key(message) {
        return fault;
    }
    if message.contains("recursion") {
        return Fault::new("tables and lists nest too deep here");
    }
    let plainer = |text: String, (jargon, plain): &(&str, &str)| text.replace(jargon, plain);
    Fault::new(PLAIN_WORDS.iter().fold(message.to_owned(), plainer))
}

/// Adds the file, the line and a picture of each place to a fault. An empty span is no place.
pub fn at(path: &str, text: &str, spans: &[Range<usize>], fault: Fault) -> Fault {
    let places = spans.iter().filter(|span| span.end > 0 && text.get((*span).clone()).is_some());
    let line_number = |span: &Range<usize>| text[..span.start].matches('\n').count() + 1;
    let Some(number) = places.clone().map(line_number).min() else {
        return Fault { cause: format!("{path}: {}", fault.cause), ..fault };
    };
    let mark = |span: &Range<usize>| {
        AnnotationKind::Primary.span(span.start..span.end.min(line_around(text, span.start).end))
    };
    let snippet = Snippet::source(text).fold(true).annotations(places.map(mark));
    let group = Group::with_level(Level::ERROR).element(snippet);
    let picture = Renderer::plain().term_width(80).render(&[group]);
    Fault { cause: format!("{path}:{number}: {}\n{picture}", fault.cause), ..fault }
}

fn unknown_key(message: &str) -> Option<Fault> {
    let mut quoted = message.strip_prefix("unknown field ")?.split('`').skip(1).step_by(2);
    let typed = quoted.next()?;
    let known: Vec<_> = quoted.collect();
    let guess = suggestion(typed, known.iter().copied());
    let help =
        if guess.is_empty() { format!("the keys here are {}", known.join(", ")) } else { guess };
    Some(Fault::new(format!("unknown key `{typed}`")).help(help.trim_end()))
}

fn lookalike(text: &str, offset: usize) -> Option<String> {
    text.get(offset..)?;
    let line = &text[line_around(text, offset)];
    if line.starts_with("```") {
        return Some("this line is from Markdown, and no part of the file; delete it".into());
    }
    let (_, name) = LOOKALIKES.iter().find(|(set, _)| line.contains(|c| set.contains(c)))?;
    Some(format!("this line has {name}, as a word processor types; retype it in a plain editor"))
}

fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[offset..].find('\n').map_or(text.len(), |newline| offset + newline)
}
