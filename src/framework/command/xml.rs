//! Reads JUnit XML. It has no standard, so only the parts that every writer agrees on are used.

use std::collections::HashMap;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::LONGEST_TEXT;
use crate::model::{FailureKind, FoundTest, TestReport};

/// The tests that are whole in a report, and what is wrong with it, if anything is.
pub fn read(xml: &str) -> (Vec<(FoundTest, TestReport)>, Option<String>) {
    let (mut reader, mut tests) = (Reader::from_str(xml), Vec::new());
    reader.config_mut().expand_empty_elements = true;
    let problem = read_into(&mut reader, &mut tests).err().map(|problem| {
        let place = reader.error_position().max(reader.buffer_position()) as usize;
        let line = xml.bytes().take(place).filter(|&byte| byte == b'\n').count() + 1;
        format!("on line {line}, {problem}")
    });
    (tests, problem)
}

fn read_into(
    reader: &mut Reader<&[u8]>,
    tests: &mut Vec<(FoundTest, TestReport)>,
) -> Result<(), Box<dyn std::error::Error>> {
    let (mut depth, mut open) = (0, None::<(FoundTest, TestReport)>);
    loop {
        match reader.read_event()? {
            Event::Start(tag) => {
                let attributes = attributes(&tag)?;
                let value = |name: &str| attributes.get(name).map_or("", String::as_str);
                let kind = match tag.name().as_ref() {
                    b"failure" => Some(FailureKind::Asserted),
                    b"error" => Some(FailureKind::Raised),
                    b"skipped" => Some(FailureKind::Skipped),
                    _ => None,
                };
                match (tag.name().as_ref(), &mut open, kind) {
                    (b"testcase", ..) => open = Some(test_case(value)),
                    (b"property", Some((test, _)), _) => match value("name") {
                        "weight" | "points" => test.listed.weight = Some(value("value").parse()?),
                        "visibility" => test.listed.visibility = Some(value("value").to_owned()),
                        _ => {}
                    },
                    (b"system-out" | b"system-err", Some((_, report)), _) => {
                        let printed = text_of(&reader.read_text(tag.name())?.decode()?);
                        report.printed.extend(printed.trim().chars().take(LONGEST_TEXT));
                        report.printed.extend((!printed.trim().is_empty()).then_some('\n'));
                        continue;
                    }
                    (_, Some((_, report)), Some(kind)) => {
                        let body = text_of(&reader.read_text(tag.name())?.decode()?);
                        let text = explanation(value("message"), &body);
                        report.failure.get_or_insert(kind.with(text));
                        continue;
                    }
                    _ => {}
                }
                depth += 1;
            }
            Event::End(tag) => {
                tests.extend(open.take_if(|_| tag.name().as_ref() == b"testcase"));
                depth -= 1;
            }
            Event::Eof if depth > 0 => return Err("it ends in the middle of an element".into()),
            Event::Eof if tests.is_empty() && reader.buffer_position() == 0 => {
                return Err("it is empty".into());
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn attributes(tag: &BytesStart) -> Result<HashMap<String, String>, quick_xml::Error> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let pairs = tag.attributes().map(|attribute| {
        let attribute = attribute?;
        Ok((text(attribute.key.as_ref()), unescaped(&text(&attribute.value))))
    });
    pairs.collect()
}

/// A writer that forgets to escape what a test printed has still reported the test.
fn unescaped(text: &str) -> String {
    unescape(text).unwrap_or(text.into()).into_owned()
}

/// An element's text, which may go in and out of CDATA sections.
fn text_of(content: &str) -> String {
    let mut parts = content.split("<![CDATA[");
    let mut text = unescaped(parts.next().unwrap_or_default());
    for part in parts {
        let (data, rest) = part.split_once("]]>").unwrap_or((part, ""));
        text += data;
        text += &unescaped(rest);
    }
    text
}

fn test_case<'a>(value: impl Fn(&str) -> &'a str) -> (FoundTest, TestReport) {
    let mut test = FoundTest::default();
    test.listed.id = format!("{}::{}", value("classname"), value("name"));
    // GoogleTest and CTest mark a test that did not pass with a status alone.
    let failure = match value("status") {
        "notrun" | "disabled" | "skipped" => Some(FailureKind::Skipped.with("")),
        "fail" | "failed" => Some(FailureKind::Asserted.with("")),
        _ => None,
    };
    (test, TestReport { failure, ..TestReport::default() })
}

/// The message, and then the element's text where that says more.
fn explanation(message: &str, body: &str) -> String {
    let (message, body) = (message.trim(), body.trim());
    let parts = if body.starts_with(message) { [body, ""] } else { [message, body] };
    let text: String = parts.join("\n").trim().chars().take(LONGEST_TEXT).collect();
    // GoogleTest starts with a bare "file:line", which would be a poor first sentence.
    let is_place = |line: &str| !line.contains(' ') && line.contains(':');
    match text.split_once('\n').filter(|(first, _)| is_place(first)) {
        Some((place, rest)) => format!("{rest}\n{place}"),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REPORT: &str = r#"<?xml version="1.0"?><testsuites><testsuite name="s">
        <testcase classname="a.B" name="x &lt; y"/>
        <testcase classname="a.B" name="x &lt; y"><failure message="1 != 2">at &amp;p</failure></testcase>
        <testcase name="off" status="notrun"><properties><property name="weight" value="2.5"/></properties></testcase>
        </testsuite></testsuites>"#;

    #[test]
    fn each_test_case_is_read_with_its_failure() {
        let (tests, problem) = read(REPORT);
        assert_eq!(problem, None);
        let ids: Vec<_> = tests.iter().map(|(test, _)| &test.listed.id).collect();
        assert_eq!(ids, ["a.B::x < y", "a.B::x < y", "::off"]);
        assert!(tests[0].1.failure.is_none());
        assert_eq!(tests[1].1.failure.as_ref().unwrap().text, "1 != 2\nat &p");
        assert_eq!(tests[2].1.failure.as_ref().unwrap().kind, FailureKind::Skipped);
        assert_eq!(tests[2].0.listed.weight, Some(2.5));
    }

    #[test]
    fn a_report_that_is_cut_short_never_turns_a_failure_into_a_pass() {
        for end in REPORT.find("<testsuites>").unwrap() + 1..REPORT.len() {
            let (tests, problem) = read(&REPORT[..end]);
            assert!(problem.is_some(), "{}", &REPORT[..end]);
            assert!(tests.iter().skip(1).all(|(_, report)| report.failure.is_some()));
        }
    }
}
