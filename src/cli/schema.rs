//! `fairmark schema`: the JSON Schema of a case file or of `course.toml`, for editors.

use super::output::{Status, print_json};
use crate::base::fault::Result;

#[derive(clap::Args)]
pub struct SchemaArgs {
    /// Which file to describe
    #[arg(value_enum, default_value_t = Described::Case)]
    file: Described,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Described {
    /// A file in cases/
    Case,
    /// course.toml
    Course,
}

pub fn run(args: &SchemaArgs) -> Result<Status> {
    let schema = match args.file {
        Described::Case => crate::suite::schema(),
        Described::Course => crate::class::course::schema(),
    };
    print_json(schema.as_value())?;
    Ok(Status::Success)
}
