//! Reads ThreadSanitizer's reports of data races.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::defect::locate;
use crate::base::text;
use crate::judge::explain::source::{self, pattern};
use crate::model::{Blame, File, Judgement, Location, Verdict};

static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ +#\d+ .* (?<file>[^\s:]+):(?<line>\d+)(?::\d+)? \("));
static GLOBAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"Location is global '([\w:]+)"));

/// Two threads used the same memory, in no fixed order, and one of them changed it.
pub struct Race {
    /// In the order of the source, since chance decides which one ran first.
    accesses: [Access; 2],
    variable: Option<String>,
}

struct Access {
    place: Option<Location>,
    is_write: bool,
}

impl Access {
    fn order(&self) -> (bool, Option<(String, usize)>) {
        (self.place.is_none(), self.place.clone().map(|place| (place.file, place.line)))
    }
}

/// The race that comes first in the source, among those in a run's stderr.
pub fn first(stderr: &[u8], sources: &[File]) -> Option<Race> {
    let race = |report: &[u8]| {
        let report = report.split_str("\nSUMMARY: ").next()?;
        let access = |stack: &[u8]| {
            let heading = stack.split_str("    #0").next().unwrap_or_default();
            let place = FRAME.captures_iter(stack).find_map(|frame| locate(&frame, sources));
            Access { place, is_write: heading.contains_str("rite of size") }
        };
        let mut stacks = report.split_str("\n\n");
        let mut accesses = [(); 2].map(|()| access(stacks.next().unwrap_or_default()));
        accesses.sort_by_key(Access::order);
        let variable = GLOBAL.captures(report).map(|found| text::clip(&found[1], 40));
        Some(Race { accesses, variable })
    };
    let races = stderr.split_str("WARNING: ThreadSanitizer: data race").skip(1).filter_map(race);
    races.min_by_key(|Race { accesses: [one, other], .. }| {
        (other.place.is_none(), one.order(), other.order())
    })
}

/// Whether the tool could not start or finish, so that its silence proves nothing.
pub fn has_given_up(stderr: &[u8]) -> bool {
    let signs = ["FATAL: ThreadSanitizer", "ERROR: ThreadSanitizer", "ThreadSanitizer: CHECK"];
    signs.iter().any(|sign| stderr.contains_str(sign))
        || stderr.contains_str("error while loading shared lib")
}

impl Race {
    /// It is the same whether or not the race spoilt this run's output.
    pub fn failure(&self, sources: &[File]) -> Judgement {
        let [one, other] = &self.accesses;
        let what = self.variable.as_ref().map_or("memory".into(), |name| format!("`{name}`"));
        let who = |access: &Access| match &access.place {
            Some(Location { file, line }) => format!("line {line} of {file}"),
            None => "code outside your files".to_owned(),
        };
        let verb = |access: &Access| if access.is_write { "changes" } else { "reads" };
        let race = match one.place == other.place {
            true => format!("{} changes {what} while another thread is on the same line", who(one)),
            false => format!(
                "{} {} {what} while {} {} it in another thread",
                who(one),
                verb(one),
                who(other),
                verb(other)
            ),
        };
        let mut judgement = Judgement::advised(
            Verdict::Crash,
            format!("Your program has a data race: {race}."),
            "Its result is then a matter of luck. Hold the same lock around both uses, or give each \
             thread data of its own and combine the results after the join.",
        );
        let mut places: Vec<_> = one.place.iter().chain(&other.place).collect();
        places.dedup();
        for place in places {
            judgement.evidence.details.push(format!("{}, line {}:", place.file, place.line));
            judgement.evidence.details.extend(source::shown(sources, place));
        }
        judgement.evidence.location.clone_from(&one.place);
        judgement.blaming(Blame::Known)
    }
}
