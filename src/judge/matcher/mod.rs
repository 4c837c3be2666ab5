//! Compares one stream with its recording, under the declared leniency.
//!
//! The verdict and the explanation both come from this comparison. A failure yields the
//! acceptable text that is nearest to what was printed, so a tolerated difference is never blamed.

mod literal;
pub mod number;
mod search;
#[cfg(test)]
mod tests;

use bstr::ByteSlice;

pub use literal::fold;

use crate::model::Leniency;

#[derive(Debug, PartialEq, Eq)]
pub enum Comparison {
    Accepted,
    /// An acceptable text that shares the longest start with what was printed.
    Closest(Vec<u8>),
    /// The `also` rules allow more readings of this output than can be tried.
    TooManyReadings,
}

pub fn compare(expected: &[u8], actual: &[u8], leniency: &Leniency) -> Comparison {
    if expected == actual {
        return Comparison::Accepted;
    }
    match search::search(expected, actual, leniency) {
        search::SearchResult::Match => Comparison::Accepted,
        search::SearchResult::GaveUp => Comparison::TooManyReadings,
        // `bold` keeps blanks that were tolerated so far, such as a trailing space. It is the nearest
        // text only if they are still tolerated once the rest of the expected text follows them.
        search::SearchResult::Nearest { bold, safe } => Comparison::Closest(
            safe.filter(|_| !accepts(expected, &bold, leniency)).unwrap_or(bold),
        ),
    }
}

pub fn accepts(expected: &[u8], actual: &[u8], leniency: &Leniency) -> bool {
    expected == actual
        || matches!(search::search(expected, actual, leniency), search::SearchResult::Match)
}

/// Whether only whitespace and letter case stand between the two.
pub fn is_near_miss(expected: &[u8], actual: &[u8], leniency: &Leniency) -> bool {
    let loose = Leniency { tokens: true, ignore_case: true, ..leniency.clone() };
    accepts(expected, actual, &loose) || squeezed(expected) == squeezed(actual)
}

/// The text with its letter case folded away, as Unicode defines that.
pub fn without_case(text: &[u8]) -> Vec<u8> {
    fold(text, &Leniency { ignore_case: true, ..Leniency::default() })
}

/// Lower case with no whitespace, except between digits: `1 23` is not nearly `12 3`.
fn squeezed(text: &[u8]) -> Vec<u8> {
    let mut squeezed = Vec::new();
    for word in without_case(text).fields() {
        if squeezed.last().is_some_and(u8::is_ascii_digit) && word[0].is_ascii_digit() {
            squeezed.push(b' ');
        }
        squeezed.extend(word);
    }
    squeezed
}
