//! One number in place of another: its value, its sign, or only the way it is written.

use super::flaw::Flaw;
use super::naming::{extra, piece, some};
use crate::base::text;
use crate::model::Leniency;

const NO_FRACTION: &str = "has a number without its fractional part";

pub fn wrong(want: &[u8], got: &[u8], leniency: &Leniency) -> Flaw {
    let pair = format!("{} where {} belongs", piece(got), piece(want));
    let margin = match (leniency.tolerance, leniency.relative_tolerance) {
        (Some(margin), Some(share)) => {
            format!(" (it may be off by {margin}, or by {share} of its size)")
        }
        (Some(margin), _) => format!(" (it may be off by {margin})"),
        (_, Some(share)) => format!(" (it may be off by {share} of its size)"),
        _ => String::new(),
    };
    let written = Decimal::read(want).zip(Decimal::read(got)).filter(|_| margin.is_empty());
    match written.and_then(|(want, got)| form(&want, &got)) {
        Some(fault) if fault == NO_FRACTION => {
            Flaw::line(fault).detail(format!(": {pair}")).advice(
                "Look for a division of two whole numbers, or a result kept as a whole number.",
            )
        }
        Some(fault) => Flaw::line(fault).detail(format!(": {pair}")),
        None => Flaw::line(format!("has the wrong number: {pair}{margin}")),
    }
}

/// What is wrong, if the two could come from the same calculation.
fn form(want: &Decimal, got: &Decimal) -> Option<String> {
    let is_same_size = want.whole.trim_start_matches('0') == got.whole.trim_start_matches('0')
        && want.places.trim_end_matches('0') == got.places.trim_end_matches('0');
    if want.is_negative != got.is_negative {
        return is_same_size.then(|| "has a number with the wrong sign".to_owned());
    }
    let is_cut = got.whole == want.whole && is_zero(got.places) && !is_zero(want.places);
    if is_cut && !is_zero(got.whole) {
        return Some(NO_FRACTION.to_owned());
    }
    let (wanted, printed) = (want.places.len(), got.places.len());
    let half_a_step = 0.5 * 0.1_f64.powi(wanted.min(printed).min(20) as i32);
    let rounds_alike = wanted.min(printed) > 0 && (want.value - got.value).abs() <= half_a_step;
    if wanted != printed && (is_same_size || rounds_alike) {
        let printed = text::count(printed, "decimal place");
        return Some(format!("has a number with {printed} instead of {wanted}"));
    }
    let zeros = want.whole.len().abs_diff(got.whole.len());
    is_same_size.then(|| match want.whole.len() > got.whole.len() {
        true => format!("has a number that lacks {}", some(zeros, "leading zero")),
        false => format!("has a number with {}", extra(zeros, "leading zero")),
    })
}

fn is_zero(digits: &str) -> bool {
    digits.bytes().all(|digit| digit == b'0')
}

struct Decimal<'a> {
    is_negative: bool,
    whole: &'a str,
    places: &'a str,
    value: f64,
}

impl<'a> Decimal<'a> {
    fn read(number: &'a [u8]) -> Option<Self> {
        // The remarks on places and zeros are about plain decimals.
        let is_plain = |text: &&str| !text.contains(['e', 'E']);
        let number = str::from_utf8(number).ok().filter(is_plain)?;
        let digits = number.trim_start_matches('-');
        let (whole, places) = digits.split_once('.').unwrap_or((digits, ""));
        Some(Self { is_negative: digits != number, whole, places, value: number.parse().ok()? })
    }
}
