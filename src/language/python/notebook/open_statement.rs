//! Follows Python's brackets and quotes from line to line, in a cell that no parser would take.

/// What earlier lines have left open. There, a line that starts with `%` or `!=` is Python.
#[derive(Default)]
pub struct OpenStatement {
    quote: Option<&'static str>,
    brackets: usize,
    has_backslash: bool,
}

impl OpenStatement {
    pub fn goes_on(&self) -> bool {
        self.quote.is_some() || self.brackets > 0 || self.has_backslash
    }

    pub fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.has_backslash = false;
        while let [byte, ..] = rest {
            let starts = |mark: &&str| rest.starts_with(mark.as_bytes());
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => (length, self.has_backslash) = (2, rest.len() == 1),
                (Some(mark), _) if starts(&mark) => (length, self.quote) = (mark.len(), None),
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(starts);
                    length = self.quote.map_or(1, str::len);
                }
                (Some(_), _) => {}
            }
            rest = &rest[length.min(rest.len())..];
        }
        self.quote.take_if(|mark| mark.len() == 1 && !self.has_backslash);
    }
}
