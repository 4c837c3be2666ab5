//! Finds the values in a program's output.

use std::borrow::Cow;

use super::wording::Delivery;
use super::{StatisticalFlaw, Tested};
use crate::base::text::{capitalised, count, grouped, quote};
use crate::model::statistics::Statistics;

/// One match of the pattern.
pub struct PrintedValue<'a> {
    pub key: Option<Cow<'a, str>>,
    pub value: Cow<'a, str>,
}

impl PrintedValue<'_> {
    pub fn number(&self) -> Option<f64> {
        self.value.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

pub fn readings<'a>(statistics: &Statistics, stdout: &'a [u8]) -> Vec<PrintedValue<'a>> {
    let text =
        |found: regex::bytes::Match<'a>| String::from_utf8_lossy(found.as_bytes().trim_ascii());
    let read = |groups: regex::bytes::Captures<'a>| PrintedValue {
        key: groups.name("key").map(text),
        value: text(groups.name("value").unwrap_or(groups.get_match())),
    };
    statistics.pattern.captures_iter(stdout).map(read).filter(|r| !r.value.is_empty()).collect()
}

/// The values of one run, and the words to speak of them.
pub struct Readings<'a> {
    pub statistics: &'a Statistics,
    pub readings: Vec<PrintedValue<'a>>,
    pub source: Delivery,
    is_blank: bool,
}

impl<'a> Readings<'a> {
    pub fn new(statistics: &'a Statistics, stdout: &'a [u8], source: Delivery) -> Self {
        let is_blank = stdout.trim_ascii().is_empty();
        Self { statistics, readings: readings(statistics, stdout), source, is_blank }
    }

    /// Fails a run with too few values, which every test would otherwise have to let through.
    pub fn require(&self, found: usize) -> Tested {
        let (least, did) = (self.statistics.at_least, self.source.did());
        let message = match found {
            _ if found >= least => return Ok(()),
            0 if self.is_blank => format!("{did} nothing."),
            0 => format!("{did} no result in the form that this check looks for."),
            _ => format!(
                "{did} only {}; this check needs {}.",
                count(found, "result"),
                grouped(least)
            ),
        };
        Err(StatisticalFlaw::certain(capitalised(&message)))
    }

    pub fn number(&self, reading: &PrintedValue) -> Tested<f64> {
        reading.number().ok_or_else(|| {
            StatisticalFlaw::certain(format!("{}, which is not a number.", self.cite(reading)))
        })
    }

    /// How far rounding may have moved a value.
    pub fn rounding(&self) -> f64 {
        self.statistics.decimals.map_or(0.0, |places| 0.5 / 10_f64.powi(places.into()))
    }

    /// "For 10 people you printed 0.31".
    pub fn cite(&self, reading: &PrintedValue) -> String {
        let value = match reading.number() {
            Some(number) if number == 0.0 || (1e-9..1e15).contains(&number.abs()) => {
                number.to_string()
            }
            _ => quote(&*reading.value),
        };
        let key = reading.key.as_deref().map(|key| match key.parse::<i64>() {
            Ok(number) => number.to_string(),
            Err(_) => quote(key),
        });
        let did = self.source.did();
        match (&self.statistics.label, key) {
            (Some(label), Some(key)) => format!("{} {did} {value}", label.replace("{key}", &key)),
            (Some(label), None) if !label.contains("{key}") => format!("{label} {did} {value}"),
            (_, Some(key)) => format!("For {key} {did} {value}"),
            (_, None) => capitalised(&format!("{did} {value}")),
        }
    }
}
