//! Regular expressions that are written in Fairmark's own source.

use regex::Regex;

/// Panics if the expression is not valid, so it is never for one that a user wrote.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
