//! `fairmark record --check`: says which snapshots would change, and writes nothing.

use serde_json::json;
use similar::TextDiff;

use super::output::{Status, print, print_json};
use crate::base::fault::Result;
use crate::base::text::{clip, count};
use crate::report::json::FORMAT;
use crate::snapshot::Change;

const MOST_SHOWN: usize = 5;
const MOST_LINES: usize = 20;
const LONGEST_LINE: usize = 200;

pub fn report(changes: &[Change], unchanged: usize, as_json: bool) -> Result<Status> {
    if as_json {
        let names: Vec<_> = changes.iter().map(|change| &change.name).collect();
        print_json(
            &json!({"format": FORMAT, "changed": names, "unchanged": unchanged, "accepted": false}),
        )?;
    } else {
        let mut page = String::new();
        for (nth, Change { name, old, new }) in changes.iter().enumerate() {
            page += &format!("{} {name}\n", if old.is_empty() { "missing" } else { "changed" });
            if nth < MOST_SHOWN && !old.is_empty() {
                page += &difference(old, new);
            }
        }
        let next = match changes.len() {
            0 => "",
            _ => " If that is meant, run this again without --check, and commit the snapshots.",
        };
        let how_many = count(changes.len(), "snapshot");
        print(format_args!("{page}{how_many} would change, {unchanged} unchanged.{next}\n"))?;
    }
    Ok(if changes.is_empty() { Status::Success } else { Status::Failed })
}

/// The bar keeps a program's text from the start of a line, where a CI log would obey it.
fn difference(old: &str, new: &str) -> String {
    let patience = std::time::Duration::from_secs(1);
    let diff = TextDiff::configure().timeout(patience).diff_lines(old, new);
    let diff = diff.unified_diff().context_radius(1).missing_newline_hint(false).to_string();
    let mut lines = diff.lines().filter(|line| !line.starts_with("@@"));
    let shown = lines.by_ref().take(MOST_LINES);
    let text: String = shown.map(|line| format!("  │{}\n", clip(line, LONGEST_LINE))).collect();
    let text = text.replace("##[", "##\\x5b");
    match lines.count() {
        0 => text,
        more => format!("{text}  and {}\n", count(more, "more line")),
    }
}
