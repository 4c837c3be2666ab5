//! JSON as it was written. `serde_json` says whether a text is valid, but its own values would
//! round a long number, and keep only the last of two equal keys.

use std::sync::LazyLock;

use regex::Regex;
use serde::de::IgnoredAny;

use crate::base::patterns::pattern;
use crate::base::text::quote;

/// Reading, comparing and dropping a value each recurse this far.
const DEEPEST: usize = 600;

pub struct Json<'a> {
    /// All of its text.
    pub text: &'a str,
    pub parts: Parts<'a>,
}

pub enum Parts<'a> {
    Null,
    Boolean,
    Number,
    String,
    Array(Vec<Json<'a>>),
    /// Each key is as it was written, with its quotes.
    Object(Vec<(&'a str, Json<'a>)>),
}

impl Json<'_> {
    pub fn kind(&self) -> &'static str {
        match self.parts {
            Parts::Null => "null",
            Parts::Boolean => "a boolean",
            Parts::Number => "a number",
            Parts::String => "a string",
            Parts::Array(_) => "an array",
            Parts::Object(_) => "an object",
        }
    }
}

/// The values of a text, which may hold any number of them. An error completes "the output …".
pub fn parse(bytes: &[u8]) -> Result<Vec<Json<'_>>, String> {
    let text = str::from_utf8(bytes).map_err(|_| "is not JSON, as it is not UTF-8")?;
    for value in serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>() {
        value.map_err(|error| invalid(text, &error))?;
    }
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#""(?:[^"\\]|\\.)*"|[\[\]{}]|[-+.0-9A-Za-z]+"#));
    let mut tokens = TOKEN.find_iter(text);
    let (values, _) = sequence(text, &mut tokens, 0)?;
    Ok(values)
}

fn invalid(text: &str, error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "is not whole JSON: it ends in the middle of a value".into();
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let from = line.floor_char_boundary(error.column().saturating_sub(20));
    format!("is not valid JSON: {error}, in {}", quote(line[from..].trim()))
}

/// The values up to the next closing bracket, and where that ends. Commas and colons are no tokens,
/// as the text is known to be valid.
fn sequence<'a>(
    text: &'a str,
    tokens: &mut regex::Matches<'_, 'a>,
    depth: usize,
) -> Result<(Vec<Json<'a>>, usize), String> {
    if depth > DEEPEST {
        return Err(format!("is nested deeper than the limit of {DEEPEST} levels"));
    }
    let mut values = Vec::new();
    while let Some(token) = tokens.next() {
        let (parts, end) = match token.as_str().as_bytes()[0] {
            b']' | b'}' => return Ok((values, token.end())),
            b'[' => sequence(text, tokens, depth + 1).map(|(all, end)| (Parts::Array(all), end))?,
            b'{' => sequence(text, tokens, depth + 1).map(|(all, end)| (object(all), end))?,
            b'"' => (Parts::String, token.end()),
            b'n' => (Parts::Null, token.end()),
            b't' | b'f' => (Parts::Boolean, token.end()),
            _ => (Parts::Number, token.end()),
        };
        values.push(Json { text: &text[token.start()..end], parts });
    }
    Ok((values, text.len()))
}

fn object(keys_and_values: Vec<Json<'_>>) -> Parts<'_> {
    let mut items = keys_and_values.into_iter();
    Parts::Object(std::iter::from_fn(|| Some((items.next()?.text, items.next()?))).collect())
}

/// The bytes that a string stands for. Half of a surrogate pair is kept, as WTF-8 has it.
pub fn unquoted(string: &str) -> Vec<u8> {
    serde_json::from_str(string).map_or_else(|_| string.into(), serde_bytes::ByteBuf::into_vec)
}
