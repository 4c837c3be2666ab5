//! What the CPU times of a growth case show, and how far they can be trusted.
//!
//! Noise only ever adds time, so each size counts by its quickest run. That may still be too high,
//! by a margin that narrows as runs are added. A conclusion must hold across those margins.

use std::time::Duration;

use crate::model::{Growth, GrowthClass};

/// A failure needs this many runs of each size, and so does a pass that rests on quickness.
pub const FEWEST_ROUNDS: usize = 3;
/// The share by which runs are taken to vary, until there are enough of them to tell.
const ASSUMED_SPREAD: f64 = 0.6;
/// In seconds, as are all times here.
const LEAST_NOISE: f64 = 1e-4;
/// Windows counts CPU time in the longest ticks.
const LONGEST_TICK: f64 = 0.016;
/// No program takes less than this for each step of its class, not even one that only copies bytes.
const IMPOSSIBLE_STEP: f64 = 2e-12;
/// A loop takes at least this for each step. Work that is quicker can look steep for outgrowing a
/// cache, or for one collection of garbage, so it takes more evidence to fail.
const QUICKEST_LOOP_STEP: f64 = 1e-10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Allowed,
    TooSteep,
    Undecided,
}

/// The runs of each size, smallest first. The smallest stands for start-up.
#[derive(Clone, Debug)]
pub struct Timings {
    pub at_most: GrowthClass,
    pub sizes: Vec<(usize, Vec<Duration>)>,
    /// Noise to allow for in every run, however steady the runs seem.
    pub least_noise: Duration,
}

/// A figure with its margins.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub low: f64,
    pub likely: f64,
    pub high: f64,
}

/// How the work rose from one size to a larger one.
#[derive(Clone, Copy, Debug)]
pub struct Rise {
    pub of_input: f64,
    pub of_time: Estimate,
    /// With a margin on the smaller size alone, which is enough to word a failure that is settled.
    pub at_least: f64,
    /// Halfway, on a logarithmic scale, from the allowed class's rise to the next class's.
    pub most: f64,
    /// A third of that way. Between the two, warming up may be hiding steeper work.
    pub safe: f64,
}

impl Timings {
    pub fn new(at_most: GrowthClass) -> Self {
        Self { at_most, sizes: Vec::new(), least_noise: Duration::ZERO }
    }

    pub fn add(&mut self, size: usize, cpu: Duration) {
        match self.sizes.binary_search_by_key(&size, |(size, _)| *size) {
            Ok(index) => self.sizes[index].1.push(cpu),
            Err(index) => self.sizes.insert(index, (size, vec![cpu])),
        }
    }

    pub fn conclusion(&self) -> Conclusion {
        let [_, (smallest, _), .., (largest, runs)] = &self.sizes[..] else {
            return Conclusion::Undecided;
        };
        if smallest * Growth::LEAST_STEP > *largest {
            return Conclusion::Undecided;
        }
        let last = self.sizes.len() - 1;
        let (whole, top) = (self.rise(1, last), self.rise(self.below_top(), last));
        let (work, steps) = (self.work(last), self.at_most.steps_of_next(*largest));
        // Between times that are all noise, any ratio can turn up.
        let is_measured = work.low > 2.0 * self.noise(0);
        let is_safe = is_measured && top.of_time.high < top.safe;
        if work.high < steps * IMPOSSIBLE_STEP || is_safe {
            return Conclusion::Allowed;
        }
        let loop_time = steps * QUICKEST_LOOP_STEP;
        let is_steep = |rise: Rise| rise.of_time.low > rise.most;
        let may_be_steep = (top.of_time.low > top.most / 2.0 || work.likely > loop_time / 4.0)
            && top.of_time.likely > top.most
            && whole.of_time.high > whole.most;
        if runs.len() < FEWEST_ROUNDS {
            Conclusion::Undecided
        } else if is_steep(top) && is_measured && (work.low > loop_time || is_steep(whole)) {
            Conclusion::TooSteep
        } else if work.high < loop_time && !may_be_steep {
            Conclusion::Allowed
        } else {
            Conclusion::Undecided
        }
    }

    /// The largest size that is far enough below the last to be compared with it.
    pub fn below_top(&self) -> usize {
        let largest = self.sizes.last().map_or(0, |(size, _)| *size);
        let is_far = |(size, _): &(usize, _)| size * Growth::LEAST_STEP <= largest;
        self.sizes.iter().rposition(is_far).unwrap_or(0).max(1)
    }

    /// The time of one size, without start-up.
    pub fn work(&self, index: usize) -> Estimate {
        let all = (0..self.sizes.len()).map(|index| self.quickest(index));
        let likely = self.quickest(index) - all.fold(f64::INFINITY, f64::min);
        let low = (likely - self.noise(index)).max(0.0);
        Estimate { low, likely, high: likely + self.noise(0) }
    }

