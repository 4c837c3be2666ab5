//! Makes random valid inputs from a grammar, and shrinks them. Everything here is pure.

mod choice;
mod draw;
mod function;
mod shrink;
#[cfg(test)]
mod tests;

use choice::{Choice, Chooser};
use draw::{DrawStop, Drawing};
pub use shrink::shrink;

use crate::base::fault::{Fault, Result};
use crate::model::grammar::Grammar;

/// How often a grammar may lead nowhere before it is taken to be at fault.
const MOST_DISCARDS: u64 = 200;

/// One input: a text for each part, and the choices that led to them.
#[derive(Clone, Debug)]
pub struct DrawnInput {
    pub texts: Vec<String>,
    choices: Choice,
}

impl DrawnInput {
    /// Shorter is smaller; then with fewer tabs and symbols; then earlier in the alphabet.
    fn size(&self) -> (usize, usize, &[String]) {
        let bytes = || self.texts.iter().flat_map(|text| text.bytes());
        let odd = bytes().filter(|byte| !byte.is_ascii_alphanumeric() && *byte != b' ');
        (bytes().count(), odd.count(), &self.texts)
    }
}

impl Grammar {
    /// The same seed always gives the same input.
    pub fn draw(&self, seed: u64) -> Result<DrawnInput> {
        let mut reason = "";
        for attempt in 0..MOST_DISCARDS {
            let chooser = Chooser::random(seed ^ attempt.reverse_bits());
            match self.play(chooser, Choice::default()) {
                Ok(draft) => return Ok(draft),
                Err(DrawStop::Discard(why)) => reason = why,
                Err(DrawStop::Fault(fault)) => return Err(fault),
            }
        }
        Err(Fault::new(format!("{reason}, {MOST_DISCARDS} times in a row")))
    }

    fn play(&self, chooser: Chooser, mut choices: Choice) -> Result<DrawnInput, DrawStop> {
        let mut drawing = Drawing::new(&self.rules, chooser);
        drawing.bind(&self.same, choices.part(0))?;
        Ok(DrawnInput { texts: drawing.each(&self.parts, choices.part(1))?, choices })
    }
}
