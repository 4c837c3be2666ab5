//! Where an exercise's random inputs come from, and how each becomes a case.

use super::call::Call;
use super::case::{Action, Case, Input, Runnable};
use super::file::File;
use super::grammar::Grammar;
use super::job::Stdin;
use crate::base::fault::{Fault, Result};

#[derive(Clone, Debug)]
pub struct Generator {
    pub origin: Origin,
    pub statuses: Vec<i32>,
    /// What each text of an input is for.
    pub parts: Vec<InputPart>,
    pub writes: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Grammar(Grammar),
    Program(Runnable),
}

#[derive(Clone, Debug)]
pub enum InputPart {
    Stdin,
    Dialogue,
    Args,
    Call,
    File(String),
}

impl Generator {
    /// The exercise's blank case, with one generated input.
    pub fn case(&self, blank: &Case, texts: &[impl AsRef<[u8]>]) -> Result<Case> {
        let terminal = matches!(blank.input.stdin, Stdin::Dialogue { terminal: true, .. });
        let mut input = Input { writes: self.writes.clone(), ..blank.input.clone() };
        let mut action = blank.action.clone();
        for (part, bytes) in self.parts.iter().zip(texts.iter().map(AsRef::as_ref)) {
            let text = String::from_utf8_lossy(bytes);
            let lines = || text.lines().map(str::to_owned).collect();
            match part {
                InputPart::Stdin if !terminal => input.stdin = Stdin::Piped(bytes.to_vec()),
                InputPart::Stdin | InputPart::Dialogue => {
                    input.stdin = Stdin::Dialogue { lines: lines(), terminal }
                }
                InputPart::Args => input.args = lines(),
                InputPart::File(path) => input.files.push(File::new(path, bytes)),
                InputPart::Call => {
                    let unreadable = |why| Fault::new(format!("{text:?} is not a call: {why}"));
                    action = Action::Call(Call::try_from(text.to_string()).map_err(unreadable)?);
                }
            }
        }
        Ok(Case { name: "generated".into(), action, input, ..blank.clone() })
    }
}