    pub fn rise(&self, from: usize, to: usize) -> Rise {
        let [start, small, large] = [0, from, to].map(|index| self.sizes[index].0);
        let rise_of = |steps: fn(GrowthClass, usize) -> f64| {
            let beyond_start = |size| steps(self.at_most, size) - steps(self.at_most, start);
            beyond_start(large) / beyond_start(small)
        };
        let (before, after) = (self.work(from), self.work(to));
        let (allowed, next) = (rise_of(GrowthClass::steps), rise_of(GrowthClass::steps_of_next));
        Rise {
            of_input: large as f64 / small as f64,
            of_time: Estimate {
                low: after.low / before.high,
                likely: after.likely / before.likely,
                high: after.high / before.low,
            },
            at_least: after.likely / before.high,
            most: allowed * (next / allowed).sqrt(),
            safe: allowed * (next / allowed).cbrt(),
        }
    }

    fn quickest(&self, index: usize) -> f64 {
        self.sizes[index].1.iter().min().map_or(0.0, Duration::as_secs_f64)
    }

    /// By how much the quickest run may be too slow. Of k runs that are spread evenly, the quickest
    /// is on average a kth of the spread from the true time, and seldom over twice that.
    fn noise(&self, index: usize) -> f64 {
        let runs = self.sizes[index].1.len() as f64;
        let share = (2.0 * self.spread().max(ASSUMED_SPREAD / runs.sqrt()) / runs).min(0.6);
        let least = LEAST_NOISE.max(self.least_noise.as_secs_f64());
        (self.quickest(index) * share).max(least) + self.tick()
    }

    /// The share by which the runs of one size vary. It goes by their medians, as a few runs are
    /// always far slower than the rest.
    fn spread(&self) -> f64 {
        let of_size = |(_, runs): &(usize, Vec<Duration>)| {
            let mut runs: Vec<_> = runs.iter().map(Duration::as_secs_f64).collect();
            runs.sort_by(f64::total_cmp);
            2.0 * (runs[runs.len() / 2] - runs[0]) / runs[0].max(LEAST_NOISE + self.tick())
        };
        self.sizes.iter().map(of_size).fold(0.0, f64::max)
    }

    /// Windows and gVisor count CPU time in ticks, which shows in that all times are multiples.
    fn tick(&self) -> f64 {
        fn divisor(a: u128, b: u128) -> u128 {
            if b == 0 { a } else { divisor(b, a % b) }
        }
        let all = self.sizes.iter().flat_map(|(_, runs)| runs).map(Duration::as_nanos);
        match all.fold(0, divisor) {
            0 => LONGEST_TICK,
            nanoseconds => (nanoseconds as f64 / 1e9).min(LONGEST_TICK),
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64;

    use super::Conclusion::*;
    use super::*;

    const SIZES: [usize; 4] = [125, 2000, 8000, 32000];

    /// Adds rounds, as the engine does, until they decide. `run` gives milliseconds.
    fn conclude(sizes: [usize; 4], mut run: impl FnMut(f64) -> f64) -> Conclusion {
        let mut all = Timings::new(GrowthClass::NLogN);
        let round = |_| {
            for size in sizes {
                all.add(size, Duration::from_micros((run(size as f64) * 1e3) as u64));
            }
            all.conclusion()
        };
        (0..crate::judge::growth::MOST_ROUNDS)
            .map(round)
            .find(|it| *it != Undecided)
            .unwrap_or(Undecided)
    }

    #[test]
    fn noise_neither_fails_right_work_nor_passes_quadratic_work() {
        let mut random = Pcg64::seed_from_u64(1);
        for _ in 0..2000 {
            let start_up = [1.0, 10.0, 80.0][random.random_range(0..3)];
            let at_largest = 10_f64.powf(random.random_range(-1.0..3.3));
            let mut noisy = |work: f64| (start_up + work) * random.random_range(1.0..1.6);
            let sorting = |n: f64| at_largest * n * n.ln() / (32e3 * 32e3_f64.ln());
            assert_ne!(conclude(SIZES, |n| noisy(sorting(n))), TooSteep);
            let nested = |n: f64| (at_largest + 200.0) * (n / 32e3).powi(2);
            assert_ne!(conclude(SIZES, |n| noisy(nested(n))), Allowed);
        }
    }

    #[test]
    fn what_only_looks_steep_passes() {
        let outgrows_a_cache = |n: f64| 1.003 + n * if n > 1e6 { 3e-4 } else { 2e-5 };
        assert_eq!(conclude(SIZES.map(|size| size * 50), outgrows_a_cache), Allowed);
        let counted_in_ticks = |n: f64| (n / 15e3).floor() * 10.0;
        assert_eq!(conclude(SIZES, counted_in_ticks), Allowed);
    }

    #[test]
    fn neither_start_up_nor_warming_up_hides_quadratic_work() {
        assert_eq!(conclude(SIZES, |n| 400.001 + 500.0 * (n / 32e3).powi(2)), TooSteep);
        let warming_up = |n: f64| (n / 200.0).min(10.0);
        assert_eq!(
            conclude(SIZES, |n| 60.0 + warming_up(n) + 300.0 * (n / 32e3).powi(2)),
            TooSteep
        );
    }

    #[test]
    fn sizes_that_are_too_small_decide_nothing() {
        assert_eq!(conclude([1, 10, 40, 160], |n| 1.0 + n / 1e3), Undecided);
    }
}
