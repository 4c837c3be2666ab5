//! `fairmark grade`: grades a class.

use std::path::{Path, PathBuf};

use super::global::Global;
use super::output::{Status, complain, print, print_json, progress_bar, remark};
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::base::text::count;
use crate::class::lms::{Download, Gradebook, Hints};
use crate::class::output::{Published, Publisher, summary};
use crate::class::policy::{LateRules, Penalty};
use crate::class::store::{ResultStore, Shard};
use crate::class::{Grader, Policy};
use crate::engine::Engine;
use crate::model::Exercise;
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct GradeArgs {
    /// An exercise or an assignment
    target: String,
    /// A download from Canvas, Gradescope or Moodle, or a folder with a folder for each student
    submissions: PathBuf,
    #[command(flatten)]
    output: Output,
    /// A CSV of changes by staff, with reasons [default: the one used last, or DIR/adjustments.csv]
    #[arg(long, value_name = "CSV")]
    adjustments: Option<PathBuf>,
    /// Lower no mark that an earlier run gave
    #[arg(long)]
    keep_higher: bool,
    /// Run every case again, even if its stored result still holds
    #[arg(long)]
    rerun: bool,
    /// Grade only part K of N, for `fairmark merge`
    #[arg(long, value_name = "K/N", conflicts_with = "gradebook")]
    shard: Option<Shard>,
    /// Grade even where submissions could read the answers and each other's files
    #[arg(long)]
    allow_unisolated: bool,
    #[command(flatten)]
    late: Late,
}

#[derive(clap::Args)]
pub struct Output {
    /// The folder for marks, feedback and the report; use it again to resume or regrade
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Your export of the Canvas, Moodle or MarkUs gradebook, to fill in
    #[arg(long, value_name = "CSV", requires = "column")]
    gradebook: Option<PathBuf>,
    /// The heading of its column for these marks
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Late work")]
struct Late {
    /// When work is due, such as "2026-03-02 23:59 America/Toronto"
    #[arg(long, value_name = "TIME")]
    due: Option<String>,
    /// Work after this earns nothing
    #[arg(long, value_name = "TIME", requires = "due")]
    late_until: Option<String>,
    /// What late work loses: 10%/day, 2/hour (points) or 20% (once)
    #[arg(long, value_name = "RULE")]
    penalty: Option<Penalty>,
    /// When work was handed in: a CSV of `student,submitted`, or Moodle's worksheet
    #[arg(long, value_name = "CSV")]
    times: Option<PathBuf>,
    /// A CSV of `student,extension`, each a new due date or a length such as "2 days"
    #[arg(long, value_name = "CSV")]
    extensions: Option<PathBuf>,
}

pub fn run(args: &GradeArgs, global: &Global) -> Result<Status> {
    let (as_json, out) = (global.wants_json()?, &args.output.out);
    let suite = global.suite()?;
    let exercises = whole_exercises(&suite, &args.target, global)?;
    let gradebook = args.output.gradebook()?;
    let mut policy = args.policy(gradebook.as_ref())?;
    let wanted: Vec<_> = exercises.iter().map(|exercise| exercise.file.as_str()).collect();
    let download = Download::open(&args.submissions, &Hints { wanted: &wanted }, out)?;

    let store = ResultStore::open(out, || waiting(out))?;
    let earlier = store.ledger()?;
    let remembered = earlier.as_ref().and_then(|ledger| ledger.class.adjustments.clone());
    let beside = Some(store.path("adjustments.csv")).filter(|path| path.exists());
    policy.adjustments = policy.adjustments.or(remembered).or(beside).map(absolute);

    let staff_files = policy.times.iter().chain(&policy.adjustments).chain(&args.output.gradebook);
    let secrets = [&args.submissions, out].into_iter().chain(staff_files).cloned().map(absolute);
    let engine = global.engine(suite, secrets.collect())?;
    args.require_isolation(&engine)?;
    let grader = Grader::new(&engine, exercises, download, policy)?;
    let class = grader.class(&args.target, args.shard.unwrap_or(Shard::WHOLE));
    let publisher = Publisher::begin(store, earlier, class)?;

    let bar = progress_bar(grader.students(publisher.class.shard).len(), "students");
    let rows = grader.run(&publisher, || bar.inc(1));
    bar.finish_and_clear();
    let outcome = publisher.finish(rows?, gradebook.as_ref())?;
    let stored = outcome.rows.len() * outcome.class.cases.len() - grader.judged();
    let (judged, stored) = (count(grader.judged(), "case"), count(stored, "stored result"));
    remark(format_args!("Judged {judged}, and used {stored}."));
    args.output.conclude(&outcome, as_json)
}

fn whole_exercises(suite: &Suite, target: &str, global: &Global) -> Result<Vec<Exercise>> {
    if !global.cases.is_empty() {
        return Err(Fault::new("a class is graded on every case")
            .help("leave out --case: a regrade runs only the cases that changed"));
    }
    let exercises = suite.select(Some(target))?;
    if exercises.iter().any(|exercise| exercise.hidden_points > 0.0) {
        return Err(Fault::new("this is a student's copy of the suite, without its hidden cases")
            .help("pass --suite with the instructor's own"));
    }
    Ok(exercises)
}

impl GradeArgs {
    fn policy(&self, gradebook: Option<&Gradebook>) -> Result<Policy> {
        let Late { due, late_until, penalty, times, extensions } = &self.late;
        let has_times = due.is_some() && gradebook.is_some_and(Gradebook::has_times);
        let worksheet = self.output.gradebook.as_ref().filter(|_| has_times);
        Ok(Policy {
            late: LateRules::new(due.as_deref(), late_until.as_deref(), *penalty)?,
            times: times.as_ref().or(worksheet).into_iter().chain(extensions).cloned().collect(),
            adjustments: self.adjustments.clone(),
            keep_higher: self.keep_higher,
            rerun: self.rerun,
        })
    }

    fn require_isolation(&self, engine: &Engine) -> Result<()> {
        if !engine.runner.isolates_files() && !self.allow_unisolated {
            return Err(Fault::new(
                "here, a submission could read the answers and change the marks",
            )
            .help("`fairmark doctor` says why; grade on Linux, or pass --allow-unisolated"));
        }
        engine.runner.caveat().inspect(|caveat| remark(format_args!("note: {caveat}")));
        Ok(())
    }
}

impl Output {
    pub fn gradebook(&self) -> Result<Option<Gradebook>> {
        let (Some(path), Some(column)) = (&self.gradebook, &self.column) else { return Ok(None) };
        if disk::is_same(path, &self.out.join("gradebook.csv")) {
            return Err(Fault::new(format!("{} would be written over", path.display()))
                .help("give your export another name, or keep it outside --out"));
        }
        Gradebook::read(path, column).map(Some)
    }

    pub fn conclude(&self, outcome: &Published, as_json: bool) -> Result<Status> {
        if as_json {
            print_json(&summary::json(outcome))?;
        } else {
            print(summary::human(outcome, &self.out))?;
        }
        if outcome.pending() == 0 {
            return Ok(Status::Success);
        }
        let cause = format!("{} could not be graded", count(outcome.pending(), "student"));
        complain(&Fault::new(cause).help("grades.csv flags each one; all other marks are good"));
        Ok(Status::CouldNotGrade)
    }
}

pub fn waiting(folder: &Path) {
    remark(format_args!("Waiting for another run on {} to end.", folder.display()));
}

fn absolute(path: PathBuf) -> PathBuf {
    std::path::absolute(&path).unwrap_or(path)
}
