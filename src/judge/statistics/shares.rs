//! Values that are each a share of many trials: are they near the truth, and were the trials run?

use std::collections::HashSet;
use std::f64::consts::TAU;

use super::binomial::Binomial;
use super::readings::{PrintedValue, Readings};
use super::wording::{band, counted, grouped};
use super::{StatisticalFlaw, Tested};
use crate::model::statistics::{Chance, Shares};

/// The part of a row's variance that is taken to be its own, whatever the rows above it were.
/// Rows that share a seed are correlated. In the worst such birthday program, where each row only
/// adds one person to the same trials, the part is 0.117.
const OWN_VARIANCE: f64 = 0.1;

/// What arithmetic in C's `float` can lose in one step.
const FLOAT_ERROR: f64 = f32::EPSILON as f64;

/// A value, as the number of trials that succeeded.
struct KeyedShare<'a> {
    reading: &'a PrintedValue<'a>,
    count: f64,
    /// How far rounding may have moved the count.
    slack: f64,
    law: Binomial,
}

impl KeyedShare<'_> {
    /// Of the whole counts that could have been printed so, the one nearest to the mean.
    fn kindest_count(&self) -> Option<u64> {
        let slack = self.slack.max(0.5);
        let (low, high) = ((self.count - slack).ceil(), (self.count + slack).floor());
        (high >= 0.0).then(|| self.law.mean().round().max(low).min(high) as u64)
    }

    /// The greatest chance that any one count can have, given the rows above.
    fn peak(&self) -> f64 {
        1.0 / (self.law.deviation() * (TAU * OWN_VARIANCE).sqrt())
    }
}

/// The values whose chance is known.
fn rows<'a>(sample: &'a Readings, shares: &Shares) -> Tested<Vec<KeyedShare<'a>>> {
    let (trials, mut rows) = (shares.trials, Vec::new());
    let per_unit = trials as f64 / shares.scale;
    for reading in &sample.readings {
        let chance = match &shares.chance {
            Chance::Same(chance) => Some(chance),
            Chance::ByKey(table) => reading.key.as_deref().and_then(|key| table.get(key)),
        };
        let Some(&chance) = chance else { continue };
        let count = sample.number(reading)? * per_unit;
        let slack = sample.rounding() * per_unit + FLOAT_ERROR * trials as f64;
        rows.push(KeyedShare { reading, count, slack, law: Binomial { trials, chance } });
    }
    Ok(rows)
}

/// Printing one row again and again does not make a table longer.
fn require(sample: &Readings, rows: &[KeyedShare]) -> Tested {
    let mut keys = HashSet::new();
    let named = rows.iter().map(|row| row.reading.key.as_deref());
    sample.require(named.filter(|key| key.is_none_or(|key| keys.insert(key))).count())
}

/// Gives each row an equal part of the risk, which is sound however the rows are correlated.
pub fn proportion(sample: &Readings, shares: &Shares) -> Tested {
    let rows = rows(sample, shares)?;
    let parts = match &shares.chance {
        Chance::Same(_) => rows.len(),
        Chance::ByKey(table) => rows.len().max(table.len()),
    };
    let risk = sample.statistics.false_failure_rate / parts as f64;
    let is_out =
        |row: &&KeyedShare| !row.kindest_count().is_some_and(|count| row.law.allows(count, risk));
    let surprise = |row: &KeyedShare| row.law.surprise(row.count);
    let Some(row) = rows.iter().filter(is_out).max_by(|a, b| surprise(a).total_cmp(&surprise(b)))
    else {
        return require(sample, &rows);
    };
    let unit = shares.scale / shares.trials as f64;
    let [low, high] = row.law.band(risk).map(|count| count as f64 * unit);
    Err(StatisticalFlaw::improbable(format!(
        "{}; {} {}.",
        sample.cite(row.reading),
        sample.source.right_ones_do(),
        band(low, high, row.count * unit)
    )))
}

/// Real counts are whole, have no common factor, and scatter about their means.
pub fn trials(sample: &Readings, shares: &Shares) -> Tested {
    let mut rows = rows(sample, shares)?;
    rows.iter().try_for_each(|row| whole(sample, row))?;
    let enough = require(sample, &rows);
    // A row that repeats another may be the same trials, run again from the same seed.
    let mut seen = HashSet::new();
    rows.retain(|row| seen.insert([row.law.chance, row.count].map(f64::to_bits)));
    let risk = sample.statistics.false_failure_rate / 2.0;
    no_common_factor(&rows, shares.trials, risk)?;
    scattered(&rows, shares.trials, risk)?;
    enough
}

fn whole(sample: &Readings, row: &KeyedShare) -> Tested {
    let possible = row.count.round().clamp(0.0, row.law.trials as f64);
    // A program may add 1/trials to a `float` at each success, and lose a little every time.
    let drift = possible * possible * FLOAT_ERROR / 4.0;
    if (row.count - possible).abs() <= row.slack + drift {
        return Ok(());
    }
    Err(StatisticalFlaw::certain(format!(
        "{}, but no whole number of successes in {} gives that.",
        sample.cite(row.reading),
        counted(row.law.trials, "trial")
    )))
}

/// A fifth of the trials makes every count a multiple of 5.
fn no_common_factor(rows: &[KeyedShare], trials: u64, risk: f64) -> Tested {
    // Where rounding hides the last digit of a count, it makes common factors of its own.
    if rows.iter().any(|row| row.slack >= 0.5) {
        return Ok(());
    }
    let factor = rows.iter().fold(trials, |factor, row| gcd(factor, row.count.round() as u64));
    let chance: f64 = rows.iter().map(|row| (1.0 / factor as f64 + row.peak()).min(1.0)).product();
    let factors = 2 * (1..=trials.isqrt()).filter(|d| trials.is_multiple_of(*d)).count();
    if chance > risk / factors as f64 {
        return Ok(());
    }
    let asked = grouped(trials);
    Err(StatisticalFlaw::improbable(match trials / factor {
        1 => format!("In each of your results, all {asked} trials came out the same way."),
        run => format!("Your results look like {} trials each, not {asked}.", grouped(run)),
    }))
}

/// A formula, however it is rounded, stays nearer to the truth than a simulation can.
fn scattered(rows: &[KeyedShare], trials: u64, risk: f64) -> Tested {
    let stray = |row: &KeyedShare| (row.count - row.law.mean()).abs() + row.slack;
    let farthest = rows.iter().map(stray).fold(0.0, f64::max);
    let chance: f64 =
        rows.iter().map(|row| ((2.0 * farthest + 1.0) * row.peak()).min(1.0)).product();
    if chance > risk {
        return Ok(());
    }
    Err(StatisticalFlaw::improbable(format!(
        "Your results match the exact probabilities too closely to come from {}.",
        counted(trials, "random trial")
    )))
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
