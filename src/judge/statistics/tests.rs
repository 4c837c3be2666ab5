use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg as Rng;

use super::*;
use crate::model::Case;
use crate::suite::{Suite, example};

/// The message, if the output fails.
pub fn finding(case: &Case, stdout: &str) -> Option<String> {
    let judgement = judge_values(case.statistics().unwrap(), stdout.as_bytes(), Delivery::Printed);
    judgement.verdict.is_failure().then_some(judgement.message)
}

fn case(keys: &str) -> Case {
    example(&format!("[[case]]\nname = 'a'\nstatistics = {{ {keys} }}")).unwrap().cases.remove(0)
}

pub fn bday_cases() -> Vec<Case> {
    Suite::open(env!("CARGO_MANIFEST_DIR").as_ref()).unwrap().exercise("bday").unwrap().cases
}

pub fn bday(name: &str) -> Case {
    bday_cases().into_iter().find(|case| case.name == name).unwrap()
}

fn draws<T: ToString>(seed: u64, count: usize, mut draw: impl FnMut(&mut Rng) -> T) -> String {
    let mut rng = Rng::seed_from_u64(seed);
    (0..count).map(|_| draw(&mut rng).to_string() + "\n").collect()
}

#[test]
fn a_wrong_share_is_shown_beside_the_right_range() {
    assert_eq!(
        finding(&bday("accuracy"), "For 10 people, the chance of 2 is 0.310000\n").unwrap(),
        "For 10 people you printed 0.31; right programs print 0.09 to 0.14."
    );
}

#[test]
fn the_range_shown_never_holds_the_value_that_failed() {
    assert_eq!(wording::band(0.0926, 0.1426, 0.0924), "0.093 to 0.143");
}

#[test]
fn nothing_and_nonsense_fail_every_test() {
    let categories = ["distribution", "independence"]
        .map(|test| case(&format!("test = '{test}', categories = [1, 2], at_least = 2")));
    let others = [
        case("test = 'mean', mean = 1, range = [0, 2]"),
        case("test = 'mean', mean = 1, range = [0, 2], trials = 10"),
        case("test = 'proportion', chance = 0.5, trials = 10"),
        case("test = 'trials', chance = 0.5, trials = 10"),
    ];
    let table = ["stop", "accuracy", "trials"].map(bday);
    for case in categories.iter().chain(&others).chain(&table) {
        for stdout in ["", "\n", "nan", "-nan", "inf", "1e999", "1e300", "-1", "\x1b[2J"] {
            let message = finding(case, stdout).unwrap_or_else(|| panic!("{stdout:?} passed"));
            assert!(message.len() < 120 && !message.contains(char::is_control), "{message}");
        }
    }
}

#[test]
fn the_stop_is_judged_by_the_values_printed() {
    let stop = |shares: &[&str]| {
        let rows = (22..).zip(shares).map(|(people, share)| format!("{people} people: {share}\n"));
        finding(&bday("stop"), &rows.collect::<String>())
    };
    for right in [&["0.51"][..], &["0.47", "0.49", "0.53"], &["0.500000"], &["0.500000", "0.53"]] {
        assert_eq!(stop(right), None);
    }
    assert!(
        stop(&["0.47", "0.4998"]).unwrap().contains("23 people you printed 0.4998 and stopped")
    );
    assert!(stop(&["0.5002", "0.53"]).unwrap().contains("should have been the last line"));
}

#[test]
fn the_expected_format_is_built_from_the_programs_own_numbers() {
    let format = bday("format").statistics().cloned().unwrap();
    assert_eq!(
        String::from_utf8(expected_stdout(&format, b"Hi\n2 folk: 0.25\n4 folk: .5")).unwrap(),
        "For  2 people, the probability of 2 birthdays in common is 0.250000\n\
         For  3 people, the probability of 2 birthdays in common is 0.500000\n"
    );
}

#[test]
fn one_right_row_printed_many_times_is_not_a_table() {
    let message = finding(&bday("accuracy"), &"10 people: 0.117\n".repeat(22));
    assert_eq!(message.unwrap(), "You printed only 1 result; this check needs 20.");
}

#[test]
fn a_share_that_was_summed_in_a_float_is_still_a_count() {
    let trials = case("test = 'trials', chance = 0.5, trials = 5000, decimals = 6");
    let mut share = 0.0_f32;
    for _ in 0..3000 {
        share += 1.0 / 5000.0;
        assert_eq!(finding(&trials, &format!("{share:.6}")), None);
    }
    assert!(finding(&trials, "0.507300").is_some());
}

#[test]
fn coarse_rounding_and_a_repeated_seed_are_not_held_against_a_program() {
    let keys = "chance = 0.5, trials = 1000000, scale = 100, decimals = 0";
    assert_eq!(finding(&case(&format!("test = 'proportion', {keys}")), "50"), None);
    assert!(finding(&case(&format!("test = 'proportion', {keys}")), "51").is_some());
    let trials = case("test = 'trials', chance = 0.5, trials = 5000");
    assert_eq!(finding(&trials, &"0.5\n".repeat(50)), None);
}

