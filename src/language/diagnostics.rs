//! The shape of each language's `diagnostics.toml`, which says how to read its tools' messages.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Diagnostics {
    /// Each finds the first error of a build: its `text` and, if it has them, its `file` and `line`.
    pub errors: Vec<LazyPattern>,
    pub traceback: Option<TracebackFormat>,
}

/// How a program reports the error that ends it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TracebackFormat {
    /// Finds where the report starts on stderr.
    pub start: LazyPattern,
    /// Finds the error's `name` and, perhaps, its `text`.
    pub error: LazyPattern,
    /// Finds a call's `file`, `line` and, perhaps, `function`.
    pub frame: Option<LazyPattern>,
    #[serde(default)]
    pub innermost_last: bool,
}

/// A regular expression that is compiled on first use, since most runs need none of them.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct LazyPattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl std::ops::Deref for LazyPattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.compiled.get_or_init(|| pattern(&self.source))
    }
}

/// Compiles one of Fairmark's own patterns, in which `^` and `$` match at each line.
pub fn pattern(source: &str) -> Regex {
    let regex = RegexBuilder::new(source).multi_line(true).crlf(true).build();
    regex.expect("a fixed pattern is valid")
}
