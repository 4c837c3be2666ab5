//! The `repl` key: lines at a prompt, each followed by what it should show, as in a doctest.
//!
//! A snapshot of such a case holds the same notation, so one reader serves both.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::base::patterns::pattern;

/// Starts each line of printed text where that must be told from a value.
pub const PRINTED: &str = "printed: ";
const MOST_LINES: usize = 1000;

/// The code alone. It goes to the student's process, and what is expected never does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repl {
    /// Each `>>>` line, joined to its `...` lines by newlines.
    pub lines: Vec<String>,
}

/// One line's code, and the lines that are shown under it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    pub code: String,
    pub shown: Vec<String>,
}

/// The text of a `repl` key, once it has been checked.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct ReplText(Vec<Exchange>);

impl Repl {
    /// The lines as a case file writes them.
    pub fn text(&self) -> String {
        self.lines.iter().map(|code| prompted(code)).collect()
    }
}

impl ReplText {
    pub fn repl(&self) -> Repl {
        Repl { lines: self.0.iter().map(|exchange| exchange.code.clone()).collect() }
    }

    /// These lines, after the exercise's `repl_setup`. They alone decide whether the case is recorded.
    pub fn after(&self, setup: Option<&Self>) -> Self {
        let is_recorded = self.expected().is_none();
        let opening = setup.into_iter().flat_map(|setup| &setup.0).map(|line| Exchange {
            shown: if is_recorded { Vec::new() } else { line.shown.clone() },
            ..line.clone()
        });
        Self(opening.chain(self.0.clone()).collect())
    }

    /// `None` if no line has anything under it, so that the case is to be recorded.
    pub fn expected(&self) -> Option<Vec<u8>> {
        let is_inline = self.0.iter().any(|exchange| !exchange.shown.is_empty());
        is_inline.then(|| self.0.iter().map(Exchange::text).collect::<String>().into_bytes())
    }
}

impl TryFrom<String> for ReplText {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.replace("\r\n", "\n");
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        if !first.trim_start().starts_with(">>>") {
            return Err("a `repl` starts with a line of code, such as `>>> s = Stack()`".into());
        }
        let indent = &first[..first.len() - first.trim_start().len()];
        let lines = text.lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        let mut exchanges = Exchange::read(&lines.into_iter().collect::<Vec<_>>().join("\n"));
        if exchanges.len() > MOST_LINES {
            return Err(format!("this `repl` has more than the limit of {MOST_LINES} lines"));
        }
        for exchange in &mut exchanges {
            exchange.tidy()?;
        }
        exchanges.retain(|exchange| !exchange.code.is_empty());
        if exchanges.is_empty() {
            return Err("this `repl` has no code after `>>>`".into());
        }
        Ok(Self(exchanges))
    }
}

impl Exchange {
    pub fn read(text: &str) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for line in text.split_terminator('\n') {
            let continued = line.strip_prefix("... ").or((line == "...").then_some(""));
            match (line.strip_prefix(">>>"), continued, all.last_mut()) {
                (Some(code), ..) => all.push(Self { code: code.trim().into(), shown: Vec::new() }),
                (_, Some(more), Some(last)) if last.shown.is_empty() => {
                    last.code.extend(["\n", more]);
                }
                (_, _, Some(last)) => last.shown.push(line.to_owned()),
                (_, _, None) => {}
            }
        }
        all
    }

    pub fn text(&self) -> String {
        let shown = self.shown.iter().flat_map(|line| [line, "\n"]);
        prompted(&self.code) + &shown.collect::<String>()
    }

    /// Puts what an author typed, or pasted from a doctest, in its one plain form.
    fn tidy(&mut self) -> Result<(), String> {
        self.code.truncate(self.code.trim_end().len());
        while self.shown.pop_if(|line| line.trim().is_empty()).is_some() {}
        if let Some(start) = self.shown.iter().position(|line| line.starts_with("Traceback (")) {
            let traceback = self.shown.split_off(start);
            let error = traceback[1..].iter().find(|line| line.starts_with(char::is_alphabetic));
            let error = error.ok_or("this traceback does not end with an exception's name")?;
            self.shown.push(format!("raised {}", error.trim_end_matches(": ...")));
        }
        for line in &mut self.shown {
            if line.trim_start().starts_with(">>> ") {
                return Err(format!("`{}` is indented unlike the first line", line.trim()));
            }
            if let Some(address) = address_in(line) {
                return Err(format!("`{address}` is an address, which differs from run to run"));
            }
            if line == "<BLANKLINE>" {
                line.clear();
            }
        }
        if self.code.is_empty() && !self.shown.is_empty() {
            return Err(format!("`{}` follows a `>>>` that has no code", self.shown[0]));
        }
        Ok(())
    }
}

/// An address, as Python, C or Java prints one for an object that has no text of its own.
pub fn address_in(text: &str) -> Option<&str> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        let python = r"<[^<>]* at 0x[0-9a-fA-F]+>";
        let c = r"\b0x(?:5[0-9a-f]|6[0-9a-f]|7f|aa|ff)[0-9a-f]{10}\b";
        let java = r"(?:\b[A-Z][\w$]*;?|\[[A-Z])@[0-9a-f]{6,8}(?:$|[^\w.])";
        pattern(&[python, c, java].join("|"))
    });
    ADDRESS.find(text).map(|found| found.as_str().trim_end())
}

fn prompted(code: &str) -> String {
    format!(">>> {}\n", code.replace('\n', "\n... "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<ReplText, String> {
        ReplText::try_from(text.to_owned())
    }

    #[test]
    fn a_pasted_doctest_reads_as_the_plain_form() {
        let pasted = "\r\n    >>> for x in [1]:\r\n    ...     print(x, '\\n')\r\n    ...\r\n    1\r\n    \
            <BLANKLINE>\r\n\r\n    >>>\r\n    >>>f()\r\n    Traceback (most recent call last):\r\n      \
            ...\r\n    KeyError: 'a'\r\n  ";
        let plain =
            ">>> for x in [1]:\n...     print(x, '\\n')\n1\n\n>>> f()\nraised KeyError: 'a'\n";
        let text = read(pasted).unwrap();
        assert_eq!(text.expected(), Some(plain.into()));
        assert_eq!(Exchange::read(plain), text.0);
        assert_eq!(read(">>> a = 1\n\n>>> a\n").unwrap().expected(), None);
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, reason) in [
            ("", "starts with a line of code"),
            ("s = Stack()", "starts with a line of code"),
            (">>>\n", "no code"),
            (">>>\n3", "`3` follows"),
            (">>> a\n  >>> b", "indented"),
            (">>> s\n<stack.Stack object at 0x7f3a>", "an address"),
            (">>> s\nStack@1b6d3586", "an address"),
            (&">>> a\n".repeat(1001), "limit of 1000"),
        ] {
            assert!(read(text).unwrap_err().contains(reason), "{text}");
        }
        read(">>> a\nAnn@abcdef.org 0xdeadbeef").unwrap();
    }
}
