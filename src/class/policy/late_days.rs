//! A student's free days for the term, and what is left to charge once they are spent.

use jiff::{Span, ZonedDateTime};

use super::late::{Cost, Lateness, Timing};
use super::penalty::{Penalty, Period};

/// How many days a student has left. After work that was late by an unknown time, only bounds are known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LateDays {
    pub least: u32,
    pub most: u32,
}

/// The rules by which one assignment was graded.
#[derive(Clone, Copy)]
pub struct Terms {
    pub penalty: Option<Penalty>,
    pub has_cutoff: bool,
    pub full_mark: f64,
}

/// What one piece of work comes to.
#[derive(Debug, PartialEq)]
pub struct Spending {
    pub cost: Cost,
    /// `None` if it is not known how many days went on it.
    pub days: Option<u32>,
}

impl LateDays {
    pub fn exactly(days: u32) -> Self {
        Self { least: days, most: days }
    }

    pub fn left(self) -> Option<u32> {
        (self.least == self.most).then_some(self.most)
    }

    /// Work that came after the last late date earns nothing, so no day is spent on it.
    pub fn spend(&mut self, timing: &Timing, terms: Terms) -> Spending {
        let unchanged = Spending { cost: timing.cost, days: Some(0) };
        match timing.lateness.dates() {
            _ if timing.cost == Cost::Everything => unchanged,
            Some((due, submitted)) => self.spend_known(&due, &submitted, terms),
            // Results of release 0.2.0 say that work was late, but keep no dates.
            None if timing.late.is_empty() && timing.lateness == Lateness::InTime => unchanged,
            None => self.spend_unknown(timing, terms),
        }
    }

    fn spend_known(
        &mut self,
        due: &ZonedDateTime,
        submitted: &ZonedDateTime,
        terms: Terms,
    ) -> Spending {
        let late = u32::try_from(Period::Day.begun(due, submitted)).unwrap_or(u32::MAX);
        let cost = |days: u32| match terms.penalty {
            Some(penalty) if days < late => {
                let period = penalty.period().unwrap_or(Period::Day);
                let excused_until = due.saturating_add(Span::new().days(i64::from(days)));
                Cost::Points(
                    penalty.points(period.begun(&excused_until, submitted), terms.full_mark),
                )
            }
            _ => Cost::Nothing,
        };
        let (fewest, most) = (self.least.min(late), self.most.min(late));
        *self = Self { least: self.least - fewest, most: self.most - most };
        Spending {
            cost: if cost(fewest) == cost(most) { cost(most) } else { Cost::Unknown },
            days: (fewest == most).then_some(most),
        }
    }

    fn spend_unknown(&mut self, timing: &Timing, terms: Terms) -> Spending {
        let (had_none, is_late) = (self.most == 0, !timing.late.is_empty());
        let is_surely_late = is_late && timing.extension.is_empty();
        *self = Self { least: 0, most: self.most.saturating_sub(u32::from(is_surely_late)) };
        let cost = match timing.cost {
            cost if had_none && is_late => cost,
            Cost::Nothing if is_late || (terms.penalty.is_none() && !terms.has_cutoff) => {
                Cost::Nothing
            }
            _ => Cost::Unknown,
        };
        Spending { cost, days: had_none.then_some(0) }
    }
}
