//! Reads what a language prints when a program dies, and keeps the student's part of it.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::source::{self, pattern};
use crate::base::text;
use crate::judge::Run;
use crate::model::{End, Limit, Location};

const PYTHON_HEADING: &str = "Traceback (most recent call last):";

/// How one language reports a fatal error.
struct Dialect {
    /// Where the report starts.
    start: Regex,
    /// The error's `name` and, perhaps, its `text`.
    error: Regex,
    /// A frame's `file`, `line` and, perhaps, `function`.
    frame: Regex,
    is_innermost_last: bool,
}

static DIALECTS: LazyLock<Vec<Dialect>> = LazyLock::new(|| {
    let dialect = |start: &str, error, frame, is_innermost_last| Dialect {
        start: pattern(start),
        error: pattern(error),
        frame: pattern(frame),
        is_innermost_last,
    };
    vec![
        // Python
        dialect(
            &regex::escape(PYTHON_HEADING),
            r"^(?:[\w.]+\.)?(?<name>[A-Za-z_]\w*)(?:: (?<text>.*))?$",
            r#"^ +File "(?<file>.+)", line (?<line>\d+)(?:, in (?<function>.+))?$"#,
            true,
        ),
        // Java
        dialect(
            r#"Exception in thread ""#,
            r#"^Exception in thread ".*?" (?:[\w$]+\.)*(?<name>[\w$]+)(?:: (?<text>.*))?"#,
            r"^\s+at \S*?(?<function>[\w$<>]+)\((?<file>[^:()]+):(?<line>\d+)\)",
            false,
        ),
        // Node
        dialect(
            r"(?s)\n?[^\s:]\S*:\d+\n[^\n]*\n[ \t]*\^.*^Node\.js v",
            r"^[ \t]*\^+\n+(?<name>[^:\[\n]+)(?:\[\w+\])?(?:: (?<text>.*))?",
            r"^\s+at (?:(?:\S+\.)?(?<function>\S+) \()?(?<file>[^()\n]+):(?<line>\d+):\d+\)?",
            false,
        ),
        // Rust
        dialect(
            r"\n?thread '.*'.* panicked at ",
            r"(?<name>panic)ked at .*\n(?<text>.*)",
            r"panicked at (?<file>.+):(?<line>\d+):\d+",
            false,
        ),
        // C's assert
        dialect(
            r"\S+: \S+:\d+: .*: Assertion `",
            r"(?<name>Assertion) `(?<text>.*)' failed",
            r"\S+: (?<file>\S+):(?<line>\d+): ",
            false,
        ),
        // C++
        dialect(
            r"terminate called after throwing",
            r"instance of '(?<name>.+)'(?:\n +what\(\): +(?<text>.*))?",
            r"\b\B",
            false,
        ),
    ]
});

pub struct Traceback {
    pub name: String,
    pub text: String,
    /// The student's frames, from the outermost call inwards.
    frames: Vec<Frame>,
}

#[derive(PartialEq)]
struct Frame {
    location: Location,
    function: String,
    times: usize,
}

fn find(run: &Run) -> Option<(&'static Dialect, usize)> {
    // A program that ends as it should has caught whatever it printed.
    if run.actual.end == run.expected.end || run.actual.end == End::Exceeded(Limit::Output) {
        return None;
    }
    DIALECTS
        .iter()
        .find_map(|dialect| Some((dialect, dialect.start.find(&run.actual.stderr)?.start())))
}

/// Whether one of the suite's own tools, such as a checker or a linter, died of an exception.
pub fn has_python_traceback(stderr: &[u8]) -> bool {
    stderr.contains_str(PYTHON_HEADING)
}

/// Where on stderr the language's report starts.
pub fn start(run: &Run) -> Option<usize> {
    find(run).map(|(_, start)| start)
}

impl Traceback {
    pub fn read(run: &Run) -> Option<Self> {
        let (dialect, start) = find(run)?;
        let mut report = &run.actual.stderr[start..];
        if dialect.is_innermost_last {
            // Of a chain of exceptions, only the last was not caught.
            report = &report[dialect.start.find_iter(report).last()?.start()..];
        }
        let error = dialect.error.captures(report);
        let group = |name| Some(error.as_ref()?.name(name)?.as_bytes());
        let mut frames = frames(dialect, report, run);
        if !dialect.is_innermost_last {
            frames.reverse();
        }
        let [name, text] =
            [group("name").unwrap_or(b"an uncaught error"), group("text").unwrap_or_default()]
                .map(|part| text::clip(part.trim_ascii(), 120));
        Some(Self { name, text, frames })
    }

    pub fn location(&self) -> Option<Location> {
        self.frames.last().map(|frame| frame.location.clone())
    }

    /// Each frame with its line of source. Deep recursion keeps only its two ends.
    pub fn lines(&self, run: &Run) -> Vec<String> {
        const KEPT: usize = 2;
        let mut lines = Vec::new();
        for (nth, Frame { location, function, times }) in self.frames.iter().enumerate() {
            if self.frames.len() > 2 * KEPT + 1 && (KEPT..self.frames.len() - KEPT).contains(&nth) {
                let count = self.frames.len() - 2 * KEPT;
                lines.extend((nth == KEPT).then(|| format!("({count} more calls)")));
                continue;
            }
            let inside = match function.as_str() {
                "" | "<module>" | "<anonymous>" => String::new(),
                function => format!(", in {function}"),
            };
            let times = if *times > 1 {
                format!(" ({} times)", text::grouped(*times))
            } else {
                String::new()
            };
            lines.push(format!("{}, line {}{inside}{times}:", location.file, location.line));
            lines.extend(source::shown(run.sources, location));
        }
        lines
    }
}

fn frames(dialect: &Dialect, report: &[u8], run: &Run) -> Vec<Frame> {
    static REPEATED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\[Previous line repeated (\d{1,9}) more"));
    let number = |digits: &[u8]| digits.to_str().ok()?.parse::<usize>().ok();
    let mut frames: Vec<Frame> = Vec::new();
    for line in report.lines().take(5000) {
        if let (Some(repeated), Some(last)) = (REPEATED.captures(line), frames.last_mut()) {
            last.times += number(&repeated[1]).unwrap_or_default();
        }
        let Some(found) = dialect.frame.captures(line) else { continue };
        let location =
            number(&found["line"]).and_then(|n| source::locate(run.sources, &found["file"], n));
        let Some(location) = location else { continue };
        let function =
            found.name("function").map_or_else(String::new, |f| text::clip(f.as_bytes(), 40));
        match frames.last_mut() {
            Some(last) if last.location == location && last.function == function => last.times += 1,
            _ => frames.push(Frame { location, function, times: 1 }),
        }
    }
    frames
}
