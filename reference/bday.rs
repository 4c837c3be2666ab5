//! The birthday paradox by simulation: how many people make a shared birthday likely?

use std::io;

use rand::{Rng, RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::call::{self, Call};
use crate::console::Console;

const DAYS: u16 = 365;
const TRIALS: u32 = 5000;

/// With a seed, every run gives the same figures.
pub fn run(console: &mut Console, seed: Option<u64>) -> io::Result<()> {
    let rng = &mut Pcg64::seed_from_u64(seed.unwrap_or_else(rand::random));
    if call::is_requested() {
        call::answer(|call| dispatch(call, rng))
    } else {
        print_table(console, rng)
    }
}

/// Truth is 1 or 0 here, as in C.
fn dispatch(call: &Call, rng: &mut Pcg64) -> Option<serde_json::Value> {
    match call.name.as_str() {
        "hasduplicates" if call.defines => Some(true.into()),
        "hasduplicates" => {
            call.to(|(days, len): (Vec<u16>, _)| u8::from(hasduplicates(&days[..len])))
        }
        "onetest" => call.to(|(count,)| u8::from(onetest(count, rng))),
        "probab" => call.to(|(count, num)| probab(count, num, rng)),
        _ => None,
    }
}

fn print_table(console: &mut Console, rng: &mut impl Rng) -> io::Result<()> {
    for people in 2.. {
        let share = probab(people, TRIALS, rng);
        writeln!(
            console.stdout,
            "For {people:2} people, the probability of 2 birthdays in common is {share:.6}"
        )?;
        if share > 0.5 {
            break;
        }
    }
    Ok(())
}

/// The share of `num` trials in which two of `count` people have the same birthday.
pub fn probab(count: usize, num: u32, rng: &mut impl Rng) -> f64 {
    let hits: u32 = (0..num).map(|_| u32::from(onetest(count, rng))).sum();
    f64::from(hits) / f64::from(num)
}

/// One trial: whether two of `count` random birthdays are the same.
pub fn onetest(count: usize, rng: &mut impl Rng) -> bool {
    let birthdays: Vec<u16> = (0..count).map(|_| rng.random_range(1..=DAYS)).collect();
    hasduplicates(&birthdays)
}

/// Whether a day, from 1 to 365, occurs twice.
pub fn hasduplicates(birthdays: &[u16]) -> bool {
    let mut seen = [false; DAYS as usize + 1];
    birthdays.iter().any(|&day| std::mem::replace(&mut seen[usize::from(day)], true))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_pcg::Pcg64;

    use super::*;
    use crate::console::capture;

    #[test]
    fn a_repeat_is_found_anywhere() {
        assert!(hasduplicates(&[1, 2, 3, 4, 5, 5, 2]));
        assert!(hasduplicates(&[365, 2, 3, 365]));
        assert!(!hasduplicates(&[1, 2, 3, 4, 5, 6, 7]));
        assert!(!hasduplicates(&[]));
    }

    #[test]
    fn the_table_follows_the_formula_and_ends_at_the_first_share_over_a_half() {
        let (stdout, _) = capture(|console| print_table(console, &mut Pcg64::seed_from_u64(1)), "");
        assert!(
            stdout.starts_with("For  2 people, the probability of 2 birthdays in common is 0.00")
        );
        let shares: Vec<f64> =
            stdout.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect();
        assert_eq!(shares.iter().position(|&share| share > 0.5), Some(shares.len() - 1));
        let mut all_different = 1.0;
        for (others, share) in (1..).zip(shares) {
            all_different *= 1.0 - f64::from(others) / 365.0;
            assert!((1.0 - all_different - share).abs() < 0.03, "{others} others: {share}");
        }
    }
}
