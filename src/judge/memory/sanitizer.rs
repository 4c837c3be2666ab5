//! Reads the reports of AddressSanitizer, LeakSanitizer and UndefinedBehaviorSanitizer.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::defect::DefectKind::{HugeRequest, Leak, Misuse, Overflow, Stop};
use super::defect::{Defect, DefectKind, GIVEN_ARRAY, NEVER_FREED, NEVER_SET, locate};
use crate::base::{paths, text};
use crate::judge::explain::source::pattern;
use crate::model::{File, Location};

static START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?<file>[^\s:]+):(?<line>\d+):\d+: runtime error: |==\d+==ERROR: AddressSanitizer|^(?:Direct|Indirect) leak of ",
    )
});
static FRAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ +#\d+ \S+ in .* (?<file>[^\s:]+):(?<line>\d+)(?::\d+)?$"));
static VARIABLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"'(\w+)' \(line \d+\) <==|global variable '(\w+)'"));
static INDEX: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"index (\S+) out of bounds for type '.*?\[(\d+)\]"));

/// Words in the heading of a report, and what the line does. `{access}` and `{array}` are filled in.
const MEANINGS: [(&str, DefectKind, &str); 34] = [
    // These are the patterns with which gcc, clang and `malloc` fill what is unset.
    ("-16843010", Misuse, NEVER_SET),
    ("-1431655766", Misuse, NEVER_SET),
    ("-1094795586", Misuse, NEVER_SET),
    ("Direct leak", Leak, NEVER_FREED),
    // Blocks that point at each other, as in a doubly linked list, are all leaked indirectly.
    ("Indirect leak", Leak, NEVER_FREED),
    ("requested allocation size", HugeRequest, "asks for a huge or negative amount of memory"),
    ("out of memory", HugeRequest, "asks for a huge amount of memory"),
    ("parameters overflow", HugeRequest, "asks for a huge or negative amount of memory"),
    ("out of bounds", Misuse, OUT_OF_BOUNDS),
    ("-buffer-", Misuse, "{access} outside {array}"),
    ("container-overflow", Misuse, "{access} outside {array}"),
    ("negative-size-param", Misuse, "passes a negative size"),
    ("-param-overlap", Misuse, "copies between two places that overlap"),
    ("heap-use-after-free", Misuse, "{access} memory that was already freed"),
    ("stack-use-after-", Misuse, "{access} a local variable that no longer exists"),
    ("double-free", Misuse, "frees the same memory twice"),
    ("not malloc()-ed", Misuse, "frees memory that did not come from malloc"),
    (
        "alloc-dealloc-mismatch",
        Misuse,
        "frees memory with the wrong one of free, delete and delete[]",
    ),
    ("new-delete-type-mismatch", Misuse, "deletes an object as one of another type"),
    ("not a valid value for type", Misuse, NEVER_SET),
    ("null pointer", Misuse, "uses a null pointer"),
    ("zero page", Misuse, "{access} memory through a null or unset pointer"),
    (
        "caused by a WRITE",
        Misuse,
        "{access} memory through a pointer that is not valid, or that points to a constant such as a string in quotes",
    ),
    ("SEGV", Misuse, "{access} memory through a pointer that is not valid"),
    ("division by zero", Misuse, "divides by zero"),
    ("value-returning function", Misuse, "starts a function that ends without returning a value"),
    ("stack-overflow", Stop, "runs out of stack, through endless recursion or a huge local array"),
    ("ABRT", Stop, ""),
    ("AddressSanitizer: FPE", Stop, ""),
    ("AddressSanitizer: ILL", Stop, ""),
    ("signed integer overflow", Overflow, TOO_LARGE),
    ("cannot be represented", Overflow, TOO_LARGE),
    ("shift exponent", Overflow, "shifts by a negative amount, or by more bits than its type has"),
    ("unknown-crash", Misuse, "{access} outside {array}"),
];
const OUT_OF_BOUNDS: &str = "uses an index outside the bounds of its array";
const UNDEFINED: &str = "does something whose result the language does not define";
const TOO_LARGE: &str = "makes a number too large for its type (signed overflow)";

