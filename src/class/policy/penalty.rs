//! What lateness costs: the one place where days are counted.

use std::str::FromStr;

use jiff::{Span, ZonedDateTime};

use crate::class::sheet;

/// `20%` or `5`, once or for each `/day` or `/hour` begun. A percentage is of the full mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Penalty {
    amount: f64,
    is_percentage: bool,
    each: Option<Period>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Period {
    Day,
    Hour,
}

impl FromStr for Penalty {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "write it like 10%/day, 2/hour (in points) or 20% (once)";
        let text = text.to_lowercase().replace(" per ", "/").replace(' ', "");
        let (amount, each) = match text.split_once('/') {
            None => (&text[..], None),
            Some((amount, "day")) => (amount, Some(Period::Day)),
            Some((amount, "hour")) => (amount, Some(Period::Hour)),
            Some(_) => return Err(FORMS),
        };
        let percentage = amount.strip_suffix('%');
        let amount = sheet::number(percentage.unwrap_or(amount)).filter(|amount| *amount >= 0.0);
        Ok(Self { amount: amount.ok_or(FORMS)?, is_percentage: percentage.is_some(), each })
    }
}

impl Penalty {
    pub fn period(self) -> Option<Period> {
        self.each
    }

    pub fn points(self, periods: i64, full_mark: f64) -> f64 {
        let once = if self.is_percentage { self.amount / 100.0 * full_mark } else { self.amount };
        if self.each.is_some() { once * periods as f64 } else { once }
    }
}

impl Period {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Day => "day",
            Self::Hour => "hour",
        }
    }

    /// How many have begun since `due`. A day ends at the same time on the clock, even in the
    /// week when clocks change.
    pub fn begun(self, due: &ZonedDateTime, submitted: &ZonedDateTime) -> i64 {
        let seconds = due.duration_until(submitted).as_secs();
        let covers = |days: &i64| {
            let end = Span::new().try_days(*days).and_then(|span| due.checked_add(span));
            end.map_or(true, |end| *submitted <= end)
        };
        match self {
            Self::Hour => (seconds + 3599) / 3600,
            Self::Day => (seconds / 86_400..).find(covers).unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::class::time;

    #[test]
    fn a_day_is_counted_on_the_local_clock() {
        let at = |text| time::moment(&format!("{text} America/Toronto"), None).unwrap();
        let due = at("2026-10-31 17:00");
        let days = |text| Period::Day.begun(&due, &at(text));
        assert_eq!(days("2026-10-31 17:00:01"), 1);
        assert_eq!(days("2026-11-01 17:00:00"), 1, "this day has 25 hours");
        assert_eq!(days("2026-11-01 17:00:01"), 2);
        assert_eq!(Period::Hour.begun(&due, &at("2026-11-01 17:00:00")), 25);
    }

    #[test]
    fn each_form_of_rule_is_priced() {
        let cost = |rule: &str| rule.parse::<Penalty>().map(|rule| rule.points(3, 50.0)).ok();
        let costs = ["10%/day", "2 per hour", "20%", "-1", "5%/week"].map(cost);
        assert_eq!(costs, [Some(15.0), Some(6.0), Some(10.0), None, None]);
    }
}
