//! Keys that cannot go together, because one would silently disable the other.

use super::compare::CompareTable;
use super::mistake::Mistake;
use super::tables::CaseTable;
use crate::base::fault::Fault;
use crate::language;
use crate::model::{Case, Exercise};

const INPUTS: &[&str] = &["stdin", "stdin_file", "dialogue", "transcript"];
const ACTIONS: &[&str] = &["call", "repl", "defines", "source", "style", "step"];
const INSPECTIONS: &[&str] = &["source", "style", "defines"];
const FOR_A_RUN: &[&str] =
    &["args", "env", "given", "status", "writes", "terminal", "checker", "statistics", "compare"];
const EXPECTED: &[&str] = &["expected_file", "expected_text"];

const RUNS_NOTHING: &str = "this case only reads the code, and runs nothing; make it two cases";
const SIZES_ITS_INPUT: &str =
    "its input is made for each size, by a `repl` that uses `n` or by the [generator]";

/// No key of the first list goes with another key of the second, for the reason given.
const CLASHES: &[(&[&str], &[&str], &str)] = &[
    (INPUTS, INPUTS, "a case has one kind of input"),
    (ACTIONS, ACTIONS, "a case does one thing; make it two cases"),
    (EXPECTED, EXPECTED, "a case has one expectation"),
    (EXPECTED, &["transcript", "statistics"], "a case has one expectation"),
    (EXPECTED, ACTIONS, "it gives what one run of the whole program prints"),
    (EXPECTED, &["writes"], "it cannot say what is written; leave it out, and record the case"),
    (INSPECTIONS, INPUTS, RUNS_NOTHING),
    (INSPECTIONS, FOR_A_RUN, RUNS_NOTHING),
    (
        &["call"],
        &["transcript", "args", "status"],
        "a call gives its own arguments, and has its own result",
    ),
    (
        &["repl"],
        &["transcript", "args", "status", "checker", "statistics"],
        "a `repl` runs its own lines, and compares what each one shows",
    ),
    (&["step"], INPUTS, "each step has its own input; move the key into a step"),
    (&["step"], &["args", "status"], "each step has its own; move the key into a step"),
    (&["step"], &["statistics"], "a statistical test judges one run"),
    (&["transcript"], &["writes"], "a transcript cannot say what is written; use `dialogue`"),
    (INSPECTIONS, &["growth", "plots"], RUNS_NOTHING),
    (EXPECTED, &["growth", "plots"], "it gives only what one run prints; record the case"),
    (&["growth"], INPUTS, SIZES_ITS_INPUT),
    (&["growth"], &["call", "step", "given", "terminal"], SIZES_ITS_INPUT),
    (&["growth"], &["statistics", "plots", "writes"], "a case does one thing; make it two cases"),
    (
        &["plots"],
        &["transcript", "statistics"],
        "figures need a snapshot, and such a case has none",
    ),
    (&["plots"], &["step"], "figures are those of one run; make it two cases"),
    (&["stdin_file"], &["terminal"], "a file is piped, and not typed; use `dialogue`"),
    (&["statistics"], &["transcript", "checker", "writes"], "the test alone judges the output"),
];

pub fn check(case: &CaseTable) -> Result<(), Mistake> {
    let keys = case.keys();
    for (firsts, seconds, reason) in CLASHES {
        for first in firsts.iter().filter(|key| keys.contains(key)) {
            if let Some(second) = seconds.iter().find(|key| *key != first && keys.contains(key)) {
                return Err(Mistake::clash([first, second], reason));
            }
        }
    }
    Ok(())
}

/// Refuses a key of a `compare` table that has no effect on any of the cases.
pub fn check_compare(table: &Option<CompareTable>, cases: &[Case]) -> Result<(), Mistake> {
    match table.as_ref().and_then(|table| table.disabled_key(cases)) {
        Some(keys) => {
            Err(Mistake::clash(keys, "with the first, the second has no effect; remove one"))
        }
        None => Ok(()),
    }
}

/// A check that costs marks must be one that can be trusted with the exercise's programs.
pub fn check_races(exercise: &Exercise) -> Result<(), Mistake> {
    let Exercise { file, flags, build, race_check, .. } = exercise;
    let mut words = flags.iter().chain(build.iter().flatten().flatten());
    let cause = if !race_check {
        return Ok(());
    } else if language::of(file).is_some_and(|own| own.sanitizer_flags().is_none()) {
        format!("`race_check` is for C and C++, and {file} is neither")
    } else if words.any(|word| word.starts_with("-fopenmp")) {
        "`race_check` cannot see OpenMP's own locks, so it would fail right programs".to_owned()
    } else {
        return Ok(());
    };
    Err(Mistake { keys: vec!["race_check"], ..Fault::new(cause).help("remove the key").into() })
}

#[cfg(test)]
mod tests {
    use crate::suite::example;

    #[test]
    fn a_key_that_would_be_ignored_is_shown_with_the_key_that_disables_it() {
        let source = "source = { top_level = [] }";
        for (above, first, second) in [
            ("", source, "transcript = 'hello'"),
            ("", source, "checker = 'check.py'"),
            ("", "style = { command = 'lint' }", "args = ['x']"),
            ("", source, "call = 'f()'"),
            ("", "call = 'f()'", "args = ['x']"),
            ("", "stdin = 'a'", "dialogue = ['a']"),
            ("", "compare.ignore = true", "compare.contains = ['a']"),
            ("", "compare.stdout.regex = 'a'", "compare.stdout.tolerance = 1"),
            ("compare.stderr.ignore = true", "", "compare.stderr.contains = ['a']"),
            ("build = 'make'\nflags = ['-O2']", "", ""),
        ] {
            let text = format!("{above}\n[[case]]\nname = 'a'\n{first}\n\n\n\n{second}");
            let fault = example(&text).unwrap_err().to_string();
            let mut lines = above.lines().chain([first, second]);
            assert!(lines.all(|line| fault.contains(line)), "{fault}");
        }
    }

    #[test]
    fn a_key_that_still_counts_for_one_stream_is_kept() {
        let keys = "compare.contains = ['a']\ncompare.stderr.ignore = true";
        example(&format!("[[case]]\nname = 'a'\n{keys}")).unwrap();
    }
}
