//! Turns a compiler's error in a test into a failure that names what the submission lacks.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use crate::base::paths;
use crate::base::patterns::pattern;
use crate::framework::Context;
use crate::framework::parts::Part;
use crate::language::compiled::{diagnostics, names};
use crate::model::{FailureKind, File, Lack, TestFailure};

static PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"([^\s:'(]+):(\d+)(?::(\d+))?"));
static OPENING_PLACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^:]+):\d+: "));
static UNDEFINED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^undefined reference to '(.*)'"));
static CALLED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)\s*(?:::)?(?:<[^<>()]*>)?\("));

/// The file, the line and the column that a line of a tool's output points to. The linker gives a
/// whole path, and no column.
pub fn place_in<'a>(text: &str, files: &'a [File]) -> Option<(&'a File, usize, usize)> {
    let found = PLACE.captures(text)?;
    let path = paths::join("", &text[..found.get(1)?.end()].replace('\\', "/"));
    let is_named = |file: &&File| {
        path.strip_suffix(&file.path)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ' ']))
    };
    let file = files.iter().filter(is_named).max_by_key(|file| file.path.len())?;
    let column = found.get(3).and_then(|column| column.as_str().parse().ok());
    Some((file, found[2].parse().ok().filter(|line| *line > 0)?, column.unwrap_or(1)))
}

/// `place` is the part of a test file that has the error, and the line.
pub fn failure(context: &Context, error: &str, place: Option<(&Part, usize)>) -> TestFailure {
    let sources = context.host.sources;
    // A place is worth giving only if it is in the student's own file, as in a template.
    let is_own = |path: &str| sources.iter().any(|file| file.path == paths::join("", path));
    let error = match OPENING_PLACE.captures(error) {
        Some(opening) if !is_own(&opening[1]) => &error[opening[0].len()..],
        _ => error,
    };
    let error = error.replace("std::__cxx11::", "std::").replace("[abi:cxx11]", "");
    let lack = |sort: Option<&str>, name: &str| {
        let lack =
            Lack { owner: None, sort: sort.map(Into::into), name: name.into(), namesake: None };
        TestFailure { lack: Some(lack), ..FailureKind::Lacking.with("") }
    };
    if let Some(undefined) = UNDEFINED.captures(&error) {
        return lack(Some("definition of"), &undefined[1]);
    }
    // A name that is there all the same is private, or is in another class or namespace.
    match diagnostics::absent(&error) {
        Some(name) if !names::defines(sources, name) => lack(None, name),
        _ => {
            let name = place.and_then(|(part, line)| suspects(context, &error, part, line));
            TestFailure { name: name.unwrap_or_default(), ..FailureKind::NotBuilt.with(error) }
        }
    }
}

/// An error about types often names no function. These are the submission's that the line calls, or
/// else the nearest line above it that calls any.
fn suspects(context: &Context, error: &str, part: &Part, line: usize) -> Option<String> {
    let own = names::defined_in(context.host.sources);
    let own_calls = |text: &str| {
        let called = CALLED.captures_iter(text).map(|call| call[1].to_owned());
        let mut called: Vec<_> =
            called.filter(|it| own.iter().any(|(name, _)| name == it)).collect();
        called.dedup();
        called
    };
    let file = context.files.iter().find(|file| file.path == part.file)?;
    let lines: Vec<_> = file.bytes.lines().take(line).skip(part.lines[0] - 1).collect();
    let is_named = |name: &String| {
        error.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == name)
    };
    // An error that names one of the submission's types is about that, unless the line says more.
    let reach = if own.iter().any(|(name, _)| is_named(name)) { 1 } else { lines.len() };
    let mut calls = lines.iter().rev().take(reach).map(|line| own_calls(&line.to_str_lossy()));
    let called = calls.find(|called| !called.is_empty())?;
    let names_one = called.iter().any(is_named) || diagnostics::absent(error).is_some();
    (!names_one).then(|| called.join(" or "))
}
