//! `fairmark verify`: tests the suite itself.

use std::path::PathBuf;

use super::global::Global;
use super::output::{Status, complain, print, print_json};
use crate::base::fault::{Fault, Result};
use crate::class::course::COURSE_FILE;
use crate::model::Exercise;
use crate::suite::Suite;
use crate::verify::{self, Finding, Level, Mutate};

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// An exercise or an assignment [default: all]
    target: Option<String>,
    /// Also make small faults in a solution, and report those that get full marks
    #[arg(long)]
    mutate: bool,
    /// The solution to mutate [default: the reference, else the first right sample]
    #[arg(long, value_name = "FILE", requires_all = ["mutate", "target"])]
    solution: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

pub fn run(args: &VerifyArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    if !global.cases.is_empty() {
        return Err(Fault::new("`verify` tests whole exercises").help("leave out --case"));
    }
    let engine = global.engine(global.suite()?, Vec::new())?;
    let (mut all, mut status) = (Vec::new(), Status::Success);
    let mut report = |id: String, findings: Vec<Finding>| {
        let text = if as_json { String::new() } else { verify::report::exercise(&id, &findings) };
        all.push((id, findings));
        print(text)
    };
    for (id, loaded) in args.load(&engine.suite)? {
        let mut findings: Vec<_> =
            loaded.as_ref().err().map(verify::unreadable).into_iter().collect();
        let verified = loaded
            .map(|exercise| verify::exercise(&engine, exercise, args.mutate(), &mut findings));
        report(id, findings)?;
        if let Ok(Err(fault)) = verified {
            complain(&fault);
            status = Status::CouldNotGrade;
        }
    }
    let of_course = verify::course::check(&engine.suite);
    if !of_course.is_empty() {
        report(COURSE_FILE.to_owned(), of_course)?;
    }
    if args.target.is_none() {
        for (id, finding) in verify::orphaned_folders(&engine.suite) {
            report(id, vec![finding])?;
        }
    }
    let failing = if args.strict { Level::Warning } else { Level::Error };
    if all.iter().flat_map(|(_, findings)| findings).any(|finding| finding.level >= failing) {
        status = status.max(Status::Failed);
    }
    match status {
        _ if as_json => print_json(&verify::report::json(&all, status == Status::Success))?,
        Status::CouldNotGrade => {}
        _ => print(verify::report::summary(&all, status == Status::Success))?,
    }
    Ok(status)
}

impl VerifyArgs {
    /// A case file that does not load is a finding, and does not hold up the others.
    fn load(&self, suite: &Suite) -> Result<Vec<(String, Result<Exercise>)>> {
        let mut ids = suite.ids();
        match &self.target {
            Some(target) if ids.contains(target) => ids = vec![target.clone()],
            Some(assignment) => {
                ids = suite.select(Some(assignment))?.into_iter().map(|e| e.id).collect()
            }
            None => {}
        }
        Ok(ids.into_iter().map(|id| (id.clone(), suite.exercise(&id))).collect())
    }

    fn mutate(&self) -> Mutate<'_> {
        match &self.solution {
            Some(path) => Mutate::Solution(path),
            None if self.mutate => Mutate::Known,
            None => Mutate::No,
        }
    }
}
