//! What an editor did to a source file, undone; and files that are not source at all.

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::language::Language;
use super::names;
use crate::model::File;

/// How each kind of file starts, what it is called, and the extensions that promise it.
const KINDS: [(&[u8], &str, &[&str]); 9] = [
    (b"%PDF-", "a PDF document", &[".pdf"]),
    (b"{\\rtf", "a rich-text document", &[".rtf"]),
    (b"PK\x03\x04", "a zip or a word processor's document", &[".zip", ".jar", ".pyz"]),
    (b"\xd0\xcf\x11\xe0", "a word processor's document", &[".doc"]),
    (b"\x89PNG", "a picture", &[".png"]),
    (b"\xff\xd8\xff", "a picture", &[".jpg", ".jpeg"]),
    (b"\x7fELF", "a compiled program", &["", ".out", ".bin", ".o", ".so"]),
    (b"\xcf\xfa\xed\xfe", "a compiled program", &["", ".out", ".bin", ".o"]),
    (b"MZ\x90\0", "a compiled program", &["", ".exe"]),
];

/// What a file really is, if that is not what its name promises.
pub fn wrong_kind(file: &File) -> Option<&'static str> {
    let (_, kind, extensions) = KINDS.iter().find(|(start, ..)| file.bytes.starts_with(start))?;
    (!extensions.contains(&names::split(&file.path).1)).then_some(kind)
}

/// Turns text into UTF-8 with no byte-order mark and with LF, and says what that took. Any other
/// file is left as it is.
pub fn repair_source(file: &mut File) -> Vec<String> {
    let mut repairs = Vec::new();
    let (encoding, mark) = Encoding::for_bom(&file.bytes).unwrap_or(match file.bytes[..] {
        [9..=126, 0, 9..=126, 0, ..] => (UTF_16LE, 0),
        [0, 9..=126, 0, 9..=126, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    if encoding != UTF_8 {
        let text =
            encoding.decode_without_bom_handling_and_without_replacement(&file.bytes[mark..]);
        let Some(text) = text.filter(|text| !text.contains('\0')) else { return repairs };
        file.bytes = text.into_owned().into_bytes();
        repairs.push(format!("{} was saved as UTF-16, and was read as such.", file.path));
    } else if file.bytes.contains(&0) {
        return repairs;
    } else if mark > 0 {
        file.bytes.drain(..mark);
        repairs.push(format!("{} starts with a byte-order mark, which was dropped.", file.path));
    } else if needs_utf8(file) && !file.bytes.is_utf8() {
        file.bytes = WINDOWS_1252.decode_without_bom_handling(&file.bytes).0.as_bytes().to_vec();
        repairs.push(format!("{} is not saved as UTF-8, and was read as Windows-1252.", file.path));
    }
    if file.bytes.contains_str("\r\n") {
        file.bytes = file.bytes.replace("\r\n", "\n");
        repairs.push(format!("{} has Windows line endings (CRLF), read as LF.", file.path));
    } else if file.bytes.contains(&b'\r') && !file.bytes.trim_ascii_end().contains(&b'\n') {
        file.bytes = file.bytes.replace("\r", "\n");
        repairs.push(format!("{} has old Mac line endings (CR), read as LF.", file.path));
    }
    repairs
}

/// These languages' tools refuse a file for one accent in a comment, unless it names its encoding.
fn needs_utf8(file: &File) -> bool {
    match Language::of(&file.path) {
        Some(Language::Python) => !file.bytes.lines().take(2).any(|line| {
            line.starts_with(b"#") && (line.contains_str("coding:") || line.contains_str("coding="))
        }),
        language => matches!(language, Some(Language::Java | Language::Rust)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repaired(bytes: &[u8]) -> (Vec<u8>, usize) {
        let mut file = File::new("a.py", bytes);
        let count = repair_source(&mut file).len();
        (file.bytes, count)
    }

    #[test]
    fn each_way_of_saving_gives_the_same_source() {
        let source = "x='é'\n".as_bytes().to_vec();
        let wide: Vec<_> = "\u{feff}x='é'\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(repaired(&source), (source.clone(), 0));
        assert_eq!(repaired("\u{feff}x='é'\n".as_bytes()), (source.clone(), 1));
        assert_eq!(repaired(b"x='\xe9'\n"), (source.clone(), 1));
        assert_eq!(repaired("x='é'\r".as_bytes()), (source.clone(), 1));
        assert_eq!(repaired(&wide), (source.clone(), 2));
        assert_eq!(repaired(&wide[2..]), (source, 2));
    }

    #[test]
    fn binary_files_and_declared_encodings_are_untouched() {
        for bytes in [&b"\x7fELF\0\r\n"[..], b"a\0b\0\0\0", b"# coding: cp850\n# \x82\r.\n"] {
            assert_eq!(repaired(bytes), (bytes.to_vec(), 0));
        }
    }
}