#[test]
fn any_fair_die_passes_and_an_off_by_one_is_named() {
    let digits = case("test = 'distribution', categories = [0,1,2,3,4,5,6,7,8,9], trials = 1000");
    for seed in 0..50 {
        assert_eq!(finding(&digits, &draws(seed, 1000, |rng| rng.random_range(0..=9))), None);
        let scaled = draws(seed, 1000, |rng| (rng.random::<f64>() * 10.0) as u8);
        assert_eq!(finding(&digits, &scaled), None);
        assert_eq!(
            finding(&digits, &draws(seed, 1000, |rng| rng.random_range(0..9))).unwrap(),
            "9 never appeared in 1,000 draws; expected about 100."
        );
    }
    assert_eq!(finding(&digits, "3 10").unwrap(), "10 came up, but is not a possible outcome.");
    assert_eq!(finding(&digits, "3 4").unwrap(), "You printed 2 draws, not 1,000.");
}

#[test]
fn a_programs_own_tally_is_judged_against_weights() {
    let coins = case(
        r"test = 'distribution', pattern = '(?<key>\w+): (?<value>\S+)', categories = { none = 1, one = 2, two = 1 }",
    );
    assert_eq!(finding(&coins, "none: 760\none: 1,480\ntwo: 760\nthree: 0\n"), None);
    let message = finding(&coins, "none: 1000\none: 1000\ntwo: 1000\n").unwrap();
    assert!(
        message.starts_with("\"one\" came up in 1,000 of 3,000 draws; expected 1,3"),
        "{message}"
    );
}

#[test]
fn a_shuffle_that_swaps_with_any_place_is_caught() {
    let orders = "['abc', 'acb', 'bac', 'bca', 'cab', 'cba']";
    let shuffles = case(&format!("test = 'distribution', categories = {orders}"));
    let deal = |shuffle: fn(&mut [char; 3], &mut Rng)| {
        draws(1, 30_000, |rng| {
            let mut cards = ['a', 'b', 'c'];
            shuffle(&mut cards, rng);
            cards.into_iter().collect::<String>()
        })
    };
    assert_eq!(finding(&shuffles, &deal(|cards, rng| cards.shuffle(rng))), None);
    let naive = deal(|cards, rng| {
        for at in 0..3 {
            cards.swap(at, rng.random_range(0..3));
        }
    });
    assert!(finding(&shuffles, &naive).is_some());
}

#[test]
fn a_cycle_and_a_stuck_generator_are_not_independent() {
    let dice = case("test = 'independence', categories = [1, 2, 3, 4, 5, 6]");
    assert_eq!(finding(&dice, &draws(1, 600, |rng| rng.random_range(1..=6))), None);
    assert!(finding(&dice, &"1 2 3 4 5 6 ".repeat(100)).unwrap().contains(" 0 of 300 pairs"));
    assert!(finding(&dice, &"4 ".repeat(600)).unwrap().contains("300 of 300 pairs"));
}

#[test]
fn a_mean_is_judged_from_the_draws_or_from_the_programs_average() {
    let keys = "test = 'mean', mean = 3.5, range = [1, 6], standard_deviation = 1.71";
    assert_eq!(finding(&case(keys), &draws(1, 2000, |rng| rng.random_range(1..=6))), None);
    let message = finding(&case(keys), &draws(1, 2000, |rng| rng.random_range(1..6))).unwrap();
    assert!(message.ends_with("right programs average 3.3 to 3.7."), "{message}");
    let average = case(&format!("{keys}, trials = 10000"));
    assert_eq!(finding(&average, "3.47"), None);
    assert_eq!(finding(&average, "3").unwrap(), "You printed 3; right programs print 3.4 to 3.6.");
}

/// One in a million cannot be seen in a test, so the same code is asked for one in a hundred.
#[test]
fn every_test_keeps_to_its_stated_rate() {
    let checks = [
        "test = 'distribution', categories = { 0 = 3, 1 = 1 }",
        "test = 'independence', categories = { 0 = 3, 1 = 1 }",
        "test = 'mean', mean = 0.25, range = [0, 1]",
    ];
    let outputs: Vec<_> =
        (0..1000).map(|seed| draws(seed, 60, |rng| u8::from(rng.random_bool(0.25)))).collect();
    for keys in checks {
        let check = case(&format!("{keys}, false_failure_rate = 0.01"));
        let failed = outputs.iter().filter(|stdout| finding(&check, stdout).is_some()).count();
        assert!(failed <= 10, "{keys}: {failed} of 1,000");
    }
}

#[test]
fn a_check_that_makes_no_sense_is_refused() {
    for (keys, cause) in [
        ("chance = 0.5", "lacks `test`"),
        ("test = 'proportion', chance = 0.5", "lacks `trials`"),
        ("test = 'proportion', chance = 50, trials = 9", "from 0 to 1"),
        ("test = 'proportion', chance = { 2 = 0.5 }, trials = 9", "groups `key` and `value`"),
        ("test = 'stop', above = 1, mean = 2", "does not use `mean`"),
        ("test = 'stop', above = 1, pattern = '(?<val>.)'", "`key` and `value`"),
        ("test = 'mean', mean = 7, range = [1, 6]", "inside `range`"),
        ("test = 'distribution', categories = [1, 1]", "two outcomes"),
        ("test = 'stop', above = 1, false_failure_rate = 0", "1e-15"),
    ] {
        let fault =
            example(&format!("[[case]]\nname = 'a'\nstatistics = {{ {keys} }}")).unwrap_err();
        assert!(fault.cause.contains(cause), "{keys}: {fault}");
    }
}
