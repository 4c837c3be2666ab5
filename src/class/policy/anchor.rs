//! Keeps a comment with the line that it was written on, when other files are handed in.

use serde::{Deserialize, Serialize};

use crate::base::text::clip;

const LONGEST_LINE: usize = 160;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The digest of the files in which the comment's line number holds.
    pub work: String,
    /// The line above, the line and the line below. They are empty where they are not known.
    lines: [String; 3],
    /// No other line of the file was the same, so the line alone tells where it has gone.
    was_unique: bool,
}

impl Anchor {
    /// `text` is the file, and is empty if it is no longer stored.
    pub fn new(work: &str, text: &str, number: usize) -> Self {
        let file = lines_of(text);
        let lines = around(&file, number).map(String::from);
        let was_unique = file.iter().filter(|line| **line == lines[1]).count() == 1;
        Self { work: work.into(), lines, was_unique }
    }

    pub fn code(&self) -> &str {
        &self.lines[1]
    }

    /// The number of the same line in another version of the file, if that is beyond doubt.
    pub fn find(&self, text: &str) -> Option<usize> {
        let file = lines_of(text);
        let is_same = |number: &usize| !self.code().is_empty() && file[number - 1] == self.code();
        let mut found: Vec<_> = (1..=file.len()).filter(is_same).collect();
        if found.len() > 1 || !self.was_unique {
            found.retain(|number| around(&file, *number) == self.lines);
        }
        found.first().copied().filter(|_| found.len() == 1)
    }
}

/// Without indentation, which changes when code is moved into a block.
fn lines_of(text: &str) -> Vec<String> {
    text.lines().map(|line| clip(line.trim(), LONGEST_LINE)).collect()
}

fn around(file: &[String], number: usize) -> [&str; 3] {
    let places = [number.checked_sub(2), number.checked_sub(1), Some(number)];
    places.map(|place| place.and_then(|place| file.get(place)).map_or("", String::as_str))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_followed_only_where_there_is_no_doubt() {
        let old = "a\nx = 1\nb\n}\nc\n}\n";
        for (number, new, found) in [
            (2, "new\nnew\n    x = 1\n", Some(3)),
            (2, "a\nx = 2\nb\n", None),
            (2, "x = 1\na\nx = 1\nb\n", Some(3)),
            (2, "x = 1\nx = 1\n", None),
            (4, "new\nb\n}\nc\n}\n", Some(3)),
            (4, "c\n}\n", None),
            (9, old, None),
        ] {
            assert_eq!(Anchor::new("work", old, number).find(new), found, "{number} in {new:?}");
        }
    }
}
