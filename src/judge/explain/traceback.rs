//! Reads what a language prints when a program dies, and keeps the student's part of it.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::source::{self, pattern};
use crate::base::text;
use crate::judge::Run;
use crate::language::diagnostics::{Diagnostics, TracebackFormat};
use crate::language::{self, DIAGNOSTICS, Language};
use crate::model::{End, Limit, Location};

pub const ON_ITS_OWN: &str = "Each case runs in a new folder, with only the files that the exercise \
    asks for. To let it reach another, use that file's full path and add --allow-read PATH.";

/// Whether an error's words are about a file or a module that is out of reach.
pub fn lacks_file(error: &[u8]) -> bool {
    ["No such file", "No module named", "Cannot find module", "Could not find", "Permission denied"]
        .iter()
        .any(|words| error.contains_str(words))
}

pub struct Traceback {
    pub name: String,
    pub text: String,
    /// The language that printed it.
    pub language: &'static Diagnostics,
    /// Its first few thousand bytes.
    pub opening: Vec<u8>,
    /// The student's frames, from the outermost call inwards.
    frames: Vec<Frame>,
    /// Where the error arose, if that is in a support file.
    in_support: Option<Location>,
}

#[derive(PartialEq)]
struct Frame {
    location: Location,
    function: String,
    times: usize,
}

fn find(run: &Run) -> Option<(&'static Diagnostics, usize)> {
    // A program that ends as it should has caught whatever it printed.
    if run.actual.end == run.expected.end || run.actual.end == End::Exceeded(Limit::Output) {
        return None;
    }
    let start =
        |language: &Diagnostics| language.traceback.as_ref()?.start.find(&run.actual.stderr);
    DIAGNOSTICS.iter().find_map(|language| Some((language, start(language)?.start())))
}

/// Whether one of the suite's own tools, such as a checker or a linter, died of an exception.
pub fn has_traceback(stderr: &[u8]) -> bool {
    language::ALL.into_iter().any(|language| last_traceback(language, stderr).is_some())
}

/// Where on stderr the last of a language's reports starts.
pub fn last_traceback(language: &'static dyn Language, stderr: &[u8]) -> Option<usize> {
    let format = language::diagnostics_of(language).traceback.as_ref()?;
    Some(format.start.find_iter(stderr).last()?.start())
}

/// Where on stderr the language's report starts.
pub fn start(run: &Run) -> Option<usize> {
    find(run).map(|(_, start)| start)
}

impl Traceback {
    pub fn read(run: &Run) -> Option<Self> {
        let (language, start) = find(run)?;
        let format = language.traceback.as_ref()?;
        let mut report = &run.actual.stderr[start..];
        if format.innermost_last {
            // Of a chain of exceptions, only the last was not caught.
            report = &report[format.start.find_iter(report).last()?.start()..];
        }
        let error = format.error.captures(report);
        let group = |name| Some(error.as_ref()?.name(name)?.as_bytes());
        let mut frames = frames(format, report, run);
        if !format.innermost_last {
            frames.reverse();
        }
        let [name, text] =
            [group("name").unwrap_or(b"an uncaught error"), group("text").unwrap_or_default()]
                .map(|part| text::clip(part.trim_ascii(), 120));
        let opening = report[..report.len().min(4096)].to_vec();
        let in_support = in_support(format, report, run);
        Some(Self { name, text, language, opening, frames, in_support })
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
        lines.extend(self.in_support.iter().map(|Location { file, line }| {
            format!("The error arose on line {line} of {file}, which is not one of your files.")
        }));
        lines
    }
}

fn in_support(format: &TracebackFormat, report: &[u8], run: &Run) -> Option<Location> {
    let frame = format.frame.as_ref().filter(|_| format.innermost_last)?;
    let innermost = frame.captures_iter(report).last()?;
    let (file, line) = (&innermost["file"], innermost["line"].to_str().ok()?.parse().ok()?);
    let is_given =
        source::locate(run.sources, file, line).is_none() && !file.contains_str(".fairmark");
    source::locate(&[], file, line).filter(|_| is_given)
}

fn frames(format: &TracebackFormat, report: &[u8], run: &Run) -> Vec<Frame> {
    static REPEATED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\[Previous line repeated (\d{1,9}) more"));
    let number = |digits: &[u8]| digits.to_str().ok()?.parse::<usize>().ok();
    let mut frames: Vec<Frame> = Vec::new();
    for line in report.lines().take(5000) {
        if let (Some(repeated), Some(last)) = (REPEATED.captures(line), frames.last_mut()) {
            last.times += number(&repeated[1]).unwrap_or_default();
        }
        let Some(found) = format.frame.as_ref().and_then(|frame| frame.captures(line)) else {
            continue;
        };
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
