//! What `fuzz` found, for a person and as JSON.

use serde_json::{Value, json};

use super::FuzzResult;
use crate::base::text::{clip, count, grouped};
use crate::explore::Find;
use crate::model::Judgement;
use crate::report::human::explain;
use crate::report::human::page::{BAD, DIM, GOOD, PLAIN, Page};
use crate::report::json::FORMAT;

/// More than this of a case is left to the JSON.
const MOST_LINES: usize = 20;
const LONGEST_LINE: usize = 400;

pub struct FuzzReport<'a> {
    pub exercise: &'a str,
    pub seed: u64,
    /// Or the reason that the submission could not be run.
    pub search: &'a Result<FuzzResult, Judgement>,
    /// The command that tries the same inputs.
    pub repeat: String,
    pub saved: bool,
}

impl FuzzReport<'_> {
    pub fn human(&self) -> String {
        let (mut page, seed) = (Page::default(), self.seed);
        match self.search {
            Err(refusal) => {
                page.prose("", BAD.bold(), "NOT RUN");
                explain(&mut page, refusal);
            }
            Ok(FuzzResult { find: Some(find), tried, .. }) => {
                let tried = count(*tried, "input");
                page.prose(
                    "",
                    BAD.bold(),
                    &format!("FOUND a difference after {tried}, with seed {seed}"),
                );
                self.show(&mut page, find);
            }
            Ok(FuzzResult { tried, discarded, .. }) => {
                let tried = count(*tried, "input");
                let agreement =
                    format!("No difference from the reference in {tried}, with seed {seed}.");
                page.prose("", GOOD.bold(), &agreement);
                if *discarded > 0 {
                    let others = grouped(*discarded);
                    page.prose(
                        "",
                        DIM,
                        &format!("The reference refused {others} more as not valid."),
                    );
                }
            }
        }
        page.finish()
    }

    fn show(&self, page: &mut Page, find: &Find) {
        explain(page, &find.evaluation.judgement);
        if let Ok(table) = find.case.to_toml() {
            page.gap();
            page.prose("  ", DIM, "The smallest such input that was found, as a case:");
            show_case(page, "    ", &table);
        }
        page.gap();
        if self.saved {
            let saved = format!("It is saved in cases/{}.toml, with its snapshot.", self.exercise);
            page.prose("  ", PLAIN, &saved);
        }
        page.prose("  ", DIM, "To try the same inputs again:");
        for line in self.repeat.lines() {
            page.line(format!("    {line}"));
        }
    }

    pub fn json(&self) -> Value {
        let search = self.search.as_ref().ok();
        let find = search.and_then(|search| search.find.as_ref());
        let mut value = json!({
            "format": FORMAT,
            "exercise": self.exercise,
            "seed": self.seed,
            "tried": search.map_or(0, |search| search.tried),
            "discarded": search.map_or(0, |search| search.discarded),
            "found": find.is_some(),
        });
        if let Some(Find { case, expected, .. }) = find {
            let text = |bytes: &[u8]| json!(String::from_utf8_lossy(bytes));
            value["stdin"] = text(&case.input.stdin.bytes());
            value["args"] = json!(case.input.args);
            value["files"] = case.input.files.iter().map(|f| (&f.path, text(&f.bytes))).collect();
            value["call"] = json!(case.call().map(ToString::to_string));
            value["expected_stdout"] = text(&expected.stdout);
            value["case"] = json!(case.to_toml().ok());
            value["saved"] = json!(self.saved);
        }
        if let Some(judgement) =
            find.map(|find| &find.evaluation.judgement).or(self.search.as_ref().err())
        {
            value["verdict"] = json!(judgement.verdict);
            value["message"] = json!(judgement.message);
            value["evidence"] = crate::report::json::evidence(&judgement.evidence);
        }
        value
    }
}

/// A `[[case]]` table, unwrapped so that it can be pasted.
pub fn show_case(page: &mut Page, margin: &str, table: &str) {
    for line in table.lines().take(MOST_LINES) {
        page.line(format!("{margin}{}", clip(line, LONGEST_LINE)));
    }
    if table.lines().count() > MOST_LINES || table.lines().any(|line| line.len() > LONGEST_LINE) {
        page.prose(margin, DIM, "(cut short; --format json has all of it)");
    }
}
