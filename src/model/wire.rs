//! How a driver reports from inside the student's process.
//!
//! A driver writes records to stdout. A record is a marker, one JSON value and a newline. What the
//! student's code printed falls between the records, and a crash or a timeout is placed by how many
//! there are. The marker is [`MARKER`], unless a record can hold a verdict, as a test's does. Then
//! it is a secret from the request, so that the submission cannot print one.
//!
//! A call has only one record, which goes unmarked into the file that [`super::protocol`] names.

use std::borrow::Cow;

use bstr::ByteSlice;
use serde::de::DeserializeOwned;

pub const MARKER: &str = "\x1efairmark\x1e";

pub struct Record<'a, T> {
    /// What was printed between the record before and this one.
    pub printed: Cow<'a, str>,
    pub content: T,
}

pub struct Records<'a, T> {
    pub all: Vec<Record<'a, T>>,
    /// What was printed after the last record.
    pub rest: Cow<'a, str>,
    /// Why the next record could not be read. One that the process's end cut short is no error.
    pub error: Option<serde_json::Error>,
}

/// Reads as far as the first record that is cut short or malformed.
pub fn read<'a, T: DeserializeOwned>(stdout: &'a [u8], marker: &'a str) -> Records<'a, T> {
    let mut pieces = stdout.split_str(marker);
    let rest = pieces.next().unwrap_or_default().to_str_lossy();
    let mut records = Records { all: Vec::new(), rest, error: None };
    for piece in pieces {
        let Some((json, after)) = piece.split_once_str("\n") else { break };
        match decode(json) {
            Ok(content) => {
                let printed = std::mem::replace(&mut records.rest, after.to_str_lossy());
                records.all.push(Record { printed, content });
            }
            Err(error) => {
                records.error = Some(error);
                break;
            }
        }
    }
    records
}

/// A string from C may hold any bytes.
pub fn decode<T: DeserializeOwned>(json: &[u8]) -> serde_json::Result<T> {
    serde_json::from_str(&json.to_str_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn printed_text_falls_between_the_records() {
        let records = read::<u8>(b"a@1\n@2\nb\nc@3", "@");
        let found: Vec<_> = records.all.iter().map(|one| (&*one.printed, one.content)).collect();
        assert_eq!((found, &*records.rest), (vec![("a", 1), ("", 2)], "b\nc"));
        assert!(records.error.is_none());
        assert!(read::<u8>(b"@x\n@1\n", "@").error.is_some());
    }
}
