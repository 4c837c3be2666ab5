//! Which shortcuts have proved themselves with the toolchains found.

use serde::Serialize;

use crate::base::text::visible;
use crate::language;
use crate::run::{Proof, Runner};

#[derive(Serialize)]
pub struct ShortcutState {
    name: &'static str,
    used: bool,
    /// Why the plain path is used instead.
    problem: Option<String>,
}

pub fn examine(runner: &Runner) -> Vec<ShortcutState> {
    let mut states = Vec::new();
    for language in language::ALL {
        let Ok(tool) = language.tool() else { continue };
        for probe in language.probes() {
            let problem = match runner.proof(probe, &tool.path) {
                Proof::Agrees => None,
                Proof::Differs(subject) => {
                    Some(format!("it differs from a plain run in {subject}"))
                }
                Proof::Untried(reason) => Some(reason),
            };
            states.push(ShortcutState { name: probe.shortcut, used: problem.is_none(), problem });
        }
    }
    states
}

impl ShortcutState {
    pub fn line(&self) -> String {
        let state = match &self.problem {
            None => "agrees with a plain run, and is in use".to_owned(),
            Some(problem) => format!("not used: {}", visible(problem)),
        };
        format!("  {:<20}{state}\n", self.name)
    }
}
