//! `fairmark term`: gathers a term's results into one table and one gradebook. It runs nothing.

use std::path::PathBuf;

use super::global::Global;
use super::output::{Status, complain, print, print_json, remark};
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::class::course::Course;
use crate::class::term::Term;
use crate::class::term::output::{self, TermGradebook};

#[derive(clap::Args)]
pub struct TermArgs {
    /// The --out folder of each assignment, in any order
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the table, the statements and the gradebook
    #[arg(long, value_name = "OUT")]
    out: PathBuf,
    /// Your export of the LMS's gradebook, to fill in
    #[arg(long, value_name = "CSV")]
    gradebook: Option<PathBuf>,
    /// Scale each assignment's marks to what its column is out of
    #[arg(long, requires = "gradebook")]
    scale: bool,
}

pub fn run(args: &TermArgs, global: &Global) -> Result<Status> {
    let TermArgs { folders, out, gradebook, scale } = args;
    let (as_json, suite) = (global.wants_json()?, global.suite()?);
    if let Some(path) =
        gradebook.as_ref().filter(|it| disk::is_same(it, &out.join("gradebook.csv")))
    {
        return Err(Fault::new(format!("{} would be written over", path.display()))
            .help("give your export another name, or keep it outside --out"));
    }
    // `marks/*` also names the term's own folder, once that is there.
    let folders: Vec<_> = folders
        .iter()
        .filter(|it| !disk::is_same(it, out) || it.join("store").exists())
        .cloned()
        .collect();
    let term = Term::gather(&folders, &suite, &Course::of(&suite)?)?;
    let filled =
        gradebook.as_ref().map(|path| TermGradebook::fill(&term, path, *scale)).transpose()?;
    output::write(&term, filled.as_ref(), out)?;
    for warning in &term.warnings {
        remark(format_args!("warning: {warning}"));
    }
    match as_json {
        true => print_json(&output::json(&term))?,
        false => print(output::summary(&term, filled.as_ref(), out))?,
    }
    let faults = output::faults(&term, filled.as_ref());
    for fault in &faults {
        complain(fault);
    }
    Ok(if faults.is_empty() { Status::Success } else { Status::CouldNotGrade })
}
