//! `fairmark merge`: joins the shards of a class. It runs nothing.

use std::path::PathBuf;

use super::global::Global;
use super::grade::{Output, waiting};
use super::output::Status;
use crate::base::fault::Result;
use crate::class::output::Publisher;
use crate::class::store::{ResultStore, Shards};

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The --out folder of every shard
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: &MergeArgs, global: &Global) -> Result<Status> {
    let (as_json, out) = (global.wants_json()?, &args.output.out);
    let gradebook = args.output.gradebook()?;
    let shards = Shards::open(&args.shards, out, waiting)?;
    let store = ResultStore::open(out, || waiting(out))?;
    let earlier = store.ledger()?;
    let publisher = Publisher::begin(store, earlier, shards.class())?;
    let rows = shards.records().map(|record| publisher.add(record?)).collect::<Result<_>>()?;
    args.output.conclude(&publisher.finish(rows, gradebook.as_ref())?, as_json)
}
