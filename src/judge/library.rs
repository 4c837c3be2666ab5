//! Recognises a failure that comes from a library which this machine does not have.
//!
//! The name may just as well be a slip, or made up. So the failure stands, unless the reference
//! lacks the same library. Staff are told, and the case is run again once they have had the chance
//! to install it.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::patterns::pattern;
use crate::model::{Judgement, Verdict};

/// The words of Python, Node, javac, gcc, clang and the linker. A relative path is the student's
/// own file, and so is a module inside a package that was found.
static LACKING: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"No module named '(\w+)'",
        r"Cannot find (?:module|package) '([@\w][\w./-]*)'",
        r"package ([\w.]+) does not exist",
        r"([\w./+-]+\.h(?:pp)?): No such file",
        r"'([\w./+-]+)' file not found",
        r"cannot find (-l\w+)",
    ];
    pattern(&patterns.join("|"))
});

/// The library that an error's text names as missing.
pub fn named_in(text: &str) -> Option<&str> {
    LACKING.captures(text)?.iter().skip(1).flatten().next().map(|name| name.as_str())
}

/// The library for want of which a case failed, if any.
pub fn missing(judgement: &Judgement) -> Option<&str> {
    let lines = [&judgement.message].into_iter().chain(&judgement.evidence.details);
    lines.filter(|_| judgement.verdict.is_failure()).find_map(|line| named_in(line))
}

/// A failed build keeps its own advice, which knows the headers that only Windows has.
pub fn with_advice(mut judgement: Judgement, library: &str) -> Judgement {
    if judgement.verdict != Verdict::NotBuilt || judgement.evidence.advice.is_none() {
        judgement.evidence.advice = Some(format!(
            "{library} is not installed on this machine. Check its spelling, and that the course \
             allows it. Each case runs in a new folder, so a file of your own is there only if you \
             hand it in and the exercise takes it."
        ));
    }
    judgement
}

#[cfg(test)]
mod tests {
    use super::named_in;

    #[test]
    fn a_library_is_told_from_the_students_own_file() {
        for (text, library) in [
            ("ModuleNotFoundError: No module named 'scipy'", Some("scipy")),
            ("No module named 'os.paths'", None),
            ("Error: Cannot find module '@scope/left-pad'", Some("@scope/left-pad")),
            ("Error: Cannot find module './helper'", None),
            ("line 1: package org.json does not exist", Some("org.json")),
            ("line 2: gsl/gsl_rng.h: No such file or directory", Some("gsl/gsl_rng.h")),
            ("cat: notes.txt: No such file or directory", None),
        ] {
            assert_eq!(named_in(text), library, "{text}");
        }
    }
}
