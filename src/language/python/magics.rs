//! Tells the lines of a notebook's cell that are Python from those that only Jupyter can run.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::patterns::pattern;

/// The body of a cell that starts with one of these is Python. Any other `%%` cell is not.
const PYTHON_CELL_MAGICS: [&str; 4] = ["%%time", "%%timeit", "%%capture", "%%prun"];

/// Writes one line for each of the cell's, and returns those that only Jupyter can run.
pub fn append_cell(source: &str, script: &mut String) -> Vec<String> {
    static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        let forms = r"[%!?].*|[\w., ]+= *[%!].*|[\w.]+\?\?? *|(?:pip3?|conda) install .*";
        pattern(&format!("^(?:{forms})$"))
    });
    // As Jupyter does, this drops the indentation that the whole cell has.
    let first = source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    let word = first.split_whitespace().next().unwrap_or_default();
    if word.starts_with("%%") && !PYTHON_CELL_MAGICS.contains(&word) {
        script.extend(source.lines().map(|line| format!("# {line}\n")));
        return vec![word.to_owned()];
    }
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let has_margin = source.lines().filter(is_code).all(|line| line.starts_with(margin));
    let (mut open, mut skipped) = (OpenStatement::default(), Vec::new());
    for line in source.lines() {
        let line = line.strip_prefix(margin).filter(|_| has_margin).unwrap_or(line);
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        let python = if open.goes_on() || !MAGIC.is_match(code) {
            line.to_owned()
        } else if let Some(timed) = code.strip_prefix("%time ") {
            skipped.push("%time".to_owned());
            format!("{indent}{}", timed.trim_start())
        } else {
            skipped.push(code.to_owned());
            // A block may not be left empty.
            format!("{indent}{}# {code}", if indent.is_empty() { "" } else { "pass  " })
        };
        open.read(&python);
        *script += &(python + "\n");
    }
    skipped
}

/// What earlier lines have left open. There, a line that starts with `%` or `!=` is Python.
#[derive(Default)]
struct OpenStatement {
    quote: Option<&'static str>,
    brackets: usize,
    has_backslash: bool,
}

impl OpenStatement {
    fn goes_on(&self) -> bool {
        self.quote.is_some() || self.brackets > 0 || self.has_backslash
    }

    fn read(&mut self, line: &str) {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(cell: &str) -> (String, usize) {
        let mut script = String::new();
        let skipped = append_cell(cell, &mut script).len();
        assert_eq!(script.lines().count(), cell.lines().count());
        (script, skipped)
    }

    #[test]
    fn what_only_jupyter_can_run_is_commented_out() {
        for (cell, script) in [
            ("%matplotlib inline\nx = 1", "# %matplotlib inline\nx = 1\n"),
            ("if x:\n    !echo 'it\ny = 2", "if x:\n    pass  # !echo 'it\ny = 2\n"),
            ("names = !ls", "# names = !ls\n"),
            ("len?", "# len?\n"),
            ("%time x = f()", "x = f()\n"),
            ("%%time\nx = f()", "# %%time\nx = f()\n"),
            ("%%bash\nx=1", "# %%bash\n# x=1\n"),
            ("x = '('  # [\n!ls", "x = '('  # [\n# !ls\n"),
        ] {
            assert_eq!(converted(cell), (script.to_owned(), 1), "{cell}");
        }
    }

    #[test]
    fn python_that_looks_like_a_magic_is_kept() {
        for cell in [
            "x = (7\n     % 2\n     != 0)\n",
            "x = 7 \\\n  % 2\n",
            "text = '''\n%d \\''' apples\n!\n'''\n",
            "x %= 2\ny = x != 1  # why?\n",
        ] {
            assert_eq!(converted(cell), (cell.to_owned(), 0));
        }
    }

    #[test]
    fn a_cell_may_be_indented_as_a_whole() {
        assert_eq!(converted("  if x:\n      y = 1").0, "if x:\n    y = 1\n");
    }
}
