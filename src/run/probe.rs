//! A shortcut proves itself before it is first used with a toolchain: a few examples are run by
//! the shortcut and in the plain way, and must do exactly the same.

use std::path::Path;

use super::facts::ToolFacts;
use super::tool::Tool;
use crate::base::fault::{Fault, Result};
use crate::model::{End, Isolation, Job, Outcome};

/// The test of one shortcut.
pub struct Probe {
    pub shortcut: &'static str,
    /// Whether a level of isolation has this shortcut at all.
    pub is_offered: fn(Isolation) -> bool,
    /// Fairmark's own script that carries the shortcut out, if it has one.
    pub script: &'static str,
    /// What each example shows, and its source. The first must really take the shortcut.
    pub examples: &'static [(&'static str, &'static str)],
    pub run: fn(&ProbeRun) -> Result<Outcome>,
}

/// One example, to be run in one of the two ways.
pub struct ProbeRun<'a> {
    pub tool: &'a Tool,
    pub source: &'a str,
    pub by_shortcut: bool,
    pub start: &'a dyn Fn(&Job) -> Result<Outcome>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Proof {
    Agrees,
    /// The two ways differ in what this names.
    Differs(String),
    /// Why the two ways could not be compared.
    Untried(String),
}

impl Probe {
    pub(super) fn proof(
        &self,
        facts: &ToolFacts,
        program: &Path,
        isolation: Isolation,
        start: &dyn Fn(&Job) -> Result<Outcome>,
    ) -> Proof {
        if !(self.is_offered)(isolation) {
            return Proof::Untried(format!("the {isolation} level of isolation lacks it"));
        }
        let level = isolation.to_string();
        let sources = self.examples.iter().map(|(_, source)| *source);
        let conditions = sources.chain([self.script, &level]);
        let compare = |tool: &Tool| {
            let difference = self.first_difference(tool, start);
            tracing::info!(shortcut = self.shortcut, tool = %program.display(), ?difference, "probed");
            Ok(difference?.unwrap_or_default().to_owned())
        };
        match facts.about(program, self.shortcut, conditions, compare) {
            Ok(difference) if difference.is_empty() => Proof::Agrees,
            Ok(difference) => Proof::Differs(difference),
            Err(fault) => Proof::Untried(fault.cause),
        }
    }

    fn first_difference(
        &self,
        tool: &Tool,
        start: &dyn Fn(&Job) -> Result<Outcome>,
    ) -> Result<Option<&'static str>> {
        for (index, &(subject, source)) in self.examples.iter().enumerate() {
            let run =
                |by_shortcut| match (self.run)(&ProbeRun { tool, source, by_shortcut, start })? {
                    Outcome { end: end @ End::Exceeded(_), .. } => {
                        Err(Fault::new(format!("its probe {end}")))
                    }
                    outcome => Ok(outcome),
                };
            let quick = run(true)?;
            if index == 0 && !quick.took_shortcut {
                return Err(Fault::new("it does not work with this toolchain"));
            }
            let plain = run(false)?;
            let is_same = (quick.end, &quick.stdout, &quick.stderr, &quick.files)
                == (plain.end, &plain.stdout, &plain.stderr, &plain.files);
            if !is_same {
                tracing::debug!(?quick.end, ?plain.end, quick = %printed(&quick), plain = %printed(&plain), "the two ways differ");
                return Ok(Some(subject));
            }
        }
        Ok(None)
    }
}

fn printed(outcome: &Outcome) -> String {
    crate::base::text::visible([&outcome.stdout[..], &outcome.stderr].concat())
}
