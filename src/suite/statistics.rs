//! The `statistics` table as it is written, and the checks that it makes sense.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::fault::{Fault, Result};
use crate::model::compile;
use crate::model::statistics::{Chance, Population, Shares, Statistics, Test};

const DEFAULT_RATE: f64 = 1e-7;

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StatisticsTable {
    /// What must be true of the values.
    test: Option<TestName>,
    /// A regex that finds each value, as its group `value` or as a whole. A group `key` names it.
    pattern: Option<String>,
    /// How a message about one value starts, such as "For {key} people".
    label: Option<String>,
    /// The fewest values that the program may print.
    at_least: Option<NonZeroU32>,
    /// The decimal places that values are rounded to.
    decimals: Option<u8>,
    /// The greatest chance that a right program fails this case.
    false_failure_rate: Option<f64>,
    /// Every line, with {key} and {value} for its numbers.
    line: Option<String>,
    /// The keys count up from this.
    first_key: Option<i64>,
    /// The output ends with the first value over this.
    above: Option<f64>,
    /// The chance that one trial succeeds, or a table with one for each key.
    chance: Option<Chance>,
    /// How many trials or draws are behind a result.
    trials: Option<NonZeroU32>,
    /// What a share is multiplied by before it is printed, such as 100.
    scale: Option<f64>,
    /// Equally likely outcomes, or a table with the weight of each.
    categories: Option<Categories>,
    /// The true mean of one draw.
    mean: Option<f64>,
    /// The least and the greatest draw.
    range: Option<[f64; 2]>,
    /// The standard deviation of one draw.
    standard_deviation: Option<f64>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum TestName {
    Format,
    Stop,
    Proportion,
    Trials,
    Distribution,
    Independence,
    Mean,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "expected a list of outcomes, or a table with the weight of each")]
enum Categories {
    Words(Vec<String>),
    Numbers(Vec<i64>),
    Weighted(BTreeMap<String, f64>),
}

impl TestName {
    /// The keys that this test reads, beside those that all do.
    fn keys(self) -> &'static [&'static str] {
        match self {
            Self::Format => &["line", "first_key"],
            Self::Stop => &["above"],
            Self::Proportion | Self::Trials => &["chance", "trials", "scale"],
            Self::Distribution => &["categories", "trials"],
            Self::Independence => &["categories"],
            Self::Mean => &["mean", "range", "standard_deviation", "trials"],
        }
    }
}

impl StatisticsTable {
    /// A case's table, with the exercise's filling in the keys that it lacks.
    pub fn over(&self, exercise: Option<&Self>) -> Result<Statistics> {
        let mut keys = exercise.map(Self::given).unwrap_or_default();
        keys.extend(self.given());
        let table: Self = keys.try_into().map_err(|error| Fault::new(error.to_string()))?;
        let name = required(table.test, "test")?;
        let common = ["test", "pattern", "label", "at_least", "decimals", "false_failure_rate"];
        let is_read = |key: &str| common.contains(&key) || name.keys().contains(&key);
        if let Some(key) = self.given().keys().find(|key| !is_read(key)) {
            return Err(Fault::new(format!("this statistical test does not use `{key}`"))
                .help(format!("its own keys are {}", name.keys().join(", "))));
        }
        let rate = table.false_failure_rate.unwrap_or(DEFAULT_RATE);
        ensure((1e-15..=0.01).contains(&rate), "`false_failure_rate` is from 1e-15 to 0.01")?;
        ensure(table.decimals.is_none_or(|places| places <= 17), "`decimals` is at most 17")?;
        let pattern = compile(table.pattern.as_deref().unwrap_or(r"\S+")).map_err(Fault::new)?;
        let test = table.test(name)?;
        check_groups(&pattern, &test)?;
        Ok(Statistics {
            test,
            pattern,
            label: table.label,
            at_least: table.at_least.map_or(1, |least| least.get() as usize),
            decimals: table.decimals,
            false_failure_rate: rate,
        })
    }

    fn given(&self) -> toml::Table {
        toml::Table::try_from(self).expect("what was read as TOML can be written as TOML")
    }

