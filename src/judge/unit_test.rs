//! Words the report of one of a course's own tests.

use bstr::ByteSlice;

use super::Run;
use crate::base::paths;
use crate::base::text::{clip, points, seconds, size, visible};
use crate::model::{
    Blame, Channel, End, FailureKind, File, Framework, Judgement, Limit, Limits, ListedTest,
    Location, Passage, TestFailure, TestReport, TestSet, UnitTest, Verdict,
};

const LONGEST_LINE: usize = 200;
const MOST_LINES: usize = 20;
const ENDLESS_LOOP: &str = "Look for a loop that never ends.";
const TOP_LEVEL: &str = "The tests import your file, which runs all of its top-level code. Put code \
    that is only for running it as a program under `if __name__ == \"__main__\":`.";

pub fn judge(run: &Run, test: &UnitTest) -> Judgement {
    let (report, listed) = (TestReport::of(run.actual), test.listed());
    let has_frames = report.failure.as_ref().is_some_and(|failure| !failure.frames.is_empty());
    let files = if has_frames { test.set.files_for(listed.is_secret()) } else { Vec::new() };
    let judgement = explain(&report, listed, &test.set, &files, run.sources);
    match listed
        .message
        .as_ref()
        .filter(|_| judgement.verdict != Verdict::Pass && !report.is_from_loading)
    {
        Some(message) => Judgement {
            share: judgement.share,
            ..Judgement::new(judgement.verdict, visible(message))
        },
        None => judgement,
    }
}

/// `files` are the test files as they were run, and `sources` are the submission's.
pub fn explain(
    report: &TestReport,
    test: &ListedTest,
    set: &TestSet,
    files: &[File],
    sources: &[File],
) -> Judgement {
    let earned = report.score.zip(test.weight).filter(|(_, weight)| *weight > 0.0);
    let share = earned.map(|(score, weight)| (score / weight).clamp(0.0, 1.0));
    let Some(failure) = &report.failure else {
        let Some(share) = share.filter(|share| *share < 1.0) else { return Judgement::pass() };
        let message = format!("The test gave {}% of its points.", points(share * 100.0));
        return Judgement { share, ..Judgement::new(Verdict::WrongOutput, message) };
    };
    let own = failure.frames.iter().rev().find_map(|frame| {
        Some(Location { file: find(sources, frame)?.path.clone(), line: frame.line })
    });
    let is_own_fault = failure.frames.last().is_some_and(|last| find(sources, last).is_some());
    let place = own.as_ref().map(|at| format!(" on line {} of {}", at.line, visible(&at.file)));
    let (verdict, sentence, advice) = word(failure, set, &place.unwrap_or_default(), is_own_fault);
    let when = if report.is_from_loading { "While the tests were importing it, y" } else { "Y" };
    let sentence =
        sentence.strip_prefix("Y").map_or(sentence.clone(), |rest| format!("{when}{rest}"));

    let mut judgement =
        Judgement::new(verdict, sentence.trim_end_matches([':', ';', ' ', '.']).to_owned() + ".");
    judgement.share = share.unwrap_or_default();
    let is_named =
        matches!(verdict, Verdict::Missing | Verdict::NotBuilt) || report.is_from_loading;
    let mut judgement = if is_named { judgement.blaming(Blame::Known) } else { judgement };
    let evidence = &mut judgement.evidence;
    let is_top_level = report.is_from_loading && set.framework != Framework::Junit && own.is_some();
    evidence.advice = if is_top_level { Some(TOP_LEVEL) } else { advice }.map(str::to_owned);
    evidence.details = details(failure, files, sources);
    evidence.location = own;
    if !report.printed.is_empty() {
        let lines =
            report.printed.lines().take(MOST_LINES).map(|line| clip(line, LONGEST_LINE) + "\n");
        evidence.transcript =
            vec![Passage { channel: Some(Channel::Stdout), text: lines.collect() }];
    }
    judgement
}

