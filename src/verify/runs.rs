//! The two ends of the scale: the reference must always pass, and doing nothing must not.

use std::collections::HashSet;
use std::time::Duration;

use super::{Check, Finding, Level, doubtful, names};
use crate::base::fault::{Fault, Result};
use crate::base::parallel;
use crate::base::text::{capitalised, count, points, seconds};
use crate::build::Subject;
use crate::engine::{Engine, Evaluation, Grading, Plan};
use crate::fuzz::{Budget, DEFAULT_SECONDS, Fuzzer};
use crate::judge;
use crate::model::{Action, Case, End, File, Judgement, Verdict, total};
use crate::submission::Work;

const ROUNDS: usize = 5;
/// A time limit should leave a slower machine, or a slower solution, this many times as long.
const HEADROOM: u32 = 4;
/// Doing nothing may rightly earn a little, as on an empty input.
const MOST_FOR_NOTHING: f64 = 0.25;
const GENERATED_INPUTS: u32 = 30;
const LOST_STATUS: &str = "Its snapshot has status 0, which Fairmark 0.2.0 wrongly stored for every \
    `sys.exit` on Python 3.13.16, 3.14.8 and later. Record again, and regrade.";

struct ReferenceRun {
    judgement: Judgement,
    /// A snapshot of a call does not say which line raised an exception, so only a run shows this.
    doubt: Option<Fault>,
    has_lost_status: bool,
    cpu: Duration,
    wall: Duration,
}

pub fn reference(engine: &Engine, plan: &Plan, reference: &Subject) -> Result<Vec<Finding>> {
    let cases = plan.exercise.cases.iter().zip(&plan.expected);
    // `growth::check` has said why such a case cannot be run.
    let cases =
        cases.filter(|(case, _)| case.growth().and_then(judge::growth::too_close).is_none());
    let cases: Vec<_> =
        cases.filter(|(case, _)| reference.cannot_take(&plan.exercise, case).is_none()).collect();
    // Addresses are fixed on this machine, but output that shows them differs on the next one.
    let mut reference = reference.clone();
    reference.program.has_random_addresses = true;
    let candidate = engine.candidate(plan, &reference).without_memory_check();
    let rounds = parallel::map(&cases, engine.jobs, |&(case, expected)| {
        let attempt = |_| {
            let Evaluation { actual, judgement, wall } =
                engine.evaluate(&candidate, case, expected)?;
            // The first test to be asked for waits for all the others of its set.
            let is_test = matches!(case.action, Action::Test(_) | Action::Catch(_));
            let wall = if is_test { actual.cpu } else { wall };
            let doubt = case.call().and_then(|_| judge::doubt(case, &actual, &reference.sources));
            // Releases that note the toolchain never lost a status.
            let has_lost_status = plan.recorded_with.is_empty()
                && reference.program.forkable_python
                && matches!((expected.end, actual.end), (End::Exit(0), End::Exit(1..)));
            Ok(ReferenceRun { judgement, doubt, has_lost_status, cpu: actual.cpu, wall })
        };
        (0..ROUNDS).map(attempt).collect::<Result<Vec<_>>>()
    });
    let (mut findings, mut doubts, mut tight) = (Vec::new(), Vec::new(), Vec::new());
    for ((case, _), attempts) in cases.iter().zip(rounds) {
        let attempts = attempts?;
        findings.extend(failure(engine, plan, case, &attempts));
        doubts.extend(attempts[0].doubt.clone().map(|doubt| doubtful(&case.name, doubt)));
        tight.extend(tight_limit(case, &attempts));
    }
    if findings.is_empty() {
        let message =
            format!("The reference passes {}, {ROUNDS} times over.", count(cases.len(), "case"));
        findings.push(Check::Reference.finds(Level::Ok, message));
    }
    findings.extend(doubts);
    if !tight.is_empty() {
        let message = format!(
            "The time limit is close to the reference's own time. Allow at least {HEADROOM} times as long."
        );
        findings
            .push(Finding { details: tight, ..Check::TimeLimit.finds(Level::Warning, message) });
    }
    Ok(findings)
}

fn failure(
    engine: &Engine,
    plan: &Plan,
    case: &Case,
    attempts: &[ReferenceRun],
) -> Option<Finding> {
    let (id, name) = (&plan.exercise.id, &case.name);
    let failures: Vec<_> = attempts
        .iter()
        .filter(|a| !matches!(a.judgement.verdict, Verdict::Pass | Verdict::Skipped))
        .collect();
    let message = &failures.first()?.judgement.message;
    if case.growth().is_some() {
        let times = failures.len();
        let summary =
            format!("The reference does not pass `{name}` in {times} of {ROUNDS} runs: {message}");
        let details = failures[0].judgement.evidence.details.clone();
        return Some(Finding { details, ..Check::Reference.finds(Level::Error, summary) });
    }
    if case.source_rules().is_some_and(|rules| !rules.public_api) {
        let summary = format!("The reference breaks the rules of `{name}`: {message}");
        let details = failures[0].judgement.evidence.details.clone();
        return Some(Finding { details, ..Check::Reference.finds(Level::Error, summary) });
    }
    if matches!(case.action, Action::Catch(_)) {
        let summary = format!(
            "The reference fails `{name}` in {} of {ROUNDS} runs: {message}",
            failures.len()
        );
        return Some(Check::Reference.finds(Level::Error, summary));
    }
    let is_steady =
        failures.len() == ROUNDS && failures.iter().all(|a| a.judgement.message == *message);
    let meaning = match is_steady {
        true => {
            format!("If it was meant to change, the snapshot is stale: run `fairmark record {id}`.")
        }
        false => "It is not stable: its result varies from run to run.".to_owned(),
    };
    let times = failures.len();
    let summary =
        format!("The reference fails `{name}` in {times} of {ROUNDS} runs: {message} {meaning}");
    let cause = match engine.other_toolchain(plan) {
        Some(other) => Some(format!("{}.", capitalised(&other.to_string()))),
        None => (is_steady && attempts[0].has_lost_status).then(|| LOST_STATUS.to_owned()),
    };
    Some(Finding {
        details: cause.into_iter().collect(),
        ..Check::Reference.finds(Level::Error, summary)
    })
}

