//! `fairmark export`: packages a suite for students, or for a grading service.

use std::collections::HashSet;
use std::path::PathBuf;

use super::global::Global;
use super::output::{Status, print, print_json, remark};
use crate::base::fault::{Fault, Result};
use crate::base::text::{count, some_of, visible};
use crate::class::course::Course;
use crate::export::{Export, Platform};
use crate::model::{Case, Exercise};
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct ExportArgs {
    /// Whom it is for
    platform: Platform,
    /// An exercise or an assignment. For students there may be several
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// A folder, or a name that ends in .zip. For Gradescope it is always a zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The static x86-64 Linux build of fairmark to ship [default: the running one]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// The time limit that is set on the service [default: 600 for Gradescope, 30 for MarkUs]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5..=86_400))]
    seconds: Option<u32>,
}

pub fn run(args: &ExportArgs, global: &Global) -> Result<Status> {
    let ExportArgs { platform, targets, out, binary, seconds } = args;
    if !global.cases.is_empty() {
        return Err(Fault::new("`export` takes whole exercises").help("leave out --case"));
    }
    let wants_json = global.wants_json()?;
    let suite = global.suite()?;
    if targets.len() > 1 && *platform != Platform::Student {
        return Err(Fault::new("a grading service takes one exercise or assignment")
            .help("export each by itself"));
    }
    let mut exercises = Vec::new();
    for target in targets {
        exercises.extend(suite.select(Some(target))?);
    }
    let mut seen = HashSet::new();
    exercises.retain(|exercise| seen.insert(exercise.id.clone()));
    let earlier = Suite::open(out).map(|earlier| earlier.ids()).unwrap_or_default();
    let export = Export {
        suite: &suite,
        target: &targets[0],
        exercises: &exercises,
        binary: binary.as_deref(),
        seconds: *seconds,
    };
    let mut bundle = export.bundle(*platform)?;
    if *platform == Platform::Student {
        bundle.files.extend(Course::of(&suite)?.for_students(&exercises));
    }
    if *platform == Platform::Gradescope
        || out.extension().is_some_and(|end| end.eq_ignore_ascii_case("zip"))
    {
        bundle.write_zip(out)?;
    } else {
        bundle.write_folder(out)?;
    }
    let later = Suite::open(out).map(|later| later.ids()).unwrap_or_default();
    let gone: Vec<_> = earlier.iter().filter(|id| !later.contains(id)).map(visible).collect();
    if !gone.is_empty() {
        let gone = some_of(gone.into_iter(), 200);
        remark(format_args!(
            "note: the earlier export also had {gone}. To keep those, name them too."
        ));
    }
    for caveat in bundle.caveat.iter().chain(&network_caveat(&exercises, *platform)) {
        remark(format_args!("warning: {caveat}"));
    }
    let cases = || exercises.iter().flat_map(|exercise| &exercise.cases);
    let left_out = cases().filter(|case| case.hidden && !platform.keeps_secrets()).count();
    let held = cases().count() - left_out;
    if wants_json {
        let path = out.to_string_lossy();
        let about = serde_json::json!({ "path": path, "cases": held, "cases_left_out": left_out });
        print_json(&about)?;
    } else {
        let without = (left_out > 0).then(|| format!(", and not the {left_out} hidden"));
        let (out, held) = (visible(out.to_string_lossy().as_bytes()), count(held, "case"));
        print(format_args!("Wrote {out} with {held}{}.\n", without.unwrap_or_default()))?;
        print(format_args!("{}\n", platform.next_step()))?;
    }
    Ok(Status::Success)
}

/// A warning, if some of the cases need a network of their own.
fn network_caveat(exercises: &[Exercise], platform: Platform) -> Option<String> {
    let needs_it = |case: &&Case| {
        case.limits.network || case.steps().iter().any(|step| step.case.limits.network)
    };
    let cases = exercises.iter().flat_map(|exercise| &exercise.cases);
    let held = cases.filter(|case| !case.hidden || platform.keeps_secrets());
    let number = Some(held.filter(needs_it).count()).filter(|number| *number > 0)?;
    let lacking = match platform {
        Platform::Student => "macOS, Windows and some Linux machines lack",
        _ => "a service's containers often lack",
    };
    Some(format!(
        "the network for {} needs the `namespaces` level of isolation, which {lacking}. Without \
         it, such a case gets no mark. `fairmark doctor` shows the levels of a machine",
        count(number, "case")
    ))
}
