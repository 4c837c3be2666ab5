//! Draws from a stated set of outcomes, such as dice, coins or shuffles.

use std::collections::BTreeMap;

use super::binomial::Binomial;
use super::readings::Readings;
use super::wording::{counted, grouped};
use super::{StatisticalFlaw, Tested};
use crate::base::text::{capitalised, quote};

type Chances = BTreeMap<String, f64>;

/// Each outcome's count is binomial, and has an equal part of the risk. Unlike a chi-square test,
/// this is exact for any number of draws, and names the outcome that is wrong.
pub fn distribution(sample: &Readings, chances: &Chances, draws: Option<u64>) -> Tested {
    let counts = tally(sample, chances)?;
    let total = counts.values().fold(0, |total: u64, count| total.saturating_add(*count));
    sample.require(usize::try_from(total).unwrap_or(usize::MAX))?;
    if let Some(draws) = draws.filter(|draws| *draws != total) {
        let (did, total, draws) = (sample.source.did(), counted(total, "draw"), grouped(draws));
        return Err(StatisticalFlaw::certain(capitalised(&format!("{did} {total}, not {draws}."))));
    }
    let risk = sample.statistics.false_failure_rate / chances.len() as f64;
    let outcomes = chances.iter().map(|(name, &chance)| {
        (name, counts.get(name.as_str()).copied().unwrap_or(0), Binomial { trials: total, chance })
    });
    // An outcome that never appears says the most about the fault, and inflates the others.
    let clarity = |&(_, count, law): &(_, u64, Binomial)| match count {
        0 => f64::INFINITY,
        _ => law.surprise(count as f64),
    };
    let wrong = outcomes.filter(|(_, count, law)| !law.allows(*count, risk));
    let Some((name, count, law)) = wrong.max_by(|a, b| clarity(a).total_cmp(&clarity(b))) else {
        return Ok(());
    };
    let (name, total) = (outcome(name), counted(total, "draw"));
    Err(StatisticalFlaw::improbable(match count {
        0 => format!("{name} never appeared in {total}; expected about {}.", about(law)),
        _ => {
            let [count, low, high] = [count, law.band(risk)[0], law.band(risk)[1]].map(grouped);
            format!("{name} came up in {count} of {total}; expected {low} to {high}.")
        }
    }))
}

/// Counts the draws that equal the one before, in pairs that do not overlap and so are binomial.
/// A cycle has too few, and a generator that is seeded before every draw too many.
pub fn independence(sample: &Readings, chances: &Chances) -> Tested {
    tally(sample, chances)?;
    sample.require(sample.readings.len())?;
    let (pairs, _) = sample.readings.as_chunks::<2>();
    let equal = pairs.iter().filter(|[first, second]| first.value == second.value).count() as u64;
    let chance = chances.values().map(|chance| chance * chance).sum();
    let law = Binomial { trials: pairs.len() as u64, chance };
    if law.allows(equal, sample.statistics.false_failure_rate) {
        return Ok(());
    }
    Err(StatisticalFlaw::improbable(format!(
        "Your draws follow a pattern: taken two at a time, {} of {} pairs were equal; \
         expected about {}.",
        grouped(equal),
        grouped(law.trials),
        about(law)
    )))
}

/// A reading is one draw or, if it has a key, the program's own count of that outcome.
fn tally<'a>(sample: &'a Readings, chances: &Chances) -> Tested<BTreeMap<&'a str, u64>> {
    let mut counts = BTreeMap::<_, u64>::new();
    for reading in &sample.readings {
        let (name, count) = match &reading.key {
            Some(key) => (key, reading.value.replace(',', "").parse::<u32>().ok()),
            None => (&reading.value, Some(1)),
        };
        let Some(count) = count else {
            return Err(StatisticalFlaw::certain(format!(
                "{}, which is not a count.",
                sample.cite(reading)
            )));
        };
        if count > 0 && !chances.contains_key(name.as_ref()) {
            let name = outcome(name);
            return Err(StatisticalFlaw::certain(format!(
                "{name} came up, but is not a possible outcome."
            )));
        }
        *counts.entry(name.as_ref()).or_default() += u64::from(count);
    }
    Ok(counts)
}

fn outcome(name: &str) -> String {
    if name.len() < 20 && name.parse::<i64>().is_ok() { name.to_owned() } else { quote(name) }
}

fn about(law: Binomial) -> String {
    grouped(law.mean().round() as u64)
}
