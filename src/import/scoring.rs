//! Turns a package's rules for scores into points for cases and for groups.

use std::collections::HashMap;

use super::data::Node;
use super::problem::Problem;
use crate::base::fault::Result;

const FULL_MARKS: f64 = 100.0;

#[derive(Default)]
pub struct Scoring<'a> {
    /// Each of these earns its points if all of its tests pass. It may be a single test.
    pub prizes: Vec<(&'a Node, f64)>,
    /// The tests that must pass before the test of this name is run.
    pub needs: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> Scoring<'a> {
    pub fn of(problem: &Problem, root: &'a Node) -> Result<Self> {
        let mut scoring = Self::default();
        let has_grader = |test: &&Node| {
            ["grader_flags", "accept_score"].iter().any(|key| test.settings.has(key))
        };
        match root.child("secret") {
            _ if !problem.is_scoring => scoring.prizes.push((root, FULL_MARKS)),
            Some(secret) if !problem.is_legacy && !root.tests().iter().any(has_grader) => {
                scoring.current(root, secret)?
            }
            _ => scoring.prizes = legacy(root)?.0,
        }
        scoring.prizes.retain(|(_, points)| *points > 0.0);
        Ok(scoring)
    }

    fn current(&mut self, root: &'a Node, node: &'a Node) -> Result<()> {
        let (own, is_top) = (&node.own, node.name == "secret");
        // A draft of the format had these two under `scoring`.
        let draft = own.part("scoring");
        let most =
            own.number("max_score")?.or(draft.number("score")?).or(is_top.then_some(FULL_MARKS));
        let most = most.ok_or_else(|| own.refusal("a group with no `max_score`"))?;
        let mode = own.text("score_aggregation").or(draft.text("aggregation"));
        let mode = mode.unwrap_or(if is_top { "sum" } else { "pass-fail" }.into());
        let is_group = |child: &Node| is_top && !child.is_test() && !child.own.keys.is_empty();
        let (tests, has_groups) = (node.tests(), node.children.iter().any(is_group));
        match mode.as_str() {
            "sum" if has_groups => {
                node.children.iter().try_for_each(|group| self.current(root, group))?
            }
            "sum" => {
                self.prizes.extend(tests.iter().map(|test| (*test, most / tests.len() as f64)))
            }
            "pass-fail" => self.prizes.push((node, most)),
            "min" if !has_groups => self.prizes.push((node, most)),
            _ => return Err(own.refusal(&format!("`score_aggregation: {mode}`"))),
        }
        // Where all must pass, it is enough to hold back the first.
        let held = if mode == "sum" { &tests[..] } else { &tests[..1] };
        for name in own.words("require_pass")? {
            let mut groups = root.children.iter().flat_map(|top| top.children.iter().chain([top]));
            let group = groups.find(|group| group.name == name && name < node.name);
            let group = group.ok_or_else(|| own.refusal(&format!("`require_pass: {name}`")))?;
            for test in held {
                let needs = self.needs.entry(&test.name).or_default();
                needs.extend(group.tests().into_iter().map(|needed| needed.name.as_str()));
            }
        }
        Ok(())
    }
}

/// The prizes under a node, and whether one failed test there rejects the node and ends its score.
fn legacy(node: &Node) -> Result<(Vec<(&Node, f64)>, bool)> {
    let settings = &node.settings;
    if settings.text("grading").is_some_and(|grading| grading != "default") {
        return Err(settings.refusal("`grading: custom`"));
    }
    if settings.number("reject_score")?.is_some_and(|score| score > 0.0) {
        return Err(settings.refusal("`reject_score`"));
    }
    if node.is_test() {
        return Ok((vec![(node, settings.number("accept_score")?.unwrap_or(1.0))], true));
    }
    let flags = settings.words("grader_flags")?;
    let last_of =
        |choices: &[&str]| flags.iter().map(String::as_str).rfind(|flag| choices.contains(flag));
    let mode = last_of(&["sum", "avg", "min", "max"]).unwrap_or("sum");
    let forgives = last_of(&["worst_error", "first_error", "always_accept"])
        == Some("always_accept")
        || last_of(&["accept_if_any_accepted"]).is_some();
    if let Some(secret) = node.child("secret").filter(|_| last_of(&["ignore_sample"]).is_some()) {
        return legacy(secret);
    }
    let parts = node.children.iter().map(legacy).collect::<Result<Vec<_>>>()?;
    let worths = parts.iter().map(|(prizes, _)| prizes.iter().map(|prize| prize.1).sum::<f64>());
    let scale = if mode == "avg" { parts.len() as f64 } else { 1.0 };
    let worth = match mode {
        "min" => worths.fold(f64::INFINITY, f64::min),
        "max" => worths.fold(0.0, f64::max),
        _ => worths.sum::<f64>() / scale,
    };
    let are_strict = parts.iter().all(|(_, is_strict)| *is_strict);
    let goes_on = settings.text("on_reject").is_some_and(|then| then == "continue");
    if are_strict && (!forgives || mode == "min") {
        Ok((vec![(node, worth)], !forgives))
    } else if parts.len() == 1 || forgives && goes_on && matches!(mode, "sum" | "avg") {
        let prizes = parts.into_iter().flat_map(|(prizes, _)| prizes);
        Ok((prizes.map(|(node, points)| (node, points / scale)).collect(), false))
    } else {
        let (flags, then) = (flags.join(" "), if goes_on { "continue" } else { "break" });
        Err(settings.refusal(&format!("`grader_flags: {flags}` with `on_reject: {then}`")))
    }
}
