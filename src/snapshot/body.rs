//! The body of a snapshot: an outcome as text that survives insta, editors and git.
//!
//! insta trims the end of a snapshot and reads CRLF as LF, so the streams are encoded first. A
//! row between bars is that text and a newline. Any other line is quoted, with escapes.

use std::fmt::Write;

use bstr::{ByteSlice, ByteVec};

use super::figures;
use crate::model::{End, Outcome, Written};

const READS_PAST_END: &str = "reads: past the last line";
/// This line stands between the runs of a case that has several steps.
const NEXT_STEP: &str = "next step";
const NO_NEWLINE: &str = " (no newline)";

/// `stamp` names the input. Only an outcome that ended with an exit status can be read back.
pub fn encode(stamp: &str, outcome: &Outcome) -> String {
    let runs: Vec<_> = outcome.earlier.iter().chain([outcome]).map(encode_run).collect();
    format!("input: {stamp}\n{}", runs.join(&format!("{NEXT_STEP}\n")))
}

fn encode_run(outcome: &Outcome) -> String {
    let mut body = match outcome.end {
        End::Exit(status) => format!("status: exit {status}\n"),
        other => format!("status: {other:?}\n"),
    };
    if outcome.read_past_end {
        body.extend([READS_PAST_END, "\n"]);
    }
    section(&mut body, "stdout", &outcome.stdout);
    section(&mut body, "stderr", &outcome.stderr);
    for (name, written) in &outcome.files {
        if let Written::Regular { bytes, .. } = written {
            section(&mut body, &format!("file {name}"), bytes);
        }
    }
    for figure in &outcome.figures {
        section(&mut body, "figure", figures::encode(figure).as_bytes());
    }
    body
}

fn section(body: &mut String, heading: &str, bytes: &[u8]) {
    body.extend([heading, ":\n"]);
    for line in bytes.lines_with_terminator() {
        let (text, ended) = line.strip_suffix(b"\n").map_or((line, false), |text| (text, true));
        let _ = match str::from_utf8(text) {
            Ok(text) if ended && text.chars().all(is_visible) => writeln!(body, "|{text}|"),
            _ => writeln!(body, "\"{}\"{}", escape(line), if ended { "" } else { NO_NEWLINE }),
        };
    }
}

/// A fixed rule, so that a newer Unicode table never changes a recorded file.
fn is_visible(c: char) -> bool {
    !c.is_control()
        && !matches!(c, '\u{a0}' | '\u{ad}' | '\u{2000}'..='\u{200f}' | '\u{2028}'..='\u{202f}')
        && !matches!(c, '\u{205f}'..='\u{206f}' | '\u{feff}')
}

fn escape(bytes: &[u8]) -> String {
    let mut text = String::new();
    for (start, end, c) in bytes.char_indices() {
        if is_visible(c) && c != '\\' && c != char::REPLACEMENT_CHARACTER {
            text.push(c);
        } else {
            text.extend(bytes[start..end].iter().map(|byte| match byte {
                b'\n' | b'\r' | b'\t' | b'\\' => byte.escape_ascii().to_string(),
                _ => format!("\\x{byte:02x}"),
            }));
        }
    }
    text
}

/// The stamp and the outcome, or the reason why this is not a body.
pub fn decode(body: &str) -> Result<(&str, Outcome), String> {
    let mut lines = body.lines().map(str::trim_end).filter(|line| !line.is_empty()).peekable();
    let (stamp, mut earlier) = (field(lines.next(), "input: ")?, Vec::new());
    loop {
        let run = decode_run(lines.by_ref().take_while(|line| *line != NEXT_STEP))?;
        if lines.peek().is_none() {
            return Ok((stamp, Outcome { earlier, ..run }));
        }
        earlier.push(run);
    }
}

fn field<'a>(line: Option<&'a str>, name: &str) -> Result<&'a str, String> {
    line.and_then(|line| line.strip_prefix(name))
        .ok_or_else(|| format!("the line `{name}…` is missing"))
}

