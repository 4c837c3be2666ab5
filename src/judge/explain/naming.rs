//! Names for pieces of output: "a comma", "2 extra spaces", "a curly apostrophe (U+2019)".

use bstr::ByteSlice;

use super::sides::{TokenKind, first_char, tokens};
use crate::base::text::{self, quote};

const NAMES: [(char, &str); 40] = [
    (' ', "space"),
    ('\t', "tab"),
    ('\n', "newline"),
    ('\r', "carriage return"),
    ('\x0c', "form feed"),
    (',', "comma"),
    ('.', "full stop"),
    (':', "colon"),
    (';', "semicolon"),
    ('!', "exclamation mark"),
    ('?', "question mark"),
    ('\'', "straight apostrophe"),
    ('"', "straight double quote"),
    ('`', "backtick"),
    ('-', "hyphen"),
    ('_', "underscore"),
    ('/', "slash"),
    ('\\', "backslash"),
    ('%', "percent sign"),
    ('$', "dollar sign"),
    ('\0', "NUL character"),
    ('\x07', "bell character"),
    ('\x08', "backspace character"),
    ('\x1b', "escape character"),
    ('\x7f', "delete character"),
    ('\u{a0}', "non-breaking space"),
    ('\u{b4}', "acute accent"),
    ('\u{d7}', "multiplication sign"),
    ('\u{200b}', "zero-width space"),
    ('\u{2010}', "typographic hyphen"),
    ('\u{2013}', "long dash"),
    ('\u{2014}', "very long dash"),
    ('\u{2018}', "curly opening quote"),
    ('\u{2019}', "curly apostrophe"),
    ('\u{201c}', "curly opening double quote"),
    ('\u{201d}', "curly closing double quote"),
    ('\u{2026}', "one-character ellipsis"),
    ('\u{202f}', "narrow non-breaking space"),
    ('\u{2212}', "typographic minus sign"),
    ('\u{feff}', "byte-order mark"),
];

fn known(text: &[u8]) -> Option<&'static str> {
    let (Some(c), len) = bstr::decode_utf8(text) else { return None };
    NAMES.iter().find(|(known, _)| *known == c && len == text.len()).map(|(_, name)| *name)
}

/// "a comma", "3 spaces"
pub fn some(count: usize, noun: &str) -> String {
    match count {
        1 if noun.starts_with(['a', 'e', 'i', 'u']) => format!("an {noun}"),
        1 => format!("a {noun}"),
        _ => text::count(count, noun),
    }
}

/// "one extra space", "2 extra blank lines"
pub fn extra(count: usize, noun: &str) -> String {
    match count {
        1 => format!("one extra {noun}"),
        _ => text::count(count, &format!("extra {noun}")),
    }
}

/// The count and the name, if a text is one nameable character, perhaps repeated.
pub fn run_of(text: &[u8]) -> Option<(usize, &'static str)> {
    let c = first_char(text);
    let name = known(c)?;
    text.chunks(c.len()).all(|other| other == c).then(|| (text.len() / c.len(), name))
}

/// "2 spaces and a tab"
pub fn whitespace(run: &[u8]) -> String {
    let counts = NAMES.iter().filter(|(c, _)| c.is_ascii_whitespace()).filter_map(|(c, name)| {
        let count = run.chars().filter(|other| other == c).count();
        (count > 0).then(|| some(count, name))
    });
    text::list(counts)
}

/// A short piece, by name where a quotation would be hard to read.
pub fn piece(text: &[u8]) -> String {
    match (run_of(text), tokens(text).take(2).collect::<Vec<_>>().as_slice()) {
        (Some((count, name)), _) if text.is_ascii() && !is_unprintable(text) => some(count, name),
        (_, [only]) if only.kind == TokenKind::Number && text.len() <= 30 => text::visible(text),
        _ if first_char(text) == text && (!text.is_ascii() || is_unprintable(text)) => exact(text),
        _ => quote(text),
    }
}

/// One character, with the code that tells it from any that looks like it.
pub fn exact(c: &[u8]) -> String {
    let code = match bstr::decode_utf8(c).0 {
        Some(c) if !c.is_ascii_control() => format!("U+{:04X}", u32::from(c)),
        _ => text::visible(c),
    };
    match known(c) {
        Some(name) => format!("{} ({code})", some(1, name)),
        None if c.to_str().is_err() => format!("a byte that is not text ({code})"),
        None if is_unprintable(c) => format!("an invisible character ({code})"),
        None => format!("{} ({code})", quote(c)),
    }
}

/// Whether a text holds a control character, an invisible one or a byte that is not UTF-8.
pub fn is_unprintable(text: &[u8]) -> bool {
    let is_hidden = |c: char| !c.is_ascii_whitespace() && text::is_hidden(c);
    text.to_str().map_or(true, |text| text.contains(is_hidden))
}

/// Whether a text ends the way a question to the user does.
pub fn is_prompt(text: &[u8]) -> bool {
    text.trim_ascii_end().last().is_some_and(|last| b":?>=".contains(last))
}

/// Whether a text reads as a prompt, a heading or the words before an answer.
pub fn is_label(text: &[u8]) -> bool {
    has_words(text) && (is_prompt(text) || text.trim_ascii().contains(&b' '))
}

/// Whether a text has a word of two letters or more.
pub fn has_words(text: &[u8]) -> bool {
    text.chars().zip(text.chars().skip(1)).any(|(a, b)| a.is_alphabetic() && b.is_alphabetic())
}

/// Adds a full stop, unless the words end with a tool's own.
pub fn sentence(words: &str) -> String {
    format!("{words}{}", if words.ends_with(['.', '?', '!']) { "" } else { "." })
}