/// What the reports in a run's stderr say, in the order in which it happened.
pub fn read(stderr: &[u8], sources: &[File]) -> Vec<Defect> {
    let starts: Vec<_> = START.captures_iter(stderr).collect();
    let ends = starts.iter().skip(1).map(|start| start.get_match().start()).chain([stderr.len()]);
    let defect = |(start, end): (&regex::bytes::Captures, usize)| {
        let (before, report) = stderr[..end].split_at(start.get_match().start());
        match start.name("file") {
            Some(file) => {
                Some(undefined(report.lines().next()?, file.as_bytes(), locate(start, sources)))
            }
            None => with_stack(report, before, sources),
        }
    };
    let mut defects: Vec<_> = starts.iter().zip(ends).filter_map(defect).collect();
    // Both sanitizers may report one access. AddressSanitizer then knows whether it was a write.
    defects.dedup_by(|later, earlier| {
        let is_same = later.place.is_some() && later.place == earlier.place;
        if is_same && earlier.act == OUT_OF_BOUNDS {
            std::mem::swap(later, earlier);
        }
        is_same
    });
    defects
}

/// Whether a sanitizer could not start or finish, so that its silence proves nothing.
pub fn has_given_up(stderr: &[u8]) -> bool {
    let signs = ["Shadow memory range", "ReserveShadowMemoryRange", "ASan runtime does not come"];
    let more = ["LeakSanitizer has encountered a fatal error", "error while loading shared lib"];
    signs.iter().chain(&more).any(|sign| stderr.contains_str(sign))
}

/// A report of a kind that has no words here still counts.
fn meaning(heading: &[u8]) -> (DefectKind, &'static str) {
    let row = MEANINGS.iter().find(|(sign, ..)| heading.contains_str(sign));
    row.map_or((Misuse, UNDEFINED), |row| (row.1, row.2))
}

/// UndefinedBehaviorSanitizer names one line, with no stack. If that line is in a library or in the
/// suite's own code, it may still have been given the student's value.
fn undefined(heading: &[u8], file: &[u8], place: Option<Location>) -> Defect {
    let (kind, act) = meaning(heading);
    let mut act = INDEX.captures(heading).filter(|_| act != NEVER_SET).map_or_else(
        || act.to_owned(),
        |found| {
            let [index, len] = [&found[1], &found[2]].map(|number| text::clip(number, 20));
            format!("uses index {index} in an array of {len}")
        },
    );
    if place.is_none() {
        act += &format!(", inside {}", text::clip(paths::name(&file.to_str_lossy()), 40));
    }
    Defect::new(kind, place, act)
}

fn with_stack(report: &[u8], before: &[u8], sources: &[File]) -> Option<Defect> {
    // The first stack is that of the fault. Later ones say where its memory came from.
    let (first, later) = report.split_once_str("\n\n").unwrap_or((report, b""));
    let heading = first.split_str("    #0").next()?;
    let (kind, act) = meaning(heading);
    let own_line = |stack| FRAME.captures_iter(stack).find_map(|frame| locate(&frame, sources));
    let place = own_line(first);
    let last_words = before.lines().rev().take(3).find(|line| line.contains_str("Assertion '"));
    if act.is_empty() && last_words.is_some_and(|line| line.contains_str("/c++/")) {
        let act = "uses an element that its vector, string or other container does not have";
        return Some(Defect::new(Misuse, place, act));
    }
    if kind == Leak {
        return Some(Defect::leak(place));
    }
    // The suite's own code can be the first to touch memory that the student's has spoilt.
    if let Some(origin) = own_line(later).filter(|_| place.is_none() && kind == Misuse) {
        let act = match heading {
            _ if heading.contains_str("-free") => "frees memory that is still needed",
            _ if heading.contains_str("heap-") => "allocates less memory than is later used",
            _ => "starts a function whose local variable is later used wrongly",
        };
        return Some(Defect::new(kind, Some(origin), act));
    }
    let array = match VARIABLE.captures(later).and_then(|found| found.get(1).or(found.get(2))) {
        Some(name) => format!("the variable {}", text::clip(name.as_bytes(), 40)),
        None if later.contains_str(GIVEN_ARRAY.0) => GIVEN_ARRAY.1.to_owned(),
        None if heading.contains_str("heap-") => "the memory that was allocated".to_owned(),
        None => "an array".to_owned(),
    };
    let access = match heading {
        // The processor does not say which kind of access it was to so wild an address.
        _ if heading.contains_str("high value address") => "uses",
        _ if heading.contains_str("WRITE") => "writes to",
        _ => "reads",
    };
    let act = act.replace("{access}", access).replace("{array}", &array);
    Some(Defect::new(kind, place, act.replace("to outside", "outside")))
}
