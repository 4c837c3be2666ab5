//! Keys that cannot go together, because one would silently disable the other.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::tables::CaseTable;
use crate::base::diagnose;
use crate::base::fault::Fault;

const INPUTS: &[&str] = &["stdin", "stdin_file", "dialogue", "transcript"];
const ACTIONS: &[&str] = &["call", "repl", "defines", "source", "style", "step"];
const INSPECTIONS: &[&str] = &["source", "style", "defines"];
const FOR_A_RUN: &[&str] =
    &["args", "env", "given", "status", "writes", "terminal", "checker", "statistics", "compare"];

/// No key of the first list goes with another key of the second, for the reason given.
const CLASHES: &[(&[&str], &[&str], &str)] = &[
    (INPUTS, INPUTS, "a case has one kind of input"),
    (ACTIONS, ACTIONS, "a case does one thing; make it two cases"),
    (INSPECTIONS, INPUTS, "`source` and `style` read the code and run nothing; make it two cases"),
    (
        INSPECTIONS,
        FOR_A_RUN,
        "`source` and `style` read the code and run nothing; make it two cases",
    ),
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
    (&["stdin_file"], &["terminal"], "a file is piped, and not typed; use `dialogue`"),
    (&["statistics"], &["transcript", "checker", "writes"], "the test alone judges the output"),
];

/// A fault of a case file, and where in the file to show it.
pub struct Mistake {
    pub fault: Fault,
    /// The value or the `[[case]]` that is at fault. An empty span stands for the whole file.
    pub span: Range<usize>,
    /// If some keys are to blame, their lines are shown in place of the span.
    pub keys: Vec<&'static str>,
}

impl From<Fault> for Mistake {
    fn from(fault: Fault) -> Self {
        Self { fault, span: 0..0, keys: Vec::new() }
    }
}

impl Mistake {
    pub fn clash([first, second]: [&'static str; 2], reason: &str) -> Self {
        let fault = Fault::new(format!("`{first}` and `{second}` cannot go together")).help(reason);
        Self { keys: vec![first, second], ..fault.into() }
    }

    /// A key is looked for in the case, and then in the exercise, from which a case inherits.
    pub fn shown_in(self, path: &str, text: &str) -> Fault {
        let file = DeTable::parse(text).map(toml::Spanned::into_inner).unwrap_or_default();
        let cases = file.get("case").and_then(|cases| cases.get_ref().as_array());
        let case = cases.and_then(|cases| cases.iter().find(|case| case.span() == self.span));
        let tables = case.and_then(|case| case.get_ref().as_table()).into_iter().chain([&file]);
        let place = |key: &&str| tables.clone().find_map(|table| place_of(key, table));
        let mut spans: Vec<_> = self.keys.iter().filter_map(place).collect();
        if spans.is_empty() {
            spans.push(self.span);
        }
        diagnose::at(path, text, &spans, self.fault)
    }
}

fn place_of(key: &str, table: &DeTable) -> Option<Range<usize>> {
    let mut inner = table.values().map(toml::Spanned::get_ref).filter_map(DeValue::as_table);
    let own = table.get_key_value(key).map(|(key, _)| key.span());
    own.or_else(|| inner.find_map(|table| place_of(key, table)))
}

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
