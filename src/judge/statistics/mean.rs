//! The average of many draws.
//!
//! The margin is Bernstein's inequality. It holds for any distribution within a range and any
//! number of draws, where a t-test would only approach its stated rate.

use super::readings::Readings;
use super::wording::{band, grouped};
use super::{StatisticalFlaw, Tested};
use crate::model::statistics::Population;

pub fn mean(sample: &Readings, population: &Population) -> Tested {
    match population.trials {
        Some(trials) => averages(sample, population, trials),
        None => draws(sample, population),
    }
}

/// The program prints averages, and each is judged alone.
fn averages(sample: &Readings, population: &Population, trials: u64) -> Tested {
    let risk = sample.statistics.false_failure_rate / sample.readings.len() as f64;
    for reading in &sample.readings {
        let average = sample.number(reading)?;
        if let Some(band) = missed_band(sample, population, average, trials, risk) {
            let (cited, right) = (sample.cite(reading), sample.source.right_ones_do());
            return Err(StatisticalFlaw::improbable(format!("{cited}; {right} {band}.")));
        }
    }
    sample.require(sample.readings.len())
}

/// The program prints every draw.
fn draws(sample: &Readings, population: &Population) -> Tested {
    let ([low, high], mut sum) = (population.range, 0.0);
    for reading in &sample.readings {
        let draw = sample.number(reading)?;
        if !(low - sample.rounding()..=high + sample.rounding()).contains(&draw) {
            let cited = sample.cite(reading);
            return Err(StatisticalFlaw::certain(format!(
                "{cited}, which is not from {low} to {high}."
            )));
        }
        sum += draw;
    }
    sample.require(sample.readings.len())?;
    let count = sample.readings.len() as u64;
    let average = sum / count as f64;
    match missed_band(sample, population, average, count, sample.statistics.false_failure_rate) {
        Some(band) => Err(StatisticalFlaw::improbable(format!(
            "Your {} results average {}; those of right programs average {band}.",
            grouped(count),
            average as f32
        ))),
        None => Ok(()),
    }
}

/// Where an average of `count` draws should have been, if it is not.
fn missed_band(
    sample: &Readings,
    &Population { mean, range: [low, high], variance, .. }: &Population,
    average: f64,
    count: u64,
    risk: f64,
) -> Option<String> {
    let (count, exponent) = (count as f64, (2.0 / risk).ln());
    let skew = (high - mean).max(mean - low) * exponent / 3.0;
    let margin = (skew + (skew * skew + 2.0 * count * variance * exponent).sqrt()) / count;
    let (from, to) = (low.max(mean - margin), high.min(mean + margin));
    let is_near = (from - sample.rounding()..=to + sample.rounding()).contains(&average);
    (!is_near).then(|| band(from, to, average))
}
