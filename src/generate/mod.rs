//! Makes random valid inputs from a grammar, and shrinks them. Everything here is pure.

mod choice;
mod draw;
mod function;
mod pattern;
mod rule;
mod shrink;
mod template;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use choice::{Choice, Chooser};
use draw::{Drawing, INDEX, Stop};
pub use rule::Rule;
pub use shrink::shrink;

use crate::fault::{Fault, Result};
use crate::suite::suggestion;

/// How often a grammar may lead nowhere before it is taken to be at fault.
const MOST_DISCARDS: u64 = 200;

#[derive(Clone, Debug)]
pub struct Grammar {
    /// One rule for each part of an input.
    parts: Vec<Rule>,
    /// The names that keep one value throughout an input.
    same: Vec<String>,
    rules: BTreeMap<String, Rule>,
}

/// One input: a text for each part, and the choices that led to them.
#[derive(Clone, Debug)]
pub struct Draft {
    pub texts: Vec<String>,
    choices: Choice,
}

impl Draft {
    /// Shorter is smaller; then with fewer tabs and symbols; then earlier in the alphabet.
    fn size(&self) -> (usize, usize, &[String]) {
        let bytes = || self.texts.iter().flat_map(|text| text.bytes());
        let odd = bytes().filter(|byte| !byte.is_ascii_alphanumeric() && *byte != b' ');
        (bytes().count(), odd.count(), &self.texts)
    }
}

impl Grammar {
    pub fn new(parts: Vec<Rule>, same: Vec<String>, rules: BTreeMap<String, Rule>) -> Result<Self> {
        if rules.contains_key(INDEX) {
            return Err(Fault::new(format!("`{INDEX}` cannot name a rule"))
                .help("it stands for an item's place in a `repeat`"));
        }
        let mut used = parts.iter().chain(rules.values()).flat_map(Rule::names).chain(&same);
        if let Some(name) = used.find(|name| *name != INDEX && !rules.contains_key(*name)) {
            let guess = suggestion(name, rules.keys().map(String::as_str));
            return Err(Fault::new(format!("the generator has no rule named `{name}`"))
                .help(format!("{guess}rules go under [generator.rules]")));
        }
        Ok(Self { parts, same, rules })
    }

    /// The same seed always gives the same input.
    pub fn draw(&self, seed: u64) -> Result<Draft> {
        let mut reason = "";
        for attempt in 0..MOST_DISCARDS {
            let chooser = Chooser::random(seed ^ attempt.reverse_bits());
            match self.play(chooser, Choice::default()) {
                Ok(draft) => return Ok(draft),
                Err(Stop::Discard(why)) => reason = why,
                Err(Stop::Fault(fault)) => return Err(fault),
            }
        }
        Err(Fault::new(format!("{reason}, {MOST_DISCARDS} times in a row")))
    }

    fn play(&self, chooser: Chooser, mut choices: Choice) -> Result<Draft, Stop> {
        let mut drawing = Drawing::new(&self.rules, chooser);
        drawing.bind(&self.same, choices.part(0))?;
        Ok(Draft { texts: drawing.each(&self.parts, choices.part(1))?, choices })
    }
}
