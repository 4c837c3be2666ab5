//! `fairmark mark`: marks a graded class by hand, or merges other markers' files.

use std::path::PathBuf;

use super::global::Global;
use super::grade::waiting;
use super::output::{Status, print, print_json, remark};
use crate::base::fault::Result;
use crate::base::text::count;
use crate::class::marking::{MarkingApi, MarkingServer, Updater};
use crate::class::output::summary;

#[derive(clap::Args)]
pub struct MarkArgs {
    /// The --out folder of `fairmark grade`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Only print the page's address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Start with the students' names hidden
    #[arg(long)]
    hide_names: bool,
    /// Add other markers' rubric.csv files to this folder's, list any disagreements, and end
    #[arg(long, value_name = "CSV", num_args = 1.., conflicts_with = "hide_names")]
    merge: Vec<PathBuf>,
}

pub fn run(args: &MarkArgs, global: &Global) -> Result<Status> {
    let api = MarkingApi::open(&args.folder)?;
    if !args.merge.is_empty() {
        return merge(&api, &args.merge, global.wants_json()?);
    }
    let server = MarkingServer::start(api)?;
    let address =
        format!("{}{}", server.address, if args.hide_names { "#anonymous=1" } else { "" });
    print(format_args!("{address}\n"))?;
    if !args.no_open && open::that_detached(&address).is_err() {
        remark("No browser could be started. Open that address in one.");
    }
    remark("Each change is saved as you make it. Press Ctrl-C to stop.");
    server.serve().map(|()| Status::Success)
}

fn merge(api: &MarkingApi, files: &[PathBuf], as_json: bool) -> Result<Status> {
    let added = api.merge(files)?;
    remark(format_args!("Added {} to rubric.csv.", count(added, "row")));
    let mut published = Updater::once(&api.folder, || waiting(&api.folder))?;
    // Those are the last regrade's, and would pass for the effect of this merge.
    published.moves = None;
    if as_json {
        print_json(&summary::json(&published))?;
    } else {
        print(summary::human(&published, &api.folder))?;
    }
    Ok(Status::Success)
}
