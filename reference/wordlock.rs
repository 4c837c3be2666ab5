//! Wordlock's rules: a word is cut into sections of equal length, each scrambled on its own.
//!
//! Sections are numbered from 1. Words are slices of `char`, so that any letter counts as one.

use std::io;
use std::ops::Range;

use serde_json::Value;

use crate::call::{self, Call};
use crate::console::Console;

pub const ROTATE: &str = "R";
pub const SWAP: &str = "S";
pub const CHECK: &str = "C";
pub const HINT_MODE_SECTION_LENGTH: usize = 3;

pub fn get_section_start(section_num: usize, section_len: usize) -> usize {
    (section_num - 1) * section_len
}

pub fn is_valid_move(name: &str) -> bool {
    [ROTATE, SWAP, CHECK].contains(&name)
}

pub fn get_num_sections(answer: &[char], section_len: usize) -> usize {
    answer.len() / section_len
}

pub fn is_valid_section(section_num: i64, answer: &[char], section_len: usize) -> bool {
    let sections = 1..=get_num_sections(answer, section_len);
    usize::try_from(section_num).is_ok_and(|number| sections.contains(&number))
}

pub fn check_section(state: &[char], answer: &[char], num: usize, len: usize) -> bool {
    state[section(num, len)] == answer[section(num, len)]
}

/// Rotating moves a section's last letter to its front. Swapping exchanges its first and last.
pub fn modify_section(state: &[char], name: &str, num: usize, len: usize) -> Vec<char> {
    let mut state = state.to_vec();
    let letters = &mut state[section(num, len)];
    match name {
        ROTATE => letters.rotate_right(1),
        SWAP => letters.swap(0, len - 1),
        _ => {}
    }
    state
}

/// Whether no number of rotations solves a section of three letters.
pub fn section_needs_swap(state: &[char], answer: &[char], num: usize) -> bool {
    const LEN: usize = HINT_MODE_SECTION_LENGTH;
    let rotate = |state: &Vec<char>| Some(modify_section(state, ROTATE, num, LEN));
    let mut rotations = std::iter::successors(Some(state.to_vec()), rotate).take(LEN);
    !rotations.any(|rotated| check_section(&rotated, answer, num, LEN))
}

pub fn get_move_hint(state: &[char], answer: &[char], num: usize) -> &'static str {
    if section_needs_swap(state, answer, num) { SWAP } else { ROTATE }
}

fn section(num: usize, len: usize) -> Range<usize> {
    get_section_start(num, len)..get_section_start(num + 1, len)
}

pub fn letters(word: &str) -> Vec<char> {
    word.chars().collect()
}

/// The exercise is a file of functions, so running it means answering a call.
pub fn run(_: &mut Console) -> io::Result<()> {
    call::answer(dispatch)
}

fn dispatch(call: &Call) -> Option<Value> {
    match call.name.as_str() {
        "ROTATE" => call.to(|()| ROTATE),
        "SWAP" => call.to(|()| SWAP),
        "CHECK" => call.to(|()| CHECK),
        "HINT_MODE_SECTION_LENGTH" => call.to(|()| HINT_MODE_SECTION_LENGTH),
        "get_section_start" => call.to(|(num, len)| get_section_start(num, len)),
        "is_valid_move" => call.to(|(name,): (String,)| is_valid_move(&name)),
        "get_num_sections" => call.to(|(Word(answer), len)| get_num_sections(&answer, len)),
        "is_valid_section" => {
            call.to(|(num, Word(answer), len)| is_valid_section(num, &answer, len))
        }
        "check_section" => call
            .to(|(Word(state), Word(answer), num, len)| check_section(&state, &answer, num, len)),
        "modify_section" => call.to(|(Word(state), name, num, len): (_, String, _, _)| {
            modify_section(&state, &name, num, len).into_iter().collect::<String>()
        }),
        "section_needs_swap" => {
            call.to(|(Word(state), Word(answer), num)| section_needs_swap(&state, &answer, num))
        }
        "get_move_hint" => {
            call.to(|(Word(state), Word(answer), num)| get_move_hint(&state, &answer, num))
        }
        _ => None,
    }
}

/// A string argument, as its letters.
#[derive(serde::Deserialize)]
#[serde(from = "String")]
struct Word(Vec<char>);

impl From<String> for Word {
    fn from(text: String) -> Self {
        Self(letters(&text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_changes_only_its_section() {
        let after = |name| {
            modify_section(&letters("treerocklake"), name, 2, 4).into_iter().collect::<String>()
        };
        assert_eq!(after(ROTATE), "treekroclake");
        assert_eq!(after(SWAP), "treekocrlake");
    }

    #[test]
    fn sections_are_numbered_from_one() {
        let valid = |num| is_valid_section(num, &letters("CATDOG"), 3);
        assert_eq!([-1, 0, 1, 2, 3].map(valid), [false, false, true, true, false]);
    }

    #[test]
    fn only_an_odd_order_of_three_different_letters_needs_a_swap() {
        let needs = |state, answer| section_needs_swap(&letters(state), &letters(answer), 1);
        assert_eq!(["CAT", "TCA", "ATC"].map(|state| needs(state, "CAT")), [false; 3]);
        assert_eq!(["ACT", "TAC", "CTA"].map(|state| needs(state, "CAT")), [true; 3]);
        assert_eq!(["EGG", "GEG", "GGE"].map(|state| needs(state, "EGG")), [false; 3]);
    }

    #[test]
    fn three_hints_solve_any_section() {
        let answer = letters("CAT");
        for start in ["TCA", "ATC", "ACT", "TAC", "CTA"] {
            let follow = |state: &Vec<char>| {
                Some(modify_section(state, get_move_hint(state, &answer, 1), 1, 3))
            };
            let mut states = std::iter::successors(Some(letters(start)), follow).take(4);
            assert!(states.any(|state| state == answer), "{start}");
        }
    }
}
