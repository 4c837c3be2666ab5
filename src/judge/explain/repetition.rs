//! Finds the text that an endless loop prints, so that it can be shown once.

use bstr::ByteSlice;

use crate::base::text::quote;

/// A longer unit, such as a board and its prompt, still fits three times in this.
const TAIL: usize = 12 * 1024;
const FEWEST_TIMES: usize = 20;

/// A text ends by repeating `text[start..start + len]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repetition {
    pub start: usize,
    pub len: usize,
    pub times: usize,
}

impl Repetition {
    pub fn find(text: &[u8]) -> Option<Self> {
        let len = period(&text[text.len().saturating_sub(TAIL)..])?;
        let pairs = text.iter().rev().zip(text.iter().rev().skip(len));
        let mut start = text.len() - len - pairs.take_while(|(a, b)| a == b).count();
        // The loop may seem to begin in the last words of what came before it.
        if start > 0 && text[start - 1] != b'\n' {
            let unit = &text[start..start + len];
            let after = |end: u8| unit.iter().position(|byte| *byte == end).map(|at| at + 1);
            let prompt_end =
                unit.windows(2).position(|two| b":>?".contains(&two[0]) && two[1] == b' ');
            start += after(b'\n').or(prompt_end.map(|at| at + 2)).unwrap_or(0) % len;
        }
        let times = (text.len() - start) / len;
        (times >= FEWEST_TIMES).then_some(Self { start, len, times })
    }

    pub fn unit<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.start..self.start + self.len]
    }

    /// The unit in quotes or, if it has several lines, the first that says something.
    pub fn quoted(&self, text: &[u8]) -> String {
        let unit = self.unit(text);
        match unit.lines().find(|line| !line.trim_ascii().is_empty()) {
            Some(line) if unit.trim_ascii().contains(&b'\n') => {
                format!("the lines from {}", quote(line))
            }
            Some(line) => quote(line),
            None => quote(unit),
        }
    }
}

/// The period of the longest end of a text that repeats at least three times, by the prefix
/// function of Knuth, Morris and Pratt over the reversed text.
fn period(tail: &[u8]) -> Option<usize> {
    let text: Vec<_> = tail.iter().rev().collect();
    let (mut borders, mut best) = (vec![0; text.len()], None);
    for end in 1..text.len() {
        let mut border = borders[end - 1];
        while border > 0 && text[end] != text[border] {
            border = borders[border - 1];
        }
        borders[end] = border + usize::from(text[end] == text[border]);
        let period = end + 1 - borders[end];
        if end + 1 >= 3 * period {
            best = Some(period);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_found_whole_though_cut_in_mid_line() {
        let text = format!("Total: 3\n{}Aga", "Again: 3\n".repeat(500));
        let found = Repetition::find(text.as_bytes()).unwrap();
        assert_eq!((found.unit(text.as_bytes()), found.times), (&b"Again: 3\n"[..], 500));
    }

    #[test]
    fn counting_is_not_repeating() {
        let text: String = (0..5000).map(|n| format!("{n}\n")).collect();
        assert_eq!(Repetition::find(text.as_bytes()), None);
    }
}
