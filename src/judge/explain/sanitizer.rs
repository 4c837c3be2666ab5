//! Reads a report of AddressSanitizer or UndefinedBehaviorSanitizer for the student's line.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::source::{self, pattern};
use crate::base::text;
use crate::model::{File, Judgement, Location, Verdict};

static UNDEFINED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<file>[^\s:]+):(?<line>\d+):\d+: runtime error: (?<text>.*)"));
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ +#\d+ \S+ in .* (?<file>[^\s:]+):(?<line>\d+)(?::\d+)?$"));
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"'(\w+)' \(line \d+\) <==|global variable '(\w+)'"));
static INDEX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^index (\S+) out of bounds for type '.*?\[(\d+)\]"));

/// Words of a report, and what the line does, if that is known. `{access}` and `{array}` are filled in.
const FAULTS: [(&str, &str); 12] = [
    ("-buffer-", "{access} outside {array}"),
    ("heap-use-after-free", "{access} memory that was already freed"),
    ("stack-use-after-", "{access} a local variable that no longer exists"),
    ("double-free", "frees the same memory twice"),
    ("not malloc()-ed", "frees memory that did not come from malloc"),
    ("stack-overflow", "runs out of stack, through endless recursion or a huge local array"),
    ("null pointer", "uses a null pointer"),
    ("zero page", "{access} memory through a null or unset pointer"),
    ("SEGV", "{access} memory through a pointer that is not valid"),
    ("division by zero", "divides by zero"),
    ("end of a value-returning function", "starts a function that ends without returning a value"),
    ("ABRT", ""),
];

pub fn add(mut judgement: Judgement, report: &[u8], sources: &[File]) -> Judgement {
    let is_crash = judgement.verdict == Verdict::Crash;
    let found = undefined(report, sources, is_crash).or_else(|| bad_address(report, sources));
    let Some((location, fault)) = found.filter(|_| judgement.evidence.location.is_none()) else {
        return judgement;
    };
    let (file, line) = (&location.file, location.line);
    if fault.is_empty() {
        judgement.message =
            judgement.message.replacen("crashed", &format!("crashed on line {line}"), 1);
    } else if is_crash {
        // What follows the colon is the general meaning of the signal, and this says more.
        let crash = judgement.message.split([':', ',']).next().unwrap_or_default();
        judgement.message = format!("{}: line {line} {fault}.", crash.trim_end_matches('.'));
        judgement.evidence.advice = None;
    } else {
        let earlier =
            judgement.evidence.advice.map_or_else(String::new, |advice| format!(" {advice}"));
        judgement.evidence.advice =
            Some(format!("Line {line} of {file} {fault}, which may be the cause.{earlier}"));
    }
    let shown = source::shown(sources, &location);
    judgement.evidence.details =
        [format!("{file}, line {line}:")].into_iter().chain(shown).collect();
    judgement.evidence.location = Some(location);
    judgement
}

fn locate(found: &regex::bytes::Captures, sources: &[File]) -> Option<Location> {
    source::locate(sources, &found["file"], found["line"].to_str().ok()?.parse().ok()?)
}

fn known(words: &[u8]) -> Option<&'static str> {
    FAULTS.iter().find(|(sign, _)| words.contains_str(sign)).map(|(_, fault)| *fault)
}

/// Arithmetic that overflows can spoil an answer, but is not blamed for a crash.
fn undefined(report: &[u8], sources: &[File], is_crash: bool) -> Option<(Location, String)> {
    UNDEFINED.captures_iter(report).find_map(|found| {
        let said = &found["text"];
        let fault = match (INDEX.captures(said), known(said)) {
            (Some(index), _) => {
                let [index, len] = [&index[1], &index[2]].map(|number| text::clip(number, 20));
                format!("uses index {index} in an array of {len}")
            }
            (_, Some(fault)) => fault.to_owned(),
            _ if !is_crash && said.starts_with(b"signed integer overflow") => {
                "makes a number too large for its type".to_owned()
            }
            _ => return None,
        };
        Some((locate(&found, sources)?, fault))
    })
}

fn bad_address(report: &[u8], sources: &[File]) -> Option<(Location, String)> {
    let report = &report[report.find("ERROR: AddressSanitizer")?..];
    // Later stacks say where the memory came from, and a legend names every kind of fault.
    let first = &report[..report.find("\n\n").unwrap_or(report.len())];
    let location = FRAME.captures_iter(first).find_map(|frame| locate(&frame, sources))?;
    let heading = &first[..first.find("    #0").unwrap_or(first.len())];
    let access = if heading.contains_str("WRITE") { "writes to" } else { "reads" };
    let name = VARIABLE.captures(report).and_then(|found| found.get(1).or(found.get(2)));
    let array = match name {
        Some(name) => format!("the variable {}", text::clip(name.as_bytes(), 40)),
        None if heading.contains_str("heap-") => "the memory that was allocated".to_owned(),
        None => "an array".to_owned(),
    };
    let fault = known(heading)?.replace("{access}", access).replace("{array}", &array);
    Some((location, fault.replace("to outside", "outside")))
}
