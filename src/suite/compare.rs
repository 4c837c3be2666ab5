//! The `[compare]` tables: how far output may stray from the snapshot.

use std::sync::Arc;

use regex::bytes::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::rule::{Rule, RuleTable, compile};
use super::tables::Amount;

#[derive(Clone, Debug)]
pub struct Compare {
    pub stdout: Leniency,
    pub stderr: Leniency,
    pub files: Leniency,
    pub ignore_status: bool,
}

/// The leniency of one stream. The default is byte for byte.
#[derive(Clone, Debug, Default)]
pub struct Leniency {
    pub ignore: bool,
    pub contains: Vec<String>,
    pub not_contains: Vec<String>,
    pub regex: Option<Arc<WholeRegex>>,
    pub after_input: usize,
    pub ignore_line_endings: bool,
    pub ignore_trailing_blanks: bool,
    pub ignore_final_newline: bool,
    pub tokens: bool,
    pub ignore_case: bool,
    pub ignore_quote_style: bool,
    pub tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
    pub also: Vec<Arc<Rule>>,
}

impl Leniency {
    /// Whether the recorded text is compared at all.
    pub fn uses_snapshot(&self) -> bool {
        !self.ignore && self.contains.is_empty() && self.regex.is_none()
    }
}

impl Compare {
    /// Byte for byte, except on Windows, where a program cannot help printing CRLF.
    pub fn strict() -> Self {
        let each = || Leniency { ignore_line_endings: cfg!(windows), ..Leniency::default() };
        Self { stdout: each(), stderr: each(), files: each(), ignore_status: false }
    }

    /// Applies an exercise's table or, after it, a case's.
    pub fn with(mut self, table: &CompareTable) -> Result<Self, &'static str> {
        let streams = [
            (&mut self.stdout, &table.stdout),
            (&mut self.stderr, &table.stderr),
            (&mut self.files, &table.files),
        ];
        for (leniency, own) in streams {
            table.apply(leniency);
            let Some(own) = own else { continue };
            let nested = [&own.stdout, &own.stderr, &own.files].iter().any(|t| t.is_some());
            if nested || own.ignore_status.is_some() {
                return Err(
                    "`stdout`, `stderr`, `files` and `ignore_status` go directly in `compare`",
                );
            }
            own.apply(leniency);
        }
        self.ignore_status = table.ignore_status.unwrap_or(self.ignore_status);
        Ok(self)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareTable {
    /// Accept anything.
    ignore: Option<bool>,
    /// Accept any output that holds each of these texts.
    contains: Option<Vec<String>>,
    /// Reject output that holds one of these texts.
    not_contains: Option<Vec<String>>,
    /// Accept any output that this matches as a whole.
    #[schemars(with = "Option<String>")]
    regex: Option<WholeRegex>,
    /// Apply `contains`, `not_contains` and `regex` to what follows this many typed lines.
    after_input: Option<usize>,
    /// Accept CRLF for LF.
    ignore_line_endings: Option<bool>,
    /// Accept spaces and tabs at the end of a line.
    ignore_trailing_blanks: Option<bool>,
    /// Accept any number of newlines at the very end.
    ignore_final_newline: Option<bool>,
    /// Accept any whitespace between words.
    tokens: Option<bool>,
    /// Accept other letter case.
    ignore_case: Option<bool>,
    /// Accept typographic quotes and apostrophes for straight ones.
    ignore_quote_style: Option<bool>,
    /// Accept numbers this near to the recorded ones.
    tolerance: Option<Amount>,
    /// Accept numbers within this share of the recorded ones.
    relative_tolerance: Option<Amount>,
    /// Places in the recorded output, and what is also right there.
    #[serde(default)]
    #[schemars(with = "Vec<RuleTable>")]
    also: Vec<Rule>,
    /// Accept any exit status, but no crash.
    ignore_status: Option<bool>,
    /// Leniency for stdout alone.
    stdout: Option<Box<CompareTable>>,
    /// Leniency for stderr alone.
    stderr: Option<Box<CompareTable>>,
    /// Leniency for written files alone.
    files: Option<Box<CompareTable>>,
}

impl CompareTable {
    fn apply(&self, leniency: &mut Leniency) {
        fn set<T: Clone>(target: &mut T, declared: &Option<T>) {
            if let Some(value) = declared {
                target.clone_from(value);
            }
        }
        set(&mut leniency.ignore, &self.ignore);
        set(&mut leniency.contains, &self.contains);
        set(&mut leniency.not_contains, &self.not_contains);
        set(&mut leniency.regex, &self.regex.clone().map(|regex| Some(Arc::new(regex))));
        set(&mut leniency.after_input, &self.after_input);
        set(&mut leniency.ignore_line_endings, &self.ignore_line_endings);
        set(&mut leniency.ignore_trailing_blanks, &self.ignore_trailing_blanks);
        set(&mut leniency.ignore_final_newline, &self.ignore_final_newline);
        set(&mut leniency.tokens, &self.tokens);
        set(&mut leniency.ignore_case, &self.ignore_case);
        set(&mut leniency.ignore_quote_style, &self.ignore_quote_style);
        set(&mut leniency.tolerance, &self.tolerance.map(|amount| Some(amount.0)));
        set(&mut leniency.relative_tolerance, &self.relative_tolerance.map(|a| Some(a.0)));
        leniency.also.extend(self.also.iter().cloned().map(Arc::new));
    }
}

/// A regex that must match all of a text, but for one newline at its end.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct WholeRegex {
    pub source: String,
    pub exact: Regex,
    pub caseless: Regex,
}

impl TryFrom<String> for WholeRegex {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        compile(&source)?;
        let exact = compile(&format!(r"\A(?:{source})\n?\z"))?;
        let caseless = compile(&format!(r"(?i)\A(?:{source})\n?\z"))?;
        Ok(Self { source, exact, caseless })
    }
}
