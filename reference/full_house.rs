//! Says whether each poker hand of the input is a full house.

use std::io;

use crate::console::Console;
use crate::literal::{self, Literal};

const FACES: usize = 13;
const CARDS: usize = 52;

/// Five different cards. A card's face is its number modulo 13.
type Hand = [usize; 5];

pub fn run(console: &mut Console) -> io::Result<()> {
    console.answer_each_line(|line| {
        let hand = parse_hand(line).ok_or("not a list of five different numbers from 0 to 51")?;
        Ok(if is_full_house(hand) { "Full house." } else { "Not a full house." }.into())
    })
}

fn is_full_house(hand: Hand) -> bool {
    let mut counts = [0; FACES];
    for card in hand {
        counts[card % FACES] += 1;
    }
    counts.contains(&3) && counts.contains(&2)
}

fn parse_hand(line: &str) -> Option<Hand> {
    let mut cards = Vec::new();
    for item in literal::parse_list(line)? {
        let Literal::Integer(number) = item else { return None };
        let card = usize::try_from(number).ok()?;
        if card >= CARDS || cards.contains(&card) {
            return None;
        }
        cards.push(card);
    }
    cards.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::capture;

    #[test]
    fn of_all_hands_3744_are_full_houses() {
        let (mut hands, mut full_houses) = (0, 0);
        for a in 0..CARDS {
            for b in 0..a {
                for c in 0..b {
                    for d in 0..c {
                        for e in 0..d {
                            hands += 1;
                            full_houses += u32::from(is_full_house([a, b, c, d, e]));
                        }
                    }
                }
            }
        }
        assert_eq!((hands, full_houses), (2_598_960, 3_744));
    }

    #[test]
    fn four_of_a_kind_is_not_one() {
        let (stdout, _) = capture(run, "[6, 32, 39, 0, 45]\n[6, 32, 19, 0, 45]\n");
        assert_eq!(stdout, "Full house.\nNot a full house.\n");
    }

    #[test]
    fn malformed_hands_are_refused() {
        for line in ["[1, 2, 3, 4]", "[1, 2, 3, 4, 4]", "[1, 2, 3, 4, 52]", "[-1, 2, 3, 4, 5]"] {
            assert_eq!(parse_hand(line), None, "{line}");
        }
    }
}
