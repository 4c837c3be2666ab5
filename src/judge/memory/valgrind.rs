//! Reads the reports of Valgrind's Memcheck.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::defect::DefectKind::Misuse;
use super::defect::{Defect, GIVEN_ARRAY, NEVER_SET, locate};
use crate::base::text;
use crate::judge::explain::source::pattern;
use crate::model::File;

/// A heading, the stack of the fault, and then what is known of the memory.
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"==\d+== (?<heading>\S.*)\n(?<stack>(?:==\d+==    .*\n)+)(?<memory>(?:==\d+==  .*\n)*)",
    )
});
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:at|by) 0x\w+: (?<function>[\w:~]*).* \((?<file>[^()]+):(?<line>\d+)\)$")
});

pub fn has_run(stderr: &[u8]) -> bool {
    stderr.contains_str("== Memcheck, a memory error detector")
        && !stderr.contains_str("valgrind:  Fatal error")
}

/// What the reports in a run's stderr say, in the order in which it happened.
pub fn read(stderr: &[u8], sources: &[File]) -> Vec<Defect> {
    let mut defects: Vec<Defect> = Vec::new();
    for report in REPORT.captures_iter(stderr) {
        let defect = defect(&report["heading"], &report["stack"], &report["memory"], sources);
        // One unset value spoils all that is computed from it, so only its first use is told.
        let is_repeat =
            |new: &Defect| new.is_unset_value() && defects.iter().any(|old| old.act == new.act);
        defects.extend(defect.filter(|new| !is_repeat(new)));
    }
    defects
}

fn defect(heading: &[u8], stack: &[u8], memory: &[u8], sources: &[File]) -> Option<Defect> {
    let own_frame = |stack| {
        let place = |frame: regex::bytes::Captures| {
            Some((locate(&frame, sources)?, text::clip(&frame["function"], 40)))
        };
        FRAME.captures_iter(stack).find_map(place)
    };
    let place = own_frame(stack).map(|(place, _)| place);
    let says = |words| heading.contains_str(words);
    let access = if says("write") { "writes" } else { "reads" };
    let act = match own_frame(memory) {
        _ if says("definitely lost") => return Some(Defect::leak(place)),
        // A right program can write a struct to a file, with its padding unset.
        _ if says("Syscall param") => return None,
        Some((origin, _)) if says("uninitialised") && memory.contains_str("heap allocation") => {
            format!("{NEVER_SET}, in the memory that line {} allocates", origin.line)
        }
        Some((_, function)) if says("uninitialised") => {
            format!("{NEVER_SET}, from a variable of {function}")
        }
        None if says("uninitialised") => place.is_some().then(|| NEVER_SET.to_owned())?,
        _ if says("Invalid free") => "frees memory twice, or memory that was not allocated".into(),
        _ if says("Mismatched free") => {
            "frees memory with the wrong one of free, delete and delete[]".into()
        }
        _ if says("Source and destination overlap") => {
            "copies between two places that overlap".into()
        }
        _ if !says("Invalid read") && !says("Invalid write") => return None,
        _ if memory.contains_str("inside a block of size") && memory.contains_str("free'd\n") => {
            "uses memory that was already freed".into()
        }
        _ if memory.contains_str(GIVEN_ARRAY.0) => format!("{access} outside {}", GIVEN_ARRAY.1),
        _ if memory.contains_str("a block of size") => {
            format!("{access} outside the memory that was allocated")
        }
        _ => "uses a pointer that is not valid".into(),
    };
    Some(Defect::new(Misuse, place, act))
}