    fn test(&self, name: TestName) -> Result<Test> {
        Ok(match name {
            TestName::Format => Test::Format {
                line: required(self.line.as_deref(), "line")?.trim_end_matches('\n').to_owned(),
                first_key: self.first_key,
            },
            TestName::Stop => {
                let above = required(self.above, "above")?;
                ensure(above.is_finite(), "`above` must be a finite number")?;
                Test::Stop { above }
            }
            TestName::Proportion => Test::Proportion(self.shares()?),
            TestName::Trials => Test::Trials(self.shares()?),
            TestName::Distribution => {
                Test::Distribution { chances: self.chances()?, draws: self.trials() }
            }
            TestName::Independence => Test::Independence { chances: self.chances()? },
            TestName::Mean => Test::Mean(self.population()?),
        })
    }

    fn trials(&self) -> Option<u64> {
        self.trials.map(|trials| trials.get().into())
    }

    fn shares(&self) -> Result<Shares> {
        let chance = required(self.chance.clone(), "chance")?;
        let is_chance = |chance: &f64| (0.0..=1.0).contains(chance);
        let sensible = match &chance {
            Chance::Same(chance) => is_chance(chance),
            Chance::ByKey(table) => !table.is_empty() && table.values().all(is_chance),
        };
        ensure(sensible, "a `chance` is from 0 to 1; for a percentage, set `scale = 100`")?;
        let scale = self.scale.unwrap_or(1.0);
        ensure(scale > 0.0 && scale.is_finite(), "`scale` must be over 0")?;
        Ok(Shares { chance, trials: required(self.trials(), "trials")?, scale })
    }

    fn chances(&self) -> Result<BTreeMap<String, f64>> {
        let weights: Vec<_> = match required(self.categories.as_ref(), "categories")? {
            Categories::Words(words) => words.iter().map(|word| (word.clone(), 1.0)).collect(),
            Categories::Numbers(numbers) => numbers.iter().map(|n| (n.to_string(), 1.0)).collect(),
            Categories::Weighted(table) => table.clone().into_iter().collect(),
        };
        let sensible = weights.iter().all(|(_, weight)| *weight > 0.0 && weight.is_finite());
        ensure(sensible, "each weight in `categories` must be over 0")?;
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        let mut chances = BTreeMap::new();
        for (name, weight) in weights {
            *chances.entry(name).or_default() += weight / total;
        }
        ensure(chances.len() > 1, "`categories` needs at least two outcomes")?;
        Ok(chances)
    }

    fn population(&self) -> Result<Population> {
        let (mean, [low, high]) = (required(self.mean, "mean")?, required(self.range, "range")?);
        // No distribution on a range has more variance than this (Bhatia and Davis).
        let widest = (high - mean) * (mean - low);
        ensure(low < mean && mean < high && widest.is_finite(), "`mean` must be inside `range`")?;
        let deviation = self.standard_deviation.unwrap_or(widest.sqrt());
        ensure(deviation > 0.0, "`standard_deviation` must be over 0")?;
        let variance = widest.min(deviation * deviation);
        Ok(Population { mean, range: [low, high], variance, trials: self.trials() })
    }
}

fn check_groups(pattern: &Regex, test: &Test) -> Result<()> {
    let groups: Vec<_> = pattern.capture_names().flatten().collect();
    let known = groups.iter().all(|group| ["key", "value"].contains(group));
    ensure(known, "the only named groups of a `pattern` are `key` and `value`")?;
    let keyed = groups.contains(&"key");
    ensure(!keyed || groups.contains(&"value"), "a `pattern` with a `key` needs a `value` too")?;
    match test {
        Test::Proportion(shares) | Test::Trials(shares) => ensure(
            keyed || matches!(shares.chance, Chance::Same(_)),
            "a table of chances needs a `pattern` with the groups `key` and `value`",
        ),
        Test::Independence { .. } => {
            ensure(!keyed, "`independence` needs each draw, so its `pattern` has no `key`")
        }
        _ => Ok(()),
    }
}

fn required<T>(value: Option<T>, key: &str) -> Result<T> {
    value.ok_or_else(|| {
        Fault::new(format!("this statistical check lacks `{key}`"))
            .help("set it in the case's `statistics`, or in the exercise's")
    })
}

fn ensure(holds: bool, rule: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::new(rule)) }
}
