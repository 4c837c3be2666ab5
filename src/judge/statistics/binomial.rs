//! Exact tails of the number of successes in independent trials.
//!
//! A normal curve will not do: one in a million is far out in the tail, where it is wrong by
//! orders of magnitude for a rare event.

use statrs::function::beta::beta_reg;

#[derive(Clone, Copy)]
pub struct Binomial {
    pub trials: u64,
    pub chance: f64,
}

impl Binomial {
    pub fn mean(self) -> f64 {
        self.trials as f64 * self.chance
    }

    pub fn deviation(self) -> f64 {
        (self.mean() * (1.0 - self.chance)).sqrt()
    }

    /// The distance from the mean in standard deviations, to choose the clearest of several faults.
    pub fn surprise(self, count: f64) -> f64 {
        (count - self.mean()).abs() / self.deviation()
    }

    /// Whether a count is inside [`Self::band`].
    pub fn allows(self, count: u64, risk: f64) -> bool {
        if count as f64 <= self.mean() {
            !self.is_too_few(count, risk / 2.0)
        } else {
            count <= self.trials && !self.failures().is_too_few(self.trials - count, risk / 2.0)
        }
    }

    /// The least and the greatest count, such that the chance of any other is at most `risk`.
    pub fn band(self, risk: f64) -> [u64; 2] {
        [self.least(risk / 2.0), self.trials - self.failures().least(risk / 2.0)]
    }

    fn failures(self) -> Self {
        Self { chance: 1.0 - self.chance, ..self }
    }

    /// Whether the chance of this count or fewer is at most `tail`, which is under 1%.
    fn is_too_few(self, count: u64, tail: f64) -> bool {
        // With very many trials `beta_reg` does not converge near the mean, where no tail is.
        let is_central = self.deviation() > 30.0 && self.surprise(count as f64) < 2.0;
        !is_central
            && count < self.trials
            && beta_reg((self.trials - count) as f64, count as f64 + 1.0, 1.0 - self.chance) <= tail
    }

    fn least(self, tail: f64) -> u64 {
        let (mut low, mut high) = (0, self.mean().ceil() as u64);
        while low < high {
            let middle = low.midpoint(high);
            if self.is_too_few(middle, tail) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        low
    }
}

#[cfg(test)]
mod tests {
    use statrs::function::factorial::ln_binomial;

    use super::*;

    /// The chance of the counts given, term by term.
    fn sum(Binomial { trials, chance }: Binomial, counts: impl Iterator<Item = u64>) -> f64 {
        let ln_term = |k: u64| {
            ln_binomial(trials, k)
                + k as f64 * chance.ln()
                + (trials - k) as f64 * (-chance).ln_1p()
        };
        counts.map(|count| ln_term(count).exp()).sum()
    }

    #[test]
    fn a_band_is_the_narrowest_that_keeps_each_tail_within_its_risk() {
        let sizes = [(7, 0.5), (5000, 0.00274), (5000, 0.5073), (1_000_000, 0.9), (1 << 28, 0.3)];
        for (trials, chance) in sizes {
            let binomial = Binomial { trials, chance };
            let [low, high] = binomial.band(2e-8);
            let reach = 5 * binomial.deviation() as u64 + 50;
            let below = |end: u64| sum(binomial, low.saturating_sub(reach)..end);
            let above = |start: u64| sum(binomial, start..=trials.min(high + reach));
            assert!(below(low) <= 1e-8 && below(low + 1) > 1e-8, "{trials} at {chance}");
            assert!(above(high + 1) <= 1e-8 && above(high) > 1e-8, "{trials} at {chance}");
            let middle = binomial.mean() as u64;
            for count in [low.saturating_sub(1), low, middle, middle + 1, high, high + 1] {
                assert_eq!(binomial.allows(count, 2e-8), (low..=high).contains(&count));
            }
        }
    }

    #[test]
    fn a_certain_event_allows_one_count() {
        assert_eq!(Binomial { trials: 9, chance: 0.0 }.band(1e-7), [0, 0]);
        assert_eq!(Binomial { trials: 9, chance: 1.0 }.band(1e-7), [9, 9]);
    }
}
