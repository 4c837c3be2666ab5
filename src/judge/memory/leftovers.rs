//! Reads Valgrind's list of the blocks and files that a program still held at its end.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::{Captures, Regex};

use super::defect::{Defect, DefectKind, NEVER_FREED, locate};
use crate::judge::explain::source::pattern;
use crate::model::File;

static STARTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"==(\d+)== Memcheck, a memory"));
/// Descriptors 0 to 2 are the standard streams.
static HELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"==(?<process>\d+)== (?:Open (?<kind>file descriptor|\S+ socket) (?:[3-9]|\d\d+):",
        r"|.* are (?:still reachable|possibly lost) ).*\n(?<stack>(?:==\d+==    .*\n)+)",
    ))
});
static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\((?<file>[^()\n]+):(?<line>\d+)\)$"));

/// Functions whose memory or files the program has no means to give back.
const KEEPERS: [&str; 4] = ["_dl_", "sync_with_stdio", "pthread_create", "pthread_exit"];
const OPENERS: [&str; 3] = ["fopen", "fdopen", "opendir"];

/// Only what the student's code took counts. A forked child holds copies of all that its parent
/// had, so it is left out.
pub fn read(stderr: &[u8], sources: &[File]) -> Vec<Defect> {
    let parents: Vec<_> = STARTED.captures_iter(stderr).map(|found| found[1].to_vec()).collect();
    let defect = |held: Captures| {
        parents.iter().find(|parent| **parent == held["process"])?;
        let own = |frame: Captures| Some((locate(&frame, sources)?, frame.get_match().start()));
        let (place, start) = PLACE.captures_iter(&held["stack"]).find_map(own)?;
        let calls = |name: &&str| held["stack"][..start].contains_str(name);
        let act = match held.name("kind") {
            _ if KEEPERS.iter().any(calls) => return None,
            None if !OPENERS.iter().any(calls) => NEVER_FREED,
            Some(kind) if kind.as_bytes().ends_with(b"socket") => {
                "opens a socket that is never closed"
            }
            _ => "opens a file that is never closed",
        };
        Some(Defect::new(DefectKind::Leak, Some(place), act))
    };
    HELD.captures_iter(stderr).filter_map(defect).collect()
}
