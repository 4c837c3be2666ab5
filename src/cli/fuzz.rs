//! `fairmark fuzz`: finds and shrinks an input on which a submission and the reference differ.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::global::Global;
use super::output::{Status, print, print_json, progress_bar, remark};
use super::source::SourceArgs;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::visible;
use crate::engine::Engine;
use crate::explore::Find;
use crate::fuzz::report::FuzzReport;
use crate::fuzz::{Budget, DEFAULT_INPUTS, DEFAULT_SECONDS, Fuzzer};
use crate::model::{Exercise, Runnable};
use crate::snapshot::Pending;
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct FuzzArgs {
    /// The exercise
    exercise: String,
    #[command(flatten)]
    source: SourceArgs,
    /// Try the same inputs as the run that printed this seed [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = DEFAULT_INPUTS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    inputs: u32,
    /// Stop looking after this long
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SECONDS)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    seconds: u64,
    /// Compare with this program, such as a sample executable, in place of the suite's reference
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// Add the input to the suite as a case, with its snapshot
    #[arg(long)]
    save: bool,
}

pub fn run(args: &FuzzArgs, global: &Global) -> Result<Status> {
    let as_json = global.wants_json()?;
    let engine = global.engine(global.suite()?, Vec::new())?;
    if args.save {
        engine.suite.folder()?;
    }
    let plan = engine.plan(args.exercise(&engine.suite)?)?;
    let exercise = &plan.exercise;
    let submission = args.source.submission(args.source.tree()?.as_ref(), exercise)?;
    let reference = engine.reference(exercise)?;
    let fuzzer = Fuzzer::new(&engine, &plan, &reference)?;
    for note in engine.runner.caveat().iter().chain(&submission.repairs) {
        remark(format_args!("note: {}", visible(note)));
    }
    let seed = args.seed.unwrap_or_else(|| rand::random_range(0..1_000_000));
    let budget = Budget { seed, inputs: args.inputs, time: Duration::from_secs(args.seconds) };
    let search = match engine.build(exercise, &submission.work)? {
        Ok(subject) => {
            let bar = progress_bar(args.inputs as usize, "inputs");
            let candidate = engine.candidate(&plan, &subject);
            let mut search = fuzzer.search(&candidate, budget, |done| bar.inc(done as u64))?;
            if let Some(Find { case, expected, evaluation }) = &mut search.find {
                evaluation.judgement = engine.explain(&candidate, case, expected, evaluation);
            }
            Ok(search)
        }
        Err(refusal) if refusal.verdict.is_graded() => Err(*refusal),
        Err(refusal) => return Err(Fault::new(refusal.message)),
    };
    let find = search.as_ref().ok().and_then(|search| search.find.as_ref());
    let saved = find.filter(|_| args.save).map(|find| save(&engine, &exercise.id, find));
    let repeat = args.repeat(global, seed);
    let report = FuzzReport {
        exercise: &exercise.id,
        seed,
        search: &search,
        repeat,
        saved: saved == Some(Ok(())),
    };
    if as_json { print_json(&report.json()) } else { print(report.human()) }?;
    saved.transpose()?;
    Ok(if search.is_ok() && find.is_none() { Status::Success } else { Status::Failed })
}

fn save(engine: &Engine, id: &str, Find { case, expected, .. }: &Find) -> Result<()> {
    if engine.suite.exercise(id)?.cases.iter().all(|other| other.name != case.name) {
        engine.suite.append(id, &case.to_toml()?)?;
    }
    engine.suite.propose(id, case, expected)?.iter().try_for_each(Pending::accept)
}

impl FuzzArgs {
    /// The exercise without its cases, so that fuzzing needs no snapshot.
    fn exercise(&self, suite: &Suite) -> Result<Exercise> {
        let mut exercise = suite.exercise(&self.exercise)?;
        if let Some(file) = &self.reference {
            let path = std::path::absolute(file).context(|| "cannot find the reference")?;
            exercise.reference = Some(Runnable::Path(path.to_string_lossy().into_owned()));
        }
        exercise.reference =
            exercise.reference.clone().or_else(|| suite.built_in_reference(&exercise));
        let id = &exercise.id;
        if suite.is_handout() && exercise.generator.is_none() {
            return Err(Fault::new(format!(
                "`fuzz` needs the instructor's solution and a way to make up inputs, and this \
                 handout has neither for `{id}`"
            ))
            .help("`fairmark check` runs the cases that it does have"));
        }
        if exercise.reference.is_none() {
            return Err(Fault::new(format!(
                "`fuzz` compares your program with the instructor's solution, and this copy of \
                 `{id}` has no such reference"
            ))
            .help("if your course gives out a sample executable, pass it with --reference FILE"));
        }
        Ok(exercise.only(&[]))
    }

    /// A command to paste that tries the same inputs.
    fn repeat(&self, global: &Global, seed: u64) -> String {
        let (seed, inputs) = (seed.to_string(), self.inputs.to_string());
        let reference = self.reference.as_deref().map(Path::to_string_lossy);
        let mut flags = vec!["--seed", &seed];
        if self.inputs > DEFAULT_INPUTS {
            flags.extend(["--inputs", &inputs]);
        }
        flags.extend(reference.iter().flat_map(|file| ["--reference", file]));
        self.source.command_line(global, ["fuzz", &self.exercise], &flags)
    }
}
