//! `fairmark review`: shows each pending snapshot as a diff, to accept or reject.

use std::io::{self, BufRead};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use serde_json::json;
use similar::{ChangeTag, TextDiff};

use super::global::Global;
use super::output::{Status, print, print_json};
use crate::base::fault::{Context, Result};
use crate::base::paths;
use crate::base::text::visible;
use crate::model::Exercise;
use crate::report::json::FORMAT;
use crate::snapshot::{self, Pending};

#[derive(clap::Args)]
pub struct ReviewArgs {
    /// An exercise or an assignment [default: all]
    target: Option<String>,
    /// Accept every pending snapshot without asking
    #[arg(long, conflicts_with = "reject")]
    accept: bool,
    /// Reject every pending snapshot without asking
    #[arg(long)]
    reject: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Decision {
    Accept,
    Reject,
    Skip,
}

pub fn run(args: &ReviewArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    let suite = global.suite()?;
    let exercises = suite.select(args.target.as_deref())?;
    let mut all = suite.pending()?;
    all.retain(|pending| {
        args.target.is_none() || exercises.iter().any(|e| e.id == pending.exercise)
    });
    let picks: Vec<_> =
        global.cases.iter().map(|word| paths::picker(&paths::as_typed(word))).collect();
    all.retain(|pending| picks.is_empty() || picks.iter().any(|fits| fits(&pending.case)));
    // An answer that stands for all the rest.
    let mut standing = [
        (args.accept, Decision::Accept),
        (args.reject, Decision::Reject),
        (as_json, Decision::Skip),
    ]
    .into_iter()
    .find_map(|(chosen, answer)| chosen.then_some(answer));
    let mut answers = Vec::new();
    for (number, pending) in (1..).zip(&all) {
        if !as_json && standing.is_none_or(|answer| answer == Decision::Skip) {
            print(format_args!("\n[{number}/{}] {}", all.len(), picture(pending, &exercises)?))?;
        }
        let answer = standing.map_or_else(|| ask(&mut standing), Ok)?;
        match answer {
            Decision::Accept => pending.accept()?,
            Decision::Reject => pending.reject()?,
            Decision::Skip => {}
        }
        answers.push((pending.name(), answer));
    }
    let given = |wanted| {
        answers
            .iter()
            .filter(|(_, answer)| *answer == wanted)
            .map(|(name, _)| name)
            .collect::<Vec<_>>()
    };
    let [accepted, rejected, left] =
        [Decision::Accept, Decision::Reject, Decision::Skip].map(given);
    if as_json {
        print_json(
            &json!({"format": FORMAT, "accepted": accepted, "rejected": rejected, "pending": left}),
        )?;
    } else if all.is_empty() {
        print("No snapshot is pending.\n")?;
    } else {
        print(format_args!(
            "{} accepted, {} rejected, {} still pending.\n",
            accepted.len(),
            rejected.len(),
            left.len()
        ))?;
    }
    Ok(Status::Success)
}

/// With no one to answer, the rest are shown and stay pending.
fn ask(standing: &mut Option<Decision>) -> Result<Decision> {
    loop {
        print("Accept (a), reject (r), skip (s), or accept all the rest (all)? ")?;
        let line =
            io::stdin().lock().lines().next().transpose().context(|| "cannot read the answer")?;
        match line.map(|line| line.trim().to_lowercase()).as_deref() {
            Some("a" | "accept" | "y" | "yes") => return Ok(Decision::Accept),
            Some("r" | "reject" | "n" | "no") => return Ok(Decision::Reject),
            Some("s" | "skip") => return Ok(Decision::Skip),
            Some("all") => return Ok(*standing.insert(Decision::Accept)),
            None => return print("\n").map(|()| *standing.insert(Decision::Skip)),
            Some(_) => {}
        }
    }
}

fn picture(pending: &Pending, exercises: &[Exercise]) -> Result<String> {
    let (old, new) = (pending.old_body(), pending.new_body()? + "\n");
    let bold = Style::new().bold();
    let mut text = format!(
        "{bold}{}{bold:#} ({})\n",
        pending.name(),
        if old.is_empty() { "new" } else { "changed" }
    );
    let mut cases =
        exercises.iter().filter(|e| e.id == pending.exercise).flat_map(|e| e.recorded_cases());
    if let Some(case) = cases.find(|case| case.name == pending.case) {
        text += &format!("{}\n", visible(snapshot::description(case)));
    }
    let old = if old.is_empty() { old } else { old + "\n" };
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(&old, &new);
    for hunk in diff.unified_diff().iter_hunks() {
        text += &format!("{}\n", hunk.header());
        for change in hunk.iter_changes() {
            let colour = match change.tag() {
                ChangeTag::Delete => AnsiColor::Red.on_default(),
                ChangeTag::Insert => AnsiColor::Green.on_default(),
                ChangeTag::Equal => Style::new(),
            };
            text += &format!(
                "{colour}{}{}{colour:#}\n",
                change.tag(),
                visible(change.value().trim_end())
            );
        }
    }
    Ok(text)
}
