//! `fairmark import`: adds a Kattis problem package to the suite.

use std::path::PathBuf;

use super::global::Global;
use super::new::{file_name, nearest_suite, plain_name};
use super::output::{Status, print, print_json};
use crate::base::fault::Result;
use crate::base::text::{count, points, seconds, visible};
use crate::import::{Import, Imported};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// The folder or the zip of one problem
    package: PathBuf,
    /// The file that students hand in [default: the package's name, in an accepted language]
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    file: Option<String>,
}

pub fn run(args: &ImportArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    let import = Import {
        package: &args.package,
        root: &global.suite.clone().map_or_else(nearest_suite, Ok)?,
        file: args.file.as_deref(),
        check_id: plain_name,
        engine: &|suite| global.engine(suite, Vec::new()),
    };
    let Imported { exercise, slowest, left_out } = import.run()?;
    let (id, time) = (&exercise.id, exercise.blank_case.limits.time);
    let (cases, samples) = (exercise.cases.len(), exercise.samples.len());
    if as_json {
        print_json(&serde_json::json!({
            "exercise": id, "file": exercise.file, "cases": cases, "samples": samples,
            "points": exercise.points(), "time": time.as_secs_f64(), "left_out": left_out,
        }))?;
        return Ok(Status::Success);
    }
    let (cases, samples) = (count(cases, "case"), count(samples, "sample"));
    let (worth, file, time) = (points(exercise.points()), visible(&exercise.file), seconds(time));
    let source = match slowest {
        Some(_) => "from the slowest accepted submission on this machine",
        None => "as the package says",
    };
    let mut text = format!(
        "Wrote cases/{id}.toml, with {cases} worth {worth} points, and {samples}.\n\
         Students hand in {file}. The time limit is {time}, {source}.\n"
    );
    if !left_out.is_empty() {
        text += "\nLeft out:\n";
        text.extend(left_out.iter().map(|part| format!("  {}\n", visible(part))));
    }
    print(format_args!("{text}\nNext, run `fairmark verify {id}`.\n")).map(|()| Status::Success)
}
