//! The playable Wordlock, which a course supplies around its students' functions.

use std::io;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::console::Console;
use crate::wordlock::{
    CHECK, HINT_MODE_SECTION_LENGTH, check_section, get_move_hint, get_num_sections, is_valid_move,
    is_valid_section, letters, modify_section,
};

/// Answers, each with the length of its sections.
const WORDS: [(&str, usize); 8] = [
    ("CATDOGFOX", 3),
    ("SUNSKYSEA", 3),
    ("OAKELMFIRASH", 3),
    ("EGGHAMJAMTEA", 3),
    ("TREEROCKLAKE", 4),
    ("RAINSNOWWIND", 4),
    ("BLUEPINKGOLD", 4),
    ("APPLELEMON", 5),
];

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Test,
    Normal,
    Hint,
}

struct Game {
    mode: Mode,
    answer: Vec<char>,
    state: Vec<char>,
    section_len: usize,
    moves: u32,
}

pub fn run(console: &mut Console, seed: Option<u64>) -> io::Result<()> {
    let mut rng = Pcg64::seed_from_u64(seed.unwrap_or_else(rand::random));
    match Game::start(console, &mut rng).and_then(|game| game.play(console, &mut rng)) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
        ending => ending,
    }
}

impl Game {
    fn start(console: &mut Console, rng: &mut impl Rng) -> io::Result<Self> {
        let prompt = "Mode (T to test, N for normal, H for hints): ";
        let mode = ask(console, prompt, "Type T, N or H.", |reply| match reply {
            "T" => Some(Mode::Test),
            "N" => Some(Mode::Normal),
            "H" => Some(Mode::Hint),
            _ => None,
        })?;
        let (answer, section_len) = match mode {
            Mode::Test => ask_for_answer(console)?,
            Mode::Normal => pick_answer(rng, |_| true),
            Mode::Hint => pick_answer(rng, |len| len == HINT_MODE_SECTION_LENGTH),
        };
        let mut state = answer.clone();
        for section in state.chunks_mut(section_len) {
            section.shuffle(rng);
        }
        Ok(Self { mode, answer, state, section_len, moves: 0 })
    }

    fn play(mut self, console: &mut Console, rng: &mut impl Rng) -> io::Result<()> {
        let answer: String = self.answer.iter().collect();
        while self.state != self.answer {
            let sections: Vec<_> =
                self.state.chunks(self.section_len).map(String::from_iter).collect();
            writeln!(console.stdout, "\nState: {}", sections.join(" "))?;
            match self.mode {
                Mode::Test => writeln!(console.stdout, "Answer: {answer}")?,
                Mode::Hint => self.offer_hints(console, rng)?,
                Mode::Normal => {}
            }
            self.turn(console)?;
        }
        let unit = if self.moves == 1 { "move" } else { "moves" };
        writeln!(console.stdout, "\nYou unlocked {answer} in {} {unit}.", self.moves)
    }

    fn offer_hints(&mut self, console: &mut Console, rng: &mut impl Rng) -> io::Result<()> {
        if !confirm(console, "Show a section that is wrong? (Y/N): ")? {
            return Ok(());
        }
        let wrong: Vec<_> = (1..=self.sections()).filter(|&num| !self.is_right(num)).collect();
        let num = *wrong.choose(rng).expect("an unsolved word has a wrong section");
        self.moves += 1;
        writeln!(console.stdout, "Section {num} is wrong.")?;
        if confirm(console, "Show a move for it? (Y/N): ")? {
            self.moves += 1;
            writeln!(console.stdout, "Try {}.", get_move_hint(&self.state, &self.answer, num))?;
        }
        Ok(())
    }

