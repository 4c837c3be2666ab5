//! `fairmark merge`: joins the shards of a class. It runs nothing.

use std::path::PathBuf;

use super::global::Global;
use super::grade::{Output, waiting};
use super::output::Status;
use crate::base::fault::Result;
use crate::class::course::Course;
use crate::class::output::Publisher;
use crate::class::store::{ResultStore, Setting, Shards};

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
    let shards = Shards::open(&args.shards, out, waiting)?;
    let mut options = shards.options()?;
    options.set(Setting::Shard, None::<&str>);
    args.output.add_to(&mut options);
    if options.has(Setting::Gradebook) && !options.has(Setting::Column) {
        let course = Course::of(&global.suite()?)?;
        let column = course.named(&shards.class().target).and_then(|own| own.column.as_ref());
        options.take_from_course(Setting::Column, column);
    }
    let gradebook = options.gradebook(out)?;
    let store = ResultStore::open(out, || waiting(out))?;
    let earlier = store.last_run()?;
    let summaries = shards.runs().iter().flat_map(|(_, run)| run.summaries.values());
    let (class, people) = (shards.class(), summaries.map(|it| &it.person).collect::<Vec<_>>());
    let publisher = Publisher::begin(store, earlier, class, gradebook, &people, &args.shards)?;
    let rows = shards.records().map(|record| publisher.add(record?)).collect::<Result<_>>()?;
    args.output.conclude(&publisher.finish(rows, &options)?, as_json)
}
