//! `fairmark mark`: marks a graded class by hand, merges other markers' work, or shows the history.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::global::Global;
use super::grade::{summarise, waiting};
use super::output::{Status, print, print_json, remark};
use crate::base::fault::Result;
use crate::base::text::count;
use crate::class::journal::{Author, history};
use crate::class::marking::{MarkingApi, MarkingServer, Part, Settings, Updater};
use crate::class::rubric::Markbook;
use crate::class::store::{ResultStore, Shard};
use crate::report::json::FORMAT;

#[derive(clap::Args)]
pub struct MarkArgs {
    /// The --out folder of `fairmark grade`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The name to record with each mark [default: FAIRMARK_MARKER, or your login]
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// Only print the page's address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Take in other markers' copies of DIR, or their CSV files, list any conflicts, and end
    #[arg(long, value_name = "COPY", num_args = 1.., conflicts_with = "PageArgs")]
    merge: Vec<PathBuf>,
    /// List every change of a mark, with who made it and when, and end
    #[arg(long, conflicts_with_all = ["merge", "PageArgs"])]
    history: bool,
    #[command(flatten)]
    page: PageArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The page")]
struct PageArgs {
    /// Start with the students' names hidden
    #[arg(long)]
    hide_names: bool,
    /// Mark only share K of N even shares of the class
    #[arg(long, value_name = "K/N")]
    share: Option<Shard>,
    /// Mark only the students of this section
    #[arg(long, value_name = "NAME")]
    section: Vec<String>,
    /// Mark only this exercise
    #[arg(long, value_name = "ID")]
    exercise: Vec<String>,
    /// A CSV with each student's section, and other names to hide [default: the gradebook]
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
}

pub fn run(args: &MarkArgs, global: &Global) -> Result<Status> {
    let marker = args.marker.clone().unwrap_or_else(Author::login);
    if args.history {
        show_history(&args.folder, &marker, global.wants_json()?)?;
    } else if !args.merge.is_empty() {
        merge(&args.folder, &marker, &args.merge, global.wants_json()?)?;
    } else {
        serve(args, marker)?;
    }
    Ok(Status::Success)
}

fn serve(args: &MarkArgs, marker: String) -> Result<()> {
    let PageArgs { hide_names, share, section, exercise, roster } = &args.page;
    let api = MarkingApi::open(Settings {
        folder: args.folder.clone(),
        marker,
        part: Part { share: *share, sections: section.clone(), exercises: exercise.clone() },
        roster: roster.clone(),
        hides_names: *hide_names,
    })?;
    remark_on(&api.notes);
    let server = MarkingServer::start(api)?;
    print(format_args!("{}\n", server.address))?;
    if !args.no_open && open::that_detached(&server.address).is_err() {
        remark("No browser could be started. Open that address in one.");
    }
    remark("Each change is saved as you make it. Press Ctrl-C to stop.");
    server.serve()
}

fn merge(folder: &Path, marker: &str, others: &[PathBuf], as_json: bool) -> Result<()> {
    ResultStore::peek(folder)?.finished_run()?;
    let (mut published, changed) = Updater::once(folder, marker, others, || waiting(folder))?;
    remark(format_args!("The merge changed {}.", count(changed, "mark")));
    // Those are the last regrade's, and would pass for the effect of this merge.
    published.moves = None;
    summarise(&published, folder, as_json)
}

fn show_history(folder: &Path, marker: &str, as_json: bool) -> Result<()> {
    let store = &ResultStore::peek(folder)?;
    let run = &store.finished_run()?;
    let (class, people) = (&run.class, &run.people());
    let synced = Markbook { store, class, people, last_run: Some(run), marker }.sync(&[])?;
    remark_on(&synced.notes);
    let events = history::events(&synced.journal);
    if as_json {
        return print_json(&json!({"format": FORMAT, "changes": events}));
    }
    if events.is_empty() {
        return print("No mark has been given by hand.\n");
    }
    let label = |id: &str| run.summary(id).map_or(id.into(), |summary| summary.person.label());
    print(history::table(&events, label))
}

fn remark_on(notes: &[String]) {
    for note in notes {
        remark(format_args!("note: {note}"));
    }
}