    fn turn(&mut self, console: &mut Console) -> io::Result<()> {
        let prompt = format!("Section (1 to {}): ", self.sections());
        let num = ask(console, &prompt, "There is no such section.", |reply| {
            let num = reply.parse().ok()?;
            is_valid_section(num, &self.answer, self.section_len).then_some(num as usize)
        })?;
        let prompt = "Move (R to rotate, S to swap, C to check): ";
        let name = ask(console, prompt, "Type R, S or C.", |reply| {
            is_valid_move(reply).then(|| reply.to_owned())
        })?;
        self.moves += 1;
        if name == CHECK {
            let verdict = if self.is_right(num) { "right" } else { "wrong" };
            return writeln!(console.stdout, "Section {num} is {verdict}.");
        }
        self.state = modify_section(&self.state, &name, num, self.section_len);
        Ok(())
    }

    fn sections(&self) -> usize {
        get_num_sections(&self.answer, self.section_len)
    }

    fn is_right(&self, num: usize) -> bool {
        check_section(&self.state, &self.answer, num, self.section_len)
    }
}

fn pick_answer(rng: &mut impl Rng, suits: fn(usize) -> bool) -> (Vec<char>, usize) {
    let suitable: Vec<_> = WORDS.into_iter().filter(|(_, len)| suits(*len)).collect();
    let (word, len) = suitable.choose(rng).expect("every mode has words");
    (letters(word), *len)
}

fn ask_for_answer(console: &mut Console) -> io::Result<(Vec<char>, usize)> {
    let answer = ask(console, "Answer: ", "Type a word.", |reply| {
        (!reply.is_empty()).then(|| letters(reply))
    })?;
    let complaint = format!("Type a number that divides {}.", answer.len());
    let len = ask(console, "Section length: ", &complaint, |reply| {
        reply.parse().ok().filter(|&len| answer.len().is_multiple_of(len))
    })?;
    Ok((answer, len))
}

fn confirm(console: &mut Console, prompt: &str) -> io::Result<bool> {
    ask(console, prompt, "Type Y or N.", |reply| match reply {
        "Y" | "y" => Some(true),
        "N" | "n" => Some(false),
        _ => None,
    })
}

/// Asks until a reply makes sense.
fn ask<T>(
    console: &mut Console,
    prompt: &str,
    complaint: &str,
    understand: impl Fn(&str) -> Option<T>,
) -> io::Result<T> {
    loop {
        let reply = console.ask(prompt)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        match understand(&reply) {
            Some(meaning) => return Ok(meaning),
            None => writeln!(console.stdout, "{complaint}")?,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::capture;

    #[test]
    fn hints_checks_and_moves_count_and_invalid_replies_do_not() {
        let play = |console: &mut Console| {
            let (answer, state) = (letters("CATDOG"), letters("CATGOD"));
            let game = Game { mode: Mode::Hint, answer, state, section_len: 3, moves: 0 };
            game.play(console, &mut Pcg64::seed_from_u64(1))
        };
        let (shown, _) = capture(play, "N\n0\n3\n1\nRS\nC\nY\nY\n2\nS\n");
        for text in ["State: CAT GOD", "Section 1 is right.", "Section 2 is wrong.", "Try S."] {
            assert!(shown.contains(text), "{text} in {shown}");
        }
        assert!(shown.ends_with("You unlocked CATDOG in 4 moves.\n"), "{shown}");
    }

    #[test]
    fn test_mode_wants_a_length_that_divides_the_answer() {
        let (shown, _) = capture(|console| run(console, Some(1)), "T\nTREEROCK\n0\n3\n4\n");
        assert_eq!(shown.matches("divides 8").count(), 2);
        assert!(shown.contains("\nAnswer: TREEROCK\n"), "{shown}");
    }

    #[test]
    fn a_seed_repeats_a_game() {
        let game = || capture(|console| run(console, Some(7)), "N\n");
        assert_eq!(game(), game());
        assert_ne!(game(), capture(|console| run(console, Some(8)), "N\n"));
    }

    #[test]
    fn every_word_is_whole_sections() {
        assert!(WORDS.iter().all(|(word, len)| word.len().is_multiple_of(*len)));
    }
}
