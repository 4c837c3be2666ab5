//! Reads the Test Anything Protocol, versions 12 to 14, with its subtests.

use std::sync::LazyLock;

use regex::Regex;

use super::LONGEST_TEXT;
use crate::base::patterns::pattern;
use crate::model::{FailureKind, FoundTest, TestReport};

static POINT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?<not>not )?ok(?: +(?<number>\d+))?(?: +(?:- *)?(?<name>.*?))??(?: +# *(?<directive>(?i:skip|todo))\S* *(?<why>.*)| +# *time=\S+)?$",
    )
});
static PLAN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^1\.\.\d+(?: +#.*)?$"));

/// Keys of a YAML block that say nothing to a student.
const NOISE: [&str; 7] =
    ["duration_ms:", "type:", "failureType:", "code:", "name:", "operator:", "stack:"];

struct Point {
    /// How far it is indented. A subtest comes before its parent, and lies deeper.
    depth: usize,
    name: String,
    /// It has subtests, so it is no test itself unless it alone has failed.
    is_parent: bool,
    report: TestReport,
    diagnostics: Vec<String>,
}

/// The tests of a stream. There are none unless it has a plan or numbers its points, since any
/// program may print "ok".
pub fn read(text: &str) -> Vec<(FoundTest, TestReport)> {
    let is_numbered = text
        .lines()
        .any(|line| POINT.captures(line.trim()).is_some_and(|it| it.name("number").is_some()));
    if !is_numbered && !text.lines().any(|line| PLAN.is_match(line.trim_end())) {
        return Vec::new();
    }
    let mut points: Vec<Point> = Vec::new();
    let (mut lines, mut count) = (text.lines().peekable(), 0);
    while let Some(line) = lines.next() {
        let (depth, line) = (indent(line), line.trim());
        if line.starts_with("Bail out!") {
            break;
        }
        let found = POINT.captures(line).filter(|it| it.name("number").is_some() == is_numbered);
        let Some(found) = found else { continue };
        count += 1;
        let part = |name| found.name(name).map_or("", |part| part.as_str());
        let name = match (part("name"), part("number")) {
            ("", "") => count.to_string(),
            ("", number) => number.to_owned(),
            (name, _) => name.replace(r"\#", "#").replace(r"\\", r"\"),
        };
        let failure = match (part("not"), &*part("directive").to_lowercase()) {
            (_, "skip") | ("not ", "todo") => Some(FailureKind::Skipped.with(part("why"))),
            ("not ", _) => Some(FailureKind::Asserted.with("")),
            _ => None,
        };
        let mut diagnostics = Vec::new();
        if lines.next_if(|line| line.trim() == "---").is_some() {
            let block: Vec<_> = lines.by_ref().take_while(|line| line.trim() != "...").collect();
            diagnostics = yaml_lines(&block);
        }
        let is_comment = |line: &&str| {
            indent(line) == depth && line.trim().starts_with('#') && !line.contains("# Subtest")
        };
        while let Some(comment) = lines.next_if(is_comment) {
            diagnostics.push(comment.trim().trim_start_matches('#').trim().to_owned());
        }
        let children = points.iter_mut().rev().take_while(|child| child.depth > depth);
        let (mut is_parent, mut has_failed_child) = (false, false);
        for child in children {
            (child.depth, child.name) = (depth, format!("{name}/{}", child.name));
            is_parent = true;
            has_failed_child |= child.report.failure.is_some();
        }
        let failure = failure.filter(|_| !has_failed_child);
        let report = TestReport { failure, ..TestReport::default() };
        points.push(Point { depth, name, is_parent, report, diagnostics });
    }
    // A subtest whose parent never reported has no whole name.
    points.retain(|point| point.depth == 0 && (!point.is_parent || point.report.failure.is_some()));
    points.into_iter().map(test).collect()
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// The lines of a block that tell what went wrong, with the message first.
fn yaml_lines(block: &[&str]) -> Vec<String> {
    let margin = block.first().map_or(0, |line| indent(line));
    let mut entries: Vec<Vec<String>> = Vec::new();
    for line in block.iter().filter(|line| !line.trim().is_empty()) {
        match entries.last_mut().filter(|_| indent(line) > margin) {
            Some(entry) => entry.push(line.trim().to_owned()),
            None => entries.push(vec![line.trim().to_owned()]),
        }
    }
    entries.retain(|entry| !NOISE.iter().any(|key| entry[0].starts_with(key)));
    let message = |entry: &Vec<String>| {
        let (key, value) = entry[0].split_once(':')?;
        let value = value.trim().trim_start_matches(['|', '>', '-']).trim_matches(['\'', '"']);
        ["message", "error"].contains(&key).then(|| value.to_owned())
    };
    entries.sort_by_key(|entry| message(entry).is_none());
    for entry in &mut entries {
        if let Some(message) = message(entry) {
            entry[0] = message;
        }
    }
    entries.concat().into_iter().filter(|line| !line.is_empty()).collect()
}

fn test(Point { name, mut report, diagnostics, .. }: Point) -> (FoundTest, TestReport) {
    if let Some(failure) = report.failure.as_mut().filter(|it| it.kind == FailureKind::Asserted) {
        failure.text = diagnostics.join("\n").chars().take(LONGEST_TEXT).collect();
    }
    let mut test = FoundTest::default();
    test.listed.id = format!("::{name}");
    (test, report)
}

#[cfg(test)]
mod tests {
    use super::read;

    fn summary(text: &str) -> Vec<String> {
        let tests = read(text).into_iter();
        let line = |(test, report): (crate::model::FoundTest, crate::model::TestReport)| {
            let failure = report.failure.map(|it| format!(" {:?} {:?}", it.kind, it.text));
            test.listed.id + &failure.unwrap_or_default()
        };
        tests.map(line).collect()
    }

    #[test]
    fn points_directives_and_diagnostics_are_read() {
        let text = "TAP version 14\r\n1..7\nok 1 - adds\nok\nnot ok 2 halves\n# got: 3\n\
            ok 3 # SKIP no disk\nnot ok 4 - later # todo soon\nok 5\n\
            not ok 6 - a \\# b\n  ---\n  duration_ms: 3\n  got: 1\n  message: 'off'\n  ...\n\
            Bail out! no more\nok 7 - never";
        let expected = [
            "::adds",
            r#"::halves Asserted "got: 3""#,
            r#"::3 Skipped "no disk""#,
            r#"::later Skipped "soon""#,
            "::5",
            r#"::a # b Asserted "off\ngot: 1""#,
        ];
        assert_eq!(summary(text), expected);
    }

    #[test]
    fn a_parent_counts_only_where_it_alone_has_failed() {
        let text = "    ok 1 - a\n    not ok 2 - b\nnot ok 1 - p\n    ok 1 - c\nnot ok 2 - q\n    ok 1 - d";
        assert_eq!(summary(text), ["::p/a", r#"::p/b Asserted """#, "::q/c", r#"::q Asserted """#]);
    }

    #[test]
    fn ordinary_output_is_no_report() {
        assert!(read("ok\nokay then\nnot ok at all\n").is_empty());
    }
}