/// The verdict, the sentence and the advice. `place` is the submission's line that was running.
fn word(
    TestFailure { kind, name, text, .. }: &TestFailure,
    set: &TestSet,
    place: &str,
    is_own_fault: bool,
) -> (Verdict, String, Option<&'static str>) {
    let Limits { time, wall, memory, output, .. } = set.limits;
    let first = clip(text.lines().next().unwrap_or_default(), LONGEST_LINE);
    let name = if name.is_empty() { "an error".to_owned() } else { visible(name) };
    let who = if set.framework == Framework::Command { "The test command" } else { "Your code" };
    let stopped = format!("{who} was stopped{place}");
    let (verdict, sentence) = match kind {
        FailureKind::Asserted if !is_own_fault => {
            (Verdict::WrongOutput, format!("The test failed: {first}"))
        }
        FailureKind::Raised | FailureKind::Ended(End::Exceeded(Limit::Memory))
            if name.ends_with("MemoryError") || *kind != FailureKind::Raised =>
        {
            (
                Verdict::MemoryLimit,
                format!("{who} ran out of memory{place}: the limit is {}", size(memory)),
            )
        }
        FailureKind::Raised if name == "SystemExit" => {
            (Verdict::Crash, format!("Your code called exit{place}, so the test could not finish"))
        }
        FailureKind::Asserted | FailureKind::Raised if is_own_fault => {
            (Verdict::Crash, format!("Your code raised {name}{place}: {first}"))
        }
        FailureKind::Asserted | FailureKind::Raised => {
            (Verdict::Crash, format!("The test stopped with {name}: {first}"))
        }
        FailureKind::Skipped => {
            (Verdict::WrongOutput, format!("The test was skipped, which earns nothing: {first}"))
        }
        FailureKind::Computed | FailureKind::Ended(End::Exceeded(Limit::Time)) => {
            let sentence = format!("{stopped} after {} of computing", seconds(time));
            return (Verdict::Timeout, sentence, Some(ENDLESS_LOOP));
        }
        FailureKind::Slept
        | FailureKind::Ended(End::Exceeded(Limit::Wall) | End::WaitingForInput) => (
            Verdict::Timeout,
            format!("{stopped} after {}, most of it spent asleep or waiting", seconds(wall)),
        ),
        FailureKind::Flooded | FailureKind::Ended(End::Exceeded(Limit::Output)) => {
            let sentence = format!("{stopped} for printing more than {}", size(output));
            return (Verdict::OutputLimit, sentence, Some(ENDLESS_LOOP));
        }
        FailureKind::Ended(End::Exceeded(Limit::Disk)) => {
            (Verdict::OutputLimit, format!("{stopped} for printing or writing too much"))
        }
        FailureKind::Ended(end @ End::Exit(_)) if set.framework == Framework::Command => {
            (Verdict::Crash, format!("{who} {end}, and gave no result for this test"))
        }
        FailureKind::Ended(end) => {
            (Verdict::Crash, format!("{who} {} before the test had finished", ending(*end)))
        }
        FailureKind::Overdue => {
            let sentence = format!("Your code took longer than the test allows: {first}");
            return (Verdict::Timeout, sentence, Some(ENDLESS_LOOP));
        }
        FailureKind::Lacking => (Verdict::Missing, format!("{first}, which this test uses")),
        FailureKind::NotBuilt => not_built(text),
        FailureKind::Patched => {
            (Verdict::WrongOutput, format!("Your code replaced {first}, which the tests rely on"))
        }
        FailureKind::AlwaysEqual => {
            let sentence = format!(
                "An object of your class {first} claims to be equal to everything, so the test could not check it"
            );
            return (
                Verdict::WrongOutput,
                sentence,
                Some("Make it compare the two objects' contents."),
            );
        }
        FailureKind::Unreported => {
            (Verdict::Crash, "The tests ended with no result for this one".to_owned())
        }
    };
    (verdict, sentence, None)
}

fn ending(end: End) -> String {
    match end {
        End::Signal(11) => "crashed with a segmentation fault".to_owned(),
        End::Signal(6) => "aborted".to_owned(),
        other => other.to_string(),
    }
}

/// `error` is javac's, on a line of the test. It gives a missing name on its second line.
fn not_built(error: &str) -> (Verdict, String) {
    let field = |name: &str| {
        let value = error.lines().find_map(|line| line.trim().strip_prefix(name));
        value.map(|value| clip(value.trim().replace("java.lang.", ""), LONGEST_LINE))
    };
    let Some(symbol) = field("symbol:") else {
        let first = clip(error.lines().next().unwrap_or_default(), LONGEST_LINE);
        return (Verdict::NotBuilt, format!("This test does not compile with your code: {first}"));
    };
    if let Some((own, wanted)) = field("namesake:").zip(symbol.strip_prefix("class ")) {
        let cure = match wanted.rsplit_once('.') {
            Some((package, _)) => format!("Start its file with the line `package {package};`"),
            None => "Remove the `package` line from its file".into(),
        };
        return (
            Verdict::Missing,
            format!("This test uses {wanted}, but your class is {own}. {cure}"),
        );
    }
    let location = field("location:").filter(|_| !symbol.starts_with("class"));
    let owner = location.as_ref().and_then(|location| location.rsplit(' ').next());
    let symbol = symbol.replacen("variable", "field", 1);
    (
        Verdict::Missing,
        format!("{} has no {symbol}, which this test uses", owner.unwrap_or("Your code")),
    )
}

/// The lines that were running, and then the rest of the framework's own words.
fn details(failure: &TestFailure, files: &[File], sources: &[File]) -> Vec<String> {
    let mut frames = failure.frames.clone();
    frames.dedup();
    let calls = frames.iter().filter_map(|frame| {
        let file = find(sources, frame).or_else(|| find(files, frame))?;
        let code = file.bytes.lines().nth(frame.line.checked_sub(1)?)?.trim();
        Some(format!(
            "{}:{}: {}",
            visible(paths::name(&file.path)),
            frame.line,
            clip(code, LONGEST_LINE)
        ))
    });
    let said = failure.text.lines().skip(match failure.kind {
        FailureKind::Unreported | FailureKind::Ended(_) => 0,
        FailureKind::NotBuilt if failure.text.contains("symbol:") => {
            failure.text.lines().count().max(3) - 1
        }
        _ => 1,
    });
    let said = said.filter(|line| !line.trim().is_empty() && !line.contains("Use -v"));
    calls
        .chain(said.take(MOST_LINES).map(|line| clip(line.replace('\t', "  "), LONGEST_LINE)))
        .collect()
}

/// Java names a frame's file without its folder.
fn find<'a>(files: &'a [File], frame: &Location) -> Option<&'a File> {
    let is_java = frame.file.ends_with(".java");
    files
        .iter()
        .find(|file| file.path == frame.file || (is_java && paths::name(&file.path) == frame.file))
}
