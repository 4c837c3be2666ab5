//! The part of a class that one marker is given.

use std::collections::{BTreeMap, BTreeSet};

use super::directory::Directory;
use crate::base::digest::Digest;
use crate::base::fault::{Fault, Result};
use crate::base::text::{list, some_of, suggestion};
use crate::class::store::{Class, LastRun, MarkSummary, Shard};

#[derive(Default)]
pub struct Part {
    pub share: Option<Shard>,
    pub sections: Vec<String>,
    pub exercises: Vec<String>,
}

impl Part {
    pub fn check(&self, class: &Class, directory: &Directory) -> Result<()> {
        if let Some(id) = self.exercises.iter().find(|id| !class.exercises.contains(id)) {
            let guess = suggestion(id, class.exercises.iter().map(String::as_str));
            return Err(Fault::new(format!("`{id}` is not an exercise of {}", class.target))
                .help(format!("{guess}it must be one of {}", class.exercises.join(", "))));
        }
        let is_empty =
            |name: &&String| !directory.sections.keys().any(|id| directory.is_in(id, name));
        let Some(name) = self.sections.iter().find(is_empty) else { return Ok(()) };
        let known: BTreeSet<_> = directory.sections.values().flatten().cloned().collect();
        let help = match known.is_empty() {
            true => {
                "pass --roster with a CSV of `student,section`; no gradebook gave sections".into()
            }
            false => format!("the sections are {}", some_of(known.into_iter(), 200)),
        };
        Err(Fault::new(format!("no student here is in the section `{name}`")).help(help))
    }

    pub fn exercises(&self, class: &Class) -> Vec<String> {
        let is_given = |id: &&String| self.exercises.is_empty() || self.exercises.contains(id);
        class.exercises.iter().filter(is_given).cloned().collect()
    }

    /// The ids of its students. Shares are cut from an order that depends on the ids alone, so every
    /// copy of a folder has the same ones, and a late student moves few others.
    pub fn members(&self, run: &LastRun, directory: &Directory) -> BTreeSet<String> {
        let mut teams: BTreeMap<_, Vec<&MarkSummary>> = BTreeMap::new();
        for (id, summary) in &run.summaries {
            let is_alone = summary.team.is_empty();
            let name = if is_alone { id } else { &summary.team };
            let key = Digest::default().part([u8::from(is_alone)]).part(name).finish();
            teams.entry(key).or_default().push(summary);
        }
        let mut teams: Vec<_> = teams.into_values().collect();
        if !self.sections.is_empty() {
            // A team that spans sections goes with its first member, so that one marker has it.
            let is_in = |id: &str| self.sections.iter().any(|name| directory.is_in(id, name));
            teams.retain(|team| is_in(&team[0].person.id));
        }
        if let Some(Shard { number, of }) = self.share {
            teams.retain(|team| !team[0].is_empty);
            let (total, mut before) = (teams.iter().map(Vec::len).sum::<usize>(), 0);
            teams.retain(|team| {
                let share = (2 * before + team.len()) * of as usize / (2 * total);
                before += team.len();
                share + 1 == number as usize
            });
        }
        teams.into_iter().flatten().map(|summary| summary.person.id.clone()).collect()
    }

    /// "share 2/3 of section L01". It is empty for the whole class.
    pub fn describe(&self) -> String {
        let share = self.share.map(|share| format!("share {share}"));
        let sections = format!("section {}", list(self.sections.iter().cloned()));
        let sections = (!self.sections.is_empty()).then_some(sections);
        share.into_iter().chain(sections).collect::<Vec<_>>().join(" of ")
    }
}