fn decode_run<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Outcome, String> {
    let mut lines = lines.fuse().peekable();
    let status = field(lines.next(), "status: exit ")?;
    let status = status.parse().map_err(|_| "the status is not a number")?;
    let read_past_end = lines.next_if_eq(&READS_PAST_END).is_some();
    let mut sections = Vec::new();
    while let Some(heading) = lines.next() {
        let mut bytes = Vec::new();
        while let Some(row) = lines.peek().copied().and_then(decode_row) {
            bytes.extend(row);
            lines.next();
        }
        let strange = || format!("the line {:.60?} is not a heading or a row", heading);
        sections.push((heading.strip_suffix(':').ok_or_else(strange)?, bytes));
    }
    let mut sections = sections.into_iter();
    let (Some(("stdout", stdout)), Some(("stderr", stderr))) = (sections.next(), sections.next())
    else {
        return Err("`stdout:` or `stderr:` is missing".into());
    };
    let (drawn, files): (Vec<_>, Vec<_>) = sections.partition(|(heading, _)| *heading == "figure");
    let figures = drawn.iter().map(|(_, text)| figures::decode(text)).collect::<Result<_, _>>()?;
    let files = files.into_iter().map(|(heading, bytes)| match heading.strip_prefix("file ") {
        Some(name) => Ok((name.to_owned(), Written::Regular { bytes, executable: false })),
        None => Err(format!("{heading:?} is not a known heading")),
    });
    let files = files.collect::<Result<_, _>>()?;
    let end = End::Exit(status);
    Ok(Outcome { end, stdout, stderr, read_past_end, files, figures, ..Outcome::default() })
}

fn decode_row(row: &str) -> Option<Vec<u8>> {
    if let Some(text) = row.strip_prefix('|') {
        return Some([text.strip_suffix('|')?.as_bytes(), b"\n"].concat());
    }
    let quoted = row.strip_suffix(NO_NEWLINE).unwrap_or(row);
    Some(Vec::unescape_bytes(quoted.strip_prefix('"')?.strip_suffix('"')?))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
        let pieces = [
            "\n", "\r\n", " ", "|", "\"", "\\", "\\n", "stderr:", NEXT_STEP, "---", "\u{2028}",
            "é", NO_NEWLINE,
        ];
        let piece = prop_oneof![
            prop::sample::select(pieces.to_vec()).prop_map(|text| text.as_bytes().to_vec()),
            any::<u8>().prop_map(|byte| vec![byte]),
        ];
        prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn any_bytes_survive_trimming_and_crlf(
            stdout in awkward_bytes(), stderr in awkward_bytes(), bytes in awkward_bytes(),
            status: i32, read_past_end: bool, steps in 0..3_usize,
        ) {
            let files = [("out: 1".to_owned(), Written::Regular { bytes, executable: false })].into();
            let end = End::Exit(status);
            let outcome = Outcome { end, stdout, stderr, read_past_end, files, ..Outcome::default() };
            let outcome = Outcome { earlier: vec![outcome.clone(); steps], ..outcome };
            let body = encode("stamp", &outcome);
            let mangled: Vec<_> = body.trim_end().lines().map(str::trim_end).collect();
            let mangled = mangled.join("\r\n");
            prop_assert_eq!(decode(&mangled), Ok(("stamp", outcome)));
        }
    }

    #[test]
    fn a_prompt_keeps_its_space() {
        let outcome = Outcome { stdout: b" X \n\x1b\xff\nturn > ".to_vec(), ..Outcome::default() };
        let rows = "| X |\n\"\\x1b\\xff\\n\"\n\"turn > \" (no newline)\n";
        assert_eq!(
            encode("s", &outcome),
            format!("input: s\nstatus: exit 0\nstdout:\n{rows}stderr:\n")
        );
    }

    #[test]
    fn a_damaged_body_is_refused() {
        let whole = "input: s\nstatus: exit 0\nstdout:\n|a|\nstderr:\n";
        assert!(decode(whole).is_ok());
        for (old, new) in
            [("|a|", "|a"), ("stderr:\n", ""), ("exit 0", "exit"), ("|a|", "<<<<<<< HEAD")]
        {
            assert!(decode(&whole.replace(old, new)).is_err(), "{old} as {new}");
        }
    }
}
