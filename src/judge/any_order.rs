//! `any_order`: pairs each expected line with a printed line of its own.
//!
//! Under a tolerance or a mask one line may fit several, so this is a matching in a bipartite
//! graph. Both sides are sorted first, which makes the first partner tried nearly always fit.

use std::collections::VecDeque;

use bstr::ByteSlice;

use super::matcher::{accepts, fold, number};
use crate::base::text::{count, quote};
use crate::model::Leniency;

struct SortedLine {
    /// Lines can fit each other only if these are equal.
    outline: Vec<u8>,
    numbers: Vec<f64>,
    /// From 1.
    number: usize,
    text: Vec<u8>,
}

/// What is wrong with the printed lines, as the rest of a sentence that starts with the stream.
pub fn mismatch(expected: &[u8], actual: &[u8], leniency: &Leniency) -> Option<String> {
    let (wanted, got) = (sorted(expected, leniency), sorted(actual, leniency));
    let sizes = format!("{} expected, {} printed", count(wanted.len(), "line"), got.len());
    let missing = unpaired(&wanted, &got, |want, got| accepts(want, got, leniency));
    let extra = unpaired(&got, &wanted, |got, want| accepts(want, got, leniency));
    let said = |line: &SortedLine| quote(line.text.trim_end_with(|c| c == '\n'));
    let times = |line: &SortedLine, all: &[SortedLine]| {
        all.iter().filter(|other| other.text == line.text).count()
    };
    let lacks = missing.map(|line| match times(line, &got) {
        0 => format!("lacks the line {}", said(line)),
        _ => format!("has the line {} too few times", said(line)),
    });
    let has = extra.map(|line| match times(line, &wanted) {
        0 => format!("has {} on line {}, which is not expected", said(line), line.number),
        _ => format!("has the line {} too many times", said(line)),
    });
    let faults: Vec<_> = lacks.into_iter().chain(has).collect();
    if !faults.is_empty() {
        return Some(format!(
            "{}. The lines may come in any order ({sizes}).",
            faults.join(", and ")
        ));
    }
    let is_lenient = leniency.ignore_final_newline || leniency.tokens;
    match (expected.ends_with(b"\n"), actual.ends_with(b"\n")) {
        (true, false) if !is_lenient => Some("lacks the newline at its end.".into()),
        (false, true) if !is_lenient => Some("has an extra newline at its end.".into()),
        _ => None,
    }
}

fn sorted(text: &[u8], leniency: &Leniency) -> Vec<SortedLine> {
    let line = |(text, number): (&[u8], usize)| {
        let text = [text.strip_suffix(b"\n").unwrap_or(text), b"\n"].concat();
        let words = text.fields_with(|c| !c.is_ascii_digit() && !"-.".contains(c));
        let numbers = words.filter_map(|word| word.to_str().ok()?.parse().ok()).collect();
        SortedLine { outline: outline(&text, leniency), numbers, number, text }
    };
    let mut lines: Vec<_> = text.lines_with_terminator().zip(1..).map(line).collect();
    let is_blank = |line: &SortedLine| fold(&line.text, leniency).is_empty();
    while lines.pop_if(|last| is_blank(last)).is_some() {}
    lines.retain(|line| !(leniency.tokens && is_blank(line)));
    lines.sort_by(|a, b| {
        let by_numbers = || a.numbers.partial_cmp(&b.numbers).unwrap_or(std::cmp::Ordering::Equal);
        a.outline.cmp(&b.outline).then_with(by_numbers).then_with(|| a.text.cmp(&b.text))
    });
    lines
}

/// A line without all that may differ. An `also` rule can change anything.
fn outline(line: &[u8], leniency: &Leniency) -> Vec<u8> {
    let mut outline = if leniency.also.is_empty() { fold(line, leniency) } else { Vec::new() };
    if leniency.tolerance.or(leniency.relative_tolerance).is_some() {
        outline = outline.chars().filter(|c| !number::is_numeric(*c)).collect::<String>().into();
    }
    outline
}

/// A line of `own` that gets no partner among `others`, however the rest are paired.
fn unpaired<'a>(
    own: &'a [SortedLine],
    others: &[SortedLine],
    fits: impl Fn(&[u8], &[u8]) -> bool,
) -> Option<&'a SortedLine> {
    let alike = |lines: &[SortedLine], line: &SortedLine| {
        lines.partition_point(|other| other.outline < line.outline)
            ..lines.partition_point(|other| other.outline <= line.outline)
    };
    let mut partner_of: Vec<Option<usize>> = vec![None; others.len()];
    // For each of the others: the search that last reached it, and the other that it was reached from.
    let mut reached: Vec<(usize, Option<usize>)> = vec![(usize::MAX, None); others.len()];
    'lines: for (index, line) in own.iter().enumerate() {
        let range = alike(others, line);
        let same_rank = (range.start + index - alike(own, line).start).min(range.end);
        let mut queue = VecDeque::from([(index, None)]);
        while let Some((seeker, from)) = queue.pop_front() {
            for other in (same_rank..range.end).chain(range.start..same_rank) {
                if reached[other].0 == index || !fits(&own[seeker].text, &others[other].text) {
                    continue;
                }
                reached[other] = (index, from);
                if let Some(holder) = partner_of[other] {
                    queue.push_back((holder, Some(other)));
                    continue;
                }
                // Each line on the way moves over to the partner that it reached.
                let mut freed = Some(other);
                while let Some(other) = freed {
                    freed = reached[other].1;
                    partner_of[other] = freed.map_or(Some(index), |earlier| partner_of[earlier]);
                }
                continue 'lines;
            }
        }
        return Some(line);
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn has_pairing(wanted: &[u8], got: &[u8]) -> bool {
        let Some((first, rest)) = wanted.split_first() else { return got.is_empty() };
        let without = |nth: usize| [&got[..nth], &got[nth + 1..]].concat();
        (0..got.len()).any(|nth| first.abs_diff(got[nth]) <= 1 && has_pairing(rest, &without(nth)))
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn lines_pass_exactly_when_some_order_of_them_would(
            wanted in prop::collection::vec(0..5_u8, 3..5), got in prop::collection::vec(0..5_u8, 3..5),
            noise in prop::collection::vec(0..9_u8, 10),
        ) {
            // The first number is always near enough, and spoils the sorting.
            let text = |numbers: &[u8], noise: &[u8]| {
                numbers.iter().zip(noise).map(|(n, noise)| format!("0.{noise} {n}\n")).collect::<String>()
            };
            let (expected, actual) = (text(&wanted, &noise), text(&got, &noise[5..]));
            let leniency = Leniency { tolerance: Some(1.0), ..Leniency::default() };
            let passes = mismatch(expected.as_bytes(), actual.as_bytes(), &leniency).is_none();
            prop_assert_eq!(passes, has_pairing(&wanted, &got));
        }
    }
}
