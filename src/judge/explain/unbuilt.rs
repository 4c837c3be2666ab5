//! Words each way in which a build can fail, and keeps a fault in a support file off the student's
//! own lines.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::compiler;
use super::source::pattern;
use crate::base::{paths, text};
use crate::model::{BuildError, BuildFailure, File, Judgement, Limit, Verdict};

/// The ways in which compilers say that a `name` is absent, from its `owner` if it has one.
static ABSENT: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"symbol: +(?<kind>\w+) (?<name>.+)(?:\n +location: (?:class|variable \S+ of type) (?<owner>\S+))?",
        r"'(?:const )?(?:class |struct )?(?<owner>[^']+)'.* has no member named '(?<name>[^']+)'",
        r"'(?<name>[^']+)' (?:was not declared|undeclared)",
        r"(?:undefined reference to|declaration of function|unknown type name) '(?<name>[^']+)'",
    ]
    .map(pattern)
});

/// A linker's complaint, with the source file in which it arose.
static UNLINKED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<file>[^\s:]+):\(\S+\): undefined reference to .*"));

pub fn failed_build(failure: BuildFailure, support: &[File]) -> Judgement {
    let BuildFailure { error, sources, own_name } = failure;
    let not_built = |message: String| Judgement::new(Verdict::NotBuilt, message);
    let main = &sources[0].path;
    let judgement = match error {
        BuildError::Refused(said) => in_support(&said, &sources, support)
            .unwrap_or_else(|| compiler::not_built(&said, &sources)),
        BuildError::Unreadable(why) => not_built(why),
        BuildError::NoExecutable(name) => {
            not_built(format!("The build finished, but it did not make {name}."))
        }
        BuildError::NoInterpreter(None) => not_built(format!(
            "{main} cannot be run: its first line must name an interpreter, as #!/bin/sh does."
        )),
        BuildError::NoInterpreter(Some(name)) => not_built(format!(
            "{main} cannot be run: its first line names {}, which is no interpreter here.",
            text::quote(name)
        )),
        BuildError::Stopped(limit) => {
            let resource = match limit {
                Limit::Time | Limit::Wall => "time",
                Limit::Memory => "memory",
                Limit::Processes => "processes",
                Limit::Disk | Limit::Output => "disk space",
            };
            not_built(format!("The build was stopped: it used too much {resource}."))
        }
    };
    judgement.renamed(main, own_name.as_deref())
}

/// The judgement, if the first error lies in a support file. The course's files compile with a
/// right solution, so the work lacks something that they use, or has it in another form.
fn in_support(said: &[u8], sources: &[File], support: &[File]) -> Option<Judgement> {
    let mut judgement = compiler::not_built(said, &[sources, support].concat());
    let has_main = |file: &&File| file.bytes.contains_str("int main(");
    if let Some(given) = support.iter().find(has_main)
        && said.contains_str("multiple definition of `main'")
    {
        let file = text::visible(&given.path);
        judgement.message =
            format!("The course's {file} has the function main, and so has your work.");
        judgement.evidence.advice = Some("Remove your own main before you hand it in.".into());
        judgement.evidence.location = None;
        return Some(judgement);
    }
    let (file, error) = match judgement.evidence.location.take() {
        Some(place) if !UNLINKED.is_match(said) => (place.file, first_error(said)),
        _ => {
            UNLINKED.captures(said).map(|found| (text::visible(&found["file"]), found[0].into()))?
        }
    };
    let given = support.iter().find(|given| paths::name(&given.path) == paths::name(&file))?;
    if sources.iter().any(|own| own.path == file && own.path != given.path) {
        return None;
    }
    let error = error.replace("\u{2018}", "'").replace("\u{2019}", "'").replace("`", "'");
    let own = if sources.len() == 1 { text::visible(&sources[0].path) } else { "your work".into() };
    let file = text::visible(&given.path);
    judgement.message = match ABSENT.iter().find_map(|absent| absent.captures(&error)) {
        Some(found) => {
            let part = |name| found.name(name).map(|part| text::clip(part.as_bytes(), 80));
            // javac gives the class that it was compiling when the name has no owner.
            let owner = part("owner").filter(|owner| !file.ends_with(&format!("{owner}.java")));
            let kind = part("kind").map_or_else(String::new, |kind| format!("a {kind} "));
            let (name, owner) = (part("name")?, owner.unwrap_or(own));
            format!("The course's {file} needs {kind}`{name}`, which {owner} lacks.")
        }
        None => format!("The course's {file} does not compile together with {own}."),
    };
    judgement.evidence.advice = Some(format!(
        "Leave {file} as it is. Check that your names, parameters and types are the ones it uses."
    ));
    Some(judgement)
}

/// The first line that reports an error, with the lines between it and the next such line.
fn first_error(said: &[u8]) -> Vec<u8> {
    let is_error = |line: &&[u8]| line.contains_str("error:");
    let mut lines = said.lines_with_terminator().skip_while(|line| !is_error(line));
    lines
        .next()
        .into_iter()
        .chain(lines.take_while(|line| !is_error(line)))
        .flatten()
        .copied()
        .collect()
}
