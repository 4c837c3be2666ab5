//! Small pieces of wording that every message shares.

use bstr::ByteSlice;

/// Any bytes as one safe line: control characters and invalid UTF-8 are drawn as escapes.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                _ if !c.is_control() => text.push(c),
                _ if c.is_ascii() => text.extend((c as u8).escape_ascii().map(char::from)),
                _ => text.extend(c.escape_unicode()),
            }
        }
        text.extend(chunk.invalid().escape_bytes());
    }
    text
}

/// "1 line", "2 lines".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Points to two decimal places at most: "7.5", "25".
pub fn points(value: f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}
