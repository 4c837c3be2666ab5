//! What an editor did to a source file, undone; and files that are not source at all.

use bstr::ByteSlice;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::base::encoding::{self, Provenance};
use crate::base::paths;
use crate::language;
use crate::model::File;

/// Whether a file is a compiled program, for Linux, macOS or Windows.
pub fn is_binary(File { bytes, .. }: &File) -> bool {
    let kinds = [infer::app::is_elf, infer::app::is_mach, infer::app::is_exe];
    kinds.iter().any(|is_kind| is_kind(bytes)) && bytes.contains(&0) && bytecode(bytes).is_none()
}

/// What a compiler for a virtual machine has made, and its usual extension.
fn bytecode(bytes: &[u8]) -> Option<(&'static str, &'static str)> {
    match bytes {
        // A program for several kinds of Mac starts alike, with a small count in place of the version.
        [0xca, 0xfe, 0xba, 0xbe, _, _, 0, 45..=u8::MAX, ..] => {
            Some(("a compiled Java class file", ".class"))
        }
        [_, 0x0c..=0x0f, b'\r', b'\n', _, 0, 0, 0, ..] => {
            Some(("compiled Python bytecode", ".pyc"))
        }
        _ => None,
    }
}

/// What a file really is, if that is not what its name promises.
pub fn wrong_kind(file: &File) -> Option<&'static str> {
    if let Some((kind, extension)) = bytecode(&file.bytes) {
        return (paths::split(&file.path).1 != extension).then_some(kind);
    }
    let (kind, extensions): (_, &[_]) = match infer::get(&file.bytes)?.extension() {
        _ if is_binary(file) => ("a compiled program", &["", ".out", ".bin", ".o", ".so", ".exe"]),
        "pdf" => ("a PDF document", &[".pdf"]),
        "rtf" => ("a rich-text document", &[".rtf"]),
        "zip" | "docx" | "odt" => {
            ("a zip or a word processor's document", &[".zip", ".jar", ".pyz"])
        }
        "doc" | "msi" => ("a word processor's document", &[".doc"]),
        "png" | "jpg" => ("a picture", &[".png", ".jpg", ".jpeg"]),
        _ => return None,
    };
    (!extensions.contains(&paths::split(&file.path).1)).then_some(kind)
}

/// Turns text into UTF-8 with no byte-order mark and with LF, and says what that took. Any other
/// file is left as it is.
pub fn repair_source(file: &mut File) -> Vec<String> {
    let mut repairs = Vec::new();
    let mut mend = |file: &mut File, bytes: Vec<u8>, what: &str| {
        if std::mem::replace(&mut file.bytes, bytes) != file.bytes {
            repairs.push(format!("{} {what}.", file.path));
        }
    };
    let (text, found) = encoding::decode(&file.bytes, Provenance::LikelyWestern);
    if text.contains('\0') {
        return Vec::new();
    } else if found == UTF_8 && file.bytes.is_utf8() {
        mend(file, text.into(), "starts with a byte-order mark, which was dropped");
    } else if [UTF_16LE, UTF_16BE].contains(&found) {
        mend(file, text.into(), "was saved as UTF-16, and was read as such");
    } else if language::of_any(&file.path).is_some_and(|language| language.needs_utf8(file)) {
        let name = found.name().replace("windows", "Windows");
        mend(file, text.into(), &format!("is not saved as UTF-8, and was read as {name}"));
    }
    if file.bytes.contains_str("\r\n") {
        mend(file, file.bytes.replace("\r\n", "\n"), "has Windows line endings (CRLF), read as LF");
    } else if !file.bytes.trim_ascii_end().contains(&b'\n') {
        mend(file, file.bytes.replace("\r", "\n"), "has old Mac line endings (CR), read as LF");
    }
    repairs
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
        assert_eq!(repaired(&wide), (source, 2));
    }

    #[test]
    fn binary_files_and_declared_encodings_are_untouched() {
        for bytes in [&b"\x7fELF\0\r\n"[..], b"a\0b\0\0\0", b"# coding: cp850\n# \x82\r.\n"] {
            assert_eq!(repaired(bytes), (bytes.to_vec(), 0));
        }
    }
}
