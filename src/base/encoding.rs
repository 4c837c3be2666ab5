//! The one place where the bytes of a file that a person saved become text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// What is known of a file that turns out not to be Unicode.
#[derive(Clone, Copy)]
pub enum Provenance {
    /// It may be in any legacy encoding, as a spreadsheet full of names may.
    Anywhere,
    /// Windows-1252 is the likeliest. Source code has too few letters outside ASCII to go by: with
    /// no hint, `£5` would be read as the Polish `Ł5`.
    LikelyWestern,
}

/// The text without its byte-order mark, and the encoding that it was found to be in.
pub fn decode(bytes: &[u8], provenance: Provenance) -> (String, &'static Encoding) {
    let domain = matches!(provenance, Provenance::LikelyWestern).then_some(&b"uk"[..]);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The detector is slow, so it gets a sample: all up to the first unusual byte, and 64 KB more.
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + (64 << 10))];
    detector.feed(sample, sample.len() == bytes.len());
    let (text, encoding, _) = detector.guess(domain, Utf8Detection::Allow).decode(bytes);
    (text.into_owned(), encoding)
}

/// The names of files, of which some may not be UTF-8. Those are decoded alike, by what they show
/// together, since one name is too short to go by.
pub fn decode_names(names: &[&[u8]]) -> Vec<String> {
    let legacy: Vec<_> =
        names.iter().copied().filter(|name| str::from_utf8(name).is_err()).collect();
    let (_, encoding) = decode(&legacy.join(&b'\n'), Provenance::Anywhere);
    let text = |name: &&[u8]| {
        str::from_utf8(name).map_or_else(|_| encoding.decode(name).0.into(), Into::into)
    };
    names.iter().map(text).collect()
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1252};

    use super::*;

    #[test]
    fn short_western_source_and_a_czech_gradebook_come_through() {
        let western = ["x='é'", "print('£5')", "'naïve'", "Hélène", "5 µs"]
            .map(|text| (text, WINDOWS_1252, Provenance::LikelyWestern));
        let sheets =
            [("Student,ID\nDvořák,1", WINDOWS_1250), ("Student,ID\nMuñoz,1", WINDOWS_1252)]
                .map(|(text, encoding)| (text, encoding, Provenance::Anywhere));
        for (text, encoding, provenance) in western.into_iter().chain(sheets) {
            assert_eq!(decode(&encoding.encode(text).0, provenance), (text.to_owned(), encoding));
        }
    }
}
