//! Shows where two binary files differ, by offset and in hexadecimal.

use super::Stream;
use crate::base::text::{count, grouped};
use crate::model::{Judgement, Verdict};

/// Eight bytes to a row fit a narrow terminal.
const ROW: usize = 8;

/// Output that is only in a legacy encoding is still text. A file need not be.
pub fn is_binary(stream: &Stream, expected: &[u8]) -> bool {
    expected.contains(&0)
        || (matches!(stream, Stream::File(_)) && str::from_utf8(expected).is_err())
}

/// The two must differ.
pub fn difference(stream: &Stream, expected: &[u8], actual: &[u8]) -> Judgement {
    let at = expected.iter().zip(actual).take_while(|(wanted, got)| wanted == got).count();
    let (name, place) = (stream.name(), format!("offset {} (0x{at:x})", grouped(at)));
    let sizes = format!(
        "It has {}, and should have {}.",
        count(actual.len(), "byte"),
        grouped(expected.len())
    );
    let message = match (expected.get(at), actual.get(at)) {
        (Some(wanted), Some(got)) => {
            let sizes = if expected.len() == actual.len() { "" } else { &sizes };
            format!(
                "{name} has the byte 0x{got:02x} at {place}, where 0x{wanted:02x} belongs. {sizes}"
            )
        }
        (Some(_), None) => format!("{name} ends too early, at {place}. {sizes}"),
        (None, _) => format!("{name} should end at {place}. {sizes}"),
    };
    let start = at - at % ROW;
    let row = |label: &str, bytes: &[u8]| {
        let cells = bytes[start..].iter().take(ROW).map(|byte| format!(" {byte:02x}"));
        format!("{label:9}{}", cells.into_iter().collect::<String>())
    };
    let mut judgement = Judgement::new(Verdict::WrongOutput, message.trim_end());
    judgement.evidence.details = vec![
        format!("from offset 0x{start:x}"),
        row("expected", expected),
        row("yours", actual),
        format!("{}^^", " ".repeat(10 + 3 * (at - start))),
    ];
    judgement
}
