//! Seeded models of right and wrong birthday programs, judged by the built-in case file.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;
use statrs::function::factorial::ln_binomial;

use super::tests::{bday, bday_cases, finding};
use crate::model::statistics::Test;

const TRIALS: u64 = 5000;
const MOST_PEOPLE: usize = 30;

/// Gives the share for each number of people, in one run.
type Model = Box<dyn Fn(&mut Rng) -> Vec<f64>>;

fn chance(people: usize, days: f64) -> f64 {
    1.0 - (0..people).map(|others| 1.0 - others as f64 / days).product::<f64>()
}

/// Rows that are independent binomial counts, given by `law` as (trials, chance), over `divisor`.
fn independent(divisor: u64, law: impl Fn(usize) -> (u64, f64)) -> Model {
    let cumulative = |(trials, chance): (u64, f64)| -> Vec<f64> {
        let term = |k: u64| match chance {
            0.0 => 1.0,
            _ => (ln_binomial(trials, k)
                + k as f64 * chance.ln()
                + (trials - k) as f64 * (-chance).ln_1p())
            .exp(),
        };
        let add = |sum: &mut f64, k| {
            *sum += term(k);
            Some(*sum)
        };
        (0..=trials.min(2 * TRIALS)).scan(0.0, add).collect()
    };
    let tables: Vec<_> = (0..=MOST_PEOPLE).map(|people| cumulative(law(people))).collect();
    Box::new(move |rng| {
        let mut draw = |table: &Vec<f64>| {
            let uniform: f64 = rng.random();
            table.partition_point(|sum| *sum < uniform) as f64 / divisor as f64
        };
        tables.iter().map(&mut draw).collect()
    })
}

/// Seeded again for each row, so that every row cuts its trials from one stream of birthdays.
/// `stride` is how many a trial draws, of which it uses the first `compared`.
fn shared_stream(stride: fn(usize) -> usize, compared: fn(usize) -> usize) -> Model {
    Box::new(move |rng| {
        let days = (0..TRIALS as usize * MOST_PEOPLE).map(|_| rng.random_range(0..365));
        let (mut last_seen, mut first_repeat) = ([usize::MAX; 365], Vec::new());
        // Backwards, so that each place knows how soon after it some day comes twice.
        for (at, day) in days.collect::<Vec<usize>>().into_iter().enumerate().rev() {
            let repeat = std::mem::replace(&mut last_seen[day], at);
            first_repeat.push(repeat.min(*first_repeat.last().unwrap_or(&usize::MAX)));
        }
        first_repeat.reverse();
        let share = |people: usize| {
            let starts = (0..TRIALS as usize).map(|trial| trial * stride(people));
            starts.filter(|&at| first_repeat[at] < at + compared(people)).count() as f64 / 5000.0
        };
        (0..=MOST_PEOPLE).map(share).collect()
    })
}

fn formula(round: fn(f64) -> f64) -> Model {
    Box::new(move |_| (0..=MOST_PEOPLE).map(|people| round(chance(people, 365.0))).collect())
}

fn year_of(days: f64) -> Model {
    independent(TRIALS, move |people| (TRIALS, chance(people, days)))
}

fn fewer_trials(trials: u64) -> Model {
    independent(trials, move |people| (trials, chance(people, 365.0)))
}

/// Models that are cheap to run many times have a weight of 1, and the others run less often.
struct Simulated(&'static str, Model, usize);

fn right() -> Vec<Simulated> {
    vec![
        Simulated("right", year_of(365.0), 1),
        Simulated("right, seeded for each row", shared_stream(|n| n, |n| n), 50),
        Simulated("right, the same trials in each row", shared_stream(|_| MOST_PEOPLE, |n| n), 50),
    ]
}

fn wrong() -> Vec<Simulated> {
    let off_by = |extra: isize| {
        independent(TRIALS, move |n| (TRIALS, chance(n.saturating_add_signed(extra), 365.0)))
    };
    // Pairs are independent two at a time, so this has the true mean and variance.
    let pairs =
        |people: usize| (TRIALS * (people * people.saturating_sub(1) / 2) as u64, 1.0 / 365.0);
    let one_trial: Model = Box::new(|rng| {
        let uniform: f64 = rng.random();
        (0..=MOST_PEOPLE).map(|people| f64::from(uniform < chance(people, 365.0))).collect()
    });
    vec![
        Simulated("one person too few", off_by(-1), 1),
        Simulated("one person too many", off_by(1), 1),
        Simulated("320 days", year_of(320.0), 1),
        Simulated("counts pairs", independent(TRIALS, pairs), 1),
        Simulated("1,000 trials", fewer_trials(1000), 1),
        Simulated("10,000 trials", fewer_trials(10_000), 1),
        Simulated("seeded for each trial", one_trial, 1),
        Simulated("the formula", formula(|q| q), usize::MAX),
        Simulated("the formula, rounded", formula(|q| (q * 5e3).round() / 5e3), usize::MAX),
        Simulated("the formula, rounded down", formula(|q| (q * 5e3).floor() / 5e3), usize::MAX),
        Simulated("the formula, to 3 places", formula(|q| (q * 1e3).round() / 1e3), usize::MAX),
    ]
}

fn out_of_reach() -> Vec<Simulated> {
    vec![
        Simulated("one too few, seeded for each row", shared_stream(|n| n, |n| n.max(1) - 1), 50),
        Simulated("340 days", year_of(340.0), 1),
        Simulated("360 days", year_of(360.0), 1),
        Simulated("2,500 trials", fewer_trials(2500), 1),
    ]
}

/// How many runs fail one of the two cases that chance can affect, and of how many.
fn failures(Simulated(_, model, weight): &Simulated, runs: usize) -> (usize, usize) {
    let cases = ["accuracy", "trials"].map(bday);
    let (mut rng, runs) = (Rng::seed_from_u64(1), runs.div_ceil(*weight));
    let mut fails = || {
        let mut table = String::new();
        for (people, share) in model(&mut rng).into_iter().enumerate().skip(2) {
            let text = "people, the probability of 2 birthdays in common is";
            writeln!(table, "For {people:2} {text} {share:.6}").unwrap();
            if share > 0.5 {
                break;
            }
        }
        cases.iter().any(|case| finding(case, &table).is_some())
    };
    ((0..runs).filter(|_| fails()).count(), runs)
}

#[test]
fn right_programs_never_fail() {
    for kind in right() {
        assert_eq!(failures(&kind, 1000).0, 0, "{}", kind.0);
    }
}

#[test]
fn wrong_programs_fail_99_times_in_100() {
    for kind in wrong() {
        let (failed, runs) = failures(&kind, 500);
        assert!(failed * 100 >= runs * 99, "{}: {failed} of {runs}", kind.0);
    }
}

#[test]
fn the_whole_exercise_fails_a_right_program_at_most_once_in_a_million() {
    let checks = bday_cases().into_iter().filter_map(|case| case.statistics().cloned());
    let by_chance = checks.filter(|c| !matches!(c.test, Test::Format { .. } | Test::Stop { .. }));
    assert!(by_chance.map(|check| check.false_failure_rate).sum::<f64>() <= 1e-6);
}

#[test]
#[ignore = "takes minutes; it prints the table in docs/design/statistics.md"]
fn measure_power() {
    for kind in [right(), wrong(), out_of_reach()].iter().flatten() {
        let (failed, runs) = failures(kind, 50_000);
        println!(
            "| {} | {failed} of {runs} | {:.2}% |",
            kind.0,
            100.0 * failed as f64 / runs as f64
        );
    }
}
