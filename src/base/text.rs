//! Text for people to read: untrusted bytes made harmless, numbers in words, and lines that fit.

use std::time::Duration;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

/// The most characters that a sentence quotes.
pub const LONGEST_QUOTE: usize = 64;

/// The same words, as they are at the start of a sentence.
pub fn capitalised(words: &str) -> String {
    let (first, rest) = words.split_at(words.ceil_char_boundary(1));
    first.to_uppercase() + rest
}

/// Any bytes as one line, with an escape for each character that would be hidden or would act.
pub fn visible(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '\n' | '\r' | '\t' => text.extend(c.escape_default()),
                _ if c.is_ascii_control() => text += &format!("\\x{:02x}", u32::from(c)),
                _ if is_hidden(c) => text.extend(c.escape_unicode()),
                _ => text.push(c),
            }
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// Control characters, odd spaces, and the marks that join, hide or reorder text.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{fff0}'..='\u{fffc}')
        || matches!(c, '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e0fff}')
}

/// Terminal columns.
pub fn width(text: &str) -> usize {
    text.width()
}

/// How many bytes of `chars` make at most `most` characters once they are visible.
fn fitting(bytes: &[u8], chars: impl Iterator<Item = (usize, usize, char)>, most: usize) -> usize {
    let mut count = 0;
    let fits = chars.take_while(|(start, end, _)| {
        count += visible(&bytes[*start..*end]).chars().count();
        count <= most
    });
    fits.map(|(start, end, _)| end - start).sum()
}

/// The visible start of a text, and whether more follows.
fn start(bytes: &[u8], most: usize) -> (String, &'static str) {
    let len = fitting(bytes, bytes.char_indices(), most);
    (visible(&bytes[..len]), if len < bytes.len() { "…" } else { "" })
}

/// [`visible`], cut to a number of characters.
pub fn clip(bytes: impl AsRef<[u8]>, most: usize) -> String {
    let (start, more) = start(bytes.as_ref(), most);
    start + more
}

/// The start of a text, in quotes. The sign of a cut is outside them, so that nobody copies it.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    let (start, more) = start(bytes.as_ref(), LONGEST_QUOTE);
    in_quotes(&start) + more
}

/// The end of a text, in quotes.
pub fn quote_end(bytes: &[u8]) -> String {
    let start = bytes.len() - fitting(bytes, bytes.char_indices().rev(), LONGEST_QUOTE * 3 / 8);
    let next_word = bytes[start..].trim_ascii_end().find_byte(b' ').filter(|_| start > 0);
    let start = start + next_word.map_or(0, |space| space + 1);
    format!("{}{}", if start > 0 { "…" } else { "" }, in_quotes(&visible(&bytes[start..])))
}

fn in_quotes(text: &str) -> String {
    let mark = if text.contains('"') && !text.contains('\'') { '\'' } else { '"' };
    format!("{mark}{text}{mark}")
}

/// Part of a line as a terminal would show it from `column` on, but harmless, and cut at `room`.
pub fn on_terminal(bytes: &[u8], column: &mut usize, room: usize) -> String {
    let mut text = String::new();
    for (start, end, c) in bytes.char_indices() {
        if *column > room {
            break;
        }
        let cell =
            if c == '\t' { " ".repeat(8 - *column % 8) } else { visible(&bytes[start..end]) };
        *column += width(&cell).max(1);
        text += if *column > room { "…" } else { &cell };
    }
    text
}

/// "1 line", "2,000 lines"
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// "12,345"
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "a, b and c"
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    match items.into_iter().collect::<Vec<_>>().as_slice() {
        [] => String::new(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// "a, b and 7 more": the first item, and as many others as fit in `room` columns.
pub fn some_of(mut items: impl ExactSizeIterator<Item = String>, room: usize) -> String {
    let total = items.len();
    let mut shown: Vec<_> = items.next().into_iter().collect();
    let mut columns = shown.first().map_or(0, |first| width(first));
    shown.extend(items.take_while(|item| {
        columns += width(item) + 2;
        columns <= room
    }));
    let more = (shown.len() < total).then(|| format!("{} more", grouped(total - shown.len())));
    list(shown.into_iter().chain(more))
}

/// "2 s", "0.5 s"
pub fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

/// "256 MB", in the units of a case file.
pub fn size(bytes: u64) -> String {
    let units = [("GB", 1 << 30), ("MB", 1 << 20), ("KB", 1 << 10)];
    match units.into_iter().find(|(_, unit)| bytes >= *unit) {
        Some((name, unit)) => format!("{} {name}", points(bytes as f64 / unit as f64)),
        None => count(bytes as usize, "byte"),
    }
}

/// Points to two decimal places at most: "7.5", "25".
pub fn points(value: f64) -> String {
    rounded(value).to_string()
}

/// The number that [`points`] shows.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

/// "did you mean `x`? ", or nothing when no known name is near.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    let nearest = scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or_else(String::new, |(_, name)| format!("did you mean `{name}`? "))
}

/// How alike two names in a program are, up to 1, if one could be a slip for the other. Style does
/// not count: `isValid` is as like `is_valid` as can be.
pub fn name_likeness(a: &str, b: &str) -> Option<f64> {
    let [a, b] = [a, b].map(|name| clip(name, 80).to_lowercase().replace('_', ""));
    Some(strsim::normalized_damerau_levenshtein(&a, &b)).filter(|likeness| *likeness >= 0.75)
}