/// The quickest run counts, since a busy machine only ever adds time.
fn tight_limit(Case { name, limits, .. }: &Case, attempts: &[ReferenceRun]) -> Option<String> {
    let least =
        |time: fn(&ReferenceRun) -> Duration| attempts.iter().map(time).min().unwrap_or_default();
    let times = [("time", least(|a| a.cpu), limits.time), ("wall", least(|a| a.wall), limits.wall)];
    let (key, used, limit) =
        times.into_iter().find(|(_, used, limit)| *used * HEADROOM > *limit)?;
    Some(format!("`{name}` takes {}, and `{key}` is {}", seconds(used), seconds(limit)))
}

/// The names of the cases that earn something, and what they earn together.
type Earnings<'a> = (Vec<&'a String>, f64);

/// No program is run: in any language, one that does nothing prints nothing and exits with 0.
fn of_silence<'a>(engine: &Engine, plan: &'a Plan) -> Earnings<'a> {
    let (mut passed, mut known, mut score) = (Vec::new(), HashSet::new(), 0.0);
    let judge = |(case, expected)| (case, engine.judge_silence(plan, case, expected));
    let judged: Vec<_> = plan.running().map(judge).collect();
    let failing = judged.iter().filter(|(_, judgement)| judgement.verdict != Verdict::Pass);
    let lost: HashSet<_> = failing.flat_map(|(case, _)| &case.groups).map(|it| &it.name).collect();
    for &(case, ref judgement) in &judged {
        let shares = case.groups.iter().filter(|share| lost.contains(&share.name));
        let earned = judgement.score(case.points) - shares.map(|share| share.points).sum::<f64>();
        if earned > 0.0 && case.needs.iter().all(|name| known.contains(name)) {
            score += earned;
            known.insert(&case.name);
            passed.push(&case.name);
        }
    }
    (passed, score)
}

/// An empty file can do more than nothing: a driver or a test that imports it fails, and prints.
fn of_empty_file<'a>(engine: &Engine, plan: &'a Plan) -> Earnings<'a> {
    let work = Work::Files(vec![File::new(&plan.exercise.file, [])]);
    let results =
        engine.grade(plan, &work.into(), Grading { serial: true, ..Grading::default() }).cases;
    let cases = plan.exercise.cases.iter().zip(results);
    let earning = cases.filter(|(case, result)| {
        result.score() > 0.0 && !matches!(case.action, Action::Inspect(_))
    });
    let (passed, scores): (Vec<_>, Vec<_>) =
        earning.map(|(case, result)| (&case.name, result.score())).unzip();
    (passed, total(scores))
}

pub fn doing_nothing(engine: &Engine, plan: &Plan) -> Finding {
    let (who, (passed, score)) = match (of_silence(engine, plan), of_empty_file(engine, plan)) {
        (silence, empty) if empty.1 > total([silence.1]) => ("An empty file", empty),
        (silence, _) => ("A program that does nothing", silence),
    };
    let (score, max) = (total([score]), total(plan.running().map(|(case, _)| case.points)));
    let level = match score / max {
        1.0.. => Level::Error,
        share if share > MOST_FOR_NOTHING => Level::Warning,
        _ => Level::Ok,
    };
    let from = if passed.is_empty() { String::new() } else { format!(", from {}", names(passed)) };
    let message = format!("{who} earns {} of {} points{from}.", points(score), points(max));
    Check::DoNothing.finds(level, message)
}

pub fn generator(engine: &Engine, plan: &Plan, reference: &Subject) -> Option<Finding> {
    plan.exercise.generator.as_ref()?;
    let budget =
        Budget { seed: 0, inputs: GENERATED_INPUTS, time: Duration::from_secs(DEFAULT_SECONDS) };
    let fuzzer = Fuzzer::new(engine, plan, reference);
    let candidate = engine.candidate(plan, reference);
    Some(match fuzzer.and_then(|fuzzer| fuzzer.search(&candidate, budget, drop)) {
        Ok(search) if search.find.is_some() => {
            Check::Generator.finds(Level::Error, "The reference is not stable on generated inputs.")
        }
        Ok(search) => {
            let level = if search.discarded > search.tried { Level::Warning } else { Level::Ok };
            let all = count(search.tried + search.discarded, "generated input");
            Check::Generator.finds(level, format!("The reference takes {} of {all}.", search.tried))
        }
        Err(fault) => {
            Check::Generator.finds(Level::Error, format!("Fuzzing does not work: {fault}."))
        }
    })
}
